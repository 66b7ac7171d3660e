"""Imports, exports, namespaces and merging."""

import pytest

from tests.support.typescript import Reading

PART = "export interface Part { mm: 1 }"


@pytest.mark.parametrize(
    ("imports", "use", "others"),
    [
        ('import { Part as P } from "./a.js"', "P", {"a.ts": PART}),
        ('import type { Part } from "./a"', "Part", {"a.d.ts": PART}),
        ('import { Part } from "./a.mjs"', "Part", {"a.d.mts": PART}),
        ('import { Part } from "./a.b"', "Part", {"a.b.ts": PART}),
        ('import * as a from "./a"', "a.Part", {"a/index.ts": PART}),
        ("", 'import("./a").Part', {"a.ts": PART}),
        ('import P from "./a"', "P", {"a.ts": "export default interface Part { mm: 1 }"}),
        ('import P = require("./a")', "P", {"a.ts": "interface Part { mm: 1 } export = Part"}),
        (
            'import { Part } from "./a"',
            "Part",
            {"a.ts": 'export * from "./main"; export type * from "./b"', "b.ts": PART},
        ),
        (
            'import { b } from "./a"; import P = b.Part',
            "P",
            {"a.ts": 'export * as b from "./b"', "b.ts": PART},
        ),
        (
            'import { Part } from "./a"',
            "Part",
            {"a.ts": 'export type { Part } from "./b" with { mode: "import" }', "b.ts": PART},
        ),
        ('/// <reference path="g.d.ts" />', "Part", {"g.d.ts": "interface Part { mm: 1 }"}),
        ("declare global { interface Part { mm: 1 } }", "Part", {}),
        (
            'import "./g"; import { Part } from "kit"',
            "Part",
            {"g.d.ts": 'declare module "kit" { interface Part { mm: 1 } }'},
        ),
        ('import { Part } from "kit"', "Part", {"node_modules/@types/kit/index.d.ts": PART}),
        (
            'import { Part } from "@a/kit/x"',
            "Part",
            {
                "node_modules/@a/kit/package.json": '{"exports": {"./*": {"import": "./d/*.js"}}}',
                "node_modules/@a/kit/d/x.d.ts": PART,
            },
        ),
    ],
)
def test_finds_an_imported_type(tmp_path, imports, use, others):
    reading = Reading(tmp_path, f"{imports}\nexport interface A {{ p: {use} }}", others)
    assert reading.types == {"A": "{p: Part}", "Part": "{mm: 1}"}
    assert [name for name, each in reading.definitions.items() if each.exported] == ["A"]


def test_re_exports_count_as_exports(tmp_path):
    others = {"a.ts": PART, "b.ts": "export type B = 1; export const V = 2; export type C = 3"}
    main = 'export * from "./a"; export { B as Bee, V as W } from "./b"'
    reading = Reading(tmp_path, main, others)
    exported = {name: each.exported for name, each in reading.definitions.items()}
    assert exported == {"Part": True, "B": False, "C": False, "Bee": True}
    assert (reading.types["Bee"], reading.values) == ("B", {"W": 2})


def test_faults_that_nothing_reaches_are_not_reported(tmp_path):
    other = f"""{PART} export interface Bad {{ at: Blob }} export type Worse = Bad[];
    export interface Torn {{ a: ; }}"""
    main = (
        'import "./a"; import { X } from "gone"; interface Private { at: Blob } export type A = 1'
    )
    assert Reading(tmp_path, main, {"a.ts": other}).types == {"Part": "{mm: 1}", "A": "1"}


def test_namespaces_nest_merge_and_shadow(tmp_path):
    reading = Reading(
        tmp_path,
        """export type Id = 0;
        export namespace A.B { export type Id = 1; export interface X { id: Id } }
        export namespace A { type Unused = 2; export type Y = B.X }
        export namespace A.B { export interface X { more: Y } }""",
    )
    assert reading.types == {"Id": "0", "A.B.Id": "1", "A.B.X": "{id: Id; more: Y}", "A.Y": "X"}
    assert reading.definitions["A.B.X"].shape.properties[0].shape.key == (
        reading.definitions["A.B.Id"].key
    )


@pytest.mark.parametrize(
    ("main", "source", "names"),
    [
        ("main.ts", "type A = 1; namespace N { export type B = 1; type C = 1 }", ["A", "N.B"]),
        ("main.d.ts", "export namespace N { type B = 1 } type A = 1", ["N.B", "A"]),
        ("main.d.ts", "export type A = 1; type B = 1; export {}", ["A"]),
        ("main.d.ts", "declare namespace N { type B = 1 } export = N", ["N.B"]),
        ("main.d.ts", 'declare module "kit" { type A = 1 }', ["A"]),
        ("main.ts", "export declare module N { type B = 1 }", ["N.B"]),
    ],
)
def test_ambient_and_global_declarations(tmp_path, main, source, names):
    assert list(Reading(tmp_path, source, main=main).types) == names


def test_a_module_can_be_augmented_through_a_barrel(tmp_path):
    main = 'export * from "./a"; declare module "./a" { interface Part { more: 2 } }'
    others = {"a.ts": 'export * from "./b"', "b.ts": PART}
    assert Reading(tmp_path, main, others).types == {"Part": "{mm: 1; more: 2}"}


def test_a_declaration_hides_a_library_type(tmp_path):
    source = "interface Record { a: 1 } const Date = 1; export type A = Record"
    assert Reading(tmp_path, source).types == {"Record": "{a: 1}", "A": "Record"}
