"""What the JSON and YAML loaders share: positions, limits and the wording of their errors."""

import json
import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeAlias

from ahpgen.diagnostics import Diagnostic, InputError, Source, Span

MAX_DEPTH = 200
TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep"

Leniency: TypeAlias = Callable[[Sequence[str | int]], bool]
"""Says whether the value at a path does not matter. There, what JSON cannot hold is read as text,
and the last of a repeated key wins."""


def nowhere(path: Sequence[str | int]) -> bool:
    return False


def is_same_json(first: object, second: object) -> bool:
    """Unlike `==`, it tells `true` from `1`."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


class Locator:
    """Turns offsets in a source's text into spans."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.lines[:-1])]

    def span(self, offset: int) -> Span:
        line = bisect_right(self._line_starts, offset)
        return Span(self.source, line, offset - self._line_starts[line - 1] + 1)

    def error(self, offset: int, message: str, hint: str = "") -> InputError:
        return InputError(Diagnostic(message, self.span(offset), hint))

    def duplicate(self, key: str, first: int, second: int) -> InputError:
        message = f"duplicate key {json.dumps(key, ensure_ascii=False)}"
        return self.error(second, message, f"It is also on line {self.span(first).line}. Keep one.")


class Document:
    """Parsed data. `value` holds only dicts with string keys, lists and JSON's scalars."""

    def __init__(self, value: Any, locate: Callable[[Sequence[str | int], bool], Span]) -> None:
        self.value = value
        self._locate = locate

    def span(self, path: Sequence[str | int], *, key: bool = False) -> Span:
        """Where the value at `path` starts, or its key. A missing one gives its nearest parent."""
        return self._locate(path, key)


def finite_float(text: str) -> float:
    """Read a number that JSON can write again, or raise `ValueError`."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
