import sys
from pathlib import Path

import pytest

from ahpgen.config import load_config
from ahpgen.config.model import default_package
from ahpgen.options import ReadOptions
from tests.cli.projects import execute, write_tree

FULL = """\
version: 1
sources: .\\types
out: ../elsewhere
package: no
targets: [python, python]
numbers: integer
exclude: ["*Internal"]
ignore:
  # - drafts/*
drop_refs: "#/$defs/"
tags: {Note.text: "@sensitive", Level: [exhaustive]}
templates: types
python: {formatter: black}
"""


def test_every_key(project):
    write_tree(project, {"ahpgen.yaml": FULL})
    config = load_config(Path("ahpgen.yaml"))
    assert (config.sources, config.out) == ((project / "types",), project.parent / "elsewhere")
    assert config.targets == ("python",)
    assert config.read == ReadOptions(
        numbers="integer",
        exclude=("*Internal",),
        drop_refs=("#/$defs/",),
        tags={"Note.text": ("sensitive",), "Level": ("exhaustive",)},
    )
    python = config.target_options("python")
    assert (python.package, python.templates) == ("no", project / "types")
    assert python.settings == {"formatter": "black"}


def test_a_valid_config_needs_no_heavy_import(project):
    write_tree(project, {"ahpgen.yaml": FULL})

    def imports(*arguments):
        output = execute(sys.executable, "-X", "importtime", *arguments, cwd=project)
        return {line.rpartition("|")[2].strip() for line in output.splitlines()}

    imported = imports("-m", "ahpgen", "inspect")
    # From 0.29 on, every Typer program imports pydantic.
    by_typer = imports("-c", "import typer; typer.run(lambda count=1: None)") & {"pydantic"}
    assert "yaml" in imported
    assert imported & {"rich", "pydantic", "jinja2"} <= by_typer


@pytest.mark.parametrize(
    ("line", "error", "hint"),
    [
        ("pakage: a", "2:1: error: unknown key `pakage`", "Did you mean `package`?"),
        ("python: {formater: a}", "2:10: error: unknown key", "Did you mean `formatter`?"),
        ("zzz:", "2:1: error: unknown key `zzz`", "The keys here are version, sources"),
        ("targets: [pyhton]", "2:11: error: each item of `targets` must", "mean `python`?"),
        ("targets: python", "2:10: error: `targets` must be a list", "Write [python]."),
        ("targets: []", "2:10: error: `targets` must not be empty", ""),
        ("out: 1.0", "2:6: error: `out` must be text, not 1.0", "Put it in quotes."),
        ('out: "a\\0"', "2:6: error: `out` cannot be", ""),
        ("version: 2\nfuture: 1", "2:10: error: this config has version 2", "Upgrade ahpgen."),
        ("version: '1'", '2:10: error: `version` must be 1, not "1"', "Take away the quotes."),
        ("out:\xa0a\npackage: b", "3:1: error: invalid YAML", "Line 2 has a no-break space"),
        ("version: true", "2:10: error: `version` must be 1, not true", ""),
        ("package: My-Pkg", "2:10: error: `My-Pkg` cannot name a package", "Try my_pkg."),
        ("package: json", "2:10: error: `json` cannot name a package", "standard library"),
        ("templates: nowhere", "2:12: error: nowhere is not a folder", "relative to the config"),
    ],
)
def test_a_mistake_gets_its_place_and_a_hint(project, run, line, error, hint):
    write_tree(project, {"ahpgen.yaml": f"sources: [types]\n{line}\n"})
    result = run("generate")
    assert result.status == 2
    assert result.err.startswith(f"ahpgen.yaml:{error}")
    assert hint in result.err


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("", ["the config has no `sources`"]),
        ("- a", ["the config must be a mapping of keys to values, not a list"]),
        ("source: types\nout: ''", ["unknown key `source`", "`out` must not be empty"]),
        ("sources: [a, types, b]", ["a does not exist", "b does not exist"]),
    ],
)
def test_each_mistake_is_reported_once(project, run, text, errors):
    write_tree(project, {"ahpgen.yaml": text})
    lines = run("check").err.splitlines()
    assert [line.partition(" error: ")[2] for line in lines if " error: " in line] == errors


@pytest.mark.parametrize(
    ("source", "package"),
    [
        ("lib/debugProtocol.d.ts", "debug_protocol"),
        ("wire.schema.json", "wire"),
        ("Café API.yaml", "cafe_api"),
        ("ahp-0.8.0-schemas", "ahp_0_8_0_schemas"),
        ("types", "protocol_types"),
        ("class.ts", "protocol_types"),
        ("2026-07-28.json", "protocol_types"),
    ],
)
def test_default_package(source, package):
    assert default_package(Path(source)) == package
