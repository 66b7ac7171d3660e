"""What each target writes for a few small sources, so that a change to a template shows in review.

`make golden` rewrites the expected files.
"""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import TARGETS, render_target

HERE = Path(__file__).parent
SOURCES = sorted((HERE / "sources").glob("*.ts"))
OPTIONS = TargetOptions(package="golden")


@cache
def fixed_files(target):
    """The runtime, and whatever else is the same for a protocol with nothing in it."""
    empty = replace(load_protocol([SOURCES[0]]), types={}, constants=())
    return render_target(target, empty, OPTIONS).items()


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_the_output_is_as_reviewed(source, target):
    files = render_target(target, load_protocol([source]), OPTIONS).items() - fixed_files(target)
    # The JSON-RPC peer is plain source too, though only a protocol with methods gets it.
    own = sorted((path, content) for path, content in files if "/_jsonrpc/" not in path)
    text = "\n".join(f"==> {path} <==\n{content}" for path, content in own)
    expected = HERE / source.stem / f"{target}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        expected.parent.mkdir(exist_ok=True)
        expected.write_bytes(text.encode())
    assert text == expected.read_text(encoding="utf-8"), "If this is meant, run `make golden`."
