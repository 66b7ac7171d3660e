"""Problems are located and complete, and no type can exhaust the evaluator."""

import pytest

from tests.robustness.limits import numbered
from tests.support.typescript import Reading


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("export interface A { é: 1; at: Blob }", "1:32 `Blob` cannot be sent as JSON"),
        ("export type A = Map<string, 1>[]", "1:17 `Map` cannot be sent as JSON"),
        ("export type A = 1n | 2", "1:17 `bigint` cannot be sent as JSON"),
        ("export interface A { a: 1; f: () => 1 }", "1:31 a function cannot be sent as JSON"),
        (
            "class C { m() {} } export type A = { c: C }",
            "1:38 `C` describes code, which cannot be sent as JSON",
        ),
        (
            "class C extends Error { a = 1 } export type A = C",
            "1:17 `Error` cannot be sent as JSON",
        ),
        ("export interface A extends Date { a: 1 }", "1:28 `Date` cannot be sent as JSON"),
        (
            "class C { a = f() } export type A = C",
            "1:11 the type of `a` is not written, and code is not read",
        ),
        (
            "class C extends mixin(B) { a = 1 } export type A = C",
            "1:17 this class comes from code, which is not read",
        ),
        (
            "function f() { return 1 } export type A = ReturnType<typeof f>",
            "1:1 this function's return type is not written, and code is not read",
        ),
        (
            "export type A = Parameters<1>",
            "1:17 `Parameters` needs a function whose signature is written out",
        ),
        ("export interface A { #a: 1 }", "1:22 a name with `#` belongs in a class"),
        (
            "interface S { m(): 1; n(): 2 } export type A = { s: S }",
            "1:50 `S` describes code, which cannot be sent as JSON",
        ),
        ("export type A = Partial<Gone>", "1:25 cannot find the type `Gone`"),
        (
            'import { G } from "./gone"; export type A = G[]; export type B = G',
            "1:10 cannot find the module `./gone`",
        ),
        ('import { G } from "./main"; export type A = G', "1:10 `./main` exports no type `G`"),
        ('export { G } from "./gone"', "1:10 cannot find the module `./gone`"),
        (
            'export { G } from "crypto"',
            "1:10 cannot find the module `crypto`; install `@types/node`",
        ),
        ("enum E { X } export type A = E.Y", "1:30 `E` has no member `Y`"),
        ("export type A = Pick<{ a: 1 }, 'b'>", "1:17 the type has no property `b`"),
        ("type B<T> = T; export type A = B", "1:32 `B` takes 1 type argument, not 0"),
        ("export enum A { X = f(), Y }", "1:21 this value is not a constant"),
        ("export enum A { X = 'x', Y }", "1:26 `Y` needs a string or a number as its value"),
        ("export enum A { X = Y, Y = X }", "1:17 `X` is defined in terms of itself"),
        ("export type A = B; export type B = A", "1:13 `A` is defined in terms of itself"),
        ("export type A = B | 1; export type B = A | 2", "1:13 `A` is defined in terms of itself"),
        ("export type A = A & { a: 1 }", "1:13 `A` is defined in terms of itself"),
        ("export interface A { a: A['a'] }", "1:22 `a` is defined in terms of itself"),
        (
            "export interface A extends B {} export interface B extends A {}",
            "1:18 `A` is defined in terms of itself",
        ),
        ("export type A = 1e999", "1:17 this number is too large for JSON"),
    ],
)
def test_a_type_that_cannot_be_modelled(tmp_path, source, problem):
    reading = Reading(tmp_path, source)
    assert reading.problems == [problem]
    assert "`exclude:` in ahpgen.yaml" in reading.diagnostics[0].hint


def test_one_run_reports_each_problem_once(tmp_path):
    source = """export interface A extends Lost { a: Blob | Gone }
    export interface B extends A { b: A; c: bigint }"""
    assert [each.partition(" ")[0] for each in Reading(tmp_path, source).problems] == [
        "1:28",
        "1:38",
        "1:45",
        "2:45",
    ]


def test_excluded_types_are_any(tmp_path):
    source = """import { G } from "gone"; export { H } from "gone";
    export namespace N { export interface Bad { at: symbol } }
    export interface A extends G { a: Date; b: N.Bad["at"]; c: Partial<G>; d: G & { x: 1 } }"""
    reading = Reading(tmp_path, source, exclude=["G", "H", "Date", "N.*"])
    assert reading.types == {"A": "{a: any; b: any; c: any; d: {x: 1}}"}


def test_data_left_out_with_methods_is_a_warning(tmp_path):
    (warning,) = Reading(tmp_path, "export interface A { uri: string; read(): 1 }").diagnostics
    assert (warning.severity, warning.message.split(": ")[-1]) == ("warning", "uri")


@pytest.mark.parametrize(
    "broken",
    [
        "export interface A { a: ; b: 1 }",
        "export interface A { a 1 }",
        "export type A = 1 | ] 2",
        "export enum A { X = }",
        "export interfac A { a: 1 }",
        "export namespace A { export type X = { a: } }",
        "export type A = 'open",
    ],
)
def test_a_syntax_error_is_fatal_and_alone(tmp_path, broken):
    reading = Reading(tmp_path, f"export type Z = 1;\n{broken}\nexport type B = Z[];")
    assert [each.split(" ")[1:3] for each in reading.problems] in (
        [["syntax", "error"]],
        [["syntax", "error:"]],
    )
    assert reading.diagnostics[0].span.line == 2


@pytest.mark.parametrize(
    "opening", ["export interface A {", "function f() {", "namespace N {", "/*"]
)
def test_an_unclosed_block_never_swallows_types_silently(tmp_path, opening):
    assert "syntax error" in Reading(tmp_path, f"{opening}\nexport type B = 1;").problems[0]


ENDLESS = {
    "growing": "interface F<T> { t: T; f: F<T[]> } export type A = F<1>",
    "branching": "interface F<T> { t: T; a: F<[T, T]>; b: F<{ t: T }> } export type A = F<1>",
    "growing alias": "type F<T> = F<T[]>; export type A = F<1>",
    "growing union": "type F<T> = T | F<T[]>; export type A = F<1>",
    "growing array": "type F<T> = F<[T]>[]; export type A = F<1>",
    "growing tuple": "type F<T extends 1[]> = F<[...T, ...T]>; export type A = F<[1]>",
    "growing string": "type F<T extends string> = F<`${T}${T}`>; export type A = F<'a'>",
    "growing default": "export interface A<T = A> { t: T }",
    "template": "type D = 0|1|2|3|4|5|6|7|8|9; export type A = `${D}${D}${D}${D}${D}${D}`",
    "intersection": "export type A = {}" + numbered("& ({{ a{n}: 1 }} | {{ b{n}: 1 }})", 30),
    "brackets": f"export type A = {'(' * 5000}1{')' * 5000}",
    "objects": f"export type A = {'{ a: ' * 5000}1{'}' * 5000}",
    "arrays": f"export type A = 1{'[]' * 5000}",
    "namespaces": f"{'namespace N {' * 1000}{'}' * 1000}",
    "dotted namespaces": f"export namespace {'N.' * 9000}N {{ export type A = 1 }}",
    "expression": f"export enum A {{ X = {'-(' * 5000}1{')' * 5000} }}",
    "bases": numbered("export interface I{n} extends I{m} {{}}", 700) + " interface I700 {}",
}


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_endless_types_meet_a_stated_limit(tmp_path, source):
    problems = Reading(tmp_path, source).problems
    assert 1 <= len(problems) <= 2
    assert all("more than" in each or "after 1,000" in each for each in problems)


def test_long_unions_chains_and_enums_work(tmp_path):
    source = f"""export type U = {numbered("| 'v{n}'", 6000)};
    export type Rest = Exclude<U, Exclude<U, "v7">>;
    export enum E {{ M0 = 0, {numbered("M{m} = M{n} + 1,", 2000)} }}
    export type Last = E.M2000;
    {numbered("export type A{n} = A{m};", 3000)} type A3000 = 1"""
    reading = Reading(tmp_path, source)
    assert len(reading.definitions["U"].shape.members) == 6000
    assert [reading.types[name] for name in ("Rest", "Last", "A0")] == ['"v7"', "E.M2000", "A1"]
