from typing import NamedTuple

import pytest

from ahpgen.cli import main
from tests.cli.projects import PROJECT, write_tree


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command line in this process. A crash fails the test with its traceback."""
    monkeypatch.setenv("AHPGEN_TRACEBACK", "1")
    return lambda *arguments: Result(main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def project(empty):
    write_tree(empty, PROJECT)
    return empty


@pytest.fixture
def generated(project, run):
    """The package's folder, after one `generate`."""
    result = run("generate")
    assert result.status == 0, result.err
    return project / "generated/python/demo"
