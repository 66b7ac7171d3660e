"""ahpgen as others get it: from a wheel, from a git URL and through pre-commit."""

import shutil
import sys
import venv

import pytest

from tests.cli.projects import AHPGEN, commit, execute, read_tree, write_tree
from tests.support import REPO

# These download ahpgen's dependencies.
pytestmark = pytest.mark.interop

PACKAGED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a commit, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in PACKAGED:
        shutil.copy(REPO / name, folder)
    for name in ("ahpgen", "templates"):
        shutil.copytree(REPO / name, folder / name)
    execute("git", "init", cwd=folder)
    execute("git", "add", ".", cwd=folder)
    commit(folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_it_writes_the_same_without_node(repository, generated, tmp_path_factory, way):
    project = generated.parents[2]
    home = tmp_path_factory.mktemp("install")
    requirement = f"git+{repository.as_uri()}"
    if way == "wheel":
        execute(sys.executable, "-m", "build", "--no-isolation", "-o", home, cwd=repository)
        [requirement] = home.glob("*.whl")
    venv.create(home / "venv")
    pip = (sys.executable, "-m", "pip", "--python", home / "venv")
    execute(*pip, "install", "--no-compile", requirement, cwd=home)
    execute(home / "venv/bin/ahpgen", "generate", "--out", "again", cwd=project, PATH=str(home))
    assert read_tree(project / "again") == read_tree(project / "generated")


def test_the_hook_under_pre_commit(repository, generated, tmp_path_factory):
    project = generated.parents[2]
    home = {"PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("pre-commit"))}
    revision = execute("git", "rev-parse", "HEAD", cwd=repository).strip()
    config = f"repos: [{{repo: '{repository}', rev: '{revision}', hooks: [id: ahpgen-check]}}]"
    write_tree(project, {".pre-commit-config.yaml": config})
    execute("git", "init", cwd=project)
    execute(sys.executable, "-m", "pre_commit", "install", cwd=project, **home)

    execute("git", "add", ".pre-commit-config.yaml", "ahpgen.yaml", "types", cwd=project)
    assert "untracked: generated/python/demo/log.py" in commit(project, status=1, **home)
    execute("git", "add", "generated", cwd=project)
    assert "Passed" in commit(project, **home)

    execute("git", "rm", "types/extra/note.ts", cwd=project)
    assert "stale: generated/python/demo/extra.py" in commit(project, status=1, **home)
    execute(*AHPGEN, "generate", cwd=project)
    assert "stale: generated/python/demo/extra.py" in commit(project, status=1, **home)
    execute("git", "add", "generated", cwd=project)
    assert "Passed" in commit(project, **home)
