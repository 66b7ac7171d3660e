"""What a source says of how a value is used: its default, and which way it travels."""

import json
from dataclasses import dataclass, field

from ahpgen.ir.values import Json


@dataclass(frozen=True, slots=True)
class Default:
    """What the receiver assumes for a missing value. Nothing fills it in."""

    value: Json = field(compare=False)
    text: str = field(init=False, repr=False)
    """As JSON, which unlike Python tells `true` from `1`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", json.dumps(self.value, ensure_ascii=False))


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    default: Default | None = None
    read_only: bool = False
    """It is in responses, and not in requests."""
    write_only: bool = False
    """It is in requests, and not in responses."""


ANY_USAGE = Usage()
