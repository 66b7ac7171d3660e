"""A program pays for the types that it uses, and their first use is safe."""

import ast
import json
import subprocess
import sys
import textwrap
import traceback
from graphlib import TopologicalSorter

import pytest

from tests.support import REPO
from tests.support.packages import write_package

WORDS = ["Alpha", "Beta", "Gamma", "Delta"]


def large_schema():
    """Each record leads to one whose name starts otherwise, and so is in another part."""
    definitions = {}
    for index, word in enumerate(WORDS):
        following = WORDS[(index + 1) % len(WORDS)]
        for number in range(40):
            fields = {f"field{n}": {"type": "string"} for n in range(25)}
            fields["kind"] = {"const": f"{word}{number}"}
            fields["next"] = {"$ref": f"#/$defs/{following}{number}"}
            definitions[f"{word}{number}"] = {"properties": fields, "required": ["kind"]}
    definitions["First"] = {"oneOf": [{"$ref": f"#/$defs/{word}0"} for word in WORDS]}
    definitions["Firsts"] = {"type": "array", "items": {"$ref": "#/$defs/First"}}
    definitions["Holder"] = {"properties": {"all": {"$ref": "#/$defs/Firsts"}}}
    return {"$defs": definitions}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "api.json").write_text(json.dumps(large_schema()))
    write_package([folder / "api.json"], folder, package="large")
    return folder


def run(program, folder):
    command = [sys.executable, "-W", "error", "-c", textwrap.dedent(program)]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_only_the_parts_that_a_value_reaches_are_loaded(folder):
    program = """
        import sys, large
        def loaded():
            return sorted(name[13:] for name in sys.modules if name.startswith("large.models."))
        assert loaded() == []
        large.loads("First", '{"kind": "Beta0", "next": {"kind": "Gamma0"}}')
        assert {name[9] for name in loaded()} == {"b", "g"}, loaded()
        assert not {"decimal", "datetime", "uuid"} & sys.modules.keys()
    """
    run(program, folder)


def test_every_way_to_reach_a_type_still_works(folder):
    program = """
        import pickle, typing, large
        from large.models import Alpha0, First
        assert large.Alpha0 is large.models.Alpha0 is Alpha0
        assert "Delta39" in dir(large) and "Delta39" in large.__all__
        assert not hasattr(large, "Missing") and not hasattr(large.models, "loads")
        assert pickle.loads(pickle.dumps(Alpha0())) == Alpha0()
        assert typing.get_type_hints(large.Alpha7)["next"] == large.Beta7 | None
        assert typing.get_type_hints(large.Holder)["all"] == list[First] | None
        from large import *
        assert type(decode(Beta0 | Gamma0, {"kind": "Gamma0"})) is Gamma0
    """
    run(program, folder)


def test_many_threads_may_be_the_first(folder):
    program = """
        import sys, threading
        from concurrent.futures import ThreadPoolExecutor
        import large
        sys.setswitchinterval(1e-5)
        start = threading.Barrier(8)
        def work(thread):
            start.wait()
            for number in range(40):
                data = {"kind": f"Alpha{number}", "next": {"kind": f"Beta{number}"}}
                model = large.decode(f"Alpha{number}", data, strict=thread % 2 == 0)
                built = getattr(large, f"Alpha{number}")(next=model.next)
                assert large.encode(built) == data and large.dumps(model) == large.dumps(data)
                assert large.decode(large.Firsts, [{"kind": "Delta0"}]) == [large.Delta0()]
        list(ThreadPoolExecutor(8).map(work, range(8)))
    """
    run(program, folder)


@pytest.mark.slow
def test_checkers_see_the_types_of_a_package_in_parts(folder):
    program = """
        from typing import assert_type

        import large
        from large.models import Beta3

        assert_type(large.loads(large.Alpha3, "").next, Beta3 | None)
        large.Missing  # type: ignore[attr-defined]  # noqa: B018
    """
    (folder / "user.py").write_text(textwrap.dedent(program).lstrip())
    for tool in (["mypy", "--strict"], ["ruff", "check", "--no-cache"]):
        result = subprocess.run(
            [sys.executable, "-m", *tool, "."], cwd=folder, capture_output=True, check=False
        )
        assert result.returncode == 0, result.stdout.decode()


def test_a_traceback_shows_the_line_of_a_compiled_codec(models):
    wire = models("export interface Note { noteText: string }")
    note = wire.Note(note_text="a")
    del note.note_text
    with pytest.raises(AttributeError) as caught:
        wire.encode(note)
    frame = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (frame.name, frame.line) == ("encode_Note", "value = model.note_text")


def test_no_key_can_become_code(from_schemas):
    keys = ["'); import os; ('", '{__import__("os")}', "\\", '"""', "\n", "}}", "\u2028", "a b"]
    tags = {f"tag{key}": {"const": key} for key in keys}
    fields = {key: {"type": "string"} for key in keys}
    wire = from_schemas({"Odd": {"properties": fields | tags, "required": [*keys[:4], *tags]}})
    data = {key: key for key in keys} | {f"tag{key}": key for key in keys}
    odd = wire.decode(wire.Odd, data, strict=True)
    assert json.loads(wire.dumps(odd)) == wire.encode(odd) == data


def test_the_runtime_has_no_import_circle():
    runtime = REPO / "templates/python/runtime"
    imports = {}
    for path in runtime.rglob("*.py"):
        imports[path] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                targets = [base, *(base / each.name for each in node.names)]
                imports[path] |= {each.with_suffix(".py") for each in targets}
    order = [each for each in TopologicalSorter(imports).static_order() if each in imports]
    assert len(order) == len(imports) > 25
