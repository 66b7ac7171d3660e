"""What is wrong with a value: first as data, which is cheap to make and drop, then in words."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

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


class Missing(NamedTuple):
    """What a `required` problem expects."""

    keys: list[str]
    declared: Iterable[str] | None = None
    """The object's own keys, if they are known. Any other may be a missing one, misspelt."""


def below(step: str | int, problems: Iterable[Problem]) -> list[Problem]:
    return [each._replace(path=(step, *each.path)) for each in problems]


def unknown_key(key: str, owner: dict[str, Any], declared: Iterable[str]) -> Problem:
    return Problem("unknown key", declared, owner, (key,), at_key=True)


@dataclass(frozen=True, slots=True)
class Fault:
    path: Path
    message: str
    hint: str = ""
    at_key: bool = False

    def __str__(self) -> str:
        return f"${''.join(map(_step, self.path))}: {self.message}"


def _step(step: str | int) -> str:
    if isinstance(step, str) and _PLAIN_KEY.fullmatch(step):
        return f".{step}"
    return f"[{json.dumps(step, ensure_ascii=False)}]"
