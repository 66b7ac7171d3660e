"""The client installs by itself, in an empty environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.client.mcp.test_manual import save_first_session
from tests.support import REPO
from tests.support.markdown import code_blocks

pytestmark = pytest.mark.interop


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def from_folder(_):
    return str(REPO / "client")


def from_git(folder):
    """A new repository, so that the test does not depend on what is committed."""
    clone = folder / "repository"
    for part in ("client", "generated/python", "generated/schema"):
        shutil.copytree(REPO / part, clone / part)
    for part in ("LICENSE", ".gitignore"):
        shutil.copy(REPO / part, clone)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *arguments, cwd=clone)
    return f"git+{clone.as_uri()}#subdirectory=client"


def from_sdist(folder):
    options = ["--sdist", "--no-isolation", "--outdir", folder]
    run(sys.executable, "-m", "build", *options, REPO / "client", cwd=folder)
    return str(next(folder.glob("*.tar.gz")))


def empty_environment(folder):
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    python = folder / "env/bin/python"
    return python, [sys.executable, "-m", "pip", "--python", python]


@pytest.mark.parametrize("source", [from_folder, from_git, from_sdist])
def test_it_needs_only_its_own_dependencies(source, tmp_path):
    python, pip = empty_environment(tmp_path)
    run(*pip, "install", source(tmp_path), cwd=tmp_path)
    installed = json.loads(run(*pip, "list", "--format=json", cwd=tmp_path))
    assert {each["name"] for each in installed} == {"ahp-client", "filelock", "websockets"}
    run(python, "-I", "-c", "import ahp_mcp_config", cwd=tmp_path)
    assert "3 words" in run(
        python, "-I", "-c", code_blocks("docs/host.md", "python")[1], cwd=tmp_path
    )
    complaint = run(python, "-I", "-c", "import ahp_client.mcp", cwd=tmp_path, status=1)
    assert "install the client as `ahp-client[mcp]`" in complaint.splitlines()[-1]

    [program] = code_blocks("docs/client-testing.md", "python")
    over_socket = program.replace("host.connect", "await host.listen()")
    assert "HELLO" in run(python, "-I", "-c", over_socket, cwd=tmp_path)
    run(*pip, "install", "jsonschema", cwd=tmp_path)
    validating = program.replace("host.connect", "host.connect, validate=True")
    assert "HELLO" in run(python, "-I", "-c", validating, cwd=tmp_path)


def test_the_tools_extra_makes_a_function_a_tool(tmp_path):
    python, pip = empty_environment(tmp_path)
    run(*pip, "install", f"{from_folder(tmp_path)}[tools]", cwd=tmp_path)
    program = code_blocks("docs/sessions.md", "python")[2]
    program += "from ahp_client import AhpClient as C\nC('ws://127.0.0.1:1').session(tools=tools)"
    run(python, "-I", "-c", program, cwd=tmp_path)


def test_the_mcp_extra_runs_the_manuals_first_session(tmp_path, monkeypatch):
    python, pip = empty_environment(tmp_path)
    run(*pip, "install", f"{from_sdist(tmp_path)}[mcp]", cwd=tmp_path)
    monkeypatch.setenv("PATH", str(python.parent), prepend=os.pathsep)
    assert "{'result': 5}" in run(python, "-I", "-c", save_first_session(tmp_path), cwd=tmp_path)
