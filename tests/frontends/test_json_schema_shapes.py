"""Each construct, judged by the models that it gives. `jsonschema` checks the expectations."""

import json
from typing import NamedTuple

import pytest
from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for

from tests.support.corpus import same_json
from tests.support.packages import build_package

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
STRING, NUMBER, INTEGER = ({"type": name} for name in ("string", "number", "integer"))


class Case(NamedTuple):
    schema: dict
    valid: list
    invalid: list
    also_kept: tuple = ()
    """Values that the schema refuses and the wire rules keep."""


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def record(required="", **properties):
    return {"type": "object", "properties": properties, "required": required.split()}


def tagged(tag, **properties):
    return record(" ".join(["kind", *properties]), kind={"const": tag}, **properties)


CASES = {
    "type array": Case({"type": ["string", "integer", "null"]}, ["a", 1, None], [1.5, True, []]),
    "number beside integer": Case({"allOf": [NUMBER, INTEGER]}, [1, 1.0], [1.5, "1"]),
    "required null": Case(record("a", a={"type": ["string", "null"]}), [{"a": None}], [{}]),
    "missing type": Case({"properties": {"a": {"items": STRING}}}, [{"a": ["x"]}], [{"a": [1]}]),
    "bounds alone": Case({"minimum": 0}, [1, "text", None], []),
    "required without a schema": Case({"type": "object", "required": ["a"]}, [{"a": None}], [{}]),
    "required key of a map": Case(
        {"type": "object", "required": ["a"], "additionalProperties": NUMBER},
        [{"a": 1, "b": 2}],
        [{"a": "1"}, {"b": 2}, {"a": 1, "b": "2"}],
    ),
    "no more properties": Case(
        {**record("a", a=STRING), "additionalProperties": False},
        [{"a": "x"}],
        [{"b": 1}],
        [{"a": "x", "b": 1}],
    ),
    "false property": Case(record(a=False, b={"not": {}}), [{}], [{"a": 1}, {"b": 1}]),
    "mixed enum": Case(
        {"enum": ["a", "b", 1, 2.5, True, None]}, ["a", 1, 2.5, True, None], [False, [], {}], ["c"]
    ),
    "enum narrowed by type": Case({"type": "string", "enum": ["a", "b", 1]}, ["a"], [1]),
    "exhaustive enum": Case({"enum": ["a", "b"], "x-exhaustive": True}, ["a"], ["c"]),
    "lone enum value": Case(record("a", a={"enum": ["x"]}), [{"a": "x"}], [{"a": "y"}]),
    "null constant": Case(record("a", a={"const": None}), [{"a": None}], [{"a": 0}]),
    "structured constant": Case({"const": {"a": [1, "x"]}}, [{"a": [1, "x"]}], [{"a": [1]}, {}]),
    "titled constants": Case(
        {"oneOf": [{"const": 1, "title": "Low"}, {"const": 2, "title": "High"}]}, [1, 2], ["1"], [3]
    ),
    "required-only branches": Case(
        {**record(a=STRING, b=NUMBER), "anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        [{"a": "x"}, {"b": 1}, {"a": "x", "b": 1}],
        [{}, {"a": 1}, {"a": "x", "b": "y"}],
    ),
    "choice beside properties": Case(
        {**record("id", id=STRING), "oneOf": [tagged("a", x=NUMBER), tagged("b", y=STRING)]},
        [{"id": "i", "kind": "a", "x": 1}, {"id": "i", "kind": "b", "y": ""}],
        [{"kind": "a", "x": 1}, {"id": "i", "kind": "a", "y": ""}],
        [{"id": "i", "kind": "c"}],
    ),
    "two choices": Case(
        {
            "allOf": [
                {"oneOf": [tagged("a"), tagged("b")]},
                {"anyOf": [record("x", x=NUMBER), record("y", y=STRING)]},
            ]
        },
        [{"kind": "a", "x": 1}, {"kind": "b", "y": ""}],
        [{"kind": "a"}, {"x": 1}],
    ),
    "narrowed property": Case(
        {
            "allOf": [record("a", a={"type": ["string", "number"]}), record(a=STRING)],
        },
        [{"a": "x"}],
        [{"a": 1}, {}],
    ),
    "keywords beside a reference": Case(
        {**ref("A"), "required": ["a"], "$defs": {"A": record(a=STRING)}}, [{"a": ""}], [{}]
    ),
    "draft 7 ignores keywords beside a reference": Case(
        {
            "$schema": DRAFT_7,
            **record(a={"$ref": "#/definitions/A", "required": ["x"]}),
            "definitions": {"A": record(x=STRING)},
        },
        [{"a": {}}],
        [{"a": {"x": 1}}],
    ),
    "draft 7 tuple": Case(
        {"$schema": DRAFT_7, "items": [STRING, NUMBER], "minItems": 1, "additionalItems": False},
        [["a"], ["a", 1]],
        [[], [1], ["a", 1, 2]],
    ),
    "open tuple": Case({"prefixItems": [STRING]}, [[], ["a", 1, None]], [[1]]),
    "tuple with a rest": Case({"prefixItems": [STRING], "items": NUMBER}, [["a", 1]], [["a", "b"]]),
    "tuple ended by maxItems": Case(
        {"prefixItems": [NUMBER, NUMBER], "minItems": 2, "maxItems": 2}, [[1, 2]], [[1], [1, 2, 3]]
    ),
    "empty array": Case({"type": "array", "items": False}, [[]], [[1]]),
    "pattern map": Case(
        {"patternProperties": {"^[a-z]+$": NUMBER}, "additionalProperties": False},
        [{"a": 1}],
        [{"a": "1"}],
    ),
    "pattern among other keys": Case(
        {"patternProperties": {"^n": NUMBER}}, [{"n": 1, "s": "x"}], [], [{"n": "x"}]
    ),
    "pattern beside additionalProperties": Case(
        {"patternProperties": {"^n": NUMBER}, "additionalProperties": STRING},
        [{"n": 1, "s": "x"}],
        [{"s": True}],
    ),
    "pattern for every key": Case({"patternProperties": {".*": NUMBER}}, [{"a": 1}], [{"a": ""}]),
    "anchors and ids": Case(
        {
            "$id": "https://example.com/root.json",
            **record(a={"$ref": "#text"}, b={"$ref": "inner.json"}, c={"$ref": "urn:count"}),
            "$defs": {
                "Text": {"$anchor": "text", **STRING},
                "Count": {"$id": "urn:count", **INTEGER},
                "Inner": {"$id": "inner.json", **record(x=ref("Text")), "$defs": {"Text": NUMBER}},
            },
        },
        [{"a": "x", "b": {"x": 1}, "c": 1}],
        [{"a": 1}, {"b": {"x": "1"}}, {"c": 1.5}],
    ),
    "pointer into a list": Case(
        record(a={"anyOf": [STRING, record("n", n=NUMBER)]}, b={"$ref": "#/properties/a/anyOf/1"}),
        [{"a": {"n": 1}, "b": {"n": 2}}],
        [{"b": "x"}],
    ),
    "recursion without a name": Case(
        record(a={"type": "array", "items": {"$ref": "#/properties/a"}}),
        [{"a": [[], [[]]]}],
        [{"a": [[1]]}],
    ),
    "two recursive bases": Case(
        {
            "allOf": [ref("A"), ref("B")],
            "$defs": {
                "A": record("a", a=NUMBER, next=ref("A")),
                "B": record("b", b=STRING, next=ref("B")),
            },
        },
        [{"a": 1, "b": "", "next": {"a": 2, "b": "", "next": {"a": 3, "b": ""}}}],
        [{"a": 1, "b": "", "next": {"a": 2, "b": "", "next": {"a": 3}}}],
    ),
    "recursion through a sibling keyword": Case(
        record(n=NUMBER, next={"$ref": "#", "required": ["n"]}),
        [{}, {"next": {"n": 1, "next": {"n": 2}}}],
        [{"next": {}}, {"next": {"n": 1, "next": {}}}],
    ),
    "any JSON": Case(
        {
            "anyOf": [
                {"type": ["string", "null"]},
                {"type": "array", "items": {"$ref": "#"}},
                {"type": "object", "additionalProperties": {"$ref": "#"}},
            ]
        },
        [{"a": ["x", None, {}]}],
        [{"a": [1]}],
    ),
    "properties named like containers": Case(
        record(definitions=record(properties=STRING), title=NUMBER, id=STRING),
        [{"definitions": {"properties": "x"}, "title": 1}],
        [{"definitions": {"properties": 1}}],
    ),
    "conditions only loosen": Case(
        {**record(a=STRING), "if": {"required": ["a"]}, "then": {"required": ["b"]}},
        [{"a": "", "b": 1}],
        [{"a": 1}],
        [{"a": ""}],
    ),
    "nullable": Case(
        {
            **record(
                "a b", a={**STRING, "nullable": True}, b={"allOf": [ref("B")], "nullable": True}
            ),
            "$defs": {"B": record()},
        },
        [{"a": "", "b": {}}],
        [{"a": ""}],
        [{"a": None, "b": None}],
    ),
}


def package_of(schema, tmp_path):
    source = tmp_path / "input.schema.json"
    source.write_text(json.dumps({"title": "Root", **schema}))
    return build_package([source], tmp_path)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_models_follow_the_schema(case, tmp_path):
    oracle = validator_for(case.schema, default=Draft202012Validator)(case.schema)
    assert all(map(oracle.is_valid, case.valid))
    assert not any(map(oracle.is_valid, [*case.invalid, *case.also_kept]))

    package = package_of(case.schema, tmp_path)
    for value in [*case.valid, *case.also_kept]:
        assert same_json(package.encode(package.decode("Root", value)), value)
    for value in case.invalid:
        with pytest.raises(package.DecodeError):
            package.decode("Root", value)


@pytest.mark.parametrize(
    "shared_part", [{}, {"type": "object"}, record("kind", kind=STRING)], ids=str
)
def test_members_keep_their_names_when_the_union_adds_nothing(shared_part, tmp_path):
    definitions = {"Cat": tagged("cat"), "Dog": tagged("dog")}
    schema = {**shared_part, "oneOf": [ref("Cat"), ref("Dog")], "$defs": definitions}
    package = package_of(schema, tmp_path)
    assert type(package.decode("Root", {"kind": "dog"})) is package.Dog


def test_a_base_may_list_the_subtypes_that_extend_it(tmp_path):
    definitions = {
        "Pet": {**record("name", name=STRING), "oneOf": [ref("Cat"), ref("Dog")]},
        "Cat": {"allOf": [ref("Pet"), tagged("cat")]},
        "Dog": {"allOf": [ref("Pet"), tagged("dog")]},
    }
    package = package_of({"$defs": definitions}, tmp_path)
    assert package.decode("Pet", {"kind": "cat", "name": "Tom"}) == package.Cat(name="Tom")
    with pytest.raises(package.DecodeError):
        package.decode("Pet", {"kind": "cat"})
