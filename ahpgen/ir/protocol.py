"""The whole protocol, and the questions that need all of its declarations."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import assert_never

from ahpgen.diagnostics import Span
from ahpgen.ir.declarations import (
    Alias,
    Bitset,
    Declaration,
    Field,
    IntegerEnum,
    Named,
    StringEnum,
    Struct,
    Union,
)
from ahpgen.ir.http import Api, Operation
from ahpgen.ir.rpc import Action, ErrorCode, Method, MethodMap, Peer, Rpc
from ahpgen.ir.types import (
    PRIMITIVE_KINDS,
    ArrayOf,
    EnumSubset,
    Literal,
    MapOf,
    Nullable,
    Primitive,
    Ref,
    TupleOf,
    Type,
)
from ahpgen.ir.unmodelled import PartKey, Unmodelled
from ahpgen.ir.values import Json, Kind, kind_of
from ahpgen.secrets import SecretRule


@dataclass(frozen=True, slots=True, kw_only=True)
class Constant(Named):
    value: Json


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
    rpc: Rpc = field(default_factory=Rpc)
    operations: tuple[Operation, ...] = ()
    apis: tuple[Api, ...] = ()
    error_codes: tuple[ErrorCode, ...] = ()
    actions: tuple[Action, ...] = ()
    action_union: str | None = None
    version: str | None = None
    left_out: tuple[Omission, ...] = ()
    unmodelled: Mapping[PartKey, Unmodelled] | None = field(default=None, compare=False, repr=False)
    """`None` unless the sources were read with `keep_unmodelled`."""
    secrets: SecretRule = field(default_factory=SecretRule)
    """Which keys hold a secret where no field declares them."""

    def find(self, name: str) -> Declaration | None:
        """The type that a user means by this name."""
        return self.types.get(name) or self._by_source_name.get(name)

    def methods_sent_by(self, peer: Peer) -> list[Method]:
        """Each once. The peer's own maps come first, since the other's may give other types."""
        found: dict[tuple[str, bool], Method] = {}
        for table in sorted(self.method_maps, key=lambda each: each.sender is not peer):
            for method in table.methods:
                if peer in method.direction.senders:
                    found.setdefault((method.name, method.result is None), method)
        return list(found.values())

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

    def params_by_name(self, method: Method) -> Struct | None:
        """The struct that a method's params are, or may be."""
        struct = self.declaration(method.params) if method.params else None
        if method.either_form and isinstance(struct, Union):
            struct = self.declaration(struct.members[0])
        return struct if isinstance(struct, Struct) else None

    def find_field(self, type_: Type, key: str) -> Field | None:
        """The field with this key, if the type stands for a struct that has one."""
        struct = self.declaration(type_)
        return struct.find(key) if isinstance(struct, Struct) else None

    def only_value(self, field: Field | None) -> Literal | None:
        """The one value that is known for a required field: a constant, or an enum's only one."""
        if field is None or not field.required:
            return None
        enum = self.declaration(field.type)
        if isinstance(enum, StringEnum | IntegerEnum) and len(enum.members) == 1:
            return Literal(enum.members[0].value, enum.name)
        return field.fixed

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


_DECLARATION_KINDS: Mapping[type, frozenset[Kind]] = {
    Struct: frozenset({Kind.OBJECT}),
    StringEnum: frozenset({Kind.STRING}),
    IntegerEnum: frozenset({Kind.NUMBER}),
    Bitset: frozenset({Kind.NUMBER}),
}
