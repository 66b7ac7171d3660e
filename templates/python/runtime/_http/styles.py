"""Spelling JSON data in OpenAPI's styles. Text never gets to act as a delimiter."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias
from urllib.parse import quote

from .._wire import write_json
from .description import Parameter, Style

Escape: TypeAlias = Callable[[str], str]
Pairs: TypeAlias = list[tuple[str, str]]

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
# RFC 3986's reserved characters, less those that would end the value or change it.
_SAFE_IN_A_SEGMENT = ":@!$&'()*+,;="
_SAFE_IN_A_QUERY = ":/?@!$'()*,;="


def text_of(data: Any) -> str:
    """No style says how to nest, so a list or an object inside another is JSON."""
    if data is None:
        return ""
    return data if isinstance(data, str) else write_json(data)


def percent_encode(text: str) -> str:
    return quote(text, safe="")


def query_escape(allow_reserved: bool) -> Escape:
    return _keeping(_SAFE_IN_A_QUERY) if allow_reserved else percent_encode


def _keeping(reserved: str) -> Escape:
    return lambda text: quote(_LONE_PERCENT.sub("%25", text), safe=f"{reserved}%")


def in_path(parameter: Parameter, data: Any) -> str:
    if data is None or data in ([], {}):
        return ""
    escape: Escape = percent_encode
    if parameter.allow_reserved:
        escape = _keeping(_SAFE_IN_A_SEGMENT)
    if parameter.style == "matrix":
        found = pairs(parameter.name, data, "form", parameter.explode, escape)
        return "".join(f";{key}={text}" if text else f";{key}" for key, text in found)
    if parameter.style == "label":
        separator = "." if parameter.explode else ","
        return "." + separator.join(_items(data, parameter.explode, escape))
    return _simple(parameter, data, escape)


def in_header(parameter: Parameter, data: Any) -> str:
    return header_value(f"the header `{parameter.name}`", _simple(parameter, data, str))


def in_cookie(parameter: Parameter, data: Any) -> Pairs:
    escape = query_escape(parameter.allow_reserved)
    if parameter.style == "cookie":
        escape = str
    found = pairs(parameter.name, data, parameter.style, parameter.explode, escape)
    for key, text in found:
        cookie_value(f"the cookie `{parameter.name}`", f"{key}={text}")
    return found


def header_value(subject: str, text: str) -> str:
    """A header has no escapes. The error leaves out the text, which may be a secret."""
    if _CONTROL.search(text) or text != text.strip(" \t"):
        raise ValueError(
            f"{subject} cannot hold a line break, a control character,"
            " or a space at either end"
        )
    return text


def cookie_value(subject: str, text: str) -> str:
    if ";" in text:
        raise ValueError(f"{subject} cannot hold `;`")
    return header_value(subject, text)


def pairs(name: str, data: Any, style: Style, explode: bool, escape: Escape) -> Pairs:
    """The names and values that stand for one value in a query, a cookie or a form."""
    if style == "deepObject":
        return [(escape(key), escape(text)) for key, text in _bracketed(name, data)]
    if not isinstance(data, list | dict):
        return [(escape(name), escape(text_of(data)))]
    if not explode:
        items = _items(data, False, escape)
        return [(escape(name), _joined(name, items, style, escape))] if items else []
    if isinstance(data, list):
        return [(escape(name), item) for item in _items(data, True, escape)]
    return _members(data, escape)


def query_of(found: Pairs) -> str:
    return "&".join(f"{key}={text}" for key, text in found)


def _simple(parameter: Parameter, data: Any, escape: Escape) -> str:
    if not isinstance(data, list | dict):
        return escape(text_of(data))
    items = _items(data, parameter.explode, escape)
    return _joined(parameter.name, items, parameter.style, escape)


def _members(data: dict[str, Any], escape: Escape) -> Pairs:
    present = ((key, each) for key, each in data.items() if each is not None)
    return [(escape(key), escape(text_of(each))) for key, each in present]


def _items(data: Any, explode: bool, escape: Escape) -> list[str]:
    if isinstance(data, list):
        return [escape(text_of(each)) for each in data]
    if not isinstance(data, dict):
        return [escape(text_of(data))]
    if explode:
        return [f"{key}={text}" for key, text in _members(data, escape)]
    return [text for member in _members(data, escape) for text in member]


def _joined(name: str, items: list[str], style: Style, escape: Escape) -> str:
    delimiter = escape(_DELIMITERS[style]) if style in _DELIMITERS else ","
    if any(delimiter in item for item in items):
        shown = _DELIMITERS.get(style, ",")
        raise ValueError(f"an item of `{name}` holds {shown!r}, which parts its items")
    return delimiter.join(items)


def _bracketed(name: str, data: Any) -> Iterator[tuple[str, str]]:
    """OpenAPI defines one level. Below it, this is what Rails, PHP and `qs` read."""
    if isinstance(data, list):
        for index, each in enumerate(data):
            yield from _bracketed(f"{name}[{index}]", each)
    elif isinstance(data, dict):
        for key, each in data.items():
            if "[" in key or "]" in key:
                raise ValueError(f"a key of `{name}` holds a bracket, which nests keys")
            yield from _bracketed(f"{name}[{key}]", each)
    else:
        yield name, text_of(data)
