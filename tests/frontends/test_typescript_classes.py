"""Classes as the data that `JSON.stringify` writes for their instances."""

import pytest

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support.typescript import Reading

GRAMMAR_GAP = "interface Gap<in out T> { t: T }\n"


@pytest.mark.parametrize("before", ["", GRAMMAR_GAP], ids=["plain", "rewritten"])
@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (
            "class C { a!: 1; b?: 2; declare c: 3; @tag() readonly d: 4 }",
            "{a: 1; b?: 2; c: 3; d: 4}",
        ),
        ("class C { a: 1; static b: 1; #c = 1; private d: 1; protected e: 1 }", "{a: 1}"),
        (
            (
                "type F = () => 1; class C { a: 1; f() {} g = () => 1; h?: F; accessor i = 1; "
                "get j(): 1 { return 1 } set j(value) {} static {} }"
            ),
            "{a: 1}",
        ),
        (
            "class C { a = 0; readonly kind = 'c'; at = new Date(); o = { on: true } }",
            '{a: number; kind: "c"; at: string; o: {on: boolean}}',
        ),
        (
            (
                "class C { constructor(readonly a: 1, public b = '', private c: 1, d: 1, "
                "public e?: 2) {} }"
            ),
            "{a: 1; b: string; e?: 2}",
        ),
        (
            (
                "abstract class B<T> { abstract t: T; abstract f(): 1 } "
                "class C extends B<{ x: 1 }> implements I { c: 2 }"
            ),
            "{t: {x: 1}; c: 2}",
        ),
        ("enum E { X, Y } class C { a = E.X; readonly b = E.Y }", "{a: E; b: E.Y}"),
        ("class C { toJSON: 1 }", "{toJSON: 1}"),
        ("class C { a: 1 } interface C { b: 2 }", "{a: 1; b: 2}"),
        ("class B { a: 1; f() {} } interface C extends B { b: 2 }", "{a: 1; b: 2}"),
        ("declare class C { [key: string]: 1; a: 1; constructor(b: 2) }", "{a: 1; *: 1}"),
        ("class C { static readonly T = 'c'; kind: typeof C.T }", '{kind: "c"}'),
        ("class C { a: bigint; toJSON(): { b: string } { return f() } }", "{b: string}"),
        ("class C { a: 1; f(): void { let = = ; } }", "{a: 1}"),
        ("type F = () => { a: 1 }; type C = ReturnType<F>", "{a: 1}"),
        (
            "function f(a: { x: 1 }): 1; function f(a: any): any {} type C = Parameters<typeof f>",
            "[{x: 1}]",
        ),
    ],
)
def test_a_class_is_its_data(tmp_path, before, declared, expected):
    assert Reading(tmp_path, f"{before}{declared}\nexport type A = C[]").types["C"] == expected


def test_a_syntax_error_among_the_fields_counts_once_the_class_is_needed(tmp_path):
    broken = "class C { a: 1; b: ?; c: 2 }\n"
    assert Reading(tmp_path, f"{broken}export type A = 1").problems == []
    [problem] = Reading(tmp_path, f"{broken}export type A = C").problems
    assert "syntax error" in problem


def test_a_class_is_a_type_when_it_is_asked_for(tmp_path):
    source = tmp_path / "main.ts"
    source.write_text("/** Doc. */ export class C { a = 1; f() {} } export type A = 1")
    assert list(load_protocol([source]).types) == ["A"]
    [found] = load_protocol([source], ReadOptions(include=("C",))).types.values()
    assert (found.name, found.doc.text, [each.name for each in found.fields]) == (
        "C",
        "Doc.",
        ["a"],
    )


def test_only_an_optional_field_that_holds_code_is_skipped(tmp_path):
    source = tmp_path / "main.ts"
    source.write_text(
        """class Data { a = 1; f() {} } class Client { url = ""; signal: AbortSignal; f() {} }
        export interface A { data?: Data; client?: Client; at?: Date }"""
    )
    found = load_protocol([source], ReadOptions(skip_unsupported=True)).types["A"]
    assert [(each.name, each.constraints.format) for each in found.fields] == [
        ("data", None),
        ("at", "date-time"),
    ]
