"""A project's own templates, and the examples in docs/new-target.md."""

import json
import re
import sys
import tomllib
from pathlib import Path

import pytest

from ahpgen.backend.templating import HEADER
from ahpgen.cli import main
from ahpgen.targets import TARGETS
from tests.support import REPO

PAGE = (REPO / "docs" / "new-target.md").read_text(encoding="utf-8")
MANIFEST = "codegen/typescript/package.json.j2"


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def generated():
    files = (path for path in Path("generated").rglob("*") if path.is_file())
    outputs = (path for path in files if path.name != ".ahpgen-manifest")
    return {path.as_posix(): path.read_text(encoding="utf-8") for path in outputs}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AHPGEN_TRACEBACK", "1")
    write("ahpgen.yaml", examples("yaml")[0])
    write("types/point.ts", "export interface Point { x: number; label?: string }")
    Path("codegen").mkdir()


def test_an_override_changes_its_own_file_alone():
    assert main(["generate"]) == 0
    before = generated()
    write(MANIFEST, examples("jinja")[0])
    assert main(["check"]) == 1
    assert main(["generate"]) == 0
    assert main(["check"]) == 0
    ((name, text),) = generated().items() - before.items()
    assert name == "generated/typescript/package.json"
    assert (json.loads(text)["name"], json.loads(text)["private"]) == ("demo", True)


def test_an_override_is_found_from_a_subfolder_and_can_include_another(monkeypatch, tmp_path):
    write(MANIFEST, '{% include "parts/name.j2" %}')
    write("codegen/typescript/parts/name.j2", '{"name": "{{ package }}"}\n')
    monkeypatch.chdir("types")
    assert main(["generate"]) == 0
    assert (tmp_path / "generated/typescript/package.json").read_text() == '{"name": "demo"}\n'


@pytest.mark.parametrize("target", [name for name in TARGETS if name != "schema"])
def test_every_target_reads_overrides(target, capsys):
    built_in = REPO / "templates" / target
    for path in built_in.rglob("*.j2"):
        write(Path("codegen", target, path.relative_to(built_in)), "\n{{ missing }}")
    write("ahpgen.yaml", examples("yaml")[0].replace("typescript", target))
    assert main(["generate"]) == 2
    assert re.match(rf"codegen/{target}/\S+:2:1: error: .*'missing'", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ name | shout }}", "No filter named 'shout'"),
        ("{{ 1 // 0 }}", "by zero"),
        ('{% include "gone.j2" %}', "gone.j2"),
    ],
)
def test_a_broken_override_is_located_and_nothing_is_written(broken, cause, capsys):
    assert main(["generate"]) == 0
    before = generated()
    write("types/more.ts", "export type More = string")
    write(MANIFEST, f"{{\n{broken}\n}}\n")
    assert main(["generate"]) == 2
    message, line, _ = capsys.readouterr().err.splitlines()[:3]
    assert message.startswith(f"{MANIFEST}:2:1: error: the template failed: ")
    assert cause in message
    assert line.strip() == broken
    assert generated() == before


def test_the_manual_shows_the_real_error(capsys):
    write(MANIFEST, examples("jinja")[0].replace("{{ version }}", "{{ verison }}"))
    assert main(["generate"]) == 2
    assert f"$ ahpgen generate\n{capsys.readouterr().err}" == examples("console")[0]


def test_the_manuals_target_works(tmp_path, monkeypatch):
    write("site/outline/__init__.py", examples("python")[0])
    write("site/outline/templates/outline.j2", examples("jinja")[1])
    [(group, entries)] = tomllib.loads(examples("toml")[0])["project"]["entry-points"].items()
    write("site/outline-1.dist-info/METADATA", "Name: outline\nVersion: 1\n")
    write("site/outline-1.dist-info/entry_points.txt", f"[{group}]\noutline = {entries['outline']}")
    write("types/side.ts", "/** Of {@link Span.endLine}. */ export enum side { leftHand }")
    write("types/span.ts", "export interface Span { endLine: number; end?: number }")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "outline", raising=False)
    assert main(["generate", "--target", "outline"]) == 0
    assert generated()["generated/outline/outline.txt"].splitlines() == [
        f"# {HEADER}",
        "Point: x, label?",
        "# Of `Span.end_line`.",
        "Side: LEFT_HAND = 0",
        "Span: end_line, end_?",
    ]


def test_a_misnamed_override_is_an_error(capsys):
    write("codegen/typescript/pakage.json.j2", "{}")
    assert main(["generate"]) == 2
    assert "Did you mean `package.json.j2`?" in capsys.readouterr().err


def test_an_override_can_include_the_file_that_it_replaces():
    assert main(["generate"]) == 0
    before = generated()["generated/typescript/package.json"]
    write(MANIFEST, '{% include "built-in/package.json.j2" %}\n\n')
    assert main(["generate"]) == 0
    assert generated()["generated/typescript/package.json"] == before + "\n"


def test_an_override_that_is_not_python_names_the_file(capsys):
    write("ahpgen.yaml", examples("yaml")[0].replace("typescript", "python"))
    write("codegen/python/init.py.j2", "def (\n")
    assert main(["generate"]) == 2
    assert "__init__.py:1" in capsys.readouterr().err


RUNTIME_FILES = [
    ("python", "_codecs/values.py", "demo/_codecs/values.py"),
    ("typescript", "json.ts", "src/runtime/json.ts"),
    ("csharp", "input.cs", "Runtime/Input.generated.cs"),
    ("go", "wire-json.go", "wire-json.go"),
    ("rust", "wire/error.rs", "src/wire/error.rs"),
    ("kotlin", "Read.kt", "src/main/kotlin/demo/runtime/Read.kt"),
    ("swift", "JSONText.swift", "Sources/Demo/Runtime/JSONText.swift"),
]


@pytest.mark.parametrize(("target", "file", "output"), RUNTIME_FILES)
def test_a_runtime_file_is_overridden_as_plain_source(target, file, output, capsys):
    write("ahpgen.yaml", examples("yaml")[0].replace("typescript", target))
    output, mark = f"generated/{target}/{output}", "# " if target == "python" else "// "
    assert main(["generate"]) == 0
    before = generated()

    text = (REPO / "templates" / target / "runtime" / file).read_text(encoding="utf-8")
    write(f"codegen/{target}/runtime/{file}", f"{text}\n\n{mark}{{{{ plain }}}}\n")
    assert main(["generate"]) == 0
    assert generated() == before | {output: f"{before[output]}\n\n{mark}{{{{ plain }}}}\n"}

    write(f"codegen/{target}/runtime/{file}.j2", text)
    assert main(["generate"]) == 2
    assert f"Did you mean `runtime/{file}`?" in capsys.readouterr().err
