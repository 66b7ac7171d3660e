"""The places of the values in JSON text. Few are ever shown, so a position is found on demand."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import getitem
from typing import Any, TypeAlias

from ahpgen.diagnostics import Span
from ahpgen.documents.document import Locator

STRING = r'"(?:[^"\\]++|\\.)*+"'
_ENTRY = re.compile(rf'[\s,]*+(?:({STRING})\s*+:\s*+)?+({STRING}|[^][{{}}\s,"]++|[][{{}}])')
"""In valid JSON, the next key if there is one, and a scalar or a bracket."""

# It only finds where a value ends, so no number can be too large for it.
_SKIPPER = json.JSONDecoder(parse_float=len, parse_int=len, parse_constant=len)

_Path: TypeAlias = tuple[str | int, ...]
_Offsets: TypeAlias = tuple[int, int]
"""Those of an entry's key and of its value."""


class Positions:
    """Indexes a container only as far as a path has led through it."""

    def __init__(self, locator: Locator, value: Any, *, may_repeat_keys: bool) -> None:
        self.source = locator.source
        self._locator = locator
        self._value = value
        self._may_repeat_keys = may_repeat_keys
        self._offsets: dict[int, dict[str | int, _Offsets]] = {}
        self._unread: dict[int, Iterator[tuple[str | int, _Offsets]]] = {}
        self._ranks: dict[int, dict[str, int]] = {}
        self._start = next(re.finditer(r"\S", self.source.text)).start()

    def locate(self, path: Sequence[str | int], key: bool) -> Span:
        while path and not self._exists(path):
            path = path[:-1]
        return _PathSpan(self, tuple(path), key and bool(path) and isinstance(path[-1], str))

    def _exists(self, path: Sequence[Any]) -> bool:
        try:
            holder = reduce(getitem, path[:-1], self._value)
            holder[path[-1]]
        except (LookupError, TypeError):
            return False
        return not isinstance(holder, str)

    def order(self, path: _Path) -> tuple[int, ...]:
        """The place of each step among its siblings."""
        value = self._value
        found = []
        for step in path:
            if isinstance(step, str) and id(value) not in self._ranks:
                self._ranks[id(value)] = {key: rank for rank, key in enumerate(value)}
            found.append(self._ranks[id(value)][step] if isinstance(step, str) else step)
            value = value[step]
        return tuple(found)

    def position(self, path: _Path, key: bool) -> tuple[int, int]:
        key_at = value_at = self._start
        for step in path:
            key_at, value_at = self._find(value_at, step)
        return self._locator.span(key_at if key else value_at).position

    def _find(self, start: int, step: str | int) -> _Offsets:
        if start not in self._offsets:
            self._unread[start] = self._entries(start)
            # The last of a repeated key is the one that counts.
            self._offsets[start] = dict(self._unread[start]) if self._may_repeat_keys else {}
        found = self._offsets[start]
        while step not in found:
            name, offsets = next(self._unread[start])
            found[name] = offsets
        return found[step]

    def _entries(self, start: int) -> Iterator[tuple[str | int, _Offsets]]:
        text = self.source.text
        offset = start + 1
        index = 0
        while (entry := _ENTRY.match(text, offset)) and entry[2] not in ("]", "}"):
            value_at, offset = entry.span(2)
            if key := entry[1]:
                yield json.loads(key) if "\\" in key else key[1:-1], (entry.start(1), value_at)
            else:
                yield index, (value_at, value_at)
            index += 1
            if entry[2] in ("[", "{"):
                offset = _SKIPPER.raw_decode(text, value_at)[1]


class _PathSpan(Span):
    """It equals only another of its kind, since to compare with any span takes its position."""

    __slots__ = ("_is_key", "_path", "_positions")

    def __init__(self, positions: Positions, path: _Path, is_key: bool) -> None:
        self.source = positions.source
        self._positions = positions
        self._path = path
        self._is_key = is_key

    @property
    def position(self) -> tuple[int, int]:
        return self._positions.position(self._path, self._is_key)

    @property
    def order(self) -> tuple[int, ...]:
        return self._positions.order(self._path)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _PathSpan)
            and (self._path, self._is_key) == (other._path, other._is_key)
            and self.source == other.source
        )

    def __hash__(self) -> int:
        return hash(self._path)
