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


def when(key, value, then, otherwise=None, required=True):
    test = {"properties": {key: {"const": value}}, "required": [key] * required}
    return {"if": test, "then": then} | ({"else": otherwise} if otherwise else {})


def all_but(*tags):
    return {**record("kind", kind=STRING), "not": {"anyOf": [tagged(tag) for tag in tags]}}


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
    "lone enum value": Case(record("a", a={"enum": ["x"]}), [{"a": "x"}], [{"a": 1}], [{"a": "y"}]),
    "constant": Case(record("a", a={"const": "x"}), [{"a": "x"}], [{"a": "y"}]),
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
    "catch-all beside one member": Case(
        {"anyOf": [tagged("a", x=NUMBER), all_but("a")]},
        [{"kind": "a", "x": 1}, {"kind": "b", "x": ""}],
        [{"kind": "a", "x": ""}, {"kind": "a"}],
    ),
    "named catch-all": Case(
        {"anyOf": [tagged("a", x=NUMBER), ref("Other")], "$defs": {"Other": all_but("a")}},
        [{"kind": "b"}],
        [{"kind": "a"}],
    ),
    "catch-all by its tag's own not": Case(
        {"oneOf": [tagged("a", x=NUMBER), record("kind", kind={**STRING, "not": {"enum": ["a"]}})]},
        [{"kind": "b"}],
        [{"kind": "a"}],
    ),
    "a not that tests more than the tag": Case(
        {
            "anyOf": [
                tagged("a", x=NUMBER),
                {**record("kind", kind=STRING), "not": tagged("a", y={})},
            ]
        },
        [{"kind": "a"}],
        [],
    ),
    "then and else": Case(
        {**record("k", k=STRING), **when("k", "a", record("x", x=NUMBER), record("y", y=STRING))},
        [{"k": "a", "x": 1, "y": 1}, {"k": "b", "y": "", "x": ""}],
        [{"k": "a", "y": ""}, {"k": "b", "x": 1}, {"x": 1}],
    ),
    "a chain of conditions": Case(
        {
            **record("k", k=INTEGER),
            **when("k", 1, record("x"), when("k", 2, record("y"), record("z"))),
        },
        [{"k": 1, "x": 0}, {"k": 2, "y": 0}, {"k": 3, "z": 0}],
        [{"k": 1, "z": 0}, {"k": 2, "z": 0}, {"k": 3, "x": 0}],
    ),
    "a condition that a missing tag meets": Case(
        {**record(k={"enum": ["a", "b"]}), **when("k", "a", record("x"), required=False)},
        [{"x": 1}, {"k": "a", "x": 1}, {"k": "b"}],
        [{}, {"k": "a"}],
    ),
    "a condition that a missing tag fails": Case(
        {**record(k=STRING), **when("k", "a", record("x"))}, [{}, {"k": "b"}], [{"k": "a"}]
    ),
    "a condition on an undeclared tag": Case(
        {"type": "object", **when("k", "a", record("x"))},
        [{}, {"k": [1]}, {"k": None}],
        [{"k": "a"}],
    ),
    "a condition on a required flag": Case(
        {**record("on", on={"type": "boolean"}), **when("on", True, record("x"))},
        [{"on": False}, {"on": True, "x": 1}],
        [{"on": True}],
    ),
    "a condition on a nullable object and tag": Case(
        {
            **record("k", k={"enum": ["a", "b", None]}),
            "type": ["object", "null"],
            **when("k", "a", {"required": ["x"]}),
        },
        [None, {"k": None}, {"k": "b"}],
        [{"k": "a"}],
    ),
    "a choice under a condition": Case(
        {**record("k", k=STRING), **when("k", "a", {"anyOf": [record("x"), record("y")]})},
        [{"k": "a", "x": 1}, {"k": "a", "y": 1}, {"k": "b"}],
        [{"k": "a"}],
    ),
    "a condition inside a tagged union": Case(
        {"oneOf": [{**tagged("a", k=STRING), **when("k", "x", record("x"))}, tagged("b")]},
        [{"kind": "a", "k": "x", "x": 1}, {"kind": "a", "k": "y"}, {"kind": "b", "k": "x"}],
        [{"kind": "a", "k": "x"}, {"kind": "a"}],
    ),
    "a condition that leads to a subtype": Case(
        {
            **record("kind", kind=STRING, next={"$ref": "#"}),
            **when("kind", "a", ref("A")),
            "$defs": {"A": record("x", x=NUMBER, next={"$ref": "#"})},
        },
        [{"kind": "a", "x": 1, "next": {"kind": "b", "next": {"kind": "a", "x": 2}}}],
        [{"kind": "b", "next": {"kind": "a"}}],
    ),
    "a field under another condition": Case(
        {**record(n=NUMBER), "if": record("n", n={"minimum": 9}), "then": record(x=STRING)},
        [{"n": 9, "x": ""}, {"n": 1, "x": 1}],
        [],
        [{"n": 9, "x": 1}],
    ),
    "a field that both outcomes declare": Case(
        {**record(), "if": record("n"), "then": record(x=STRING), "else": record(x=NUMBER)},
        [{"n": 0, "x": ""}, {"x": 1}],
        [{"x": []}],
    ),
    "unevaluated keys beside a base": Case(
        {"allOf": [record(a=STRING)], "unevaluatedProperties": NUMBER},
        [{"a": "", "b": 1}],
        [{"a": "", "b": ""}],
    ),
    "a recursive template": Case(
        {
            "$id": "https://example.com/named",
            "$dynamicAnchor": "node",
            "$ref": "tree",
            "required": ["name"],
            "$defs": {
                "Tree": {
                    "$id": "tree",
                    "$dynamicAnchor": "node",
                    **record(kids={"items": {"$dynamicRef": "#node"}}),
                }
            },
        },
        [{"name": 1, "kids": [{"name": 2, "kids": []}]}],
        [{"name": 1, "kids": [{"name": 2, "kids": [{}]}]}],
    ),
    "the 2020-12 meta-schema, whole and in part": Case(
        record(
            a={"$ref": "https://json-schema.org/draft/2020-12/schema"},
            b={"$ref": "http://json-schema.org/draft-07/schema#/definitions/stringArray"},
        ),
        [{"a": {"properties": {"x": {"not": True, "x-note": 1}}}, "b": ["x"]}],
        [{"a": {"properties": {"x": {"minLength": "1"}}}}, {"a": 1}, {"b": [1]}],
    ),
    "draft 3": Case(
        {
            "$schema": "http://json-schema.org/draft-03/schema#",
            "extends": {"properties": {"a": {"type": "any", "required": True}}},
            "properties": {"extends": {"type": ["string", {"type": "integer"}]}},
        },
        [{"a": None, "extends": 1}],
        [{}, {"a": 1, "extends": True}],
    ),
    "titled constants beside an integer": Case(
        {"anyOf": [{"const": 1, "title": "Not found"}, INTEGER]}, [1, 2], ["1", 1.5]
    ),
    "a pattern that leaves one listed value": Case(
        {
            **record("k", k={"enum": ["a.1", "b"]}),
            "anyOf": [record("x", k={"pattern": "^a\\.1$"}), record(k={"pattern": "^b$"})],
        },
        [{"k": "a.1", "x": 1}, {"k": "b"}],
        [{"k": "a.1"}],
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
