"""Tells wire types from those that describe code or only test other types."""

from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import (
    FALSE,
    NULLISH,
    TRUE,
    ArrayType,
    Basic,
    Broken,
    Foreign,
    Named,
    ObjectType,
    TupleType,
    Type,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.symbols import TYPE, Scope

_MAX_ALIASES = 8


def is_behaviour(type_: Type, operators: Operators, look_inside: bool = True) -> bool:
    """Whether it is a function, has methods, or holds nothing but functions."""
    try:
        leaves = map(operators.resolve, operators.members(type_))
        verdicts = (
            _behaves(leaf, operators, look_inside) for leaf in leaves if leaf not in NULLISH
        )
        return next(verdicts, False) and all(verdicts)
    except Problem:
        return False


def _behaves(type_: Type, operators: Operators, look_inside: bool) -> bool:
    if isinstance(type_, Foreign):
        return type_.is_function
    if not look_inside:
        return False
    if isinstance(type_, ArrayType):
        return is_behaviour(type_.item, operators, look_inside=False)
    if not isinstance(type_, ObjectType):
        return False
    if any(prop.method for prop in type_.props.values()) or any(
        isinstance(fault, Foreign) and fault.is_function for fault in type_.faults
    ):
        return True
    held = type_.slots
    return bool(held) and all(is_behaviour(each.type(), operators, False) for each in held)


def data_fields(type_: Type, operators: Operators) -> list[str]:
    """The fields that are lost when a type with methods is passed over."""
    resolved = operators.resolve(type_)
    props = resolved.props if isinstance(resolved, ObjectType) else {}

    def is_data(name: str) -> bool:
        try:
            return not is_behaviour(props[name].type(), operators)
        except Problem:
            return True

    return list(filter(is_data, props))


def is_assertion(named: Named, program: Program, operators: Operators) -> bool:
    """Whether an alias computes a verdict for the compiler, as `Expect<Equal<A, B>>` does."""
    assert named.symbol
    declaration, scope = named.symbol.type_sites[0]
    body = declaration.body
    if not isinstance(body, nodes.Alias):
        return False
    checks = [body.body]
    if isinstance(body.body, nodes.TupleNode):
        checks = [element.type for element in body.body.elements]
    if not checks or not all(_gives_verdict(node, scope, program, _MAX_ALIASES) for node in checks):
        return False
    try:
        resolved = operators.resolve(named)
        results = resolved.items if isinstance(resolved, TupleType) else (resolved,)
        leaves = [
            operators.resolve(each) for result in results for each in operators.members(result)
        ]
    except Problem:
        return True
    return all(leaf in (TRUE, FALSE, Basic.NEVER) or isinstance(leaf, Broken) for leaf in leaves)


def _gives_verdict(node: nodes.TypeNode, scope: Scope, program: Program, aliases: int) -> bool:
    def inner(part: nodes.TypeNode) -> bool:
        return _gives_verdict(part, scope, program, aliases)

    match node:
        case nodes.Conditional(then=then, otherwise=otherwise):
            return any(_is_boolean(branch) or inner(branch) for branch in (then, otherwise))
        case nodes.Indexed(nodes.MappedNode(value=value)):
            return inner(value)
        case nodes.Reference(arguments=[_, *_]) if aliases:
            try:
                symbol, _ = program.resolve(node, scope, TYPE)
            except Problem:
                return False
            for declaration, home in symbol.type_sites[:1]:
                if isinstance(alias := declaration.body, nodes.Alias):
                    return any(
                        _is_boolean(each.constraint) or _is_never(each.constraint)
                        for each in alias.parameters
                    ) or _gives_verdict(alias.body, home, program, aliases // 2)
    return False


def _is_boolean(node: nodes.TypeNode | None) -> bool:
    return isinstance(node, nodes.Constant) and isinstance(node.value, bool)


def _is_never(node: nodes.TypeNode | None) -> bool:
    return isinstance(node, nodes.Keyword) and node.name == "never"
