"""A kill, a full disk, a read-only folder and two runs at once, met by the real command."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.cli.projects import read_tree, write_tree
from tests.robustness.child import ahpgen, finish, resource, start

SOURCES = {
    "old/shared.ts": "export interface Shared { a: string }",
    "old/gone/a.ts": "export interface Gone { a: string }",
    "new/shared.ts": "export interface Shared { b: number }",
    "new/added/a.ts": "export interface Added { a: string }",
}
KILLED_AT = """
import itertools, os, signal, sys
from ahpgen.cli import main

wanted, survived, *arguments = sys.argv[1:]
seen = itertools.count()

def watch(event, details):
    if event == wanted and ".ahpgen-staging" in str(details[0]) and next(seen) == int(survived):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main(arguments)
"""
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def generate(version, out="out"):
    return "generate", version, "--out", out, "--package=wire", "--target=go", "--target=schema"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A project with each version's output beside it."""
    folder = tmp_path_factory.mktemp("clean")
    write_tree(folder, SOURCES)
    for version in ("old", "new"):
        ahpgen(*generate(version, f"{version}-out"), cwd=folder)
    return folder


@pytest.fixture
def project(clean, tmp_path):
    shutil.copytree(clean, tmp_path, dirs_exist_ok=True)
    shutil.copytree(clean / "old-out", tmp_path / "out")
    return tmp_path


def holds(project, version):
    return read_tree(project / "out") == read_tree(project / f"{version}-out")


@pytest.mark.parametrize(("event", "survived"), [("open", 2), ("os.rename", 2)])
def test_a_kill_leaves_whole_files_and_is_healed(project, event, survived):
    killed = finish(start("-c", KILLED_AT, event, survived, *generate("new"), cwd=project))
    assert killed.status == -signal.SIGKILL
    old, new = read_tree(project / "old-out"), read_tree(project / "new-out")
    for name, content in read_tree(project / "out").items():
        assert ".ahpgen-" in name or content in (old.get(name), new.get(name)), name
    ahpgen(*generate("new"), cwd=project)
    assert holds(project, "new")


def _fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.parametrize("more", [[], ["--target=python"]], ids=["output", "formatter"])
def test_a_full_disk_changes_nothing(project, more):
    command = ("-B", "-m", "ahpgen", *generate("new"), *more)
    result = finish(start(*command, cwd=project, prepare=_fill_the_disk))
    assert (result.status, "File too large" in result.err) == (2, True), result.err
    assert holds(project, "old")


def _obey_permissions():
    """Root does not, unless it gives that right up."""
    if os.getuid() == 0 and sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)


def test_a_read_only_folder_changes_nothing(project):
    folder = project / "out/schema"
    folder.chmod(0o555)
    if subprocess.call(["test", "-w", folder], preexec_fn=_obey_permissions) == 0:
        pytest.skip("this user cannot be bound by permissions")
    result = ahpgen(*generate("new"), cwd=project, status=2, prepare=_obey_permissions)
    assert "cannot write out/schema: the folder is read-only" in result.err
    assert holds(project, "old")
    folder.chmod(0o755)
    ahpgen(*generate("new"), cwd=project)
    assert holds(project, "new")


def test_runs_at_once_leave_one_whole_output(project):
    shutil.rmtree(project / "out")
    runs = [start("-m", "ahpgen", *generate(each), cwd=project) for each in ("old", "new", "old")]
    assert [finish(run).status for run in runs] == [0] * 3
    assert holds(project, "old") or holds(project, "new")
