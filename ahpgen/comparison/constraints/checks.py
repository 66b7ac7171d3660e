"""Constraints taken apart into single checks, so that two spellings of one rule compare equal."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ahpgen import ir
from ahpgen.constraints.rules import KEYWORD_KINDS
from ahpgen.constraints.typed import to_rules
from ahpgen.diagnostics import Span
from ahpgen.ir import Kind
from ahpgen.patterns import PatternError, compile_pattern

VALUES = "[*]"
KEYS = "additionalProperties"
"""The keyword of every `KeyRule`."""

_GROUPS = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}
_IN_GROUPS = {each for group in _GROUPS.values() for each in group}
_EVALUATING = {"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "contains"}
_UNEVALUATED = {"unevaluatedProperties": "additionalProperties", "unevaluatedItems": "items"}


class KeyRule(NamedTuple):
    """The keys that a schema knows. The others are refused if it is `closed`, or else checked."""

    keys: frozenset[str]
    patterns: frozenset[str]
    closed: bool

    def knows(self, key: str) -> bool:
        return key in self.keys or any(finds_key(pattern, key) for pattern in self.patterns)


class Check(NamedTuple):
    path: tuple[str, ...]
    """The steps from a value to the part that is checked, as a `Site` writes them."""
    keyword: str
    value: Any
    span: Span | None = None

    @property
    def text(self) -> str:
        return text_of(self.value)

    @property
    def kind(self) -> Kind | None:
        """The only type of JSON value that it can refuse, if there is just one."""
        if not self.path:
            return KEYWORD_KINDS.get(self.keyword)
        return Kind.ARRAY if re.fullmatch(r"\[\d*:?\]", self.path[0]) else Kind.OBJECT


def items_step(after: int = 0) -> str:
    return f"[{after}:]" if after else "[]"


def text_of(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def checks_of(holder: ir.Field | ir.Declaration) -> list[Check]:
    rules = to_rules(holder.constraints)
    return [check for each in rules for check in split(each.schema, (), each.span)]


def inside(checks: Iterable[Check], step: str) -> list[Check]:
    """The checks on one part of a value, as that part's own."""
    return [each._replace(path=each.path[1:]) for each in checks if each.path[:1] == (step,)]


def split(schema: Any, path: tuple[str, ...] = (), span: Span | None = None) -> Iterator[Check]:
    if not isinstance(schema, dict):
        if schema is False:
            yield Check(path, "not", {}, span)
        return
    for unevaluated, plain in _UNEVALUATED.items():
        if unevaluated in schema:
            if plain in schema or not _EVALUATING.isdisjoint(schema):
                # Its meaning depends on all the rest, so nothing can be compared by itself.
                yield Check(path, unevaluated, schema, span)
                return
            schema = {(plain if key == unevaluated else key): it for key, it in schema.items()}
    for keyword, value in schema.items():
        for step, part in _parts(keyword, value, schema):
            yield from split(part, (*path, *step), span)
        for name, each in _values(keyword, value, schema):
            yield Check(path, name, each, span)


def _parts(
    keyword: str, value: Any, schema: dict[str, Any]
) -> Iterable[tuple[tuple[str, ...], Any]]:
    """The schemas under a keyword that must all hold, each with the step to where it applies."""
    match keyword:
        case "allOf":
            return (((), each) for each in value)
        case "items":
            return [((items_step(len(schema.get("prefixItems", ()))),), value)]
        case "prefixItems":
            return (((f"[{index}]",), each) for index, each in enumerate(value))
        case "properties":
            return (((key,), each) for key, each in value.items())
        case "patternProperties":
            return (((f"[/{pattern}/]",), each) for pattern, each in value.items())
        case "additionalProperties" if value is not False:
            return [((VALUES,), value)]
    return ()


def _values(keyword: str, value: Any, schema: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    match keyword:
        case "allOf" | "items" | "prefixItems" | "properties" | "patternProperties":
            return ()
        case "additionalProperties":
            keys = schema.get("properties", ())
            patterns = schema.get("patternProperties", ())
            rule = KeyRule(frozenset(keys), frozenset(patterns), value is False)
            return [(KEYS, rule)] if value not in (True, {}) else ()
        case "const":
            return [("enum", [value])]
        case "type":
            return [(keyword, sorted(value) if isinstance(value, list) else [value])]
        case "required":
            return ((keyword, [key]) for key in value)
        case "dependentRequired":
            return ((keyword, {key: [other]}) for key, others in value.items() for other in others)
        case "dependentSchemas":
            return ((keyword, {key: each}) for key, each in value.items())
        case "if" | "contains":
            group = (keyword, *_GROUPS[keyword])
            return [(keyword, {each: schema[each] for each in group if each in schema})]
    return () if keyword in _IN_GROUPS else [(keyword, value)]


def finds_key(pattern: str, key: str) -> bool:
    try:
        return bool(compile_pattern(pattern).search(key))
    except PatternError:
        return False  # The key then counts as refused, which is the safe side.
