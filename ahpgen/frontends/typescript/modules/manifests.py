"""What a `package.json` says about where its types are."""

import json
import operator
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ahpgen.diagnostics import Diagnostic, InputError, Source, Span
from ahpgen.documents import load_json
from ahpgen.sources import read_source

Manifest: TypeAlias = Mapping[str, Any]
Version: TypeAlias = tuple[int, ...]

_COMPARATOR = re.compile(r"([<>]=?|[=~^]?)\s*v?(\d+(?:\.\d+){0,2}|[*xX])\S*")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# Comments and trailing commas, and the strings in which neither counts.
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//.*|/\*(?s:.*?)\*/')
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*+[]}])')


def read_settings(path: str) -> dict[str, Any]:
    """A JSON object as the compiler reads one: with comments, trailing commas and repeated keys."""
    source = read_source(Path(path))
    text = _TRAILING_COMMA.sub(_blanked, _COMMENT.sub(_blanked, source.text))
    try:
        value = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        # This reader is stricter, and says where.
        try:
            value = load_json(Source(source.path, text)).value
        except InputError as error:
            [fault] = error.diagnostics
            span = fault.span and Span(source, *fault.span.position)
            raise InputError(Diagnostic(fault.message, span)) from None
    if not isinstance(value, dict):
        raise InputError(Diagnostic(f"{source.path} is not a JSON object"))
    return value


def _blanked(match: re.Match[str]) -> str:
    return match[1] or re.sub(".", " ", match[0])


def ancestors(folder: str) -> Iterator[str]:
    """A folder, then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


class Manifests:
    def __init__(self, warn: Callable[[Diagnostic], None]) -> None:
        self._warn = warn
        self._read: dict[str, Manifest | None] = {}

    def at(self, folder: str) -> Manifest:
        return self._find(folder) or {}

    def nearest(self, folder: str) -> tuple[str, Manifest]:
        """The package that a folder belongs to."""
        for each in ancestors(folder):
            if (manifest := self._find(each)) is not None:
                return each, manifest
        return folder, {}

    def _find(self, folder: str) -> Manifest | None:
        if folder not in self._read:
            path = os.path.join(folder, "package.json")
            try:
                self._read[folder] = read_settings(path) if os.path.isfile(path) else None
            except InputError as error:
                self._read[folder] = {}
                self._warn(error.diagnostics[0])
        return self._read[folder]


def substitutions(table: object, name: str) -> list[str]:
    """What a table such as `paths` puts in the place of a name. The longest prefix wins."""
    if not isinstance(table, dict):
        return []
    key, middle = _best_key(table, name, ties_go_to_longest=False)
    choices = table.get(key)
    listed = choices if isinstance(choices, list) else []
    return [each.replace("*", middle, 1) for each in listed if isinstance(each, str)]


def mapped_targets(table: object, name: str, holds: Callable[[str], bool]) -> Iterator[str]:
    """What `exports` or `imports` offers for a name, under the conditions that hold."""
    if not isinstance(table, dict) or not any(key.startswith((".", "#")) for key in table):
        table = {".": table}
    key, middle = _best_key(table, name, ties_go_to_longest=True)
    pending = [] if key is None else [table[key]]
    while pending and (entry := pending.pop()) is not None:
        if isinstance(entry, str):
            yield entry.replace("*", middle)
        elif isinstance(entry, dict):
            pending += reversed([value for condition, value in entry.items() if holds(condition)])
        elif isinstance(entry, list):
            pending += reversed(entry)


def _best_key(table: Manifest, name: str, ties_go_to_longest: bool) -> tuple[str | None, str]:
    """The key that matches a name, and the text that its `*` stands for."""
    if name in table:
        return name, ""
    matches = []
    for key in table:
        prefix, star, suffix = key.partition("*")
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            rank = (len(prefix), len(key) if ties_go_to_longest else 0)
            matches.append((rank, key, name[len(prefix) : len(name) - len(suffix)]))
    return max(matches, key=lambda match: match[0])[1:] if matches else (None, "")


def parse_version(text: str) -> Version:
    """The numbers that a version starts with."""
    numbers = re.match(r"\d{1,9}(?:\.\d{1,9}){0,2}", text)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def in_range(version: Version, ranges: str) -> bool:
    """Whether a version lies in one of npm's ranges, such as `>=4.2 <5 || 5.1.x`."""
    for choice in ranges.split("||"):
        bounds = re.sub(r"^\s*(\S+)\s+-\s+", r">=\1 <=", choice)
        if not _COMPARATOR.sub("", bounds).strip() and all(
            _satisfies(version, sign, parse_version(bound))
            for sign, bound in _COMPARATOR.findall(bounds)
        ):
            return True
    return False


def _satisfies(version: Version, sign: str, bound: Version) -> bool:
    # A bound with parts left out stands for every version that starts with it.
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](version[: len(bound)], bound))
    fixed = bound[: {"^": 1, "~": 2}.get(sign, 3)]
    return version >= bound and version[: len(fixed)] == fixed
