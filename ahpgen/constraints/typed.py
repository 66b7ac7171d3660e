"""From schema rules to the IR's typed constraints, and back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ahpgen.constraints.rules import (
    EXACT,
    ONE_OF,
    UNLISTED,
    UNTYPED,
    known_keys,
    of_items,
    of_values,
)
from ahpgen.ir import UNCONSTRAINED, AllowedKeys, Constraints, SchemaRule, SchemaRules


class _Keyword(NamedTuple):
    attribute: str
    tightest: Callable[[Any, Any], Any] | None = None
    """Makes one value of two. Without it, a second value stays residual."""


_KEYWORDS = {
    "minimum": _Keyword("minimum", max),
    "maximum": _Keyword("maximum", min),
    "exclusiveMinimum": _Keyword("exclusive_minimum", max),
    "exclusiveMaximum": _Keyword("exclusive_maximum", min),
    "minLength": _Keyword("min_length", max),
    "maxLength": _Keyword("max_length", min),
    "minItems": _Keyword("min_items", max),
    "maxItems": _Keyword("max_items", min),
    "minProperties": _Keyword("min_properties", max),
    "maxProperties": _Keyword("max_properties", min),
    "multipleOf": _Keyword("multiple_of"),
    "pattern": _Keyword("pattern"),
    "uniqueItems": _Keyword("unique_items"),
    # What extends a schema describes its value more closely.
    "format": _Keyword("format", lambda _, later: later),
    ONE_OF: _Keyword("one_of"),
    UNTYPED: _Keyword("untyped"),
    UNLISTED: _Keyword("unlisted"),
}
_CLOSING = ("additionalProperties", "unevaluatedProperties")
_CONTAINERS = {"items": "items", "additionalProperties": "values"}


def from_rules(rules: Iterable[SchemaRule]) -> Constraints:
    found: dict[str, Any] = {}
    spans = {}
    inner: dict[str, list[SchemaRule]] = {}
    residual = []
    exact = []
    for rule in rules:
        keyword, value = next(iter(rule.schema.items()))
        is_alone = len(rule.schema) == 1
        if keyword == EXACT:
            exact.append(rule)
            continue
        if is_alone and keyword in _CONTAINERS and isinstance(value, dict) and value:
            inner.setdefault(_CONTAINERS[keyword], []).append(replace(rule, schema=value))
            continue
        if is_alone and keyword in _KEYWORDS:
            attribute, tightest = _KEYWORDS[keyword]
            if keyword.endswith(("Length", "Items", "Properties")) and type(value) is float:
                value = int(value)
        elif allowed := _allowed_keys(rule):
            attribute = "closed"
            tightest = None
            value = allowed
        else:
            residual.append(rule)
            continue
        earlier = found.get(attribute)
        if earlier is None or (tightest and tightest(earlier, value) != earlier):
            found[attribute] = value
            spans[attribute] = rule.span
        elif not tightest and earlier != value:
            residual.append(rule)
    if not (found or inner or residual or exact):
        return UNCONSTRAINED
    for attribute, held in inner.items():
        found[attribute] = from_rules(held)
    return Constraints(
        **found,
        residual=tuple(dict.fromkeys(residual)),
        exact=tuple(dict.fromkeys(exact)),
        spans=spans,
    )


def _allowed_keys(rule: SchemaRule) -> AllowedKeys | None:
    """For a rule that only closes an object, and says nothing of the keys that it lists."""
    if rule.keyword not in _CLOSING or rule.schema[rule.keyword] is not False:
        return None
    names = rule.schema.get("properties", {})
    patterns = rule.schema.get("patternProperties", {})
    if rule.schema != {rule.keyword: False, **known_keys(names, patterns)}:
        return None
    return AllowedKeys(tuple(names), tuple(patterns))


def is_only_format(constraints: Constraints) -> bool:
    """Whether they have no rule but perhaps a `format`, as most have not."""
    has_parts = constraints.items or constraints.values or constraints.residual or constraints.exact
    return not has_parts and constraints.spans.keys() <= {"format"}


def to_rules(constraints: Constraints, *, exact: bool = False) -> SchemaRules:
    """With `exact`, also those that only a strict reader needs."""
    return () if constraints is UNCONSTRAINED else tuple(_rules(constraints, exact))


def _rules(constraints: Constraints, exact: bool) -> Iterator[SchemaRule]:
    for keyword, (attribute, _) in _KEYWORDS.items():
        value = getattr(constraints, attribute)
        if value is not None and value is not False:
            yield SchemaRule({keyword: value}, constraints.spans[attribute])
    if closed := constraints.closed:
        schema = {"additionalProperties": False, **known_keys(closed.names, closed.patterns)}
        yield SchemaRule(schema, constraints.spans["closed"])
    if constraints.items:
        yield from of_items(to_rules(constraints.items, exact=exact))
    if constraints.values:
        yield from of_values(to_rules(constraints.values, exact=exact))
    yield from constraints.residual
    if exact:
        yield from constraints.exact


def both(first: Constraints, second: Constraints) -> Constraints:
    """What a value meets if it meets these two."""
    if not first or not second:
        return first or second
    return from_rules([*to_rules(first, exact=True), *to_rules(second, exact=True)])
