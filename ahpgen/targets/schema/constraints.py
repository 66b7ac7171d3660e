"""Writes constraints into the schema of their type: in place where they fit, or else in `allOf`."""

from typing import Any

from ahpgen.constraints.rules import BOUND_KEYWORDS, NOTES, passes_null
from ahpgen.constraints.typed import to_rules
from ahpgen.ir import Constraints
from ahpgen.targets.schema.routing import Schema

_IN_PLACE = frozenset(
    {*BOUND_KEYWORDS, *NOTES, "multipleOf", "pattern", "uniqueItems", "contains", "propertyNames"}
    | {"minProperties", "maxProperties", "dependentRequired"}
)
_CLOSING = ("additionalProperties", "unevaluatedProperties")


def constrained(
    schema: Schema, constraints: Constraints, *, null_is_absent: bool = False
) -> Schema:
    for each in to_rules(constraints):
        if null_is_absent and not passes_null(each):
            rule = {"x-constraint": "unless null", "if": {"type": "null"}, "else": each.schema}
            schema = _beside(schema, rule)
        else:
            schema = _merged(schema, each.schema)
    return schema


def _merged(schema: Schema, rule: Schema) -> Schema:
    keyword, value = next(iter(rule.items()))
    if keyword == "minItems" and "minItems" in schema:
        return schema | {keyword: max(value, schema[keyword])}  # A tuple has one of its own.
    if keyword in _IN_PLACE and all(schema.get(key, each) == each for key, each in rule.items()):
        return schema | rule
    positions = schema.get("prefixItems", [])
    if keyword == "prefixItems" and len(rule) == 1 and len(value) <= len(positions):
        *_, last = value
        if _is_rule(last) and all(each is True for each in value[:-1]):
            at = len(value) - 1
            items = [*positions[:at], _merged(positions[at], last), *positions[at + 1 :]]
            return schema | {keyword: items}
    if keyword == "items":
        lines_up = rule.get("prefixItems", []) == [True] * len(positions)
    else:
        keys = dict.fromkeys(schema.get("properties", ()), True)
        lines_up = keyword in _CLOSING and rule.get("properties", {}) == keys
    others = rule.keys() - {keyword, "prefixItems", "properties"}
    if lines_up and not others and _is_rule(value) and isinstance(schema.get(keyword), dict):
        return schema | {keyword: _merged(schema[keyword], value)}
    is_open = "properties" in schema and not isinstance(schema.get("additionalProperties"), dict)
    if lines_up and is_open and value is False and others <= {"patternProperties"} - schema.keys():
        return schema | {key: each for key, each in rule.items() if key != "properties"}
    return _beside(schema, {"x-constraint": True, **rule})


def _is_rule(value: Any) -> bool:
    """Whether it is one constraint, rather than a copy of a whole schema."""
    return isinstance(value, dict) and len(value) == 1


def _beside(schema: Schema, rule: Schema) -> Schema:
    return schema | {"allOf": [*schema.get("allOf", ()), rule]}
