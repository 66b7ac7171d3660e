"""JSON data that no type describes: checking it, and reading and writing its text."""

import json
import math
from collections.abc import Mapping
from contextvars import ContextVar
from json.encoder import encode_basestring_ascii as quote
from typing import Any, NoReturn

from .._errors import DecodeError
from .._numbers import digits_of, parse_fraction, parse_integer
from .values import json_object, mismatch, raw_value

only_string_keys: ContextVar[bool] = ContextVar("only_string_keys", default=False)
_SCALARS = frozenset({str, int, bool, type(None)})


def _refuse_constant(text: str) -> NoReturn:
    raise DecodeError("a finite number", text)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        for key, value in pairs:
            if value is not data[key] and _exact_text(value) != _exact_text(data[key]):
                wording = (
                    f"an object has the key {quote(key[:60])} twice, with two values"
                )
                raise DecodeError("distinct keys", "a repeat", wording=wording)
    return data


_PARSER = json.JSONDecoder(parse_constant=_refuse_constant, parse_float=parse_fraction)
_THOROUGH_PARSER = json.JSONDecoder(
    parse_constant=_refuse_constant, parse_float=parse_fraction, parse_int=parse_integer
)
_STRICT_PARSER = json.JSONDecoder(
    parse_constant=_refuse_constant,
    parse_float=parse_fraction,
    object_pairs_hook=_without_conflicts,
)
_WRITER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_scan = vars(_PARSER)["scan_once"]
"""Reads a value at an index and gives its end, with none of `json.loads`'s other work."""


def parse(text: str | bytes | bytearray) -> Any:
    try:
        if not isinstance(text, str):
            text = str(text, "utf-8")
        try:
            data, end = _scan(text, 0)
            if end == len(text) or not text[end:].strip(" \t\r\n"):
                return data
        except (StopIteration, ValueError):
            pass
        # There is space or a byte order mark first, a vast integer, or an error to word.
        return _THOROUGH_PARSER.decode(text.removeprefix("\ufeff"))
    except DecodeError:
        raise
    except ValueError as error:
        raise DecodeError("JSON", f"invalid text ({error})") from None


def parse_strictly(text: str | bytes | bytearray) -> Any:
    """Refuses a key that comes twice with two values, since parsers differ on which one counts."""
    try:
        if not isinstance(text, str):
            text = str(text, "utf-8")
        return _STRICT_PARSER.decode(text.removeprefix("\ufeff"))
    except DecodeError:
        raise
    except ValueError:
        parse(text)  # It words the error, unless that was only a vast integer.
        raise DecodeError("a number of fewer digits", "one with thousands") from None


def is_plain(value: Any) -> bool:
    """Whether it is JSON data that the `json` module writes as it is."""
    kind = type(value)
    if kind is dict:
        for key, item in value.items():
            if type(key) is not str or not (key.isascii() or key.isprintable()):
                return False
            if type(item) not in _SCALARS and not is_plain(item):
                return False
        return True
    if kind is list:
        for item in value:
            if type(item) not in _SCALARS and not is_plain(item):
                break
        else:
            return True
        return False
    return kind in _SCALARS or (kind is float and math.isfinite(value))


def with_text_keys(value: Any) -> dict[str, Any]:
    """A mapping by the keys that JSON text will have for it. No two may be the same there."""
    if type(value) is dict and all(type(key) is str and key.isascii() for key in value):
        return value
    items = {}
    spellings = set()
    for key, item in json_object(value).items():
        text = _key_text(raw_value(key))
        # Two halves of a surrogate pair are read back as one character.
        spelling = quote(text)
        if spelling in spellings:
            wording = "two keys are written as this one"
            raise DecodeError("distinct keys", "a repeat", text, wording=wording)
        spellings.add(spelling)
        items[text] = item
    return items


def _key_text(key: Any) -> str:
    if isinstance(key, str):
        return str.__str__(key)
    if only_string_keys.get() or not (key is None or isinstance(key, int | float)):
        raise mismatch("keys that are strings", key)
    return _exact_text(key)


def text_of(data: Any) -> str:
    """Compact ASCII text for data that an encoder has checked."""
    return plain_text(data) if is_plain(data) else _exact_text(data)


def plain_text(data: Any) -> str:
    return quote(data) if type(data) is str else _WRITER.encode(data)


def _exact_text(data: Any) -> str:
    """The `json` module would write an `ExactNumber` as the nearest float."""
    parts = []
    if isinstance(data, Mapping):
        for key, item in data.items():
            parts.append(f"{quote(key)}:{_exact_text(item)}")
        return "{" + ",".join(parts) + "}"
    if isinstance(data, list):
        for item in data:
            parts.append(_exact_text(item))
        return "[" + ",".join(parts) + "]"
    is_number = isinstance(data, int | float) and not isinstance(data, bool)
    return digits_of(data) if is_number else plain_text(data)
