"""Problems, and the limits that turn endless or enormous types into problems."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from ahpgen.diagnostics import Span

MAX_DEPTH = 400
MAX_STEPS = 500_000
MAX_COMBINATIONS = 10_000

_FRAMES_PER_LEVEL = 10

T = TypeVar("T")


class Problem(Exception):
    """Why a type cannot be modelled. It is reported only if a wire type needs that type."""

    def __init__(self, message: str, span: Span | None = None, subject: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        """When this is `None`, the first caller that knows a place fills it in."""
        self.subject = subject
        """A name whose exclusion would cure it."""
        self.cycle: object = None
        """The unfinished computation that was asked for its own result."""

    def at(self, span: Span | None) -> Problem:
        self.span = self.span or span
        return self


class OverLimit(Problem):
    """A problem that ends the work on a type at once."""


class Meter:
    """Measures the work spent on one type. Each `with` is a step and a level of nesting."""

    def __init__(self) -> None:
        self._depth = 0
        self._steps = 0

    def restart(self) -> None:
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise OverLimit(f"this type takes more than {MAX_STEPS:,} steps to work out")

    def __enter__(self) -> None:
        self.spend(1)
        if self._depth >= MAX_DEPTH:
            raise OverLimit(f"this type depends on others more than {MAX_DEPTH} levels deep")
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1


class Lazy(Generic[T]):
    """A result that is computed once, when first needed. That lets types refer to each other."""

    __slots__ = ("_compute", "_meter", "_name", "_problem", "_running", "_span", "_value")
    _value: T

    def __init__(self, meter: Meter, compute: Callable[[], T], name: str, span: Span) -> None:
        self._meter = meter
        self._compute: Callable[[], T] | None = compute
        self._name = name
        self._span = span
        self._running = False
        self._problem: Problem | None = None

    def __call__(self) -> T:
        if self._compute is None:
            return self._value
        if self._problem:
            raise self._problem.with_traceback(None)
        if self._running:
            circular = circular_problem(self._name, self._span)
            circular.cycle = self
            raise circular
        self._running = True
        try:
            with self._meter:
                self._value = self._compute()
        except Problem as problem:
            # Inside another's cycle this one may be sound, and succeed when asked again.
            if problem.cycle in (None, self):
                problem.cycle = None
                self._problem = problem.at(self._span)
            raise
        finally:
            self._running = False
        self._compute = None
        return self._value


def circular_problem(name: str, span: Span) -> Problem:
    return Problem(f"`{name}` is defined in terms of itself", span)


def check_combinations(count: int) -> None:
    if count > MAX_COMBINATIONS:
        raise Problem(f"this type spreads into more than {MAX_COMBINATIONS:,} combinations")


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Make sure that our limits are met before the interpreter's."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MAX_DEPTH * _FRAMES_PER_LEVEL)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
