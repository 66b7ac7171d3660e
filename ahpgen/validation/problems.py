"""What is wrong with a value: first as data, which is cheap to make and drop, then in words."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.ir import Kind

Path: TypeAlias = tuple[str | int, ...]

KINDS: dict[type, Kind] = {
    type(None): Kind.NULL,
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    str: Kind.STRING,
    list: Kind.ARRAY,
    dict: Kind.OBJECT,
}

_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*")


class Problem(NamedTuple):
    rule: str
    """A keyword of JSON Schema where one fits. `Phrases` knows them all."""
    expected: Any
    value: Any
    path: Path = ()
    at_key: bool = False
    """The last key of the path is at fault, not its value."""
    is_secret: bool = False


Check: TypeAlias = Callable[[Any], Sequence[Problem]]
UNCHECKED = "unchecked"
"""The rule of a problem that lies in the source. It expects a `Diagnostic` that says why."""


class Missing(NamedTuple):
    """What a `required` problem expects."""

    keys: list[str]
    declared: Iterable[str] | None = None
    """The object's own keys, if they are known. Any other may be a missing one, misspelt."""


def below(step: str | int, problems: Iterable[Problem]) -> list[Problem]:
    return [each._replace(path=(step, *each.path)) for each in problems]


def unknown_key(key: str, owner: dict[str, Any], declared: Iterable[str]) -> Problem:
    return Problem("unknown key", declared, owner, (key,), at_key=True)


def unchecked(reason: str, span: Span, value: Any) -> Problem:
    return Problem(UNCHECKED, Diagnostic(reason, span), value)


def is_refusal(problems: Iterable[Problem]) -> bool:
    """Whether the value is invalid, whatever the constraints that could not be applied."""
    return any(each.rule != UNCHECKED for each in problems)


@dataclass(frozen=True, slots=True)
class Fault:
    path: Path
    message: str
    hint: str = ""
    at_key: bool = False
    unchecked: Diagnostic | None = None
    """If it is set, the value may be right: this constraint of the source could not be applied."""

    @property
    def place(self) -> str:
        return f"${''.join(map(_step, self.path))}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


def _step(step: str | int) -> str:
    if isinstance(step, str) and _PLAIN_KEY.fullmatch(step):
        return f".{step}"
    return f"[{json.dumps(step, ensure_ascii=False)}]"
