"""Mapped types, which also underlie `Record`, `Partial` and `Required`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript.lexical import to_text
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import (
    TOPS,
    ArrayType,
    Basic,
    Foreign,
    Index,
    Infer,
    ObjectType,
    Pattern,
    Prop,
    TupleType,
    Type,
    UniqueSymbol,
    union,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.ir import NO_DOC


class Mapper(NamedTuple):
    """`{ [K in keys as rename(K)]: value(K) }`."""

    operators: Operators
    value: Callable[[Type], Type]
    span: Span
    optional: bool | None = None
    rename: Callable[[Type], Type] | None = None
    readonly: bool | None = None

    def over_type(self, source: Type) -> Type:
        """Map over `keyof source`. An array stays an array, and a primitive stays as it is."""
        resolved = self.operators.inspect(source)
        if isinstance(resolved, ObjectType):
            keys = [*(each.key for each in resolved.slots), *resolved.symbols]
            return self.over_keys(union(keys), resolved)
        if isinstance(resolved, ArrayType):
            return ArrayType(
                self._value(Basic.NUMBER, self.optional is False), self._is_readonly(resolved)
            )
        if isinstance(resolved, TupleType):
            count = len(resolved.items)
            items = [self._value(Exact(str(at)), at >= resolved.required) for at in range(count)]
            required = {None: resolved.required, True: 0, False: count}[self.optional]
            rest = self.value(Exact(str(count))) if resolved.rest else None
            return TupleType(tuple(items), required, rest, readonly=self._is_readonly(resolved))
        if resolved is Basic.ANY:
            return self.over_keys(Basic.STRING)
        return source

    def _is_readonly(self, source: ArrayType | TupleType) -> bool:
        return source.readonly if self.readonly is None else self.readonly

    def over_keys(self, keys: Type, model: ObjectType | None = None) -> ObjectType:
        """Map over some keys. The properties of `model` give their optionality and docs."""
        origins: dict[Type, list[Type]] = {}
        for key in self.operators.members(keys) if self.rename else self.operators.leaves(keys):
            for renamed in self._keys(self.rename(key) if self.rename else key):
                origins.setdefault(renamed, []).append(key)
        props = {}
        symbols: dict[Type, Prop] = {}
        indexes = []
        for key, sources in origins.items():
            first = self.operators.resolve(sources[0])
            like = (
                model.props.get(to_text(first.value))
                if model and isinstance(first, Exact)
                else None
            )
            if isinstance(key, Exact):
                props[to_text(key.value)] = self._prop(key, sources, like)
            elif isinstance(key, UniqueSymbol):
                symbols[key] = self._prop(key, sources, model.symbols.get(key) if model else None)
            else:
                indexes.append(Index(key, self._lazy_value("[key]", sources, False)))
        return ObjectType(props, indexes, symbols=symbols)

    def _keys(self, type_: Type) -> Iterator[Type]:
        for key in self.operators.leaves(type_):
            if key in TOPS:
                yield Basic.STRING
            elif (
                isinstance(key, Exact | Pattern | Infer)
                or key in (Basic.STRING, Basic.NUMBER)
                or isinstance(key, UniqueSymbol)
            ):
                yield key
            elif not (isinstance(key, Foreign) and key.name == "symbol"):
                raise Problem("keys must be strings or numbers", self.span)

    def _prop(self, key: Exact | UniqueSymbol, sources: list[Type], like: Prop | None) -> Prop:
        was_optional = like is not None and like.optional
        name = to_text(key.value) if isinstance(key, Exact) else "[symbol]"
        type_ = self._lazy_value(name, sources, was_optional)
        optional = was_optional if self.optional is None else self.optional
        if like:
            method = like.method and like.in_class
            return Prop(key, type_, optional, like.span, like.doc, method, like.in_class)
        return Prop(key, type_, optional, self.span, key.doc if isinstance(key, Exact) else NO_DOC)

    def _lazy_value(self, name: str, keys: list[Type], was_optional: bool) -> Callable[[], Type]:
        return self.operators.lazy(
            lambda: union([self._value(key, was_optional) for key in keys]), name, self.span
        )

    def _value(self, key: Type, was_optional: bool) -> Type:
        """`T[K]` of an optional property includes `undefined`, which the modifier alone decides."""
        value = self.value(key)
        return self.operators.without(value, Basic.UNDEFINED) if was_optional else value
