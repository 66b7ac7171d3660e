"""Exported constants as JSON, and the names that they give to literals."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ahpgen import draft
from ahpgen.diagnostics import Report
from ahpgen.draft import Exact, Shape
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.drafting import MAX_INLINE_DEPTH, MAX_PARTS
from ahpgen.frontends.typescript.evaluate import Evaluator
from ahpgen.frontends.typescript.exports import UNNAMED
from ahpgen.frontends.typescript.limits import OverLimit, Problem
from ahpgen.frontends.typescript.model import Basic, Named, ObjectType, TupleType, Type
from ahpgen.frontends.typescript.symbols import VALUE, Symbol
from ahpgen.ir import NO_DOC, Json


def read_value(symbol: Symbol, evaluator: Evaluator, report: Report) -> draft.Value | None:
    """The symbol's value, if it is a constant and the value is JSON."""
    site = symbol.site_of(nodes.Variable)
    if site is None or symbol.name in UNNAMED or evaluator.excludes(symbol):
        return None
    declaration = site.declaration
    if not (isinstance(declaration.body, nodes.Variable) and declaration.body.constant):
        return None
    evaluator.operators.meter.restart()
    try:
        type_ = evaluator.constants.value_of(symbol)
        value = _json(type_, evaluator, 0, count(1))
    except OverLimit as problem:
        hint = f"Add `{'.'.join(symbol.path)}` to `exclude:` in ahpgen.yaml if that is right."
        message = f"`{symbol.name}` is left out: {problem.message}"
        report.warning(message, declaration.span, hint, kind="constant left out")
        return None
    except Problem:
        return None
    props = type_.props if isinstance(type_, ObjectType) else {}
    return draft.Value(
        name=symbol.name,
        value=value,
        path=site.scope.unit.path,
        span=declaration.span,
        doc=declaration.doc,
        namespace=symbol.namespace,
        key_docs=tuple((key, prop.doc) for key, prop in props.items() if prop.doc != NO_DOC),
    )


def _json(type_: Type, evaluator: Evaluator, depth: int, parts: Iterator[int]) -> Json:
    if depth > MAX_INLINE_DEPTH:
        raise OverLimit(f"its value is nested more than {MAX_INLINE_DEPTH} levels deep")
    if next(parts) > MAX_PARTS:
        raise OverLimit(f"its value has more than {MAX_PARTS:,} parts")
    match evaluator.operators.inspect(type_):
        case Exact() as literal:
            return literal.value
        case Basic.NULL:
            return None
        case TupleType(items=items, required=required, rest=None) if required == len(items):
            return [_json(item, evaluator, depth + 1, parts) for item in items]
        # An interface says what a value may hold, never what it does hold.
        case ObjectType(props=props, indexes=(), faults=()) if not isinstance(type_, Named):
            if not any(prop.optional for prop in props.values()):
                return {
                    key: _json(prop.type(), evaluator, depth + 1, parts)
                    for key, prop in props.items()
                    if prop.type() is not Basic.UNDEFINED
                }
    raise Problem("this value is not JSON")


def with_constant_names(shape: Shape, symbol: Symbol, evaluator: Evaluator) -> Shape:
    """Name a union's literals after the constants in the namespace or object of the same name."""
    if not isinstance(shape, draft.AnyOf) or not symbol.meanings & VALUE:
        return shape
    try:
        holder = evaluator.constants.value_of(symbol)
    except Problem:
        return shape
    names: dict[Shape, Exact] = {}
    for name, prop in holder.props.items() if isinstance(holder, ObjectType) else ():
        try:
            value = evaluator.operators.resolve(prop.type())
        except Problem:
            continue
        if isinstance(value, Exact):
            names.setdefault(value, replace(value, name=name, doc=prop.doc))
    return draft.AnyOf(
        tuple(
            names.get(member, member) if isinstance(member, Exact) and not member.name else member
            for member in shape.members
        )
    )
