"""Constants and enums. A value is held as its literal type, which is also what `typeof` needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from ahpgen.draft import Exact
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.arithmetic import apply_binary, apply_unary
from ahpgen.frontends.typescript.lexical import to_text
from ahpgen.frontends.typescript.limits import Lazy, Problem
from ahpgen.frontends.typescript.model import (
    ArrayType,
    Basic,
    Env,
    Foreign,
    ObjectType,
    Prop,
    Type,
    UniqueSymbol,
    as_readonly,
    basic_of,
    declared_key,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.symbols import VALUE, Scope, Site, Symbol
from ahpgen.ir import Doc, Scalar


class Mode(Enum):
    VALUE = auto()
    """The value at run time, whatever the annotations say."""
    CONST = auto()
    """The type under `as const`."""
    TYPE = auto()
    """The type of a constant: literal, but not inside objects and arrays."""
    WIDE = auto()
    """The type of something that can change."""


class _Context(NamedTuple):
    scope: Scope
    mode: Mode
    siblings: Mapping[str, Prop]
    """The other members, inside an enum."""


class Constants:
    def __init__(
        self,
        program: Program,
        operators: Operators,
        evaluate: Callable[[nodes.TypeNode, Env], Type],
    ) -> None:
        self._program = program
        self._operators = operators
        self._evaluate = evaluate
        self._symbols: dict[tuple[Symbol, bool], Lazy[Type]] = {}
        self._members: dict[Symbol, dict[str, Prop]] = {}
        self.enums: dict[str, Symbol] = {}
        """The enums that have been used, by the key that their members carry."""

    def type_of(self, reference: nodes.Reference, scope: Scope) -> Type:
        return self._reference(reference, _Context(scope, Mode.TYPE, {}))

    def type_of_value(self, node: nodes.TypeOfValue, scope: Scope) -> Type:
        return self._expression(
            node.value, _Context(scope, Mode.WIDE if node.widen else Mode.TYPE, {})
        )

    def value_of(self, symbol: Symbol) -> Type:
        return self._symbol(symbol, as_value=True)

    def key(self, node: nodes.Expression, scope: Scope) -> Exact | UniqueSymbol | None:
        """A property's key, or `None` for a symbol that is not known."""
        if isinstance(node, nodes.Constant):
            return Exact(node.value)
        if isinstance(node, nodes.Reference) and node.parts[0] == "Symbol":
            return UniqueSymbol(node.span, node.parts[-1])
        key = self._operators.inspect(self._expression(node, _Context(scope, Mode.VALUE, {})))
        if isinstance(key, Foreign) and key.name == "symbol":
            return key if isinstance(key, UniqueSymbol) else None
        if not isinstance(key, Exact):
            raise Problem("this key is not a constant")
        return key

    # Enums

    def enum_members(self, symbol: Symbol) -> dict[str, Prop]:
        if symbol not in self._members:
            props = self._members[symbol] = {}
            for declaration, scope in symbol.type_sites:
                body = declaration.body
                context = _Context(scope, Mode.VALUE, props)
                start: Callable[[], Type] | None = None
                offset = 0
                for member in body.members if isinstance(body, nodes.Enum) else ():
                    if member.value:
                        compute = partial(self._expression, member.value, context)
                        start = self._operators.lazy(compute, member.name, member.span)
                        offset = 0
                    literal = partial(self._member, symbol, member, start, offset)
                    type_ = self._operators.lazy(literal, member.name, member.span)
                    key = Exact(member.name)
                    props[member.name] = Prop(key, type_, False, member.span, member.doc)
                    offset += 1
        return self._members[symbol]

    def _member(
        self,
        symbol: Symbol,
        member: nodes.EnumMember,
        start: Callable[[], Type] | None,
        offset: int,
    ) -> Exact:
        value = self._scalar(start()) if start else 0
        if isinstance(value, bool) or (offset and isinstance(value, str)):
            raise Problem(f"`{member.name}` needs a string or a number as its value", member.span)
        if not isinstance(value, str):
            value += offset
        self.enums[key := declared_key(symbol)] = symbol
        return Exact(value, key, member.name, member.doc)

    # Names

    def _reference(self, reference: nodes.Reference, context: _Context) -> Type:
        names = reference.parts
        if names and names[0] in context.siblings:
            found = context.siblings[names[0]].type()
            names = names[1:]
        else:
            symbol, names = self._program.resolve(reference, context.scope, VALUE)
            found = self._symbol(symbol, context.mode is Mode.VALUE)
        for name in names:
            found = self._access(found, Exact(name))
        return _widened(found) if context.mode is Mode.WIDE else found

    def _access(self, target: Type, key: Type) -> Type:
        match self._operators.resolve(target), key:
            case Exact(str(text)), Exact("length"):
                return Exact(len(text.encode("utf-16-le", "surrogatepass")) // 2)
        return self._operators.index(target, key)

    def _symbol(self, symbol: Symbol, as_value: bool) -> Type:
        if not symbol.sites:
            return self._namespace(symbol, as_value)
        if (symbol, as_value) not in self._symbols:
            compute = partial(self._declared, symbol, as_value)
            span = symbol.sites[0].declaration.span
            self._symbols[symbol, as_value] = self._operators.lazy(compute, symbol.name, span)
        return self._symbols[symbol, as_value]()

    def _declared(self, symbol: Symbol, as_value: bool) -> Type:
        if site := symbol.site_of(nodes.Variable):
            found = self._variable(site, as_value)
            return self._with_names(found, symbol.name, site.declaration.doc)
        code = [
            (body, scope) for (_, body, *_), scope in symbol.sites if isinstance(body, nodes.Code)
        ]
        if not code:
            return self._namespace(symbol, as_value)
        # Overloads hide the signature of the implementation.
        body, scope = ([each for each in code if not each[0].implemented] or code)[-1]
        own = self._evaluate(body.read().value, Env(scope, {}))
        assert isinstance(own, ObjectType)
        props = own.props | self._namespace(symbol, as_value).props
        return ObjectType(props, own.indexes, own.faults) if props else own.faults[-1]

    def _namespace(self, symbol: Symbol, as_value: bool) -> ObjectType:
        props = dict(self.enum_members(symbol))
        for name, member in symbol.members.items():
            if member.meanings & VALUE:
                declaration = member.sites[0].declaration
                type_ = partial(self._symbol, member)
                props[name] = Prop(
                    Exact(name), partial(type_, as_value), False, declaration.span, declaration.doc
                )
        return ObjectType(props)

    def _variable(self, site: Site, as_value: bool) -> Type:
        variable = site.declaration.body
        assert isinstance(variable, nodes.Variable)
        if variable.value and (as_value or not variable.type):
            mode = Mode.WIDE if not variable.constant else Mode.VALUE if as_value else Mode.TYPE
            try:
                return self._expression(variable.value, _Context(site.scope, mode, {}))
            except Problem:
                if not variable.type:
                    raise
        return self._evaluate(variable.type, Env(site.scope, {})) if variable.type else Basic.ANY

    def _with_names(self, type_: Type, name: str, doc: Doc) -> Type:
        """Let literals remember the constant or key that they came from."""
        if isinstance(type_, Exact):
            return type_ if type_.enum else replace(type_, name=name, doc=doc)
        if not isinstance(type_, ObjectType):
            return type_

        def named(key: str, prop: Prop) -> Prop:
            def compute() -> Type:
                return self._with_names(prop.type(), key, prop.doc)

            return prop._replace(type=self._operators.lazy(compute, key, prop.span))

        props = {key: named(key, prop) for key, prop in type_.props.items()}
        return ObjectType(props, type_.indexes, type_.faults)

    # Expressions

    def _expression(self, node: nodes.Expression, context: _Context) -> Type:
        with self._operators.meter:
            match node:
                case nodes.Constant(value):
                    return _widened(Exact(value)) if context.mode is Mode.WIDE else Exact(value)
                case nodes.Reference():
                    return self._reference(node, context)
                case nodes.Keyword() | nodes.Invalid():
                    return self._operators.inspect(self._evaluate(node, Env(context.scope, {})))
                case nodes.Access(target, key):
                    index = self._expression(key, context._replace(mode=Mode.VALUE))
                    return self._access(self._expression(target, context), index)
                case nodes.Cast(inner, type_):
                    if context.mode is Mode.VALUE:
                        return self._expression(inner, context)
                    if type_:
                        return self._evaluate(type_, Env(context.scope, {}))
                    return self._expression(inner, context._replace(mode=Mode.CONST))
                case nodes.ObjectLiteral():
                    return ObjectType(dict(self._entries(node, context)))
                case nodes.ArrayLiteral():
                    return self._array(node, context)
            return self._computed(node, context)

    def _computed(
        self, node: nodes.Unary | nodes.Chain | nodes.Interpolation, context: _Context
    ) -> Type:
        def scalar(operand: nodes.Expression) -> Scalar:
            return self._scalar(self._expression(operand, context._replace(mode=Mode.VALUE)))

        # TypeScript gives a literal type to `-1` but not to `1 + 1`.
        literal_modes: tuple[Mode, ...] = (Mode.VALUE,)
        match node:
            case nodes.Unary(symbol, operand):
                value = apply_unary(symbol, scalar(operand))
                if symbol != "~" and isinstance(operand, nodes.Constant):
                    literal_modes += (Mode.CONST, Mode.TYPE)
            case nodes.Chain(first, steps):
                value = scalar(first)
                for symbol, operand in steps:
                    value = apply_binary(symbol, value, scalar(operand))
            case nodes.Interpolation(parts):
                value = ""
                for part in parts:
                    value = apply_binary("+", value, scalar(part))
                literal_modes += (Mode.CONST, Mode.TYPE)
        return Exact(value) if context.mode in literal_modes else basic_of(Exact(value))

    def _scalar(self, type_: Type) -> Scalar:
        resolved = self._operators.inspect(type_)
        if not isinstance(resolved, Exact):
            raise Problem("this value is not a constant string or number")
        return resolved.value

    def _entries(self, node: nodes.ObjectLiteral, outer: _Context) -> Iterator[tuple[str, Prop]]:
        inner = _inside(outer)
        context = (
            outer._replace(mode=Mode.TYPE) if node.frozen and inner.mode is Mode.WIDE else inner
        )
        for entry in node.entries:
            if isinstance(entry, nodes.Spread):
                spread = self._expression(entry.value, context)
                yield from self._operators.object_view(spread).props.items()
            elif isinstance(key := self.key(entry.key, context.scope), Exact):
                name = to_text(key.value)
                compute = partial(self._expression, entry.value, context)
                type_ = self._operators.lazy(compute, name, entry.span)
                yield name, Prop(key, type_, False, entry.span, entry.doc)

    def _array(self, node: nodes.ArrayLiteral, outer: _Context) -> Type:
        context = _inside(outer)
        items = self._operators.tuple_of(
            (self._expression(item.value, context), False, True)
            if isinstance(item, nodes.Spread)
            else (self._expression(item, context), False, False)
            for item in node.items
        )
        if context.mode is Mode.CONST:
            return as_readonly(items)
        if context.mode is not Mode.WIDE:
            return items
        return ArrayType(self._operators.index(items, Basic.NUMBER))


def _inside(context: _Context) -> _Context:
    return context._replace(mode=Mode.WIDE) if context.mode is Mode.TYPE else context


def _widened(type_: Type) -> Type:
    return basic_of(type_) if isinstance(type_, Exact) else type_


def has_shifts(symbol: Symbol) -> bool:
    """Whether a member of the enum is written with `<<`."""
    bodies = [site.declaration.body for site in symbol.type_sites]
    pending = [
        member.value for body in bodies if isinstance(body, nodes.Enum) for member in body.members
    ]
    while pending:
        match pending.pop():
            case nodes.Unary(_, operand) | nodes.Cast(operand):
                pending.append(operand)
            case nodes.Chain(first, steps):
                if any(operator == "<<" for operator, _ in steps):
                    return True
                pending += [first, *(operand for _, operand in steps)]
    return False
