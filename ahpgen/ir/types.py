"""Type expressions: primitives, literals, references, and containers of those."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TypeAlias, assert_never

from ahpgen.ir.values import Kind, Scalar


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
    """A target that ignores these takes more values, and loses none."""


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
    labels: tuple[str, ...] = field(default=(), compare=False)
    """What the source calls each of `items`, if it names them. They are not on the wire."""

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


def names_in(type_: Type) -> tuple[str, ...]:
    """The declarations that a type expression mentions."""
    if type(type_) is Primitive:
        return ()
    if isinstance(type_, Ref):
        return (type_.name,)
    if isinstance(type_, EnumSubset | Literal):
        return () if type_.enum is None else (type_.enum,)
    return tuple(name for inner in inner_types(type_) for name in names_in(inner))


def map_names(type_: Type, rename: Callable[[str], str]) -> Type:
    """The same type, with another name for each declaration that it mentions."""

    def inner(each: Type) -> Type:
        return map_names(each, rename)

    match type_:
        case Ref(name):
            return Ref(rename(name))
        case Primitive():
            return type_
        case Literal(value, enum):
            return Literal(value, rename(enum)) if enum else type_
        case EnumSubset(enum, values):
            return EnumSubset(rename(enum), values)
        case ArrayOf(item):
            return ArrayOf(inner(item))
        case Nullable(value):
            return Nullable(inner(value))
        case MapOf(value, keyed):
            rules = tuple(replace(each, type=inner(each.type)) for each in keyed)
            return MapOf(inner(value), rules)
        case TupleOf():
            return replace(
                type_,
                items=tuple(map(inner, type_.items)),
                rest=type_.rest and inner(type_.rest),
                middle=type_.middle and inner(type_.middle),
                last=tuple(map(inner, type_.last)),
            )
        case _:
            assert_never(type_)
