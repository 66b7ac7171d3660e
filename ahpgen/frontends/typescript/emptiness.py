"""Finds the types that narrow down to `never` although the source does not say `never`."""

from collections.abc import Callable
from functools import partial

from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.model import Basic, Env, Operands, Type
from ahpgen.frontends.typescript.operators import Operators


def operands_of(
    node: nodes.TypeNode, env: Env, evaluate: Callable[[nodes.TypeNode, Env], Type]
) -> tuple[Callable[[], Type], ...]:
    """What an intersection, `Extract` or `Exclude` narrows. Generics may mean to get `never`."""
    match node:
        case _ if env.parameters:
            return ()
        case nodes.IntersectionNode(members):
            return tuple(partial(evaluate, each, env) for each in members)
        case nodes.Reference(("Extract" | "Exclude",)):
            return tuple(partial(evaluate, each, env) for each in node.arguments)
    return ()


def emptied(
    name: str, type_: Type, operands: Operands, span: Span, operators: Operators
) -> Diagnostic | None:
    def is_empty(each: Type) -> bool:
        members = operators.members(each)
        return all(operators.resolve(member) is Basic.UNDEFINED for member in members)

    if not operands or not is_empty(type_) or any(is_empty(each()) for each in operands):
        return None
    message = f"no value fits `{name}`: the types that it is made from leave none"
    hint = (
        "`&` keeps only what both sides allow. For a choice use `|`, and to replace a field `Omit`."
    )
    return Diagnostic(message, span, hint, "warning")
