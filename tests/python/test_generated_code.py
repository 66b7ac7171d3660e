"""Generated packages satisfy the tools that their users run, whatever the source."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import REPO
from tests.support.corpus import same_json
from tests.support.npm import npm_tool, upstream_ahp
from tests.support.packages import build_package, import_package, write_package

AWKWARD = Path(__file__).with_name("awkward.ts")
TOOLS = {
    "ruff check": ["ruff", "check", "--no-cache", "."],
    "ruff format": ["ruff", "format", "--no-cache", "--diff", "."],
    "black": ["black", "--quiet", "--check", "--diff", "."],
    "mypy": ["mypy", "--strict", "."],
}
USER_CODE = """
from typing import assert_never, assert_type

import ahp_types as ahp

envelope = ahp.loads(ahp.ActionEnvelope, b"")
assert_type(envelope, ahp.ActionEnvelope)
assert_type(ahp.decode(ahp.StateAction, {}), ahp.StateAction)
if envelope.action.type == "chat/delta":
    assert_type(envelope.action, ahp.ChatDeltaAction)


def describe(claim: ahp.TerminalClaim, origin: ahp.SessionOrigin) -> str:
    if origin.kind is None:
        assert_type(origin, ahp.UnknownSessionOrigin)
    match claim:
        case ahp.TerminalClientClaim(client_id=client):
            return client
        case ahp.TerminalSessionClaim():
            return claim.session
        case _:
            assert_never(claim)
"""


def run(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """One folder with the packages of `types/`, of every case and of the awkward source."""
    folder = tmp_path_factory.mktemp("packages")
    write_package([REPO / "types"], folder, package="ahp_types")
    write_package([AWKWARD], folder, package="awkward")
    for case in (REPO / "tests" / "cases").iterdir():
        write_package(case.glob("input.*"), folder, package=case.name.replace("-", "_"))
    (folder / "user_code.py").write_text(USER_CODE.lstrip())
    return folder


@pytest.mark.slow
def test_linters_formatters_and_mypy_accept_the_output(packages):
    # Every package has the same runtime, and black is slow.
    distinct = {path.read_bytes(): path for path in packages.rglob("*.py")}.values()
    for name, command in TOOLS.items():
        arguments = [*command[:-1], *distinct] if name == "black" else command
        run([sys.executable, "-m", *arguments], packages)


@pytest.mark.interop
def test_pyright_accepts_the_output(packages):
    run([npm_tool("pyright", "pyright"), "--warnings", "--pythonpath", sys.executable], packages)


@pytest.mark.interop
@pytest.mark.parametrize("version", ["0.9.0", "1.2.0"])
def test_upstream_declarations_need_no_config(version, tmp_path):
    # Under one name, the second version would be given the first one's imported modules.
    package = f"upstream_{version.replace('.', '_')}"
    wire = import_package(write_package([upstream_ahp(version)], tmp_path, package=package))
    assert version == wire.PROTOCOL_VERSION
    delta = {"type": "chat/delta", "turnId": "t", "partId": "p", "content": ""}
    assert type(wire.decode("StateAction", delta)) is wire.ChatDeltaAction
    assert "chat/turnStarted" in wire.CLIENT_DISPATCHABLE
    for command in TOOLS.values():
        run([sys.executable, "-m", *command], tmp_path)


@pytest.mark.slow
def test_the_package_needs_only_the_standard_library(packages):
    run([sys.executable, "-S", "-W", "error", "-c", "import ahp_types.chat, awkward"], packages)


def test_black_gives_the_same_files_as_ruff(tmp_path):
    by_ruff = write_package([AWKWARD], tmp_path / "ruff")
    by_black = write_package([AWKWARD], tmp_path / "black", settings={"formatter": "black"})
    for path in by_ruff.rglob("*.py"):
        assert (by_black / path.relative_to(by_ruff)).read_bytes() == path.read_bytes()


def test_awkward_names_and_text_keep_their_meaning(tmp_path):
    wire = build_package([AWKWARD], tmp_path)
    assert wire.Model.__doc__ == (
        '""" ends a docstring, \\N{BAD} is an escape and "this" ends in a quote" '
    )
    assert [each.value for each in wire.Quotes] == [
        "'",
        '"',
        '"""',
        "\\",
        "\n",
        "\ud800",
        "{{ 1 }}",
    ]
    value = json.loads("""{
        "self": "a", "builtins": "b", "extra_fields": {"c": 1}, "extraFields": "d", "tuple": ["e"],
        "": 1, "3d": true, "$ref": "f", "__proto__": "g", "\\ufb01le": "h", "file": "i",
        "名前": {"名前": "j"}, "item10": 1.5, "item9": -1, "item09": null, "new": 1
    }""")
    model = wire.decode("Model", value)
    assert same_json(wire.encode(model), value)
    assert (model.file, model.tuple, model.extra_fields) == ("i", ("e",), {"new": 1})
    assert type(wire.decode("Literal", {"raw": "a", "key": ""})) is wire.DecodeError_
    assert wire.decode(wire.CALL_MAP["a/pair"].params, ["a", 1]) == ("a", 1)
    assert wire.decode(wire.CALL_MAP["a/list"].result, "'") is wire.Quotes.APOSTROPHE
