"""What the walk finds to differ, where the rule depends on who sends it or on what else holds it.

The IR copies a base's fields into each subtype, and a nested union's members into the outer one.
So one edit may show in several pairs, which are then the `holders` of one element.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ahpgen import ir
from ahpgen.comparison.constraints.strictness import Shift
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.match.union_members import Unmatched
from ahpgen.comparison.reading.domains import Domain


@dataclass(frozen=True, kw_only=True)
class FieldPair:
    """A field of both sides, or of one."""

    site: Site
    old: ir.Field | None = field(default=None, compare=False)
    new: ir.Field | None = field(default=None, compare=False)
    old_usage: ir.Usage = ir.ANY_USAGE
    new_usage: ir.Usage = ir.ANY_USAGE
    presences: tuple[ir.Presence | None, ir.Presence | None]
    is_closed: bool = False
    """The side that lacks it refuses it as an unknown key."""
    holders: list[Pair] = field(default_factory=list, compare=False)


@dataclass(frozen=True, kw_only=True)
class Replacement:
    """Two types in one place whose parts do not line up."""

    site: Site
    holder: Pair
    old: ir.Type
    new: ir.Type


@dataclass(frozen=True, kw_only=True)
class UnionElement:
    site: Site
    holder: Pair
    members: frozenset[ir.Type]
    """All members of the union, by which a nested one is told from those around it."""


@dataclass(frozen=True, kw_only=True)
class UnmatchedMember(UnionElement):
    """A member that only one side of a union has."""

    is_new: bool
    member: Unmatched
    counterpart: ir.Type
    """The union of the side that lacks it."""
    tags: frozenset[tuple[str, ir.Scalar]]
    """The values that choose it, each with the name of its enum."""
    action: ir.Action | None


@dataclass(frozen=True, kw_only=True)
class Openness(UnionElement):
    """A union that starts or stops keeping what it does not know."""

    is_open: bool
    unknown: str
    """`tags` or `objects`."""


@dataclass(frozen=True, kw_only=True)
class UnmatchedValue:
    """A value that only one side of an enum has."""

    site: Site
    holder: Pair
    is_new: bool
    enum: str
    value: ir.Literal
    label: str
    old_tolerant: Domain
    old_strict: Domain


@dataclass(frozen=True, kw_only=True)
class ConstraintPair:
    site: Site
    holder: Pair
    shift: Shift


@dataclass
class Elements:
    fields: dict[FieldPair, FieldPair] = field(default_factory=dict)
    replacements: list[Replacement] = field(default_factory=list)
    members: list[UnmatchedMember] = field(default_factory=list)
    openness: list[Openness] = field(default_factory=list)
    values: list[UnmatchedValue] = field(default_factory=list)
    constraints: dict[Hashable, list[ConstraintPair]] = field(default_factory=dict)
    """By the place where the source states the constraint."""

    def add_field(self, fields: FieldPair, holder: Pair) -> None:
        self.fields.setdefault(fields, fields).holders.append(holder)
