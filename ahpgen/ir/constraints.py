"""What a valid value must meet beyond its shape. A tolerant reader applies none of it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ahpgen.diagnostics import Span

_HASHED_DEPTH = 4


@dataclass(frozen=True, slots=True)
class SchemaRule:
    """One JSON Schema keyword in draft 2020-12, followed by those that it needs to stand alone.

    `{"not": ...}` is one, and so is `{"if": ..., "then": ...}`. `ahpgen.constraints` works with
    them.
    """

    schema: dict[str, Any]
    span: Span = field(compare=False)
    referenced: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Holds the schema of each `{"$ref": "#/$defs/NAME"}` in it, by name. None is a type's name."""

    def __hash__(self) -> int:
        return hash(_outline(self.schema, _HASHED_DEPTH))

    @property
    def keyword(self) -> str:
        return next(iter(self.schema))


def _outline(value: Any, depth: int) -> Hashable:
    """Enough of a schema to tell most apart, such as conditions that differ only in their tag."""
    if isinstance(value, dict) and depth:
        return frozenset((key, _outline(each, depth - 1)) for key, each in value.items())
    return len(value) if isinstance(value, dict | list) else value


SchemaRules: TypeAlias = tuple[SchemaRule, ...]


@dataclass(frozen=True, slots=True)
class AllowedKeys:
    """The only keys that a closed object may have."""

    names: tuple[str, ...] = field(compare=False)
    patterns: tuple[str, ...] = ()
    _name_set: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_name_set", frozenset(self.names))


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraints:
    """Each applies to one type of JSON value, and lets the others pass, as in JSON Schema.

    A field's value must meet both the field's constraints and those of the type that it names.
    """

    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: int | float | None = None
    exclusive_maximum: int | float | None = None
    multiple_of: int | float | None = None

    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    """In ECMA-262's syntax, and not anchored."""
    format: str | None = None
    """Such as `date-time`. It describes a value, and refuses none."""

    min_items: int | None = None
    max_items: int | None = None
    unique_items: bool = False
    items: Constraints | None = None
    """Those of each item, where the item's type has no name to hold them."""

    min_properties: int | None = None
    max_properties: int | None = None
    closed: AllowedKeys | None = None
    values: Constraints | None = None
    """Those of each value of a map."""

    one_of: bool = False
    """The source has a `oneOf` whose branches may overlap, and refuses what fits several."""
    untyped: bool = False
    """The source has no `type`, so it also takes values of the types that it does not describe."""
    unlisted: bool = False
    """The source's own choice takes any string, or any integer, beside the values that it lists."""

    residual: SchemaRules = ()
    """What has no field above, such as `not`, `if` or a second `pattern`."""
    exact: SchemaRules = ()
    """Copies of the source where all of the above let more pass than it does, as they may for
    `unevaluatedProperties` or `oneOf`. Only a strict reader needs them."""
    spans: Mapping[str, Span] = field(default_factory=dict, compare=False, repr=False)
    """Where the source states each field that is set."""

    def __bool__(self) -> bool:
        return self is not UNCONSTRAINED and self != UNCONSTRAINED


UNCONSTRAINED = Constraints()
