"""JSON through the standard library's parser."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ahpgen.diagnostics import InputError, Source
from ahpgen.documents.document import (
    MAX_DEPTH,
    TOO_DEEP,
    Document,
    Leniency,
    Locator,
    finite_float,
    is_same_json,
    nowhere,
)
from ahpgen.documents.json_places import STRING, Positions

_TOKEN = re.compile(rf'(?P<key>{STRING})\s*:\s*|{STRING}|[][{{}}]|(?P<bare>[^][{{}}\s,:"]+)')


def load_json(source: Source, is_lenient: Leniency = nowhere) -> Document:
    """Parse strict JSON, or raise a located `InputError`."""
    locator = Locator(source)
    try:
        value, is_strict = _decode(locator, is_lenient)
    except json.JSONDecodeError as error:
        raise _syntax_error(error, locator) from None
    except RecursionError:
        raise locator.error(0, "values are nested too deeply") from None
    return Document(value, Positions(locator, value, may_repeat_keys=not is_strict).locate)


def _decode(locator: Locator, is_lenient: Leniency) -> tuple[Any, bool]:
    """The value, and whether it needed no leniency."""
    try:
        value = _STRICT.decode(locator.source.text)
        if not _too_deep(value):
            return value, True
    except json.JSONDecodeError:
        raise
    except (ValueError, RecursionError):
        pass
    _raise_first_fault(locator, is_lenient)
    return _LENIENT.decode(locator.source.text), False


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        raise ValueError("duplicate key")
    return mapping


_STRICT = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_float=finite_float, parse_constant=finite_float
)


def _number_or_text(text: str) -> float | str:
    try:
        return int(text) if text.lstrip("-").isdigit() else finite_float(text)
    except ValueError:
        return text


_LENIENT = json.JSONDecoder(
    parse_float=_number_or_text, parse_int=_number_or_text, parse_constant=str
)


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)


def _syntax_error(error: json.JSONDecodeError, locator: Locator) -> InputError:
    before = error.doc[: error.pos].rstrip()
    after = error.doc[error.pos :]
    if not before and not after:
        return locator.error(0, "invalid JSON: the file is empty")
    if not after:
        return locator.error(len(before), "invalid JSON: the text ends too soon")
    if before.endswith(",") and after[0] in "]}":
        return locator.error(len(before) - 1, "invalid JSON: trailing comma", "Remove it.")
    if after.startswith(("//", "/*")):
        return locator.error(error.pos, "invalid JSON: comments are not allowed", "Remove it.")
    problem = error.msg.removesuffix(" at").removesuffix(" starting")
    return locator.error(error.pos, f"invalid JSON: {problem[0].lower()}{problem[1:]}")


@dataclass
class _Container:
    step: str | int = 0
    """The key that is being read, or 0 in an array."""
    keys: dict[str, re.Match[str]] = field(default_factory=dict)


def _raise_first_fault(locator: Locator, is_lenient: Leniency) -> None:
    """Find again what the parser refused without saying where, unless it does no harm."""
    source = locator.source.text
    containers: list[_Container] = []

    def matters() -> bool:
        return not is_lenient([each.step for each in containers])

    for token in _TOKEN.finditer(source):
        text = token[0]
        offset = token.start()
        if text in ("[", "{"):
            containers.append(_Container())
            if len(containers) > MAX_DEPTH:
                raise locator.error(offset, TOO_DEEP)
        elif text in ("]", "}"):
            containers = containers[:-1]
        elif token["key"] and containers:
            key = containers[-1].step = _LENIENT.raw_decode(source, offset)[0]
            first = containers[-1].keys.setdefault(key, token)
            if first is not token and matters():
                values = (_LENIENT.raw_decode(source, each.end())[0] for each in (first, token))
                if not is_same_json(*values):
                    raise locator.duplicate(key, first.start(), offset)
        elif token["bare"] and not _is_json(text) and matters():
            if text[-1].isdigit():
                raise locator.error(offset, "the number is too large")
            raise locator.error(offset, f"invalid JSON: {text} is not a JSON number")


def _is_json(text: str) -> bool:
    try:
        _STRICT.decode(text)
    except ValueError:
        return False
    return True
