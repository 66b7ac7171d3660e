"""The code in docs/mcp.md."""

import os
import sys
from pathlib import Path

import pytest

from tests.client.mcp.support import CHAT, KEY, SECRET, Remote
from tests.client.programs import run_python
from tests.support.markdown import code_blocks

PAGE = "docs/mcp.md"


def save_first_session(folder):
    """Writes the files that the first program needs, and returns the program."""
    server, program, _ = code_blocks(PAGE, "python")
    [settings] = code_blocks(PAGE, "json")
    (folder / "calculator.py").write_text(server)
    (folder / "settings.json").write_text(settings)
    return program


@pytest.mark.slow
async def test_a_first_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    printed = await run_python("-c", save_first_session(tmp_path))
    assert printed == "['calc__add']\n{'result': 5}\n"


async def test_remote_servers(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    defined = {}
    exec(code_blocks(PAGE, "python")[2], defined)  # noqa: S102
    with Remote("http") as remote:
        await defined["manage"](KEY, CHAT, remote.url, SECRET)
    available, chosen = capsys.readouterr().out.splitlines()
    assert available.startswith("('add', 'hang', ")
    assert chosen == "('docs__add',)"


async def test_the_client_alone_imports_neither_dependency():
    program = "import sys, ahp_client, ahp_client.testing; print(*sys.modules)"
    assert not {"mcp", "mcp_types", "cryptography"} & {*(await run_python("-c", program)).split()}
