"""The intermediate representation: all that a target may know about a protocol.

It is flat and frozen. Inheritance and generics are resolved, and every object, enum and union has a
name, so a type expression is only ever a primitive, a literal, a reference or a container of those.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias, assert_never

from ahpgen.diagnostics import Span
from ahpgen.secrets import SecretRule

Scalar: TypeAlias = str | int | float | bool
Json: TypeAlias = "Scalar | list[Json] | dict[str, Json] | None"

MAX_MODULE_BYTES = 100


@dataclass(frozen=True, slots=True)
class Doc:
    """A doc comment: Markdown text with `{@link}` left in place, and its `@name value` tags."""

    text: str = ""
    tags: tuple[tuple[str, str], ...] = ()

    def has(self, name: str) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> str | None:
        for tag, value in self.tags:
            if tag == name:
                return value
        return None

    def get_all(self, name: str) -> list[str]:
        return [value for tag, value in self.tags if tag == name]


NO_DOC = Doc()


# Type expressions


class Primitive(StrEnum):
    STRING = "string"
    BOOLEAN = "boolean"
    NULL = "null"
    NUMBER = "number"
    INTEGER = "integer"
    """A fraction is refused. `1.0` is an integer, as in JSON Schema."""
    NOMINAL_INTEGER = "nominal integer"
    """A `number` under `numbers: integer`: typed as an integer, though a fraction is valid."""
    OBJECT = "object"
    """Any JSON object."""
    ANY = "any"
    """Any JSON value, null included."""
    NEVER = "never"
    """No value is valid."""


@dataclass(frozen=True, slots=True)
class Literal:
    """Exactly one value. `enum` names the enum that it is a member of, if any."""

    value: Scalar
    enum: str | None = None
    _value_type: type = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # Keeps `true` and `1` apart, which Python holds equal.
        object.__setattr__(self, "_value_type", type(self.value))


@dataclass(frozen=True, slots=True)
class Ref:
    """The declaration of this name."""

    name: str


@dataclass(frozen=True, slots=True)
class EnumSubset:
    """Some members of an enum. Its other members are refused; unknown values follow the enum."""

    enum: str
    values: tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class ArrayOf:
    item: Type


@dataclass(frozen=True, slots=True)
class Keyed:
    """A further type that an object's undeclared keys must have, if `pattern` finds them."""

    pattern: str
    type: Type
    written: str = field(compare=False)
    """The keys as the source spells them."""


@dataclass(frozen=True, slots=True)
class MapOf:
    value: Type
    keyed: tuple[Keyed, ...] = ()
    """A target that passes over these takes more values, and loses none."""


@dataclass(frozen=True, slots=True)
class TupleOf:
    """An array typed by position: at least `required` items, and `rest` after the listed ones."""

    items: tuple[Type, ...]
    required: int
    rest: Type | None = None
    middle: Type | None = None
    last: tuple[Type, ...] = ()
    """The items that end the array, after any number of type `middle`.

    `rest` unites all these, so a target that reads only `rest` takes more values, and loses none.
    """

    @property
    def least(self) -> int:
        return self.required + len(self.last)

    def positions(self, length: int) -> list[Type]:
        """The type of each item of an array that is at least `least` long."""
        repeated = [self.middle or self.rest or Primitive.NEVER] * length
        return [*[*self.items, *repeated][: length - len(self.last)], *self.last]


@dataclass(frozen=True, slots=True)
class Nullable:
    """`inner` or null. `inner` never admits null itself."""

    inner: Type


Type: TypeAlias = Primitive | Literal | Ref | EnumSubset | ArrayOf | MapOf | TupleOf | Nullable


@dataclass(frozen=True, slots=True)
class Bounds:
    """Limits that schemas enforce. Models check shapes only, and leave these alone."""

    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: int | float | None = None
    exclusive_maximum: int | float | None = None
    min_length: int | None = None
    max_length: int | None = None
    min_items: int | None = None
    max_items: int | None = None


NO_BOUNDS = Bounds()


@dataclass(frozen=True, slots=True)
class Constraint:
    """Anything else that a valid value must meet. Like a bound, it is not checked by models.

    It is one JSON Schema keyword in draft 2020-12, followed by those that it needs in order to
    stand alone: `{"pattern": "^a"}`, `{"if": ..., "then": ...}`. One on an inline part is written
    from the whole, as in `{"items": {"minimum": 1}}`. `ahpgen.constraints` works with them.
    """

    schema: dict[str, Any] = field(hash=False)
    span: Span = field(compare=False)
    referenced: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Holds the schema of each `{"$ref": "#/$defs/NAME"}` in it, by name. None is a type's name."""

    @property
    def keyword(self) -> str:
        return next(iter(self.schema))


Constraints: TypeAlias = tuple[Constraint, ...]


# Declarations


@dataclass(frozen=True, slots=True, kw_only=True)
class Named:
    """What everything at the top level of a protocol has."""

    name: str
    """Unique among the protocol's types. Each target makes its own identifier from it."""
    file: str
    """The source file, relative to the sources' common folder, with `/` between its parts."""
    span: Span = field(compare=False)
    doc: Doc = NO_DOC
    deprecated: str | None = None
    """The reason, which may be empty. `None` when it is not deprecated."""

    @property
    def module(self) -> str:
        """The source folder, which is empty for the top one. Files are named after it."""
        folder = self.file.rpartition("/")[0]
        if len(folder) * 4 <= MAX_MODULE_BYTES:
            return folder
        return folder.encode(errors="replace")[-MAX_MODULE_BYTES:].decode(errors="ignore")


@dataclass(frozen=True, slots=True, kw_only=True)
class NamedType(Named):
    source_names: tuple[str, ...] = ()
    """Other spellings that find this type, such as `Network.Request`."""
    synthetic: bool = False
    """The source wrote it inline, so the name is ours."""
    constraints: Constraints = ()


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
    bounds: Bounds = NO_BOUNDS
    constraints: Constraints = ()
    sensitive: bool = False
    deprecated: str | None = None
    declared_in: str = field(default="", compare=False)
    """The struct that wrote it: the one that holds it, or the one that it is inherited from."""
    rename: str | None = None
    """What code calls it in place of `name`. It has first call on that identifier."""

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

    @property
    def other_keys(self) -> tuple[str, ...] | None:
        """If the source closes the object, the patterns of the undeclared keys that it allows."""
        for each in self.constraints:
            closes = each.keyword in ("additionalProperties", "unevaluatedProperties")
            if closes and each.schema[each.keyword] is False:
                return tuple(each.schema.get("patternProperties", ()))
        return None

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
class StringEnum(NamedType):
    members: tuple[Member, ...]
    open: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class IntegerEnum(NamedType):
    members: tuple[Member, ...]
    open: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Bitset(NamedType):
    """Flags: any non-negative integer is valid, and unknown bits are kept."""

    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Alias(NamedType):
    type: Type
    bounds: Bounds = NO_BOUNDS


class Kind(StrEnum):
    """The six types of JSON value."""

    NULL = "null"
    BOOLEAN = "boolean"
    NUMBER = "number"
    STRING = "string"
    ARRAY = "array"
    OBJECT = "object"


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
    """Choose by the value of an object's tag. `true` and `1` are different values."""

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
class Union(NamedType):
    """A choice between types. Decoders follow `routes`, and refuse a JSON type that has none."""

    members: tuple[Type, ...]
    """Nested unions are spliced in, except one that alone covers its JSON types."""
    routes: tuple[tuple[Kind, Dispatch], ...]
    open: bool
    """It has an unknown variant, which holds an object's raw JSON."""
    outlines: tuple[Outline, ...] = ()
    """If it is open and has no tag, these come before the route for objects. One that fits none
    is the unknown variant, and one that fits just one is that member."""

    @property
    def switch(self) -> Switch | None:
        """How its objects are first told apart, if that is by a tag."""
        objects = dict(self.routes).get(Kind.OBJECT)
        return objects if isinstance(objects, Switch) else None

    @property
    def tag(self) -> str | None:
        """The first key that its objects are told apart by."""
        return switch.key if (switch := self.switch) else None


Enum: TypeAlias = StringEnum | IntegerEnum | Bitset
Declaration: TypeAlias = Struct | StringEnum | IntegerEnum | Bitset | Alias | Union


# Facts about the protocol


@dataclass(frozen=True, slots=True, kw_only=True)
class Constant(Named):
    value: Json


class Peer(StrEnum):
    CLIENT = "client"
    HOST = "host"


@dataclass(frozen=True, slots=True)
class Throw:
    """One way in which a method fails."""

    error: str | None
    """The name of an `ErrorCode`, if the source names one."""
    when: str
    """The rest of what the source says."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    name: str
    params: Type | None
    result: Type | None
    """`None` for a notification, and `Primitive.NULL` for a command that answers null."""
    span: Span = field(compare=False)
    doc: Doc = NO_DOC
    params_required: bool = True
    either_form: bool = False
    """Its params are a union of a struct and of the same values as a list."""
    read_only: bool = False
    """It changes nothing, so it is safe to send again."""
    deprecated: str | None = None
    throws: tuple[Throw, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class MethodMap(Named):
    methods: tuple[Method, ...]
    sender: Peer


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """One piece of an HTTP exchange, such as `query parameters`, `body` or the response `404`."""

    name: str
    types: tuple[tuple[str, Type], ...]
    """By media type, which is empty for parameters and headers. A bare response has none."""
    required: bool
    span: Span = field(compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation(Named):
    """An HTTP operation. Its `name` is no type's, and the targets emit only what it carries."""

    route: str
    """What tells it from the others, such as `GET /pets/{id}` or `POST webhook newPet`."""
    sender: Peer
    request: tuple[Part, ...]
    responses: tuple[Part, ...]

    @property
    def types(self) -> list[Type]:
        return [type_ for part in (*self.request, *self.responses) for _, type_ in part.types]


@dataclass(frozen=True, slots=True, kw_only=True)
class ErrorCode:
    name: str
    code: int
    enum: str
    """The `IntegerEnum` that holds it."""
    data: Type | None = None
    doc: Doc = NO_DOC


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    tag: str
    structs: tuple[str, ...]
    """More than one when a second tag tells them apart."""
    client_dispatchable: bool
    since: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Omission:
    """A type, or one optional field of it, that `skip_unsupported` left out."""

    name: str
    """The type's name in the source, behind its namespace."""
    field: str | None = None
    reason: str
    span: Span
    """The place of the cause."""
    needs: str | None = None
    """The type that it went with, if it has no fault of its own."""

    def __str__(self) -> str:
        return self.name if self.field is None else f"{self.name}.{self.field}"


@dataclass(frozen=True, kw_only=True)
class Protocol:
    types: Mapping[str, Declaration]
    """By name, in source order."""
    constants: tuple[Constant, ...] = ()
    method_maps: tuple[MethodMap, ...] = ()
    operations: tuple[Operation, ...] = ()
    error_codes: tuple[ErrorCode, ...] = ()
    actions: tuple[Action, ...] = ()
    action_union: str | None = None
    version: str | None = None
    left_out: tuple[Omission, ...] = ()
    secrets: SecretRule = field(default_factory=SecretRule)
    """Which keys hold a secret where no field declares them."""

    def find(self, name: str) -> Declaration | None:
        """The type that a user means by this name."""
        return self.types.get(name) or self._by_source_name.get(name)

    def find_omission(self, name: str) -> Omission | None:
        """What was left out under this name, with or without its namespace."""
        return next((each for each in self.left_out if f".{each}".endswith(f".{name}")), None)

    @cached_property
    def _by_source_name(self) -> dict[str, Declaration]:
        return {name: found for found in self.types.values() for name in found.source_names}

    def resolve(self, type_: Type) -> Type:
        """Follow aliases to the type that they stand for."""
        while isinstance(type_, Ref) and isinstance(alias := self.types[type_.name], Alias):
            type_ = alias.type
        return type_

    def declaration(self, type_: Type) -> Declaration | None:
        """The struct, enum or union that a type stands for, if it is one."""
        resolved = self.resolve(type_)
        return self.types[resolved.name] if isinstance(resolved, Ref) else None

    def find_field(self, type_: Type, key: str) -> Field | None:
        """The field with this key, if the type stands for a struct that has one."""
        struct = self.declaration(type_)
        return struct.find(key) if isinstance(struct, Struct) else None

    def kinds(self, type_: Type) -> frozenset[Kind]:
        """The types of JSON value that a type accepts."""
        match resolved := self.resolve(type_):
            case Primitive():
                return PRIMITIVE_KINDS[resolved]
            case Ref():
                found = self.types[resolved.name]
            case Nullable():
                return self.kinds(resolved.inner) | {Kind.NULL}
            case Literal():
                return frozenset({kind_of(resolved.value)})
            case ArrayOf() | TupleOf():
                return frozenset({Kind.ARRAY})
            case MapOf():
                return frozenset({Kind.OBJECT})
            case EnumSubset():
                found = self.types[resolved.enum]
            case _:
                assert_never(resolved)
        if isinstance(found, Union):
            return frozenset(kind for kind, _ in found.routes)
        return _DECLARATION_KINDS[type(found)]


PRIMITIVE_KINDS: Mapping[Primitive, frozenset[Kind]] = {
    Primitive.STRING: frozenset({Kind.STRING}),
    Primitive.BOOLEAN: frozenset({Kind.BOOLEAN}),
    Primitive.NULL: frozenset({Kind.NULL}),
    Primitive.NUMBER: frozenset({Kind.NUMBER}),
    Primitive.INTEGER: frozenset({Kind.NUMBER}),
    Primitive.NOMINAL_INTEGER: frozenset({Kind.NUMBER}),
    Primitive.OBJECT: frozenset({Kind.OBJECT}),
    Primitive.ANY: frozenset(Kind),
    Primitive.NEVER: frozenset(),
}

_DECLARATION_KINDS: Mapping[type, frozenset[Kind]] = {
    Struct: frozenset({Kind.OBJECT}),
    StringEnum: frozenset({Kind.STRING}),
    IntegerEnum: frozenset({Kind.NUMBER}),
    Bitset: frozenset({Kind.NUMBER}),
}


def kind_of(value: Scalar) -> Kind:
    if isinstance(value, bool):
        return Kind.BOOLEAN
    return Kind.STRING if isinstance(value, str) else Kind.NUMBER


def inner_types(type_: Type) -> tuple[Type, ...]:
    """What a container holds."""
    match type_:
        case Primitive() | Ref() | Literal() | EnumSubset():
            return ()
        case ArrayOf(inner) | Nullable(inner):
            return (inner,)
        case MapOf(value, keyed):
            return (value, *(each.type for each in keyed))
        case TupleOf(items, _, rest, middle, last):
            return (*items, *filter(None, (rest, middle)), *last)
        case _:
            assert_never(type_)


def leaves(type_: Type) -> Iterator[Type]:
    """What a type holds in the end, through all of its containers."""
    if inner := inner_types(type_):
        yield from (leaf for each in inner for leaf in leaves(each))
    else:
        yield type_


def names_in(type_: Type) -> Iterator[str]:
    """The declarations that a type expression mentions."""
    if isinstance(type_, Ref):
        yield type_.name
    elif isinstance(type_, EnumSubset | Literal) and type_.enum is not None:
        yield type_.enum
    for inner in inner_types(type_):
        yield from names_in(inner)


def types_in(declaration: Declaration) -> tuple[Type, ...]:
    """The type expressions that a declaration is made of."""
    match declaration:
        case Struct():
            fields = (each.type for each in declaration.fields)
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
