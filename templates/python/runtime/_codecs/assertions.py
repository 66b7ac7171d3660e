"""The JSON Schema keywords that hold no schema. Each builds a check of one type of value.

An error describes a value without quoting it, since it could be a secret.
"""

import json
import operator
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from .._catalog import pattern
from .._errors import DecodeError, missing_keys
from .._numbers import decimal_of
from .containers import counted
from .values import Codec, json_type, mismatch, with_article


def _bound(
    holds: Callable[[Any, Any], bool], words: str, got: str, limit: Any
) -> Codec:
    exact_limit = decimal_of(limit)

    def check(value: Any) -> None:
        # Python compares a float by its binary value, and an `ExactNumber` as a float.
        if type(value) is type(limit):
            is_within = holds(value, limit)
        else:
            is_within = holds(_finite(value), exact_limit)
        if not is_within:
            raise DecodeError(f"{words} {limit}", got)

    return check


def _finite(number: float) -> Decimal:
    exact = decimal_of(number)
    if not exact.is_finite():
        raise DecodeError("a finite number", str(number))
    return exact


def _multiple_of(divisor: Any) -> Codec:
    unit, unit_exponent = _scaled(divisor)

    def check(value: Any) -> None:
        digits, exponent = _scaled(value)
        # An exponent may be vast, so no power of ten is worked out that is longer than the value.
        shift = exponent - unit_exponent
        if shift >= 0:
            remainder = digits * pow(10, shift, unit) % unit
        elif -shift > digits.bit_length():
            remainder = digits
        else:
            remainder = digits % (unit * 10**-shift)
        if remainder:
            raise DecodeError(f"a multiple of {divisor}", "another number")

    return check


def _scaled(number: float) -> tuple[int, int]:
    """The digits of a number, and the power of ten that they are multiplied by."""
    exact = _finite(number)
    _, digits, exponent = exact.as_tuple()
    return int(Decimal((0, digits, 0))), int(exponent)


def _at_least(noun: str, limit: int) -> Codec:
    def check(value: Any) -> None:
        if len(value) < limit:
            raise DecodeError(f"at least {counted(int(limit), noun)}", str(len(value)))

    return check


def _at_most(noun: str, limit: int) -> Codec:
    def check(value: Any) -> None:
        if len(value) > limit:
            raise DecodeError(f"at most {counted(int(limit), noun)}", str(len(value)))

    return check


def _pattern(source: str) -> Codec:
    search = pattern(source).search

    def check(value: str) -> None:
        if not search(value):
            raise DecodeError(f"a string that matches {source}", "one that does not")

    return check


def _unique_items(is_on: bool) -> Codec:
    def check(items: list[Any]) -> None:
        seen: dict[Hashable, int] = {}
        for index, item in enumerate(items if is_on else ()):
            first = seen.setdefault(_identity(item), index)
            if first != index:
                raise DecodeError("unique items", f"a repeat of item {first}", index)

    return check


def _required(keys: list[str]) -> Codec:
    def check(data: Mapping[str, Any]) -> None:
        if missing := [key for key in keys if key not in data]:
            raise missing_keys(*missing)

    return check


def _dependent_required(table: dict[str, list[str]]) -> Codec:
    def check(data: Mapping[str, Any]) -> None:
        for cause, keys in table.items():
            if cause in data and (missing := [key for key in keys if key not in data]):
                wording = f"this key is missing, and {json.dumps(cause)} requires it"
                raise DecodeError(
                    "a required key", "nothing", missing[0], wording=wording
                )

    return check


def has_type(value: Any, names: str | list[str]) -> bool:
    allowed = [names] if isinstance(names, str) else names
    kind = json_type(value)
    if kind == "number" and "integer" in allowed:
        return "number" in allowed or isinstance(value, int) or value.is_integer()
    return kind in allowed


def _type(names: str | list[str]) -> Codec:
    allowed = [names] if isinstance(names, str) else names
    expected = " or ".join(map(with_article, allowed)) or "no value"

    def check(value: Any) -> None:
        if not has_type(value, allowed):
            raise mismatch(expected, value)

    return check


def _enum(choices: list[Any]) -> Codec:
    allowed = set(map(_identity, choices))
    shown = " or ".join(map(json.dumps, choices)) or "no value"
    expected = shown if len(shown) < 200 else f"one of {len(choices)} listed values"

    def check(value: Any) -> None:
        if _identity(value) not in allowed:
            raise DecodeError(expected, "another value")

    return check


def _identity(value: Any) -> Hashable:
    """Equal for equal JSON values: `1` and `1.0` are, and `1` and `true` are not."""
    match kind := json_type(value):
        case "number":
            return decimal_of(value)
        case "array":
            return kind, tuple(map(_identity, value))
        case "object":
            return frozenset((key, _identity(item)) for key, item in value.items())
        case "string" | "boolean" | "null":
            return kind, value
    raise mismatch("a JSON value", value)


ASSERTIONS: Mapping[str, tuple[str | None, Callable[[Any], Codec]]] = {
    "minimum": ("number", partial(_bound, operator.ge, "at least", "a smaller number")),
    "maximum": ("number", partial(_bound, operator.le, "at most", "a larger number")),
    "exclusiveMinimum": (
        "number",
        partial(_bound, operator.gt, "more than", "no more"),
    ),
    "exclusiveMaximum": (
        "number",
        partial(_bound, operator.lt, "less than", "no less"),
    ),
    "multipleOf": ("number", _multiple_of),
    "minLength": ("string", partial(_at_least, "character")),
    "maxLength": ("string", partial(_at_most, "character")),
    "pattern": ("string", _pattern),
    "minItems": ("array", partial(_at_least, "item")),
    "maxItems": ("array", partial(_at_most, "item")),
    "uniqueItems": ("array", _unique_items),
    "minProperties": ("object", partial(_at_least, "key")),
    "maxProperties": ("object", partial(_at_most, "key")),
    "required": ("object", _required),
    "dependentRequired": ("object", _dependent_required),
    "type": (None, _type),
    "enum": (None, _enum),
    "const": (None, lambda value: _enum([value])),
}
"""For each keyword, the type of value that it is about, and the builder of its check."""
