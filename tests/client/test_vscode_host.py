"""Runs `inside_vscode_*.py` with VS Code's host or client, in a namespace with only loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import REPO, vscode_host
from tests.support.npm import npm_package

pytestmark = pytest.mark.interop


def run_inside(name, install, version="0.9.0"):
    run_isolated(name, lambda: {"VSCODE_HOST": str(install()), "VSCODE_HOST_PROTOCOL": version})


def run_isolated(name, install):
    """`install` gives the environment. It runs outside, and only if there can be a namespace."""
    tests = Path(__file__).with_name(name)
    command = vscode_host.isolated(sys.executable, "-m", "pytest", "-pno:cacheprovider", tests)
    environment = os.environ | install()
    done = subprocess.run(
        command, cwd=REPO, env=environment, capture_output=True, text=True, check=False
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0


def test_vs_codes_own_client():
    def install():
        vscode_host.node()
        return {"VSCODE_CLIENT": str(npm_package("ahp-1.2.0"))}

    run_isolated("inside_vscode_client.py", install)


def test_the_core_install():
    run_inside("inside_vscode_core.py", vscode_host.install)


def test_the_core_of_a_host_that_speaks_1_0():
    run_inside("inside_vscode_core.py", vscode_host.install_newer, "1.0.0")


def test_the_sessions_install():
    run_inside("inside_vscode_sessions.py", lambda: vscode_host.install(sessions=True))
