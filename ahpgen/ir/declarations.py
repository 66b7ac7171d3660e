"""The types that have names: structs, enums, aliases and unions."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias, assert_never

from ahpgen.diagnostics import Span
from ahpgen.ir.constraints import UNCONSTRAINED, Constraints
from ahpgen.ir.docs import NO_DOC, Doc
from ahpgen.ir.types import Keyed, Literal, Primitive, Type, names_in
from ahpgen.ir.usage import ANY_USAGE, Usage
from ahpgen.ir.values import Kind, Scalar


@dataclass(frozen=True, slots=True, kw_only=True)
class Named:
    """What everything at the top level of a protocol has."""

    name: str
    """Unique among the protocol's types. Each target makes its own identifier from it."""
    file: str
    """The source file, relative to the sources' common folder, with `/` between its parts."""
    module: str = ""
    """What generated files are named after: its folder below its own source, or its package."""
    span: Span = field(compare=False)
    doc: Doc = NO_DOC
    deprecated: str | None = None
    """The reason, which may be empty. `None` when it is not deprecated."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedType(Named):
    source_names: tuple[str, ...] = ()
    """Other spellings that find this type, such as `Network.Request`."""
    synthetic: bool = False
    """The source wrote it inline, so the name is ours."""
    constraints: Constraints = UNCONSTRAINED
    usage: Usage = ANY_USAGE
    form_of: str | None = field(default=None, compare=False)
    """The type that this is a copy of, with what does not travel one way made optional."""


class Presence(StrEnum):
    REQUIRED = "required"
    """The key is always written. Null is valid only if the type admits it."""
    OPTIONAL = "optional"
    """May be absent. A null reads as absent, yet is written back."""
    THREE_STATE = "three-state"
    """May be absent, and the type declares null as a value of its own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    name: str
    """The key on the wire."""
    type: Type
    presence: Presence
    span: Span = field(compare=False)
    doc: Doc = NO_DOC
    constraints: Constraints = UNCONSTRAINED
    usage: Usage = ANY_USAGE
    sensitive: bool = False
    deprecated: str | None = None
    declared_in: str = field(default="", compare=False)
    """The struct that wrote it: the one that holds it, or the one that it is inherited from."""
    rename: str | None = None
    """What code calls it in place of `name`. It has first call on that identifier."""
    tag_values: tuple[Scalar, ...] = field(default=(), compare=False)
    """For a tag that is not `fixed`: the values by which unions choose this struct."""
    implied_tag: Literal | None = field(default=None, compare=False)
    """The one such value, where the type is a string or an enum and so does not show it.

    A required field whose `enum` lists one string has it too, though no union chooses by it.
    A new model starts with it. Decoders take any value of the type, and keep it.
    """

    @property
    def required(self) -> bool:
        return self.presence is Presence.REQUIRED

    @property
    def forbidden(self) -> bool:
        """The key must be absent: it takes no value, and null does not stand for absence."""
        return self.type is Primitive.NEVER and self.presence is Presence.THREE_STATE

    @property
    def fixed(self) -> Literal | None:
        """The only value that a required field can have, as a tag does. Encoders fill it in."""
        return self.type if isinstance(self.type, Literal) and self.required else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Struct(NamedType):
    """An object with inherited fields folded in. Keys that it does not declare are kept."""

    fields: tuple[Field, ...]
    extra: Type = Primitive.ANY
    """The type that undeclared keys must have, from an index signature."""
    keyed: tuple[Keyed, ...] = ()
    allows_extra: bool = field(default=False, compare=False)
    """The source says that there may be undeclared keys, so none is a typo."""
    strict_nulls: bool = field(default=False, compare=False)
    """A strict reader takes null in an optional field only if its type does, as a schema says."""

    @property
    def tags(self) -> list[Field]:
        """The fields that are `fixed`."""
        return [each for each in self.fields if each.fixed]

    @property
    def stored(self) -> list[Field]:
        """The others, which a model has to hold."""
        return [each for each in self.fields if not each.fixed]

    def find(self, name: str) -> Field | None:
        return next((found for found in self.fields if found.name == name), None)


@dataclass(frozen=True, slots=True)
class Member:
    """One named value of an enum. Two members may share a value; the first is the main one."""

    name: str
    value: str | int
    doc: Doc = NO_DOC
    deprecated: str | None = None
    rename: str | None = None
    """What code calls it in place of `name`. It has first call on that identifier."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Extensible(NamedType):
    """A type to which a newer peer may have added values or variants."""

    open: bool
    """A tolerant reader keeps one that it does not know."""
    extensible: bool = True
    """If it is `open`, a strict reader does too. A JSON Schema's list is closed unless it says."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StringEnum(Extensible):
    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class IntegerEnum(Extensible):
    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Bitset(NamedType):
    """Flags: any non-negative integer is valid, and unknown bits are kept."""

    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Alias(NamedType):
    type: Type


@dataclass(frozen=True, slots=True)
class Pick:
    """Decode the value as this member of the union, and fail if that fails."""

    member: Type


@dataclass(frozen=True, slots=True)
class BestFit:
    """Decode the value as each member, and keep the result that understood the most of it.

    A result scores one for each declared key that is present and not null, and one for each known
    enum value, at any depth. A tie goes to the earlier member: they are listed narrowest first.
    """

    members: tuple[Type, ...]


@dataclass(frozen=True, slots=True)
class Switch:
    """Choose by the value of an object's tag. `true` and `1` are different values.

    With no `cases`, the key is no tag, and all that counts is whether the object has it.
    """

    key: str
    cases: tuple[tuple[Literal, Dispatch], ...]
    absent: Dispatch | None = None
    """Used when the key is missing or null. Without it, such an object is refused."""
    unknown_kinds: tuple[Kind, ...] = ()
    """A tag of such a type that has no case gives the union's unknown variant."""
    otherwise: Dispatch | None = None
    """Members whose key is not a tag, tried for any other value. Without it, that is refused."""


Dispatch: TypeAlias = Pick | BestFit | Switch


@dataclass(frozen=True, slots=True)
class Outline:
    """The keys by which an object resembles a member: all of `keys`, and all but one of `most`."""

    member: Type
    keys: tuple[str, ...]
    most: tuple[str, ...] = ()

    def fits(self, keys: Container[str]) -> bool:
        lacking = sum(key not in keys for key in self.most)
        return lacking <= 1 and all(key in keys for key in self.keys)

    def key_sets(self) -> list[list[str]]:
        """Each smallest set of keys that fits."""
        rests = [[key for key in self.most if key != spared] for spared in self.most]
        return [[*self.keys, *rest] for rest in rests or [[]]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Union(Extensible):
    """A choice between types. Decoders follow `routes`, and refuse a JSON type that has none.

    An `open` one has an unknown variant, which holds an object's raw JSON.
    """

    members: tuple[Type, ...]
    """Nested unions are spliced in, except one that alone covers its JSON types."""
    routes: tuple[tuple[Kind, Dispatch], ...]
    outlines: tuple[Outline, ...] = ()
    """If it is open and has no tag, these come before the route for objects. One that fits none
    is the unknown variant, and one that fits just one is that member."""
    has_fallback: bool = False
    """It lists a base beside a subtype, so no key rules a member out. `routes` follow from that."""

    @property
    def switch(self) -> Switch | None:
        """How its objects are first told apart, if that is by a tag."""
        objects = dict(self.routes).get(Kind.OBJECT)
        return objects if isinstance(objects, Switch) and objects.cases else None

    @property
    def tag(self) -> str | None:
        """The first key that its objects are told apart by."""
        return switch.key if (switch := self.switch) else None


Enum: TypeAlias = StringEnum | IntegerEnum | Bitset
Declaration: TypeAlias = Struct | StringEnum | IntegerEnum | Bitset | Alias | Union


def types_in(declaration: Declaration) -> tuple[Type, ...]:
    """The type expressions that a declaration is made of."""
    match declaration:
        case Struct():
            fields = [each.type for each in declaration.fields]
            return (*fields, declaration.extra, *(each.type for each in declaration.keyed))
        case Union():
            return declaration.members
        case Alias():
            return (declaration.type,)
        case StringEnum() | IntegerEnum() | Bitset():
            return ()
        case _:
            assert_never(declaration)


def names_used_by(declaration: Declaration) -> list[str]:
    return [name for each in types_in(declaration) for name in names_in(each)]


def members_of(dispatch: Dispatch | None) -> tuple[Type, ...]:
    """The members of a union that a dispatch can end in, once each."""
    match dispatch:
        case Pick(member):
            return (member,)
        case BestFit(members):
            return members
        case Switch(cases=cases, absent=absent, otherwise=otherwise):
            branches = (*(branch for _, branch in cases), absent, otherwise)
            return tuple(dict.fromkeys(m for branch in branches for m in members_of(branch)))
        case None:
            return ()
        case _:
            assert_never(dispatch)
