"""`validate` holds a value to every constraint of the IR, while what is unknown still passes."""

import json

import pytest

from ahpgen import ir, load
from ahpgen.cli import main
from ahpgen.validation.checker import Checker

TEXT = {"type": "string"}
CLOSED = {"type": "object", "properties": {"a": TEXT}, "additionalProperties": False}
PAIR = {"type": "object", "properties": {"a": TEXT, "b": TEXT}}


@pytest.fixture
def faults(tmp_path):
    def run(schema, value, *, closed=False, **more):
        whole = {"title": "T", "type": "object", "properties": {"x": schema}, **more}
        (tmp_path / "t.json").write_text(json.dumps(whole))
        checker = Checker(load(tmp_path / "t.json"), closed=closed)
        return [str(each) for each in checker.faults(ir.Ref("T"), {"x": value})]

    return run


@pytest.mark.parametrize(
    ("schema", "good", "bad", "fault"),
    [
        ({**TEXT, "pattern": "^a"}, "ab", "ba", ": expected a string that matches ^a"),
        ({**TEXT, "pattern": r"^(?<n>\p{Lu})"}, "É", "é", ": expected a string that matches"),
        ({"type": "number", "multipleOf": 0.01}, 19.99, 0.001, ": expected a multiple of 0.01"),
        ({"type": "array", "uniqueItems": True}, [1, True], [1, 1], ": expected no item twice"),
        ({"type": "array", "contains": {"const": 1}}, [2, 1], [2], ": expected an item that"),
        (
            {"type": "array", "items": {"type": "integer", "minimum": 1}},
            [1],
            [1, 0],
            "[1]: expected at least 1, got 0",
        ),
        ({**PAIR, "minProperties": 1}, {"a": ""}, {}, ": expected at least 1 key, got 0"),
        (
            {"type": "object", "propertyNames": {"pattern": "^[a-z]+$"}},
            {"a": 1},
            {"a": 1, "B": 1},
            ".B: expected a key that matches",
        ),
        (
            {**PAIR, "dependentRequired": {"a": ["b"]}},
            {"b": ""},
            {"a": ""},
            '.a: this key needs the key "b" beside it',
        ),
        (
            {**PAIR, "not": {"required": ["a", "b"]}},
            {"a": ""},
            {"a": "", "b": ""},
            '.b: this key is not allowed beside the key "a"',
        ),
        (
            {**PAIR, "if": {"required": ["a"]}, "then": {"properties": {"b": {"minLength": 2}}}},
            {"b": "x"},
            {"a": "", "b": "x"},
            ".b: expected at least 2 characters, got 1",
        ),
        (
            {**PAIR, "patternProperties": {"^n": {"type": "number"}}},
            {"n": 1},
            {"n": ""},
            ".n: expected a number, got a string",
        ),
    ],
)
def test_a_broken_constraint_is_one_fault(faults, schema, good, bad, fault):
    assert faults(schema, good) == faults(schema, None) == []
    [found] = faults(schema, bad)
    assert found.startswith(f"$.x{fault}")


def test_a_wrong_type_is_not_also_a_broken_constraint(faults):
    schema = {**PAIR, "not": {"properties": {"a": {"minLength": 1}}}}
    assert faults(schema, {"a": 1}) == ["$.x.a: expected a string or null, got a number"]


@pytest.mark.parametrize(
    "schema",
    [CLOSED, {**PAIR, "unevaluatedProperties": False}, {**PAIR, "if": PAIR, "then": CLOSED}],
)
def test_unknown_keys_pass_unless_closed(faults, schema):
    assert faults(schema, {"a": "", "new": 1}) == []
    assert faults(schema, {"a": "", "new": 1}, closed=True) == ["$.x.new: unknown key"]


@pytest.mark.parametrize(
    "allowing",
    [
        {"additionalProperties": True},
        {"additionalProperties": {}},
        {"additionalProperties": {"type": "number"}},
        {"unevaluatedProperties": True},
        {"patternProperties": {"^x-": {}}},
        {"patternProperties": {"^x-": {}}, "additionalProperties": False},
    ],
)
def test_closed_passes_the_keys_that_a_schema_allows(faults, allowing):
    assert faults({**PAIR, **allowing}, {"x-new": 1}, closed=True) == []


def test_typescripts_patterns_and_index_signatures(tmp_path):
    (tmp_path / "t.ts").write_text(
        "export interface T { id: `id-${string}`; [k: string]: unknown }"
    )
    checker = Checker(load(tmp_path / "t.ts"), closed=True)
    assert checker.faults(ir.Ref("T"), {"id": "id-1", "more": 1}) == []
    assert [each.path for each in checker.faults(ir.Ref("T"), {"id": "1"})] == [("id",)]


def test_a_constraint_that_cannot_be_applied_is_no_pass(tmp_path, capsys):
    (tmp_path / "t.ts").write_text("/** @pattern ( */\nexport type T = string")
    (tmp_path / "value.json").write_text('"a"')
    assert main(["validate", "T", f"{tmp_path}/value.json", f"--source={tmp_path}/t.ts"]) == 2
    out, err = capsys.readouterr()
    assert out == "1 value checked: 1 without a verdict\n"
    assert "error: the pattern `(` cannot be applied: a `(` is never closed" in err


def test_the_command_does_not_warn_of_what_it_enforces(tmp_path, capsys):
    (tmp_path / "t.json").write_text(json.dumps({**TEXT, "pattern": "^a"}))
    (tmp_path / "value.json").write_text('"b"')
    arguments = ["t", f"{tmp_path}/value.json", f"--source={tmp_path}/t.json", "--tolerant"]
    assert main(["validate", *arguments]) == 1
    assert capsys.readouterr().err == ""
