"""Reading a response's headers, which are text, and whose names have no case."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import httpx2

from .._errors import DecodeError
from .._wire import decode_as, parse_json
from .description import Header, HeaderModel

_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
# RFC 8288. httpx2's own reader cuts a URL at `;`, and stops at a quoted `=`.
_LINK = re.compile(r'<([^>]*)>((?:"(?:[^"\\]|\\.)*+"|[^",])*+)')
_LINK_PARAMETER = re.compile(r';\s*([^\s;=]+)\s*=\s*("(?:[^"\\]|\\.)*+"|[^\s;]*)')


def read_headers(model: HeaderModel, headers: Mapping[str, str]) -> Any:
    found = httpx2.Headers(headers)
    data = {
        each.name: _value(each, found) for each in model.headers if each.name in found
    }
    return decode_as(model.type, data)


def _value(header: Header, headers: httpx2.Headers) -> Any:
    """The first reading that the header's type takes, or else its text."""
    for reading in _readings(header, headers):
        with suppress(DecodeError):
            decode_as(header.type, reading)
            return reading
    return headers[header.name]


def _readings(header: Header, headers: httpx2.Headers) -> Iterator[Any]:
    text = headers[header.name]
    if header.as_json:
        yield parse_json(text)
        return
    yield text
    yield _scalar(text)
    if header.name.lower() == "set-cookie":
        # Its values hold commas, so each has a line of its own.
        items = headers.get_list(header.name)
    else:
        delimiter = _DELIMITERS.get(header.style, ",")
        items = [each.strip() for each in text.split(delimiter) if text]
    yield items
    yield [_scalar(each) for each in items]
    if header.explode:
        members = {key: it for key, _, it in (each.partition("=") for each in items)}
    else:
        members = dict(zip(items[::2], items[1::2], strict=False))
    yield members
    yield {key: _scalar(each) for key, each in members.items()}


def _scalar(text: str) -> Any:
    """The number or the boolean that the text spells, or else the text."""
    with suppress(DecodeError):
        value = parse_json(text.lower())
        if isinstance(value, int | float):
            return value
    return text


def next_link(headers: httpx2.Headers) -> str | None:
    for url, parameters in _LINK.findall(headers.get("Link", "")):
        for name, value in _LINK_PARAMETER.findall(parameters):
            if name.lower() == "rel" and "next" in value.strip('"').lower().split():
                return str(url)
    return None
