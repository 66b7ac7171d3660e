"""ahpgen as others get it: from a wheel, from a git URL, as a tool and through pre-commit."""

import json
import re
import shutil
import sys
import tomllib
import venv

import pytest

from ahpgen.targets import TARGETS
from tests.cli.projects import AHPGEN, commit, execute, read_tree, write_tree
from tests.cli.watching import Watcher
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


def oldest_dependencies():
    project = tomllib.loads((REPO / "pyproject.toml").read_text("utf-8"))["project"]
    return [re.sub(r"(.+)>=([^,]+).*", r"\1==\2", each) for each in project["dependencies"]]


@pytest.fixture(scope="module")
def ahp(tmp_path_factory):
    """Every target for AHP, and its Python under black, as this environment writes them."""
    folder = tmp_path_factory.mktemp("ahp")
    shutil.copytree(REPO / "types", folder / "types")
    configs = {
        "ahpgen.yaml": f"sources: types\ntargets: [{', '.join(TARGETS)}]",
        "black.yaml": "sources: types\nout: black\ntargets: [python]\npython: {formatter: black}",
    }
    schema = {"properties": {"a": {"type": "string", "pattern": r"^\p{L}$"}}}
    write_tree(folder, {**configs, "one.json": json.dumps(schema), "value.json": '{"a": "1"}'})
    for name in configs:
        execute(*AHPGEN, "generate", "--config", name, cwd=folder)
    return folder


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_check_gives_one_answer_across_the_dependencies(repository, ahp, tmp_path, age):
    pins = oldest_dependencies() if age == "oldest" else []
    assert all("==" in each for each in pins)
    venv.create(tmp_path / "venv")
    pip = (sys.executable, "-m", "pip", "--python", tmp_path / "venv")
    execute(*pip, "install", "--no-compile", repository, *pins, cwd=tmp_path)
    installed = tmp_path / "venv/bin/ahpgen"
    for config in ("ahpgen.yaml", "black.yaml"):
        assert "is up to date" in execute(installed, "check", "--config", config, cwd=ahp)
    assert "--watch" in execute(installed, "generate", "--help", cwd=ahp)
    assert "No changes" in execute(installed, "diff", "one.json", "one.json", cwd=ahp)
    for mode in ("--closed", "--exact"):
        command = ("validate", "one", "value.json", "--source", "one.json", mode)
        assert "$.a: expected a string that" in execute(installed, *command, cwd=ahp, status=1)
    with Watcher(tmp_path, ahp / "one.json", "--out=out", program=[installed]) as watcher:
        watcher.next_run()
        assert "unchanged" in watcher.save(ahp / "one.json", (ahp / "one.json").read_text())


@pytest.mark.parametrize("tool", ["pipx", "uv"])
def test_it_installs_as_a_tool(repository, generated, tmp_path_factory, tool):
    home = tmp_path_factory.mktemp(tool)
    execute(sys.executable, "-m", "pip", "install", "--target", home / "tool", tool, cwd=home)
    index = execute(sys.executable, "-m", "pip", "config", "list", cwd=home)
    places = {
        "PYTHONPATH": home / "tool",
        **dict.fromkeys(["PIPX_HOME", "UV_TOOL_DIR"], home / "home"),
        **dict.fromkeys(["PIPX_BIN_DIR", "PIPX_MAN_DIR", "UV_TOOL_BIN_DIR"], home / "bin"),
    }
    if configured := re.search(r"\.index-url='(.+)'", index):  # uv does not read pip's settings.
        places["UV_DEFAULT_INDEX"] = configured[1]
    command = {
        "pipx": ["install", repository],
        "uv": ["tool", "install", "--python", sys.executable, f"git+{repository.as_uri()}"],
    }[tool]
    variables = {name: str(value) for name, value in places.items()}
    execute(sys.executable, "-m", tool, *command, cwd=home, **variables)
    assert "is up to date" in execute(home / "bin/ahpgen", "check", cwd=generated.parents[2])
