"""What a front end hands to the passes: types as the source wrote them, fully evaluated.

Imports, inheritance, generics and type operators are gone. Objects and unions may still be inline
and nested, names may clash, and tags are uninterpreted. The passes decide those once, for every
front end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.ir import (
    ANY_USAGE,
    NO_DOC,
    Api,
    Doc,
    Json,
    Omission,
    Operation,
    Primitive,
    Scalar,
    SchemaRules,
    Usage,
)
from ahpgen.ir.unmodelled import PartKey, Unmodelled
from ahpgen.options import spellings


@dataclass(frozen=True, slots=True)
class Exact:
    """A literal type."""

    value: Scalar
    enum: str | None = None
    """The key of the `Enumeration` that it is a member of."""
    name: str | None = field(default=None, compare=False)
    """What the source calls it, such as the key of an `as const` object."""
    doc: Doc = field(default=NO_DOC, compare=False)
    title: str = field(default="", compare=False)
    """A schema's `title`."""
    is_listed: bool = field(default=False, compare=False)
    """It is the only value of a schema's `enum`, which unlike a `const` may get more."""
    _value_type: type = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # Keeps `true` and `1` apart, which Python holds equal.
        object.__setattr__(self, "_value_type", type(self.value))


class TagRule(NamedTuple):
    """The values of a key that choose a member of a union, where its own fields do not say."""

    key: str
    values: tuple[Exact, ...]
    excludes: bool = False
    """The member takes any value but these."""
    is_default: bool = False
    """It does so even if it does not declare the key, and it alone takes an object with no tag."""


@dataclass(frozen=True, slots=True)
class Link:
    """The `Definition` with this key. Recursion always goes through a link."""

    key: str
    tags: tuple[TagRule, ...] = ()
    """What chooses it, as a member of a union."""


@dataclass(frozen=True, slots=True)
class Array:
    item: Shape


@dataclass(frozen=True, slots=True)
class Tuple:
    items: tuple[Shape, ...]
    required: int
    rest: Shape | None = None
    """The type of any item after `items`. With `last`, it unites `middle` and those."""
    middle: Shape | None = None
    last: tuple[Shape, ...] = ()
    """The items that end the array, after any number of type `middle`."""
    labels: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class AnyOf:
    """A union, in source order. Members may be unions, links to unions, null or repeats."""

    members: tuple[Shape, ...]
    written: Shape | None = None
    """The member that the source wrote, if it stands for the others too. Names come from it."""


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    shape: Shape
    optional: bool
    """The key may be missing: `?`, a type that includes `undefined`, or not in `required`."""
    span: Span = field(compare=False)
    doc: Doc = field(default=NO_DOC, compare=False)
    constraints: SchemaRules = field(default=(), compare=False)
    """Those of its value and of the inline parts of that. They never decide a shape or a name."""
    usage: Usage = field(default=ANY_USAGE, compare=False)
    conditional: bool = field(default=False, compare=False)
    """Only a condition declares it, so it has no say in what its object is called."""


@dataclass(frozen=True, slots=True)
class Keyed:
    """The type of the undeclared keys that a regular expression finds."""

    pattern: str
    shape: Shape
    written: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Object:
    """An object with inherited properties folded in. With `extra` alone it is a map."""

    properties: tuple[Property, ...] = ()
    extra: Shape | None = None
    """The type of undeclared keys: an index signature, or `additionalProperties`."""
    constraints: SchemaRules = field(default=(), compare=False)
    """Only a struct has any. Those of a map go on the property or definition that holds it."""
    allows_extra: bool = field(default=False, compare=False)
    """The source says in so many words that undeclared keys may hold anything."""
    tags: tuple[TagRule, ...] = ()
    """What chooses it, as a member of a union or as a variant."""
    variants: tuple[Object, ...] = ()
    """With any, this is a union. Each has the properties that it adds to these or replaces."""
    title: str = field(default="", compare=False)
    """A schema's `title`."""
    keyed: tuple[Keyed, ...] = ()
    any_value: Shape | None = None
    """For a map with `keyed`, all of its types in one. They take their names from it."""


@dataclass(frozen=True, slots=True)
class Enumeration:
    """A declared enum, valid only as a definition's own shape. Every member has a `name`."""

    members: tuple[Exact, ...]


Shape: TypeAlias = Primitive | Exact | Link | Array | Tuple | AnyOf | Object | Enumeration


def parts_of(shape: Shape | None) -> Iterator[Shape]:
    """A shape and all that is written inside it, but for the primitives."""
    pending = [shape]
    while pending:
        if (part := pending.pop()) is None or type(part) is Primitive:
            continue
        yield part
        if isinstance(part, Object):
            pending += [each.shape for each in part.properties]
            pending += (part.extra, *part.variants, part.any_value)
            pending += [each.shape for each in part.keyed]
        elif isinstance(part, AnyOf):
            pending += part.members
        elif isinstance(part, Array):
            pending.append(part.item)
        elif isinstance(part, Tuple):
            pending += (*part.items, part.rest, part.middle, *part.last)


def map_parts(shape: Shape, change: Callable[[Shape], Shape]) -> Shape:
    """A shape with `change` applied to each one that is directly inside it."""

    def in_object(inner: Object) -> Object:
        return replace(
            inner,
            properties=tuple(replace(each, shape=change(each.shape)) for each in inner.properties),
            extra=inner.extra and change(inner.extra),
            keyed=tuple(replace(each, shape=change(each.shape)) for each in inner.keyed),
            any_value=inner.any_value and change(inner.any_value),
            variants=tuple(cast(Object, change(each)) for each in inner.variants),
        )

    match shape:
        case Array(item):
            return Array(change(item))
        case Tuple():
            return replace(
                shape,
                items=tuple(map(change, shape.items)),
                rest=shape.rest and change(shape.rest),
                middle=shape.middle and change(shape.middle),
                last=tuple(map(change, shape.last)),
            )
        case AnyOf(members, written):
            return AnyOf(tuple(map(change, members)), written and change(written))
        case Object():
            return in_object(shape)
    return shape


def map_properties(shape: Shape, change: Callable[[Property], Property]) -> Shape:
    """A shape with `change` applied to each property in it, at any depth."""
    shape = map_parts(shape, lambda inner: map_properties(inner, change))
    if isinstance(shape, Object):
        return replace(shape, properties=tuple(map(change, shape.properties)))
    return shape


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    """A named type.

    Its doc's tags, and those of its properties, steer the passes. A front end adds the tags that
    its language spells another way, such as `bitset` for members written with `<<`.
    """

    key: str
    """Unique across all front ends. It is never shown and never decides an order."""
    name: str
    shape: Shape
    path: Path
    """The absolute path of the file that it belongs to."""
    span: Span
    doc: Doc = NO_DOC
    namespace: tuple[str, ...] = ()
    exported: bool = True
    """A source that the user named exports it. Such a type wins a clash of names."""
    synthetic: bool = False
    """The front end made up the name, as for `Page<number>` or `Partial<Summary>`."""
    constraints: SchemaRules = ()
    usage: Usage = ANY_USAGE
    operation: Operation | None = None
    """Makes it an operation and no type. Each `Ref` in that names a property of the shape."""
    variant_of: str | None = None
    """The key of the definition that a pass took it out of, or made it another form of."""
    is_form: bool = False
    """It is the request's or the response's form of the type that it is a `variant_of`."""
    from_schema: bool = False
    """A JSON Schema defines it. Those list all their values, and often repeat each other."""
    takes_unknown: bool = False
    """Its schema also allows the values or variants that it does not list."""
    added: bool = False
    """The source has no such type, so its name gives way to any of the source's own."""
    waives: str = ""
    """For a body, `readOnly` or `writeOnly`: such properties do not travel its way."""
    whole_file: bool = False
    """It is a schema's root, so its name is a title or the file's."""
    forwards: bool = False
    """It is only the public name of what it links to, as in `export { a as B }`."""

    @property
    def full_name(self) -> str:
        return ".".join((*self.namespace, self.name))


@dataclass(frozen=True, slots=True, kw_only=True)
class Value:
    """An exported constant whose value is JSON."""

    name: str
    value: Json
    path: Path
    span: Span
    doc: Doc = NO_DOC
    namespace: tuple[str, ...] = ()
    key_docs: tuple[tuple[str, Doc], ...] = ()
    """The doc comments on the keys of an object."""


@dataclass(slots=True)
class Draft:
    """Definitions and values in source order, with files in the order of their paths."""

    definitions: list[Definition] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    apis: list[Api] = field(default_factory=list)
    extras: set[str] = field(default_factory=set)
    """The keys of definitions that are wanted, if sound, whether or not a source exports them."""
    unsupported: dict[str, Diagnostic] = field(default_factory=dict)
    """Under `skip_unsupported`, what is wrong with a definition, by key. Its shape is not used."""
    left_out: list[Omission] = field(default_factory=list)
    """Under `skip_unsupported`, the fields that were dropped and the types with no definition."""
    unread: set[str] = field(default_factory=set)
    """Under `include`, the spellings of the types that the sources offer, whether read or not."""
    unread_stems: set[str] = field(default_factory=set)
    """How the names start of the types that the skipped operations would have had."""
    overridden: set[str] = field(default_factory=set)
    """The entries of `overrides` that matched something."""
    unmodelled: dict[PartKey, Unmodelled] = field(default_factory=dict)

    def __add__(self, other: Draft) -> Draft:
        return Draft(
            self.definitions + other.definitions,
            self.values + other.values,
            self.apis + other.apis,
            self.extras | other.extras,
            self.unsupported | other.unsupported,
            self.left_out + other.left_out,
            self.unread | other.unread,
            self.unread_stems | other.unread_stems,
            self.overridden | other.overridden,
            self.unmodelled | other.unmodelled,
        )

    def may_lack(self, entry: str) -> bool:
        """Whether a config's `Type` or `Type.field` is about something that was skipped."""
        read = {it for each in self.definitions for it in spellings(each.name, each.namespace)}
        gone = self.unread - read | {str(each) for each in self.left_out}
        is_gone = any(f"{entry}.".startswith(f"{name}.") for name in gone)
        return is_gone or entry.startswith(tuple(self.unread_stems))
