"""Payloads that are too deep, not JSON, or built to make a decoder try everything."""

import json

import pytest

from ahpgen.documents.document import MAX_DEPTH
from tests.cli.projects import write_tree
from tests.fuzz.properties import check_payload
from tests.robustness.child import ahpgen, finish, start
from tests.robustness.limits import nested
from tests.support.packages import import_package, write_package

SOURCE = """
export interface Node { next?: Node; any?: unknown; number?: number; text?: string }
export type Forest = Forest[];
export type Maze = { next: Maze; a?: 1 } | { next: Maze; b?: 1 } | { next: Maze; c?: 1 } | number;
export type Tagged = { type: "a"; next?: Tagged } | { type: "b" };
"""
NESTINGS = {
    "fields": ("Node", '{"next":', "{}", "}"),
    "untyped": ("Node", '{"any":', "{}", "}"),
    "unknown keys": ("Node", '{"other":', "{}", "}"),
    "arrays": ("Forest", "[", "", "]"),
    "untagged": ("Maze", '{"next":', "1", "}"),
    "tagged": ("Tagged", '{"type":"a","next":', '{"type":"b"}', "}"),
    "unknown variant": ("Tagged", '{"type":"z","next":', "1", "}"),
}
AT_EVERY_DEPTH = """
import json, sys, wire

name, opening, core, closing = sys.argv[1:]
deepest = 0
for depth in (*range(1, 2000, 20), 100_000):
    text = opening * depth + core + closing * depth
    try:
        model = wire.loads(name, text)
    except wire.DecodeError:
        continue
    assert wire.dumps(model) == text
    deepest = depth
print(deepest)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("payloads")
    write_tree(folder, {"types.ts": SOURCE})
    write_package([folder / "types.ts"], folder)
    return folder


@pytest.fixture(scope="module")
def wire(folder):
    return import_package(write_package([folder / "types.ts"], folder / "own", package="payloads"))


def validate(folder, name, lines, status):
    write_tree(folder, {"values.jsonl": "\n".join(lines)})
    return ahpgen("validate", name, "values.jsonl", "--source=types.ts", cwd=folder, status=status)


@pytest.mark.parametrize("nesting", NESTINGS.values(), ids=NESTINGS)
def test_any_depth_is_written_back_or_is_a_decode_error(folder, nesting):
    assert 100 <= int(finish(start("-c", AT_EVERY_DEPTH, *nesting, cwd=folder)).out) < 100_000


def test_nested_untagged_unions_that_fail_at_the_bottom(folder):
    frame = nested('{"next":', '"end"', "}", 100)
    program = "import sys, wire\ntry: wire.loads('Maze', sys.argv[1])\n"
    program += "except wire.DecodeError as error: print(error)"
    assert "$.next" in finish(start("-c", program, frame, cwd=folder)).out


def test_validate_takes_the_deepest_values(folder):
    lines = [nested('{"next":', core, "}", MAX_DEPTH) for core in ("1", '"end"')]
    assert "2 values checked: 1 invalid" in validate(folder, "Maze", lines, status=1).out


def test_validate_names_each_line_that_it_cannot_read(folder):
    faults = {
        nested('{"any":', "1", "}", MAX_DEPTH + 1): "nested more than 200 deep",
        nested('{"any":', "1", "}", 100_000): "nested more than 200 deep",
        '{"number": NaN}': "NaN is not a JSON number",
        '{"number": -Infinity}': "-Infinity is not a JSON number",
        '{"number": 1e999}': "the number is too large",
        f'{{"number": {"9" * 5000}}}': "the number is too large",
        '{"text": "a", "text": "b"}': 'duplicate key "text"',
    }
    surrogates = ['{"text": "\\ud800"}', '{"\\udc00": 1, "next": {"text": 1}}']
    result = validate(folder, "Node", [*surrogates, *faults], status=2)
    errors = [line for line in result.err.splitlines() if ": error: " in line]
    for number, (error, expected) in enumerate(zip(errors, faults.values(), strict=True), 3):
        assert error.startswith(f"values.jsonl:{number}:") and expected in error
    assert "1 invalid, 7 unreadable" in result.out


@pytest.mark.parametrize("key", ["number", "any", "other"])
@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity"])
def test_numbers_that_cannot_be_written_back(wire, key, number):
    assert not check_payload(wire, "Node", f'{{"{key}": {number}}}')


@pytest.mark.parametrize("key", ["any", "other"])
@pytest.mark.parametrize("number", ["1e999", "9" * 5000], ids=len)
def test_a_number_past_pythons_own_keeps_its_digits(wire, key, number):
    text = f'{{"{key}":{number}}}'
    assert wire.dumps(wire.loads("Node", text)) == text


@pytest.mark.parametrize("number", ["1e999", "9" * 5000], ids=len)
def test_a_field_of_floats_refuses_such_a_number(wire, number):
    assert not check_payload(wire, "Node", f'{{"number": {number}}}')


def test_the_last_of_two_equal_keys_counts_and_is_checked(wire):
    assert wire.dumps(wire.loads("Node", '{"text": 1, "text": "b"}')) == '{"text":"b"}'
    assert not check_payload(wire, "Node", '{"text": "b", "text": 1}')


@pytest.mark.parametrize("half", [chr(0xD800), chr(0xDFFF), chr(0xDC00) + chr(0xD800)], ids=ascii)
def test_lone_surrogates_are_kept_and_errors_can_be_printed(wire, half):
    assert check_payload(wire, "Node", json.dumps({"text": half, half: [half]}))
    assert check_payload(wire, "Tagged", json.dumps({"type": half}))
    assert not check_payload(wire, "Node", json.dumps({"number": half}))
    assert not check_payload(wire, "Node", f'{{"text": "{half}"}}'.encode("utf-8", "surrogatepass"))
