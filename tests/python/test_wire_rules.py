"""Unions, enums and numbers beyond what the cases cover."""

import pytest

from tests.support.corpus import same_json


def decoded(wire, name, value):
    model = wire.decode(name, value)
    assert same_json(wire.encode(model), value)
    return model


def class_of(wire, name, value):
    return type(decoded(wire, name, value)).__name__


def refuses(wire, name, value):
    try:
        wire.decode(name, value)
    except wire.DecodeError:
        return True
    return False


def test_exhaustive_closes_enums_and_their_unions(models):
    wire = models("""
        /** @exhaustive */ export enum Kind { A = "a", B = "b" }
        export type Tagged = { kind: Kind.A } | { kind: Kind.B };
        /** @exhaustive */ export type Plain = { k: "a" } | { k: "b" };
        /** @exhaustive */ export type Side = "l" | "r";
        export interface Box { /** @exhaustive */ size: "s" | "m"; side?: Side | null }
    """)
    assert refuses(wire, "Kind", "c")
    assert refuses(wire, "Tagged", {"kind": "c"})
    assert refuses(wire, "Plain", {"k": "c"})
    assert refuses(wire, "Box", {"size": "l"})
    assert refuses(wire, "Box", {"size": "s", "side": "up"})
    assert decoded(wire, "Box", {"size": "s", "side": "l"}).side is wire.Side.L


def test_one_member_with_several_tags(models):
    wire = models("""
        export enum Kind { Text = "text", Int = "int", Real = "real" }
        export interface Text { kind: Kind.Text }
        export interface Num { kind: Kind.Int | Kind.Real }
        export type Question = Text | Num;
    """)
    assert decoded(wire, "Question", {"kind": "real"}).kind is wire.Kind.REAL
    assert class_of(wire, "Question", {"kind": "date"}) == "UnknownQuestion"
    assert refuses(wire, "Num", {"kind": "text"})


def test_an_alias_of_one_variant_of_an_open_enum_is_a_union(models):
    wire = models("""
        /** @nonexhaustive */ export enum Kind { Auto = "auto" }
        export interface Auto { kind: Kind.Auto; id: string }
        export type Origin = Auto;
    """)
    assert class_of(wire, "Origin", {"kind": "auto", "id": "1"}) == "Auto"
    assert class_of(wire, "Origin", {"kind": "manual"}) == "UnknownOrigin"
    assert refuses(wire, "Origin", {"kind": "auto"})


def test_a_declared_catch_all_takes_other_tags(models):
    wire = models("""
        export interface A { type: "a"; n: number }
        export interface B { type: "b" }
        export interface Other { type: string; text: string }
        export type Item = Other | A | B;
    """)
    assert class_of(wire, "Item", {"type": "a", "n": 1}) == "A"
    assert class_of(wire, "Item", {"type": "z", "text": ""}) == "Other"
    assert refuses(wire, "Item", {"type": "z"})


def test_unions_tagged_by_different_keys(models):
    wire = models("""
        export type Shape = { kind: "dot" } | { kind: "line" };
        export type Paint = { type: "fill" } | { type: "stroke" };
        export type Step = Shape | Paint;
        export type Loose = string | Shape;
    """)
    assert class_of(wire, "Step", {"type": "fill"}) == "PaintFill"
    assert class_of(wire, "Step", {"kind": "dot"}) == "ShapeDot"
    assert class_of(wire, "Step", {"type": "blur"}) == "UnknownStep"
    assert class_of(wire, "Loose", {"kind": "arc"}) == "UnknownShape"
    assert refuses(wire, "Step", {})


def test_an_enum_field_that_two_members_share_is_no_tag(models):
    wire = models("""
        export interface A { a: number; mode?: "x" | "y" }
        export interface B { b: number; mode?: "y" | "z" }
        export type Either = A | B;
    """)
    assert class_of(wire, "Either", {"a": 1, "mode": "new"}) == "A"


@pytest.mark.parametrize("order", ["Empty | Base | Sub | Loose", "Loose | Sub | Base | Empty"])
def test_best_fit_ignores_the_order_of_members(models, order):
    wire = models(f"""
        export interface Empty {{}}
        export interface Base {{ id: string }}
        export interface Sub extends Base {{ note?: string }}
        export interface Loose {{ size?: number }}
        export type Any_ = {order};
        export interface HoldsBase {{ item: Base }}
        export interface HoldsSub {{ item: Sub }}
        export type Holder = HoldsBase | HoldsSub;
        export type Lists = Base[] | Sub[];
    """)
    assert class_of(wire, "Any_", {}) == "Empty"
    assert class_of(wire, "Any_", {"id": "a"}) == "Base"
    assert class_of(wire, "Any_", {"id": "a", "note": "n"}) == "Sub"
    assert class_of(wire, "Any_", {"size": 1}) == "Loose"
    assert class_of(wire, "Holder", {"item": {"id": "a", "note": "n"}}) == "HoldsSub"
    assert type(decoded(wire, "Lists", [{"id": "a", "note": "n"}])[0]) is wire.Sub


def test_a_narrowed_field_makes_a_subtype(models):
    wire = models("""
        export interface Base { id: string | number }
        export interface Sub extends Base { id: string }
        export type Either = Base | Sub;
    """)
    assert class_of(wire, "Either", {"id": "a"}) == "Sub"
    assert class_of(wire, "Either", {"id": 1}) == "Base"


@pytest.mark.parametrize("leaf", [{}, 5], ids=["valid", "invalid"])
def test_nested_untagged_unions_do_not_take_exponential_time(models, leaf):
    wire = models("""
        export interface L { next?: Tree; l?: string }
        export interface R { next?: Tree; r?: string }
        export type Tree = L | R;
    """)
    value = leaf
    for _ in range(100):
        value = {"next": value, "r": ""}
    if leaf == 5:
        with pytest.raises(wire.DecodeError) as caught:
            wire.decode("Tree", value)
        assert caught.value.path == "$" + ".next" * 100
    else:
        assert class_of(wire, "Tree", value) == "R"


def test_typed_extra_keys(models):
    wire = models("""
        export interface Cell { n: number }
        export interface Row { first?: Cell; [key: string]: Cell | undefined }
    """)
    row = decoded(wire, "Row", {"first": None, "b": {"n": 1}})
    assert row.extra_fields["b"] == wire.Cell(n=1)
    assert refuses(wire, "Row", {"b": {}})


def test_a_capability_flag_keeps_what_a_newer_peer_puts_in_it(models):
    wire = models("export interface Can { apps?: Record<string, never> }")
    assert decoded(wire, "Can", {"apps": {}}).apps == {}
    assert decoded(wire, "Can", {"apps": {"v": 2}}).apps == {"v": 2}
    assert refuses(wire, "Can", {"apps": []})


def test_integer_conventions(models):
    wire = models(
        """export interface N { a: number; /** @format float */ b: number;
                                /** @integer */ c: number }""",
        numbers="integer",
    )
    assert wire.N.__annotations__ == {"a": "int", "b": "float", "c": "int"}
    assert decoded(wire, "N", {"a": 2.5, "b": 7, "c": 1.0}).a == 2.5
    assert refuses(wire, "N", {"a": 1, "b": 1, "c": 1.5})
    assert refuses(wire, "N", {"a": float("nan"), "b": 1, "c": 1})


def test_bitsets(models):
    wire = models("export enum Bits { A = 1 << 0, AB = 3 << 1, Top = (1 << 31) >>> 0 }")
    assert wire.Bits.TOP == 2**31
    for value in range(16):
        assert repr(decoded(wire, "Bits", value))
    assert wire.Bits.A in decoded(wire, "Bits", 9)
    assert all(refuses(wire, "Bits", value) for value in (-1, 1.5, True))


def test_integer_enums_are_open_and_refuse_booleans(models):
    wire = models("export enum Level { Low = 0, High = 1 }")
    assert decoded(wire, "Level", 1) is wire.Level.HIGH
    assert decoded(wire, "Level", 9) == 9
    assert refuses(wire, "Level", True)


def test_constants_name_the_members_of_their_type(models):
    wire = models("""
        export namespace Severity { export const Error = 1; export const Hint = 4 }
        export type Severity = 1 | 4;
        export const Color = { Red: "r", Green: "g" } as const;
        export type Color = (typeof Color)[keyof typeof Color];
    """)
    assert decoded(wire, "Severity", 4) is wire.Severity.HINT
    assert decoded(wire, "Color", "g") is wire.Color.GREEN


def test_a_recursive_union_inside_another_keeps_its_members(models):
    wire = models("""
        export type Nest = string | (Nest | number[])[];
        export type Chain = { next: Chain | { x: 1 } } | { y: 1 };
    """)
    assert decoded(wire, "Nest", ["a", [1], [["b"]]]) == ["a", [1], [["b"]]]
    chain = decoded(wire, "Chain", {"next": {"next": {"x": 1}}})
    assert type(chain) is type(chain.next) is wire.ChainWithNext


def test_a_number_stays_fractional_inside_another_union(models):
    wire = models(
        """/** @format float */ export type Real = number | null;
           export type Reading = Real | string;""",
        numbers="integer",
    )
    assert wire.Reading == float | str | None


def test_a_union_of_one_variant_is_spliced_like_any_other(models):
    wire = models("""
        /** @nonexhaustive */ export enum Kind { A = "a", B = "b" }
        export interface A { kind: Kind.A; n: number }
        export interface B { kind: Kind.B }
        export type OnlyB = B;
        export type Both = A | OnlyB;
    """)
    assert class_of(wire, "Both", {"kind": "c"}) == "UnknownBoth"
    assert refuses(wire, "Both", {"kind": "a"})


def test_an_inline_enum_that_is_also_declared_is_one_type(models):
    wire = models("""
        export enum AskSource { Server = "Server", Proxy = "Proxy" }
        export enum AskMode { Fast = "fast" }
        export interface Ask { source: "Server" | "Proxy"; mode: "fast" | "slow" }
    """)
    ask = decoded(wire, "Ask", {"source": "Proxy", "mode": "slow"})
    assert ask.source is wire.AskSource.PROXY
    assert ask.mode is wire.AskModeInline.SLOW
