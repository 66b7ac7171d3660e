"""The faults of a value as a given type."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ahpgen import ir
from ahpgen.validation.quick import QuickTests

if TYPE_CHECKING:
    from ahpgen.validation.faults import FaultFinder

_PLAIN_KEY = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True, slots=True)
class Fault:
    path: tuple[str | int, ...]
    message: str
    hint: str = ""
    at_key: bool = False
    """The last key of the path is at fault, not its value."""

    def __str__(self) -> str:
        return f"${''.join(map(_step, self.path))}: {self.message}"


def _step(step: str | int) -> str:
    if isinstance(step, str) and _PLAIN_KEY.fullmatch(step):
        return f".{step}"
    return f"[{json.dumps(step, ensure_ascii=False)}]"


class Checker:
    """With `closed`, unknown keys, tags, values and bits are faults too."""

    def __init__(self, protocol: ir.Protocol, *, closed: bool = False) -> None:
        self._protocol = protocol
        self._closed = closed
        self._quick = QuickTests(protocol, closed=closed)

    def faults(self, type_: ir.Type, value: Any) -> list[Fault]:
        self._quick.forget()
        return [] if self._quick.of(type_)(value) else self._finder.faults(type_, value)

    @cached_property
    def _finder(self) -> "FaultFinder":
        # Importing jsonschema takes longer than checking most valid files does.
        from ahpgen.validation.faults import FaultFinder

        return FaultFinder(self._protocol, self._quick, closed=self._closed)
