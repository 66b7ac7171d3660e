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
    Function,
    Named,
    ObjectType,
    Prop,
    TupleType,
    Type,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.program import Missing, Program
from ahpgen.frontends.typescript.standard_names import WRITTEN_AS_TEXT
from ahpgen.frontends.typescript.symbols import TYPE, Scope

_MAX_ALIASES = 8
_MAX_CODE_LEVELS = 3


def is_behaviour(
    type_: Type, operators: Operators, look_inside: bool = True, optional_methods: bool = True
) -> bool:
    """Whether it is a function, has methods, or holds nothing but functions.

    Without `optional_methods`, a method that may be missing does not count as one.
    """
    try:
        leaves = map(operators.resolve, operators.members(type_))
        verdicts = (
            _behaves(leaf, operators, look_inside, optional_methods)
            for leaf in leaves
            if leaf not in NULLISH
        )
        return next(verdicts, False) and all(verdicts)
    except Problem:
        return False


def _behaves(type_: Type, operators: Operators, look_inside: bool, optional_methods: bool) -> bool:
    if isinstance(type_, Foreign):
        return type_.is_function
    if not look_inside:
        return False
    if isinstance(type_, ArrayType):
        return is_behaviour(type_.item, operators, look_inside=False)
    if not isinstance(type_, ObjectType):
        return False
    if json_method(type_):
        return False
    # A class's methods stay behind, so only what else it holds counts.
    methods = (prop for prop in type_.props.values() if prop.method and not prop.in_class)
    if any(optional_methods or not method.optional for method in methods) or any(
        isinstance(fault, Foreign) and fault.is_function for fault in type_.faults
    ):
        return True
    held = type_.slots
    return bool(held) and all(
        (isinstance(each, Prop) and each.method and each.in_class)
        or is_behaviour(each.type(), operators, False)
        for each in held
    )


def stays_behind(prop: Prop, operators: Operators) -> bool:
    """Whether it is a member of a class that `JSON.stringify` does not write."""
    return prop.in_class and (prop.method or is_behaviour(prop.type(), operators, False))


def json_method(type_: ObjectType) -> Prop | None:
    """A class's `toJSON`, whose result is written in the place of the instance."""
    prop = type_.props.get("toJSON")
    if prop and prop.in_class and not prop.optional and isinstance(prop.type(), Function):
        return prop
    return None


def code_in(type_: Type, operators: Operators, levels: int = _MAX_CODE_LEVELS) -> Problem | None:
    """Why no value of a type is JSON, if it holds only functions and a platform's objects."""
    try:
        members = [each for each in operators.members(type_) if each not in NULLISH]
        reasons = (_code(each, operators, levels) for each in members)
        first = next(reasons, None)
        return first if first and all(reasons) else None
    except Problem:
        return None


def _code(type_: Type, operators: Operators, levels: int) -> Problem | None:
    resolved = operators.resolve(type_)
    if isinstance(resolved, Foreign):
        return None if resolved.name in WRITTEN_AS_TEXT else resolved.problem()
    if isinstance(resolved, Broken):
        # In a file that compiles, a name that nothing declares comes from the platform.
        return resolved.problem if isinstance(resolved.problem, Missing) else None
    if isinstance(type_, Named) and is_behaviour(type_, operators, optional_methods=False):
        return Problem(f"`{type_.name}` describes code, which cannot be sent as JSON")
    if isinstance(resolved, ArrayType) and levels:
        return code_in(resolved.item, operators, levels - 1)
    if not isinstance(resolved, ObjectType) or not levels:
        return None
    if is_behaviour(resolved, operators, optional_methods=False):
        return Problem("it describes code, which cannot be sent as JSON")
    if json_method(resolved):
        return None
    if any(prop.in_class for prop in resolved.props.values()):
        # Unlike a plain object, a class that holds any code is no data.
        held = [
            prop.type() for prop in resolved.props.values() if not stays_behind(prop, operators)
        ]
        inside = (code_in(each, operators, levels - 1) for each in [*resolved.faults, *held])
        return next(filter(None, inside), None)
    reasons = (code_in(each.type(), operators, levels - 1) for each in resolved.slots)
    first = next(reasons, None)
    return first if first and all(reasons) else None


def data_fields(type_: Type, operators: Operators) -> list[str]:
    """The fields that are lost when a type with methods is skipped."""
    resolved = operators.resolve(type_)
    props = resolved.props if isinstance(resolved, ObjectType) else {}

    def is_data(name: str) -> bool:
        try:
            prop = props[name]
            return not (stays_behind(prop, operators) or is_behaviour(prop.type(), operators))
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
