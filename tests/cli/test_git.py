"""`check --tracked`, alone and from a git hook."""

import shlex

import pytest

from tests.cli.projects import AHPGEN, commit, execute, write_tree

pytestmark = pytest.mark.usefixtures("generated")


def test_ignored_files_count_as_untracked(project):
    write_tree(project, {".gitignore": "py.typed\n"})
    execute("git", "init", cwd=project)
    execute("git", "add", ".", cwd=project)
    output = execute(*AHPGEN, "check", "--tracked", cwd=project / "types", status=1)
    assert output.count("untracked: ") == 1
    assert "generated/python/demo/py.typed\n" in output
    execute("git", "add", "--force", ".", cwd=project)
    execute(*AHPGEN, "check", "--tracked", cwd=project)


def test_outside_a_repository(project):
    ceiling = {"GIT_CEILING_DIRECTORIES": str(project)}
    output = execute(*AHPGEN, "check", "--tracked", cwd=project, status=2, **ceiling)
    assert "--tracked needs a git repository" in output


def test_from_a_hook_in_a_linked_work_tree(project):
    execute("git", "init", cwd=project)
    execute("git", "add", ".", cwd=project)
    commit(project)
    hook = f"#!/bin/sh\n{shlex.join(AHPGEN)} check --tracked\n"
    write_tree(project, {".git/hooks/pre-commit": hook})
    (project / ".git/hooks/pre-commit").chmod(0o755)
    execute("git", "worktree", "add", "linked", cwd=project)
    linked = project / "linked"
    execute("git", "rm", "--cached", "generated/python/demo/log.py", cwd=linked)
    assert "untracked: generated/python/demo/log.py" in commit(linked, status=1)
    write_tree(linked, {"notes": ""})
    execute("git", "add", ".", cwd=linked)
    assert "is up to date" in commit(linked)
