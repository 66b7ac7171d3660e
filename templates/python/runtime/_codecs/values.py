"""Decoders of scalars and enums, and the words that errors use for a value."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, IntFlag
from typing import Any, NoReturn, TypeAlias

from .._errors import DecodeError
from .._numbers import digits_of

Codec: TypeAlias = Callable[[Any], Any]

_SHOWN_CHOICES = 8
_SHOWN_CHARACTERS = 60
# Checked in order, since a bool is an int.
_JSON_TYPES: tuple[tuple[Any, str], ...] = (
    (type(None), "null"),
    (bool, "boolean"),
    (int | float, "number"),
    (str, "string"),
    (list | tuple, "array"),
    (Mapping, "object"),
)
_USUAL_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def json_type(value: Any) -> str:
    if usual := _USUAL_TYPES.get(type(value)):
        return usual
    for python_type, name in _JSON_TYPES:
        if isinstance(value, python_type):
            return name
    return f"Python {type(value).__name__}"


def with_article(name: str) -> str:
    if name == "null":
        return name
    return f"an {name}" if name[0] in "aeiou" else f"a {name}"


def mismatch(expected: str, value: Any) -> DecodeError:
    """Name the value's type alone: the value could be a secret."""
    return DecodeError(expected, with_article(json_type(value)))


def not_among(choices: Iterable[Any], value: Any) -> DecodeError:
    shown = [json.dumps(choice) for choice in choices]
    if len(shown) > _SHOWN_CHOICES:
        shown[_SHOWN_CHOICES:] = [f"{len(shown) - _SHOWN_CHOICES} more"]
    expected = " or ".join(shown) or "no value"
    if isinstance(value, str):
        return DecodeError(expected, json.dumps(value[:_SHOWN_CHARACTERS]))
    if isinstance(value, int | float) and abs(value) < 2**64:
        return DecodeError(expected, shown_number(value))
    return mismatch(expected, value)


def shown_number(value: float) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return digits_of(value)[:_SHOWN_CHARACTERS]


def anything(value: Any) -> Any:
    return value


def nothing(value: Any) -> NoReturn:
    raise mismatch("no value", value)


def null(value: Any) -> Any:
    if value is not None:
        raise mismatch("null", value)
    return value


def boolean(value: Any) -> Any:
    if type(value) is not bool:
        raise mismatch("a boolean", value)
    return value


def string(value: Any) -> Any:
    if not isinstance(value, str):
        raise mismatch("a string", value)
    return value


def number(value: Any) -> Any:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise DecodeError("a finite number", shown_number(value))
    elif not isinstance(value, int) or type(value) is bool:
        raise mismatch("a number", value)
    return value


def integer(value: Any) -> Any:
    if isinstance(value, float):
        if not number(value).is_integer():
            raise DecodeError("an integer", "a number with a fraction")
    elif not isinstance(value, int) or type(value) is bool:
        raise mismatch("an integer", value)
    return value


def json_object(value: Any) -> Any:
    if type(value) is dict:
        return value
    if not isinstance(value, Mapping):
        raise mismatch("an object", value)
    return dict(value)


def raw_value(value: Any) -> Any:
    """An enum member's value. An unknown value is raw already."""
    return value._value_ if isinstance(value, Enum) else value


def exactly(expected: Any) -> Codec:
    def decode(value: Any) -> Any:
        # `!=` alone would take `1` for `True`, and an `ExactNumber` for the nearest float.
        if type(raw_value(value)) is not type(expected) or value != expected:
            raise not_among([expected], value)
        return expected

    return decode


def member_of(enum: type[Enum], *, is_open: bool) -> Codec:
    members = {member.value: member for member in enum}
    base = str if issubclass(enum, str) else int

    def decode(value: Any) -> Any:
        if type(value) is base or type(raw_value(value)) is base:
            member = members.get(value)
            if member is not None:
                return member
            if is_open:
                return value
        elif (
            is_open and base is int and isinstance(value, float) and value.is_integer()
        ):
            raise DecodeError("an integer with no point", shown_number(value))
        elif is_open:
            raise mismatch("a string" if base is str else "an integer", value)
        raise not_among(members, value)

    return decode


def some_of(decode_member: Codec, allowed: list[Any]) -> Codec:
    def decode(value: Any) -> Any:
        member = decode_member(value)
        if isinstance(member, Enum) and member not in allowed:
            raise not_among(allowed, value)
        return member

    return decode


def flags(bitset: type[IntFlag]) -> Codec:
    def decode(value: Any) -> Any:
        if not isinstance(value, int) or type(value) is bool:
            raise mismatch("an integer of flags", value)
        if value < 0:
            raise DecodeError("an integer of flags", "a negative number")
        return bitset(value)

    return decode


PRIMITIVES: Mapping[str, Codec] = {
    "any": anything,
    "never": nothing,
    "null": null,
    "boolean": boolean,
    "string": string,
    "number": number,
    "integer": integer,
    "object": json_object,
}
