"""The keywords that judge a value by themselves, with no schema inside them."""

import operator
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.patterns import PatternError, compile_pattern
from ahpgen.validation.problems import KINDS, Problem, unchecked

Assertion: TypeAlias = Callable[[Any], list[Problem]]

_NUMBERS = (int, float)
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_SIZES = {"Length": str, "Items": list, "Properties": dict}


def _identity(value: Any) -> Hashable:
    """The same for values that JSON Schema calls equal: `1` and `1.0`, but not `1` and `true`."""
    if type(value) is dict:
        return frozenset((key, _identity(each)) for key, each in value.items())
    if type(value) is list:
        return (list, *map(_identity, value))
    return (KINDS[type(value)], value)


def _type(node: Node, written: str | list[str]) -> Assertion:
    names = [written] if isinstance(written, str) else written
    types = {python_type for python_type, kind in KINDS.items() if kind in names}
    if "integer" in names:
        types.add(int)
    takes_whole_floats = "integer" in names and node.file.old_draft not in (3, 4)
    if node.is_nullable and node.file.format:
        names = [*names, "null"]

    def check(value: Any) -> list[Problem]:
        if type(value) in types:
            return []
        if takes_whole_floats and type(value) is float and value.is_integer():
            return []
        return [Problem("type", names, value)]

    return check


def _enum(_: Node, values: list[Any]) -> Assertion:
    kinds = {KINDS[type(each)] for each in values}
    allowed = set(map(_identity, values))

    def check(value: Any) -> list[Problem]:
        if KINDS[type(value)] in kinds and _identity(value) in allowed:
            return []
        return [Problem("enum", values, value)]

    return check


def _bound(keyword: str, node: Node, limit: float) -> Assertion:
    # Draft 4 wrote an exclusive bound as a flag beside the inclusive one.
    if isinstance(limit, bool):
        return lambda _: []
    if node.keywords.get(f"exclusive{keyword.title()}") is True:
        keyword = f"exclusive{keyword.title()}"
    holds = _BOUNDS[keyword]

    def check(value: Any) -> list[Problem]:
        is_broken = type(value) in _NUMBERS and not holds(value, limit)
        return [Problem(keyword, limit, value)] if is_broken else []

    return check


def _size(keyword: str, _: Node, limit: float) -> Assertion:
    sized = _SIZES[keyword[3:]]
    holds = operator.ge if keyword.startswith("min") else operator.le

    def check(value: Any) -> list[Problem]:
        is_broken = type(value) is sized and not holds(len(value), limit)
        return [Problem(keyword, int(limit), value)] if is_broken else []

    return check


def _multiple_of(_: Node, step: float) -> Assertion:
    def check(value: Any) -> list[Problem]:
        # As decimals, since in binary 19.99 is no multiple of 0.01.
        is_broken = type(value) in _NUMBERS and Fraction(repr(value)) % Fraction(repr(step))
        return [Problem("multipleOf", step, value)] if is_broken else []

    return check


def _pattern(node: Node, pattern: str) -> Assertion:
    def check(value: Any) -> list[Problem]:
        try:
            is_broken = type(value) is str and not compile_pattern(pattern).search(value)
        except PatternError as error:
            return [unchecked(str(error), node.span("pattern"), value)]
        return [Problem("pattern", pattern, value)] if is_broken else []

    return check


def _unique_items(_: Node, is_wanted: bool) -> Assertion:
    def check(value: Any) -> list[Problem]:
        first_places: dict[Hashable, int] = {}
        for index, item in enumerate(value) if is_wanted and type(value) is list else ():
            first = first_places.setdefault(_identity(item), index)
            if first != index:
                return [Problem("uniqueItems", (first, index), value)]
        return []

    return check


ASSERTIONS: dict[str, Callable[[Node, Any], Assertion]] = {
    "type": _type,
    "enum": _enum,
    "const": lambda node, only: _enum(node, [only]),
    "multipleOf": _multiple_of,
    "pattern": _pattern,
    "uniqueItems": _unique_items,
    **{keyword: partial(_bound, keyword) for keyword in _BOUNDS},
    **{end + unit: partial(_size, end + unit) for end in ("min", "max") for unit in _SIZES},
}
"""For each keyword, what makes its check from the schema that holds it and from its value."""
