"""Gaps in the grammar, code that is skipped, and doc comments."""

import pytest

from ahpgen.frontends.typescript.jsdoc import parse_doc
from ahpgen.ir import Doc
from tests.support.typescript import Reading

AWKWARD_NAMES = """abstract in in_press in2 instanceof extends as is satisfies keyof infer typeof
new readonly static declare get set async type module class function import export default
const string null this enum interface namespace accessor override public out with of naïve 名前 $"""


@pytest.mark.parametrize("name", AWKWARD_NAMES.split())
@pytest.mark.parametrize("mark", ["", "?"])
def test_any_word_can_name_a_field(tmp_path, name, mark):
    source = f"export interface A {{\n  a: string\n  {name}{mark}: {{ b: 1 }}\n  z: [in_x: 2]\n}}"
    assert Reading(tmp_path, source).types == {
        "A": f"{{a: string; {name}{mark}: {{b: 1}}; z: [2]}}"
    }


@pytest.mark.parametrize(
    "source",
    [
        "interface B<in out T> { b: T } export type A = B<1>",
        "export {}; export // all\ninterface A { b: 1 }",
        "export default\ninterface A { b: 1 }",
        "export interface A {\r  b: 1\r}",
        "\ufeff#!/usr/bin/env node\nexport\u00a0type A = { b: 1 }",
        "export type A = { /* a */ b /* b */ : /* c */ ( /* d */ 1 ) // e\n }",
        "export type A = & { \\u0062: | 1 }",
        "export type A = { b: [string: 1, number?: 2][0] }",
        "export type A = { b: 1 }; // \x00",
        "export\u200btype A = { b: 1 }",
    ],
)
def test_valid_syntax_is_read(tmp_path, source):
    assert Reading(tmp_path, source).types == {"A": "{b: 1}"}


@pytest.mark.parametrize(
    ("character", "named"),
    [
        ("\x00", "the character U+0000"),
        ("\x7f", "the character U+007F"),
        ("€", "`€`"),
        ("“", "`“`"),
    ],
)
@pytest.mark.parametrize(
    "source",
    [
        "export interface A { a: 1;% }",
        "export interface A {\n  a: 1\n  %\n  b: 1\n}",
        "export interface A { a%: 1 }",
        "export enum A { a, % }",
        "export type A = 1\n%\nexport type B = 1",
    ],
)
def test_a_character_that_no_name_can_hold_is_a_syntax_error(tmp_path, source, character, named):
    [problem] = Reading(tmp_path, source.replace("%", character)).problems
    assert problem.endswith(f"syntax error at {named}")


def test_a_string_holds_any_character(tmp_path):
    reading = Reading(tmp_path, "export type A = '\x00€' | `\x7f“`")
    assert [each.value for each in reading.definitions["A"].shape.members] == ["\x00€", "\x7f“"]


@pytest.mark.parametrize(
    "code",
    [
        "export function f(a: { x: 1 }): { y: 1 } { let = = @ ; return /}'/.test(`${{}}}`) }",
        "export default class C<T> extends D { abstract: ??; m() { ) } }",
        "export const f = async () => { if ( }",
        "export const o = { m() { 1 +* 2 } }",
        "export type Handler = (event: A) => void",
        "export type Handlers = Record<string, () => void>",
        "export interface Callbacks { done?: () => void }",
        "export interface Service {\n  run(): Promise<A>\n  <T>(a: T): T\n}",
        "export type _Check = keyof A extends 'b' ? true : never",
        """type Equal<X, Y> = (<T>() => T extends X ? 1 : 2) extends <T>() => T extends Y ? 1 : 2
          ? true : false;
        type Expect<T extends true> = T;
        export type Checks = [Expect<Equal<A, A>>, Expect<Equal<1, 1>>]""",
    ],
)
def test_code_and_assertions_are_passed_over(tmp_path, code):
    assert Reading(tmp_path, f"{code}\nexport interface A {{ b: 1 }}").types == {"A": "{b: 1}"}


@pytest.mark.parametrize(
    ("comment", "doc"),
    [
        ("/** One. */", Doc("One.")),
        ("/**\n * One.\n *\n *     code\n * * item\n */", Doc("One.\n\n    code\n* item")),
        ("/**\n   One:\n   * item\n   Two.\n */", Doc("One:\n* item\nTwo.")),
        ("/** One. @min 1 @flag */", Doc("One.", (("min", "1"), ("flag", "")))),
        ("/**\n * @see a\n * b\n * @see c\n */", Doc("", (("see", "a\nb"), ("see", "c")))),
        ("/** a@b.c, `x @y` {@link Z} @scope/kit */", Doc("a@b.c, `x @y` {@link Z} @scope/kit")),
        ("/**\n * ```\n * @a\n * ```\n * @b\n */", Doc("```\n@a\n```", (("b", ""),))),
        ("/**\n * A ` tick\n * @b `c`\n */", Doc("A ` tick", (("b", "`c`"),))),
        ("/** The file.\n * @module m */", Doc()),
        ("/** Its @module tag.\n * @minimum 1 */", Doc("Its @module tag.", (("minimum", "1"),))),
    ],
)
def test_doc_comments(comment, doc):
    assert parse_doc(comment) == doc


def test_the_doc_of_a_field_never_describes_the_file(tmp_path):
    reading = Reading(tmp_path, "export interface A {\n/** @license MIT\n @integer */ a: number }")
    assert reading.definitions["A"].shape.properties[0].doc.has("integer")


def test_docs_attach_to_what_follows_them(tmp_path):
    reading = Reading(
        tmp_path,
        """/** Banner. */
        /** A. */
        // lint
        export interface A {
          a: 1 /** Trailing. */
          b: 1
          /** C. */
          c: 1
          /* Plain. */ d: 1
        }
        export type B =
          /** X. */
          | "x"
          /** Y. */
          | "y"
        /** E. */
        export enum E { /** M. */ M }""",
    )
    a, b, e = reading.definitions.values()
    documented = [a, *a.shape.properties, *b.shape.members, e, *e.shape.members]
    assert [each.doc.text for each in documented] == [
        "A.",
        "",
        "",
        "C.",
        "",
        "X.",
        "Y.",
        "E.",
        "M.",
    ]


@pytest.mark.parametrize("before", ["type T = 1;", "type T = 1\n", "type T = 1; interface I {}"])
def test_a_global_block_inside_an_ambient_module(tmp_path, before):
    ambient = f"declare module 'm' {{ {before} global {{ interface G {{ b: T }} }} }}"
    source = "/// <reference path='m.d.ts' />\nexport type A = { g: G }"
    assert Reading(tmp_path, source, {"m.d.ts": ambient}).types["G"] == "{b: T}"


@pytest.mark.parametrize(
    ("mapped", "expected"),
    [
        ("{[K in 'a' | 'b']}", "{a: any; b: any}"),
        ("{ [K in Keys] }; type Keys = 'a'", "{a: any}"),
        ("{ readonly [K in keyof { a: 1[] }]?; }", "{a?: any}"),
        ("{ [K in keyof { a?: 1 }]-? }", "{a: any}"),
    ],
)
def test_a_mapped_type_without_a_type_takes_anything(tmp_path, mapped, expected):
    assert Reading(tmp_path, f"export type A = {mapped}").types == {"A": expected}
