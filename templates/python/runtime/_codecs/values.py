"""Decoders of scalars, enums and containers."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, IntFlag
from typing import Any, NoReturn, TypeAlias

from .._errors import DecodeError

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


def json_type(value: Any) -> str:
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
        return DecodeError(expected, json.dumps(value))
    return mismatch(expected, value)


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
            raise DecodeError("a finite number", str(value))
    elif not isinstance(value, int) or type(value) is bool:
        raise mismatch("a number", value)
    return value


def integer(value: Any) -> Any:
    if isinstance(value, float):
        if not value.is_integer():
            raise DecodeError("an integer", str(value))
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


def exactly(value: Any, expected: Any) -> Any:
    if type(raw_value(value)) is not type(expected) or value != expected:
        raise not_among([expected], value)
    return expected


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
        elif is_open:
            raise mismatch("a string" if base is str else "an integer", value)
        raise not_among(members, value)

    return decode


def some_of(value: Any, decode_member: Codec, allowed: tuple[Any, ...]) -> Any:
    member = decode_member(value)
    if isinstance(member, Enum) and member not in allowed:
        raise not_among(allowed, value)
    return member


def flags(bitset: type[IntFlag]) -> Codec:
    def decode(value: Any) -> Any:
        if not isinstance(value, int) or type(value) is bool:
            raise mismatch("an integer of flags", value)
        if value < 0:
            raise DecodeError("an integer of flags", "a negative number")
        return bitset(value)

    return decode


def nullable(value: Any, decode_inner: Codec) -> Any:
    return None if value is None else decode_inner(value)


def array(value: Any, decode_item: Codec) -> Any:
    if type(value) is not list and not isinstance(value, list | tuple):
        raise mismatch("an array", value)
    items: list[Any] = []
    try:
        # A plain loop: calls from Python to Python are faster than those through `map`.
        for item in value:
            items.append(decode_item(item))
    except DecodeError as error:
        error._steps.append(len(items))
        raise
    return items


def mapping(value: Any, decode_item: Codec) -> Any:
    items = {}
    for key, item in json_object(value).items():
        try:
            items[key] = decode_item(item)
        except DecodeError as error:
            error._steps.append(key)
            raise
    return items


def positional(
    value: Any, decoders: tuple[Codec, ...], required: int, rest: Codec | None = None
) -> Any:
    if isinstance(value, list | tuple):
        if len(value) < required:
            raise DecodeError(f"at least {required} items", str(len(value)))
        if rest is None and len(value) > len(decoders):
            raise DecodeError(f"at most {len(decoders)} items", str(len(value)))
    remaining = iter(decoders)
    return tuple(array(value, lambda item: next(remaining, rest or nothing)(item)))
