"""What a document says that is neither in the models nor documentation. Only `diff` reads it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from ahpgen.diagnostics import Span

PartKey: TypeAlias = tuple[str, str]
"""`operation` and its title, `method` or `schema` and its name, or `document` and its number."""


class Topic(Enum):
    UNKNOWN = auto()
    EXTENSION = auto()
    DEFAULT = auto()
    """One that no field holds, such as that of a list's items."""


class Remark(NamedTuple):
    """One key of an object, with its value."""

    name: str
    """Its path in the document."""
    text: str
    """As JSON."""
    locate: Callable[[], Span]
    topic: Topic = Topic.UNKNOWN


class Role(Enum):
    MODELLED = auto()
    """The IR shows whether it is there."""
    OPAQUE = auto()
    ENDPOINT = auto()
    """It is opaque, but one more of them takes nothing away, as with a channel."""
    COMPONENT = auto()
    """It is opaque, and a new one has no effect until something refers to it."""


@dataclass(eq=False, slots=True)
class Unmodelled:
    """One object of a document. References are followed, so these may form cycles."""

    name: str
    locate: Callable[[], Span]
    role: Role = Role.MODELLED
    remarks: dict[str, Remark] = field(default_factory=dict)
    parts: dict[Hashable, Unmodelled] = field(default_factory=dict)
    """The objects in it, each under what tells it from the others on the wire."""

    @property
    def is_empty(self) -> bool:
        return not self.remarks and not self.parts
