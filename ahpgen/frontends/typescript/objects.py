"""Object literal types, and interfaces with their bases and merged declarations folded in."""

from collections.abc import Callable, Sequence
from functools import partial

from ahpgen.draft import Exact
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.constants import Constants
from ahpgen.frontends.typescript.emptiness import operands_of
from ahpgen.frontends.typescript.lexical import to_text
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.mapping import Mapper
from ahpgen.frontends.typescript.model import (
    TOPS,
    ArrayType,
    Basic,
    Broken,
    EmptyLiteral,
    Env,
    Foreign,
    Function,
    Index,
    ObjectType,
    Prop,
    TupleType,
    Type,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.ir import NO_DOC


class _Members:
    def __init__(self) -> None:
        self.props: dict[str, Prop] = {}
        self.symbols: dict[Type, Prop] = {}
        self.indexes: dict[Type, Index] = {}
        self.faults: list[Foreign | Broken] = []

    def inherit(self, base: ObjectType) -> None:
        for name, prop in base.props.items():
            self.props.setdefault(name, prop)
        self.symbols = {**base.symbols, **self.symbols}
        for index in base.indexes:
            self.indexes.setdefault(index.key, index)
        self.faults += base.faults

    def build(self, is_interface: bool) -> ObjectType:
        faults = dict.fromkeys(self.faults)
        return ObjectType(self.props, self.indexes.values(), faults, is_interface, self.symbols)


class Objects:
    def __init__(
        self,
        operators: Operators,
        constants: Constants,
        evaluate: Callable[[nodes.TypeNode, Env], Type],
    ) -> None:
        self._operators = operators
        self._constants = constants
        self._evaluate = evaluate

    def literal(self, node: nodes.ObjectNode, env: Env) -> ObjectType:
        if not node.members:
            return EmptyLiteral({})
        members = _Members()
        self._add(members, node, env)
        return members.build(is_interface=False)

    def function(self, node: nodes.FunctionNode, env: Env, given: Sequence[Type] = ()) -> Function:
        """A type parameter that is not `given` stands for its constraint."""

        def part(pick: Callable[[nodes.Signature], nodes.TypeNode]) -> Callable[[], Type]:
            def compute() -> Type:
                signature = node.signature()
                inner = env.bind({each.name: Basic.UNKNOWN for each in signature.parameters})
                for at, (name, constraint, default) in enumerate(signature.parameters):
                    if at < len(given):
                        inner = inner.bind({name: given[at]})
                    elif fallback := (default if given else constraint):
                        inner = inner.bind({name: self._evaluate(fallback, inner)})
                return self._evaluate(pick(signature), inner)

            return self._operators.lazy(compute, Foreign.FUNCTION, node.span)

        bound = (*(type_ for name, type_ in env.bindings.items() if name in node.mentions), *given)
        arguments = part(lambda each: each.arguments)
        result = part(lambda each: each.result)
        return Function(node, env, bound, arguments, result)

    def interface(self, declarations: Sequence[tuple[nodes.Interface, Env]]) -> Type:
        members = _Members()
        for interface, env in declarations:
            for node in interface.bases:
                base = self._operators.resolve(self._evaluate(node, env))
                if isinstance(base, ArrayType | TupleType):
                    # JSON keeps an array's items, and none of its other properties.
                    return base
                if isinstance(base, ObjectType):
                    members.inherit(base)
                elif isinstance(base, Foreign | Broken):
                    members.faults.append(base)
                elif base not in (*TOPS, Basic.OBJECT, Basic.NON_NULL):
                    span = getattr(node, "span", None)
                    problem = Problem("an interface can extend only an object type", span)
                    members.faults.append(Broken(problem))
        for interface, env in declarations:
            self._add(members, interface.body, env)
        return members.build(is_interface=True)

    def _add(self, members: _Members, node: nodes.ObjectNode, env: Env) -> None:
        for member in node.members:
            try:
                if isinstance(member, nodes.Field):
                    self._add_field(members, member, env)
                elif isinstance(member, nodes.IndexSignature):
                    self._add_index(members, member, env)
                else:
                    members.faults.append(self.function(member, env))
            except Problem as problem:
                if problem.cycle:
                    raise
                members.faults.append(Broken(problem.at(member.span)))

    def _add_field(self, members: _Members, field: nodes.Field, env: Env) -> None:
        key = self._constants.key(field.key, env.scope)
        if key is None:
            return
        if not isinstance(key, Exact):
            value = partial(self._evaluate, field.type, env)
            lazy = self._operators.lazy(value, "[symbol]", field.span)
            members.symbols[key] = Prop(key, lazy, field.optional, field.span)
            return
        name = to_text(key.value)
        doc = field.doc
        if doc is NO_DOC and name in members.props:
            doc = members.props[name].doc
        type_: Callable[[], Type] = partial(self._evaluate, field.type, env)
        if not isinstance(field.type, nodes.Keyword):
            type_ = self._operators.lazy(type_, name, field.span)
        operands = operands_of(field.type, env, self._evaluate)
        members.props[name] = Prop(
            key, type_, field.optional, field.span, doc, field.method, field.in_class, operands
        )

    def _add_index(self, members: _Members, signature: nodes.IndexSignature, env: Env) -> None:
        mapper = Mapper(
            self._operators, lambda _: self._evaluate(signature.value, env), signature.span
        )
        mapped = mapper.over_keys(self._evaluate(signature.key, env))
        members.props |= mapped.props
        members.indexes |= {index.key: index for index in mapped.indexes}
