"""Models, bundles and `validate` agree on keys by template, and on the end of a tuple."""

import json

import pytest
from jsonschema import Draft202012Validator

import ahpgen
from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import pointer, render
from ahpgen.targets.schema.endings import MOST_MIDDLE_ITEMS
from ahpgen.validation.checker import Checker
from tests.support import REPO
from tests.support.corpus import same_json
from tests.support.packages import build_package

SOURCE = REPO / "tests/cases/templates-and-endings/input.ts"

VALUES = [
    ("Gauges", {"n_a": 1, "born_at": {"unix": 1}, "other": ["kept"]}, True),
    ("Gauges", {"n_a": "1"}, False),
    ("Gauges", {"born_at": 1}, False),
    ("Headers", {"id": "", "x-a": "b", "12": True, "x-own": None, "other": 1, "once": 1}, True),
    ("Headers", {"id": "", "x-a": 1}, False),
    ("Headers", {"id": "", "12": "b"}, False),
    ("Scalars", {"n1": 1, "nx": "a"}, True),
    ("Scalars", {"n1": "a"}, False),
    ("Scalars", {"other": True}, False),
    ("Both", {"az": 1, "a": "", "z": 2}, True),
    ("Both", {"az": 2}, False),
    ("Both", {"az": ""}, False),
    ("Route", ["a", True], True),
    ("Route", ["a", *range(MOST_MIDDLE_ITEMS), True], True),
    ("Route", ["a", *range(100), True], True),
    ("Route", ["a"], False),
    ("Route", ["a", 1], False),
    ("Route", ["a", True, 1], False),
    ("Route", ["a", True, True], False),
    ("Route", ["a", *range(MOST_MIDDLE_ITEMS - 1), True, 1], False),
    ("Route", ["a", *range(100)], False),
    ("Route", "a", False),
    ("Path", [{"step": 1}, {"step": 1, "end": True}, None], True),
    ("Path", [{"step": 1}, {"step": 1, "end": 1}, None], False),
    ("Path", [None], False),
    ("Either", ["a", "b", 1], True),
    ("Either", ["a", "b", True], False),
]


@pytest.fixture(scope="module")
def protocol():
    return load_protocol([SOURCE])


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    return build_package([SOURCE], tmp_path_factory.mktemp("exact"))


@pytest.fixture(scope="module")
def bundle(protocol):
    return json.loads(render(protocol, TargetOptions(package="p"))["p.schema.json"])


def decodes(wire, name, value):
    try:
        return same_json(wire.encode(wire.decode(name, value)), value) or "altered"
    except wire.DecodeError:
        return False


@pytest.mark.parametrize(("name", "value", "valid"), VALUES)
def test_all_three_agree(protocol, wire, bundle, name, value, valid):
    assert decodes(wire, name, value) is valid
    assert (Checker(protocol).faults(ir.Ref(name), value) == []) is valid
    schema = {"$defs": bundle["$defs"], "$ref": pointer(name)}
    assert Draft202012Validator(schema).is_valid(value) is valid


def test_a_misplaced_end_is_found_at_any_length(protocol, wire):
    value = ["a", *range(100), True, 1]
    with pytest.raises(wire.DecodeError, match=r"\$\[101\]"):
        wire.decode("Route", value)
    faults = Checker(protocol).faults(ir.Ref("Route"), value)
    assert [each.path for each in faults] == [(101,), (102,)]


def test_each_part_decodes_as_its_own_class_under_its_old_name(protocol, wire):
    assert (
        type(wire.decode("Gauges", {"x_at": {"unix": 1}})["x_at"]).__name__ == "GaugesValueObject"
    )
    first, last, _ = wire.decode("Path", [{"step": 1}, {"step": 1}, None])
    assert type(first) is not type(last)
    assert {"GaugesValue", "RouteItem", "PathItem"} <= protocol.types.keys()


def test_a_key_that_a_template_finds_is_not_unknown(protocol):
    faults = Checker(protocol, closed=True).faults(ir.Ref("Headers"), {"id": "", "x-a": "", "b": 1})
    assert [each.path for each in faults] == [("b",)]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("[...1[], 2]", "[...1[], 2]", []),
        ("[...string[], number]", "[...number[], string]", ["type-changed", "type-changed"]),
        ("[...string[], number]", "(string | number)[]", ["type-widened"]),
        ("string[]", "[...string[], string]", ["type-narrowed"]),
        ("{ [k: `a${string}`]: 1 }", "{ [k: `a${string}`]: 1 }", []),
        ("{ [k: `a${string}`]: string }", "{ [k: `a${string}`]: number }", ["type-changed"]),
        ("{ [k: `a${string}`]: string }", "{ [k: `b${string}`]: number }", ["type-changed"]),
        ("{ i: 1; [k: number]: string }", "{ i: 1; [k: number]: number }", ["type-changed"]),
        ("{ i: 1; [k: number]: string }", "{ i: 1 }", ["type-widened"]),
    ],
)
def test_diff_sees_them(tmp_path, old, new, rules):
    for name, written in (("old.ts", old), ("new.ts", new)):
        (tmp_path / name).write_text(f"export interface A {{ a: {written} }}")
    found = ahpgen.diff(tmp_path / "old.ts", tmp_path / "new.ts")
    assert [each.rule.id for each in found.findings] == rules


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("readonly string[] extends string[]", False),
        ("string[] extends readonly string[]", True),
        ("ReadonlyArray<1> extends Array<1>", False),
        ("Readonly<[1]> extends [1]", False),
        ("1 | readonly [1] extends 1 | [1]", False),
        ("(readonly 1[][])[0] extends 1[]", True),
        ("typeof FIXED extends number[]", False),
        ("Mutable<typeof FIXED> extends number[]", True),
        ("{ a: 1 } extends { [A]: 1 }", False),
        ("{ [B]: 1 } extends { [A]: 1 }", False),
        ("{ a: 1 } & { [A]: 1 } extends { [A]: number }", True),
        ("Partial<{ [A]: 1 }> extends { [A]: 1 }", False),
        ("Omit<{ [A]: 1; b: 2 }, typeof A> extends { [A]: 1 }", False),
        ("{ [A]: 1 }[typeof A] extends 1", True),
        ("keyof { [A]: 1 } extends string", False),
        ("string extends { [A]: 1 }", False),
        ("1[] extends { [Symbol.iterator]: unknown }", True),
        ("{ a: 1 } extends { [Symbol.iterator]: unknown }", False),
    ],
)
def test_readonly_and_symbols_decide_a_conditional_type(tmp_path, test, holds):
    (tmp_path / "a.ts").write_text(f"""
        declare const A: unique symbol;
        const B = Symbol();
        const FIXED = [1, 2] as const;
        type Mutable<T> = {{ -readonly [K in keyof T]: T[K] }};
        export type Answer = {test} ? "yes" : "no";
    """)
    assert ahpgen.load(tmp_path / "a.ts").types["Answer"].type.value == ("yes" if holds else "no")


def test_a_symbol_leaves_no_trace_on_the_wire(tmp_path):
    (tmp_path / "a.ts").write_text("""
        declare const Brand: unique symbol;
        export interface User { id: string; [Brand]?: 1 }
        export type Checked = User & { [Brand]: 1 };
        export type Key = keyof User;
    """)
    types = ahpgen.load(tmp_path / "a.ts").types
    assert (types["Checked"].type.name, types["Key"].type.value) == ("User", "id")
