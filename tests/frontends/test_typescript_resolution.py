"""Which file an import leads to, and what `tsconfig.json` adds."""

import json

import pytest

from ahpgen.diagnostics import Report
from ahpgen.frontends.typescript import read_typescript
from ahpgen.frontends.typescript.modules.manifests import in_range
from ahpgen.options import ReadOptions
from tests.frontends.layouts import KIT, LAYOUTS, PART, Layout, Link, kit, of, options
from tests.support.compiler import ask_compiler
from tests.support.typescript import Reading


def homes_of_part(main):
    """The files that declare the `Part` that `A` uses."""
    report = Report()
    draft = read_typescript([main], ReadOptions(), report)
    assert report.diagnostics == []
    by_key = {each.key: each for each in draft.definitions}
    [found] = [each for each in draft.definitions if each.name == "A"]
    found = by_key[found.shape.properties[0].shape.key]
    while hasattr(found.shape, "key"):
        found = by_key[found.shape.key]
    # A later declaration would have replaced the field.
    return found.path, found.shape.properties[0].span.source.path


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_reads_the_file_that_the_compiler_reads(tmp_path, layout):
    assert homes_of_part(layout.write(tmp_path)) == (
        tmp_path / layout.winner,
        str(tmp_path / layout.winner),
    )


@pytest.mark.interop
def test_the_compiler_reads_those_files(tmp_path):
    mains = [layout.write(tmp_path / str(at)) for at, layout in enumerate(LAYOUTS.values())]
    assert dict(zip(LAYOUTS, ask_compiler("homes", *mains), strict=True)) == {
        name: [str(tmp_path / str(at) / layout.winner)]
        for at, (name, layout) in enumerate(LAYOUTS.items())
    }


BEYOND_THE_COMPILER = {
    "past exports": kit("a", {"exports": {".": "./b.js"}}, imports=of("kit/a")),
    "another condition": kit("a", {"exports": {"require": "./a.js"}}),
    "no extension in a module": Layout(of("./a"), "a.ts", options(module="nodenext"), "main.mts"),
    "the alias of a neighbouring project": Layout(
        of("../lib/a"),
        "lib/b.ts",
        {
            "lib/a.ts": 'export * from "@/b"',
            "lib/tsconfig.json": {"compilerOptions": {"paths": {"@/*": ["./*"]}}},
        },
        "app/main.ts",
    ),
    "the referenced project that includes the source": Layout(
        of("@/a"),
        "src/a.ts",
        {
            "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": {
                "include": ["src"],
                "compilerOptions": {"paths": {"@/*": ["./src/*"]}},
            },
        },
        "src/main.ts",
    ),
    "the installed compiler's version": kit(
        "a",
        {"typesVersions": {"<5": {"*": ["a"]}}},
        {"node_modules/typescript/package.json": {"version": "4.9.5"}},
    ),
    "not the tsconfig that a package ships": Layout(
        of("dep"),
        "node_modules/dep/index.d.ts",
        {
            f"{KIT}/tsconfig.json": {"compilerOptions": {"paths": {"dep": ["./a"]}}},
            f"{KIT}/a.ts": None,
        },
        f"{KIT}/main.d.ts",
    ),
}


@pytest.mark.parametrize("layout", BEYOND_THE_COMPILER.values(), ids=BEYOND_THE_COMPILER)
def test_finds_what_one_run_of_the_compiler_would_not(tmp_path, layout):
    assert homes_of_part(layout.write(tmp_path))[0] == tmp_path / layout.winner


def test_a_linked_package_is_named_by_its_link(tmp_path):
    files = {KIT: Link("store/kit"), "store/kit/index.d.ts": 'export * from "./a"'}
    main = Layout(of("kit"), "store/kit/a.d.ts", files).write(tmp_path)
    assert homes_of_part(main)[0] == tmp_path / KIT / "a.d.ts"


def test_a_json_file_is_a_module(tmp_path):
    source = """import data, { version } from "./data.json" with { type: "json" };
    import * as all from "./data.json";
    export type Data = typeof data; export type Key = keyof typeof all.sizes;
    export type Version = typeof version; export const VERSION = data.version"""
    data = {"version": "1.2", "sizes": {"s": 1, "m": 2.5}, "tags": ["a", 1], "none": None}
    reading = Reading(tmp_path, source, {"data.json": json.dumps(data)})
    assert reading.types == {
        "Data": "{version: string; sizes: {s: number; m: number}; "
        "tags: Array<string | number>; none: null}",
        "Key": '"s" | "m"',
        "Version": "string",
    }
    assert reading.values == {"VERSION": "1.2"}


def test_a_broken_json_file_is_blamed(tmp_path):
    source = 'import data from "./data.json"; export type A = typeof data'
    [error] = Reading(tmp_path, source, {"data.json": '{\n"a": }'}).diagnostics
    assert (error.span.source.path, error.span.line) == (str(tmp_path / "data.json"), 2)


def test_an_included_file_augments_a_source_and_adds_no_types(tmp_path):
    others = {
        "tsconfig.json": "",
        "more.ts": 'export type B = 1; declare module "./main" { interface Part { more: 2 } }',
        "env.d.ts": "interface Unused { a: 1 } interface Array<T> { last(): T } type Record = 1",
    }
    source = f"{PART} export type R = Record<string, Array<1>>"
    assert Reading(tmp_path, source, others).types == {
        "Part": "{mm: 1; more: 2}",
        "R": "{*: Array<1>}",
    }


def test_another_version_of_a_script_is_not_merged_into_it(tmp_path):
    others = {"tsconfig.json": "{}", "old.ts": "interface A { old: 1 }"}
    reading = Reading(tmp_path, "interface A { a: 1 }", others)
    [only] = reading.draft.definitions
    assert [each.name for each in only.shape.properties] == ["a"]
    assert reading.problems == [
        "1:11 skipped this script, which declares the global `A` as a source does"
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('{\n  // x\n  "compilerOptions" {} }', "invalid JSON: expecting ':' delimiter"),
        ("[]", "tsconfig.json is not a JSON object"),
        ('{"extends": "./gone"}', "tsconfig.json extends `./gone`, which cannot be found"),
        ('{"extends": "./tsconfig.json"}', "tsconfig.json extends itself"),
        ('{"compilerOptions": {"paths": {"a": "b"}}}', "must give each alias a list of paths"),
        ('{"include": ["\\u0000"]}', "tsconfig.json must be a list of strings"),
        ('{"include": "src"}', "tsconfig.json must be a list of strings"),
    ],
)
def test_a_faulty_tsconfig_is_a_warning(tmp_path, config, message):
    reading = Reading(tmp_path, PART, {"tsconfig.json": config})
    [warning] = reading.diagnostics
    assert warning.severity == "warning"
    assert warning.message.endswith(message)
    assert [each.name for each in reading.draft.definitions] == ["Part"]


@pytest.mark.parametrize(("specifier", "warnings"), [("./a", 0), ("kit", 1)])
def test_a_base_that_is_not_installed_matters_only_to_packages(tmp_path, specifier, warnings):
    others = {"tsconfig.json": '{"extends": "@a/base"}', "a.ts": PART, f"{KIT}/index.d.ts": PART}
    reading = Reading(tmp_path, f"{of(specifier)} export type A = Part", others)
    assert [each.severity for each in reading.diagnostics] == ["warning"] * warnings


@pytest.mark.parametrize(
    ("ranges", "holds"),
    [
        *((each, True) for each in ["*", "", ">=5", "<=5.4", ">5.3", "5.x", "~5.4", "^5.1.0"]),
        *((each, True) for each in [">= 4.2 < 6", "4 - 5", "<4 || 5.4.2", ">=5.0.0-0"]),
        *((each, False) for each in [">5", ">5.4", "<5.4", "~5.3", "^4", "4 - 5.3", "new"]),
    ],
)
def test_version_ranges(ranges, holds):
    assert in_range((5, 4, 2), ranges) is holds
