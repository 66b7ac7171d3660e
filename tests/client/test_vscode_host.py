"""Runs `inside_vscode_*.py` against VS Code's agent host, in a namespace with only loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import REPO, vscode_host

pytestmark = pytest.mark.interop


def run_inside(name, *, sessions):
    tests = Path(__file__).with_name(name)
    command = vscode_host.isolated(sys.executable, "-m", "pytest", "-pno:cacheprovider", tests)
    environment = os.environ | {"VSCODE_HOST": str(vscode_host.install(sessions=sessions))}
    done = subprocess.run(
        command, cwd=REPO, env=environment, capture_output=True, text=True, check=False
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0


def test_the_core_install():
    run_inside("inside_vscode_core.py", sessions=False)


@pytest.mark.skipif(
    not os.environ.get("VSCODE_HOST_SESSIONS"),
    reason="set VSCODE_HOST_SESSIONS=1 for the 232 MB install, which compiles SQLite",
)
def test_the_sessions_install():
    run_inside("inside_vscode_sessions.py", sessions=True)
