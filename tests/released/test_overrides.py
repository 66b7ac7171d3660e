"""A project's copy of a runtime template lacks whatever was added to it after 0.1.0."""

import subprocess
import sys

import pytest

import ahpgen
from tests.support import REPO

SOURCE = """
export interface Left { left: string }
export interface Right { right: number }
/** @nonexhaustive */
export type Either = Left | Right;
"""
CLOSED = SOURCE.replace("/** @nonexhaustive */", "")
UNION_RUNTIMES = [
    ("python", "codecs/unions.py.j2", "_codecs/unions.py", "by_keys"),
    ("typescript", "runtime/unions.ts.j2", "unions.ts", "byKeys"),
    ("csharp", "converter.cs.j2", "converter.cs", "ByKeys"),
    ("go", "wire-unions.go.j2", "wire-unions.go", "byKeys"),
    ("rust", "wire/macros.rs.j2", "wire/macros.rs", "ByKeys"),
    ("rust", "wire/unions.rs.j2", "wire/unions.rs", "ByKeys"),
    ("kotlin", "runtime/Serializers.kt.j2", "Serializers.kt", "byKeys"),
    ("swift", "runtime/WireReader.swift.j2", "WireReader.swift", "resembled"),
]
FORBIDDING = "export interface Note {\n/** @forbidden */\nid?: never }"
OBJECT_RUNTIMES = [
    ("typescript", "runtime/shapes.ts.j2", "shapes.ts"),
    ("go", "wire-structs.go.j2", "wire-structs.go"),
    ("swift", "runtime/WireReader.swift.j2", "WireReader.swift"),
]


def generate(folder, target, template, file, lacking=None, source=SOURCE):
    """With a copy of a runtime file as an override, in which one name is not defined."""
    text = (REPO / "templates" / target / "runtime" / file).read_text("utf-8")
    if lacking:
        assert lacking in text
        text = text.replace(lacking, "SomethingElse")
    override = folder / "codegen" / target / template
    override.parent.mkdir(parents=True, exist_ok=True)
    override.write_text("{% raw %}" + text + "{% endraw %}", "utf-8")
    (folder / "demo.ts").write_text(source, "utf-8")
    config = folder / "ahpgen.yaml"
    config.write_text(f"sources: [demo.ts]\npackage: demo\ntargets: [{target}]\ntemplates: codegen")
    result = ahpgen.generate(config=config)
    files = {path: path.read_text("utf-8") for path in (*result.written, *result.unchanged)}
    return files, result.warnings


@pytest.mark.parametrize(("target", "template", "file", "helper"), UNION_RUNTIMES)
def test_a_union_stays_closed_under_a_runtime_that_cannot_open_it(
    tmp_path, target, template, file, helper
):
    older, [warning] = generate(tmp_path / "older", target, template, file, helper)
    assert template in str(warning)
    assert "no unknown variant in `Either`" in warning.message
    assert generate(tmp_path / "older", target, template, file, helper, CLOSED) == (older, ())


@pytest.mark.parametrize(("target", "template", "file", "helper"), UNION_RUNTIMES)
def test_a_current_copy_leaves_the_union_open(tmp_path, target, template, file, helper):
    files, warnings = generate(tmp_path, target, template, file)
    assert warnings == ()
    assert files != generate(tmp_path, target, template, file, source=CLOSED)[0]


@pytest.mark.parametrize(("target", "template", "file"), OBJECT_RUNTIMES)
def test_a_forbidden_key_takes_null_under_a_runtime_that_cannot_refuse_it(
    tmp_path, target, template, file
):
    def run(lacking, source):
        return generate(tmp_path, target, template, file, lacking, source)

    untagged = FORBIDDING.replace("/** @forbidden */", "")
    older, [warning] = run("forbidden", FORBIDDING)
    assert template in str(warning)
    assert "null passes for a `@forbidden` key of `Note`" in warning.message
    assert run("forbidden", untagged) == (older, ())
    current, warnings = run(None, FORBIDDING)
    assert warnings == ()
    assert current != run(None, untagged)[0]


@pytest.mark.parametrize(
    ("template", "file", "lacking"),
    [
        ("runtime.py.j2", "_runtime.py", "AsWire"),
        ("codecs/unions.py.j2", "_codecs/unions.py", "by_keys"),
    ],
)
def test_python_models_run_on_an_older_runtime(tmp_path, template, file, lacking):
    generate(tmp_path, "python", template, file, lacking)
    program = "from demo import *; print(decode(Either, {'right': 1}))"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path / "generated/python", text=True
    )
    assert printed == "Right(right=1)\n"
