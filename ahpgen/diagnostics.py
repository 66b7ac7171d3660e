"""Problems in a user's input, each tied to the place that caused it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

UNENFORCED = "unenforced "
"""Starts the kind of each warning about a constraint that only the models do not apply."""

_EXCERPT_WIDTH = 120
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    """One input file. `path` is how messages name it; `text` has LF line ends."""

    path: str
    text: str = field(repr=False, compare=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Span:
    """A place in a source. Lines and columns count characters from 1."""

    __slots__ = ("_position", "source")

    def __init__(self, source: Source, line: int = 1, column: int = 1) -> None:
        self.source = source
        self._position = (line, column)

    @property
    def position(self) -> tuple[int, int]:
        return self._position

    @property
    def line(self) -> int:
        return self.position[0]

    @property
    def column(self) -> int:
        return self.position[1]

    @property
    def order(self) -> tuple[int, ...]:
        """Sorts the places of one source. It may cost much less than their positions."""
        return self.position

    def __eq__(self, other: object) -> bool:
        if type(other) is not Span:
            return NotImplemented
        return self._position == other._position and self.source == other.source

    def __hash__(self) -> int:
        return hash(self._position)

    def __repr__(self) -> str:
        return f"<Span {self}>"

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """What is wrong, where, and what to do about it."""

    message: str
    span: Span | None = None
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    kind: str = ""
    """Warnings of one kind are shown as one. The default kind is the message itself."""
    similar: tuple["Diagnostic", ...] = ()
    """The later warnings of this kind."""

    def unfolded(self) -> list["Diagnostic"]:
        return [replace(self, similar=()), *self.similar]

    def __str__(self) -> str:
        times = f" (the first of {len(self.similar) + 1} like it)" if self.similar else ""
        lines = [f"{self.span or 'ahpgen'}: {self.severity}: {self.message}{times}"]
        if self.span:
            lines += _excerpt(self.span)
        if self.hint:
            lines.append(f"  {self.hint}")
        return "\n".join(_CONTROL.sub("\ufffd", line) for line in lines)


def _excerpt(span: Span) -> list[str]:
    if not span.source.text or span.line > len(span.source.lines):
        return []
    start = max(0, span.column - _EXCERPT_WIDTH + 20)
    shown = span.source.lines[span.line - 1][start : start + _EXCERPT_WIDTH]
    indent = re.sub(r"[^\t]", " ", shown[: span.column - 1 - start])
    return [f"  {shown}", f"  {indent}^"]


class InputError(Exception):
    """Bad input. The command line prints the diagnostics and exits with 2."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics
        self.skipping: Callable[[], object] | None = None
        """Reads the same sources with `skip_unsupported`, to find out whether that would work."""


class Report:
    """Collects diagnostics, so that one run shows all of them."""

    def __init__(self) -> None:
        self._seen: dict[Diagnostic, None] = {}

    def error(self, message: str, span: Span | None = None, hint: str = "") -> None:
        self._seen[Diagnostic(message, span, hint)] = None

    def warning(
        self, message: str, span: Span | None = None, hint: str = "", *, kind: str = ""
    ) -> None:
        """Give a `kind` where the message quotes a name, so that its like are counted with it."""
        self._seen[Diagnostic(message, span, hint, "warning", kind)] = None

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._seen.update((each, None) for one in diagnostics for each in one.unfolded())

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Every error, and the first warning of each kind, in source order."""
        groups: dict[Diagnostic | str, list[Diagnostic]] = {}
        for each in sorted(self._seen, key=_position):
            key = each if each.severity == "error" else each.kind or each.message
            groups.setdefault(key, []).append(each)
        return [replace(first, similar=tuple(later)) for first, *later in groups.values()]

    def raise_on_error(self) -> None:
        if any(found.severity == "error" for found in self._seen):
            raise InputError(*self.diagnostics)


def _position(diagnostic: Diagnostic) -> tuple[str, tuple[int, ...]]:
    span = diagnostic.span
    return (span.source.path, span.order) if span else ("", ())
