"""Verdicts match the published schemas, and each fault is one plain sentence."""

import pytest
from jsonschema import Draft202012Validator

from ahpgen import ir
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import SchemaBuilder
from ahpgen.validation.checker import Checker
from tests.support.corpus import upstream_payloads
from tests.support.values import Values

SHAPES = """
/** @exhaustive */
export enum Colour { Red = "red", Green = "green" }
export enum Size { S = "s", M = "m", L = "l" }
export enum Level { Low = 1, High = 2 }
export enum Flags { A = 1 << 0, B = 1 << 2 }
export interface Login {
  user: string;
  token?: string;
  /** @sensitive */
  pin?: { colour: Colour };
}
export interface Box {
  colour?: Colour; size?: Size; small?: Size.S | Size.M; level?: Level; flags?: Flags;
  /** @integer
   * @minimum 1
   * @exclusiveMaximum 10 */
  count?: number;
  /** @minLength 2 */
  name?: string;
  /** @maxItems 1 */
  pair?: [string, number?];
  triple?: [boolean, ...number[]];
  either?: string[] | number[] | boolean;
  map?: Record<string, number | null>;
  none?: never;
  tagged?: Tagged; plain?: Plain; numbered?: Numbered;
}
export interface Counts { total: number; [key: string]: number }
export type Tagged =
  { kind: "a"; a: string } | { kind: "b"; ok: true } | { kind: "b"; ok: false; why: string };
export type Numbered = { v: 1; a: string } | { v: 2; b: string } | { c: string };
export type Plain =
  { title: string; turns: string[] } | { title: string; rows: number; cols: number };
export type Twin = { next?: Twin; x?: string } | { next?: Twin; y?: string };
"""


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    source = tmp_path_factory.mktemp("shapes") / "shapes.ts"
    source.write_text(SHAPES)
    return load_protocol([source])


def faults(protocol, name, value, closed=False):
    return [str(each) for each in Checker(protocol, closed=closed).faults(ir.Ref(name), value)]


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(("source", "rounds"), [("protocol", 3), ("shapes", 100)])
def test_verdicts_agree_with_plain_jsonschema(request, source, rounds, closed):
    protocol = request.getfixturevalue(source)
    builder = SchemaBuilder(protocol, closed=closed)
    oracle = Draft202012Validator({"$defs": builder.definitions()})
    checker, values = Checker(protocol, closed=closed), Values(protocol, 7, depth=2)
    verdicts = []
    for type_ in [*map(ir.Ref, values.names())] * rounds:
        for value in (values.valid(type_), values.near_miss(type_)):
            valid = next(oracle.descend(value, builder.type(type_)), None) is None
            assert (checker.faults(type_, value) == []) == valid, (type_, value)
            verdicts.append(valid)
    assert min(verdicts.count(True), verdicts.count(False)) > 500


def test_upstreams_payloads_are_valid(shared, protocol):
    checker = Checker(protocol)
    for label, name, value in upstream_payloads():
        assert checker.faults(ir.Ref(protocol.find(name).name), value) == [], label


@pytest.mark.parametrize(
    ("action", "fault"),
    [
        ({"type": "terminal/data", "data": 1}, "$.data: expected a string, got a number"),
        ({"type": "terminal/resized"}, '$: missing required keys "cols", "rows"'),
        ({"type": "terminal/data", "Data": ""}, '$.Data: expected the key "data"'),
        ({"type": 1}, "$.type: expected a string, got a number"),
        ({}, '$: missing required key "type"'),
        ([], "$: expected an object, got an array"),
        (
            {"type": "terminal/claimed", "claim": {"kind": "robot"}},
            '$.claim.kind: expected "client" or "session", got "robot"',
        ),
    ],
)
@pytest.mark.parametrize("closed", [False, True])
def test_one_bad_action_is_one_fault(protocol, action, fault, closed):
    assert faults(protocol, "StateAction", action, closed) == [fault]


@pytest.mark.parametrize(
    ("box", "fault"),
    [
        ({"colour": 1}, "$.colour: expected a string, got a number"),
        ({"small": "l"}, '$.small: expected "s" or "m", got "l"'),
        ({"flags": -1}, "$.flags: expected at least 0, got -1"),
        ({"count": 1.5}, "$.count: expected an integer or null, got a fraction"),
        ({"count": 10}, "$.count: expected less than 10, got 10"),
        ({"name": "x"}, "$.name: expected at least 2 characters, got 1"),
        ({"pair": ["a", 1, 2]}, "$.pair: expected at most 2 items, got 3"),
        ({"either": [1, 2, None]}, "$.either[2]: expected a number, got null"),
        ({"map": {"a b": ""}}, '$.map["a b"]: expected a number or null, got a string'),
        ({"none": 1}, "$.none: no value is allowed here"),
        ({"tagged": {"kind": "b", "ok": False}}, '$.tagged: missing required key "why"'),
        ({"plain": {"title": "", "rows": 1}}, '$.plain: missing required key "cols"'),
    ],
)
def test_faults_say_what_was_expected(shapes, box, fault):
    assert faults(shapes, "Box", box) == [fault]


@pytest.mark.parametrize(
    ("box", "fault"),
    [
        ({"color": "red"}, "$.color: unknown key"),
        ({"size": "xl"}, '$.size: expected "s", "m" or "l", got "xl"'),
        ({"flags": 2}, "$.flags: expected only the flags of Flags, got 2"),
        ({"tagged": {"kind": "c"}}, '$.tagged.kind: expected "a" or "b", got "c"'),
    ],
)
def test_only_closed_reports_what_is_unknown(shapes, box, fault):
    assert faults(shapes, "Box", box) == []
    assert faults(shapes, "Box", box, closed=True) == [fault]


@pytest.mark.parametrize(
    "login",
    [
        {"token": "hunter2"},
        {"user": "a", "token": ["hunter2"]},
        {"user": "a", "pin": {"colour": "hunter2"}},
        {"user": "a", "password": "hunter2"},
        "hunter2",
    ],
)
def test_a_secret_is_never_quoted(shapes, login):
    [fault] = Checker(shapes, closed=True).faults(ir.Ref("Login"), login)
    assert "hunter2" not in repr(fault)


def test_nested_look_alike_members_do_not_take_exponential_time(shapes):
    value = {"next": 1}
    for _ in range(50):
        value = {"next": value}
    assert faults(shapes, "Twin", value) == [f"${'.next' * 51}: expected an object, got a number"]
