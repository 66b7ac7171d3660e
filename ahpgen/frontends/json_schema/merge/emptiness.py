"""Warns of a schema whose keywords rule each other out, so that no value fits it.

`false` and `not: {}` ask for that, and get no warning.
"""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from ahpgen.diagnostics import Diagnostic, InputError, Report, Span
from ahpgen.frontends.json_schema.lower.values import identity, type_name, value_lists
from ahpgen.frontends.json_schema.merge.conjunctions import (
    Conjunction,
    allows,
    conjoin,
    stated_types,
)
from ahpgen.frontends.json_schema.resolve.keywords import (
    ASSERTIONS,
    BOUNDS,
    CHOICES,
    REFERENCES,
    is_number,
)
from ahpgen.frontends.json_schema.resolve.nodes import Node

_MAY_CONFLICT = BOUNDS | {"enum", "const", "allOf", "additionalProperties", *CHOICES}
_REFERENCES = frozenset(REFERENCES)
_RANGES = {
    "number": ("minimum", "maximum"),
    "integer": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
}


def warn_of_empty_schemas(
    nodes: Iterable[Node], flatten: Callable[[Node], Conjunction], report: Report
) -> None:
    for node in filter(_says_more, nodes):
        adds_to_reference = "type" in node.keywords and not _REFERENCES.isdisjoint(node.keywords)
        if adds_to_reference or not _MAY_CONFLICT.isdisjoint(node.keywords):
            with suppress(InputError):  # A circular schema has an error of its own.
                report.extend(_warnings(node, flatten))


def _says_more(node: Node) -> bool:
    """False for one more use of a schema in an API document. That schema has its own warnings."""
    return not (
        node.synthetic and "allOf" in node.keywords and ASSERTIONS.isdisjoint(node.keywords)
    )


def _warnings(node: Node, flatten: Callable[[Node], Conjunction]) -> Iterable[Diagnostic]:
    whole = flatten(node)
    if found := _conflict(whole):
        # A conflict inside one part is reported for that part.
        parts = (each for each in whole.nodes if each is not node)
        return [] if any(_conflict(flatten(each)) for each in parts) else [found]
    for choice in (each for each in whole.choices if each.node is node):
        branches = map(flatten, node.branches(choice.choice))
        conflicts = [_conflict(conjoin([whole.without(choice), each])) for each in branches]
        if conflicts and all(conflicts):
            reason = f"each branch of `{choice.choice}` conflicts with the keywords beside it"
            hint = "Correct or remove the `type` or the `enum` that they all have to meet."
            return [_empty(reason, node.span(choice.choice, key=True), hint)]
    return [*_unusable_values(node, whole), *_property_conflicts(whole, flatten)]


def _conflict(whole: Conjunction) -> Diagnostic | None:
    if any(stated_types(each) == [] for each in whole.plain):
        return None
    if whole.types == []:
        typed = [each for each in whole.plain if "type" in each.keywords]
        names = dict.fromkeys(" or ".join(stated_types(each) or ()) for each in typed)
        reason = f"it has to be both {' and '.join(names)}"
        hint = "`allOf` and `$ref` can only narrow a type. For a choice, use `anyOf`."
        return _empty(reason, typed[-1].span("type"), hint)
    return _value_conflict(whole) or _range_conflict(whole) or _key_conflict(whole)


def _value_conflict(whole: Conjunction) -> Diagnostic | None:
    lists = [(node, values) for node in whole.plain for values in value_lists(node)]
    if not lists:
        return None
    node, values = lists[-1]
    span = node.span("const" if "const" in node.keywords else "enum")
    if not values:
        return _empty("its `enum` is empty", span, "List the values, or remove the keyword.")
    for _, others in lists[:-1]:
        allowed = set(map(identity, others))
        values = [each for each in values if identity(each) in allowed]
    if not values:
        hint = "`allOf` and `$ref` can only narrow a list. Add the value to the other one."
        return _empty("its lists of values have none in common", span, hint)
    if whole.types is None or any(allows(whole.types, type_name(each)) for each in values):
        return None
    if values == [None] and any(each.is_nullable for each in whole.nodes):
        return None
    reason = f"none of its values has the type {' or '.join(whole.types)}"
    return _empty(reason, span, _fix_for(values[0], whole.types, span))


def _range_conflict(whole: Conjunction) -> Diagnostic | None:
    if not whole.types or len(whole.types) > 1 or whole.types[0] not in _RANGES:
        return None
    lower, upper = _RANGES[whole.types[0]]
    lows = [each.keywords[lower] for each in whole.nodes if is_number(each.keywords.get(lower))]
    for node in whole.nodes if lows else ():
        if is_number(high := node.keywords.get(upper)) and high < max(lows):
            reason = f"its `{upper}` of {high} is below its `{lower}` of {max(lows)}"
            return _empty(reason, node.span(upper), "Swap them, or correct one.")
    return None


def _key_conflict(whole: Conjunction) -> Diagnostic | None:
    for node in whole.plain:
        keywords = node.keywords
        if keywords.get("additionalProperties") is not False or "patternProperties" in keywords:
            continue
        for key in (key for each in whole.plain for key in each.keywords.get("required", ())):
            if key not in keywords.get("properties", ()):
                reason = f"it requires {_quoted(key)}, which `additionalProperties` forbids"
                hint = "List it in these `properties`, or use `unevaluatedProperties`."
                return _empty(reason, node.span("additionalProperties", key=True), hint)
    return None


def _property_conflicts(
    whole: Conjunction, flatten: Callable[[Node], Conjunction]
) -> Iterable[Diagnostic]:
    """Those of a property that several parts declare."""
    declared: dict[str, list[Conjunction]] = {}
    for node in whole.plain if len(whole.plain) > 1 else ():
        for name, child in node.table("properties").items():
            declared.setdefault(name, []).append(flatten(child))
    for parts in declared.values():
        if len(parts) > 1 and not any(map(_conflict, parts)):
            yield from filter(None, [_conflict(conjoin(parts))])


def _unusable_values(node: Node, whole: Conjunction) -> Iterable[Diagnostic]:
    """Values that the schema's own `type` rules out, beside others that it takes."""
    types = stated_types(node)
    for index, value in enumerate(node.keywords.get("enum", ()) if types else ()):
        if types and value is not None and not allows(types, type_name(value)):
            message = f"{_quoted(value)} can never be sent, since the type is {' or '.join(types)}"
            span = node.span("enum", index)
            hint = _fix_for(value, types, span)
            yield Diagnostic(message, span, hint, "warning", "unusable value")


def _fix_for(value: object, types: list[str], span: Span) -> str:
    retype = f"change `type` to {type_name(value)}"
    if "string" in types and not isinstance(value, dict | list):
        return f'Put the value in quotes, as in "{_as_written(value, span)}", or {retype}.'
    if "array" in types:
        return "To list the values of its items, move the keyword under `items`."
    return f"Correct the values, or {retype}."


def _as_written(value: object, span: Span) -> str:
    """YAML reads `007` as 7 and `1.10` as 1.1, which would be other strings."""
    rest = span.source.lines[span.line - 1][span.column - 1 :]
    number = re.match(r"[\s\[]*(?:- )?([-+]?[\d.][\w.+-]*)", rest)
    return number[1] if number else json.dumps(value)


def _empty(reason: str, span: Span, hint: str) -> Diagnostic:
    return Diagnostic(f"no value fits this schema: {reason}", span, hint, "warning")


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:60]
