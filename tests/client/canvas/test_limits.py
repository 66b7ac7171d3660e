"""Lengths, schemas and identities, away from the wire."""

import re
from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client.canvas import is_canvas_schema_within_limits, is_same_canvas
from ahp_client.canvas._limits import json_length
from ahp_client.canvas._schemas import check_schema
from tests.client.canvas.support import EXTENSION, PACKAGE, nested, wide


@pytest.mark.parametrize(
    ("value", "length"),
    [
        ({"a": [1, None]}, 14),
        ("é", 3),
        ("🍞", 4),
        ("\ud83c\udf5e", 4),
        ("\ud83c", 8),
        ("\n\x00\u2028", 11),
    ],
    ids=ascii,
)
def test_json_is_measured_as_javascript_would(value, length):
    assert json_length(value) == length


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"properties": None}, True),
        ({"properties": {f"p{n}": wide(64) for n in range(64)}}, True),
        (nested(4, {"properties": None}), True),
        (nested(4, {"properties": "text"}), True),
        ({"properties": {"a": True, "b": None, "c": [wide(65)]}}, True),
        (nested(1, {"properties": [{}] * 64}), True),
        (nested(1, {"properties": [{}] * 65}), False),
        (nested(1, {"properties": [wide(65)]}), False),
        (nested(4, {"properties": []}), False),
        (nested(5000), False),
    ],
)
def test_the_corners_of_the_schema_helper(schema, expected):
    assert is_canvas_schema_within_limits(schema) is expected


def test_the_helper_can_start_deeper():
    assert is_canvas_schema_within_limits(nested(2), depth=3)
    assert not is_canvas_schema_within_limits(nested(3), depth=3)


@pytest.mark.parametrize(
    ("hide", "place"),
    [
        (lambda s: {"items": s}, "items"),
        (lambda s: {"items": [True, s]}, "items/1"),
        (lambda s: {"prefixItems": [s]}, "prefixItems/0"),
        (lambda s: {"oneOf": [{"anyOf": [{"allOf": [s]}]}]}, "oneOf/0/anyOf/0/allOf/0"),
        (lambda s: {"additionalProperties": {"not": s}}, "additionalProperties/not"),
        (lambda s: {"patternProperties": {"^x": s}}, "patternProperties/^x"),
        (lambda s: {"$ref": "#/properties/inner/x/0/a~1b%20c", "x": [{"a/b c": s}]}, "$ref"),
    ],
)
def test_the_hosts_check_follows_every_route(hide, place):
    for within, beyond in ((wide(64), wide(65)), (nested(3), nested(4))):
        check_schema(nested(1, hide(within)))
        assert is_canvas_schema_within_limits(nested(1, hide(beyond)))
        with pytest.raises(ValueError, match=re.escape(f"#/properties/inner/{place}")):
            check_schema(nested(1, hide(beyond)))


@pytest.mark.parametrize(
    ("inner", "message"),
    [
        ({"$ref": "#"}, "nests more than 4"),
        ({"$ref": "#/$defs/missing"}, "cannot be measured"),
        ({"$ref": "other.json#/a"}, "cannot be measured"),
        ({"$ref": "#anchor"}, "cannot be measured"),
        ({"$dynamicRef": "#node"}, "cannot be measured"),
        ({"$id": "other.json"}, "cannot be measured"),
    ],
)
def test_references_without_a_bound_are_refused(inner, message):
    with pytest.raises(ValueError, match=message):
        check_schema(nested(1, inner))


def test_data_and_harmless_references_pass():
    check_schema({"$id": "a.json", "const": wide(65), "properties": {"$ref": {}, "items": {}}})
    check_schema({"anyOf": [{"type": "string"}, {"items": {"$ref": "#"}}]})
    doubling = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(100)}
    check_schema({"$ref": "#/$defs/d0", "$defs": doubling | {"d100": False}})


def test_five_values_make_an_identity():
    key = ahp.CanvasIdentityKey(chat="c", source=PACKAGE, canvas_type="t", instance_id="i")
    renamed = replace(PACKAGE, package_name="Other", version="2")
    full = ahp.decode(ahp.CanvasIdentity, ahp.encode(key) | {"incarnation": "a"})
    assert is_same_canvas(replace(key, source=renamed), full)
    for change in (
        {"chat": "d"},
        {"source": EXTENSION},
        {"source": replace(PACKAGE, source_id="other")},
        {"canvas_type": "u"},
        {"instance_id": "j"},
    ):
        assert not is_same_canvas(replace(key, **change), key)

    def unknown(**raw):
        return replace(key, source=ahp.decode("CanvasSource", raw))

    assert is_same_canvas(unknown(kind="web", id="a"), unknown(id="a", kind="web"))
    assert not is_same_canvas(unknown(kind="web", id="a"), unknown(kind="web", id="b"))
