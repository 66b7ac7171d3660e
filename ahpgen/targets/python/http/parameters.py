"""An operation's parameters, each with its type, as the runtime is told of them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.python.syntax import literal
from ahpgen.constraints.typed import both
from ahpgen.ir import Location, Style
from ahpgen.ir.media_types import is_json
from ahpgen.targets.python.http.source import construct, if_true
from ahpgen.targets.python.names import Names

_SIMPLE = ir.Serialization(style=Style.SIMPLE, explode=False)
_FORM = ir.Serialization(style=Style.FORM, explode=True)
_RUNTIME_CLASSES = {
    Location.PATH: ("Path", _SIMPLE),
    Location.QUERY: ("Query", _FORM),
    Location.QUERYSTRING: ("QueryString", _FORM),
    Location.HEADER: ("Header", _SIMPLE),
    Location.COOKIE: ("Cookie", _FORM),
}
_SET_BY_THE_CLIENT = ("accept", "content-type", "content-length")


class TypedParameter(NamedTuple):
    parameter: ir.Parameter
    field: ir.Field


def typed_parameters(group: ir.Parameters, protocol: ir.Protocol) -> Iterator[TypedParameter]:
    for each in group.each:
        if group.location is Location.QUERYSTRING:
            yield _without_a_field(each, group.type)
        elif field := protocol.find_field(group.type, each.name):
            yield TypedParameter(each, _without_aliases(field, protocol))
        else:
            yield _without_a_field(each, ir.Primitive.ANY)


def arguments_of(operation: ir.Operation, protocol: ir.Protocol) -> list[TypedParameter]:
    """What a call takes: a value for each placeholder of the path, and then the rest."""
    declared = [it for group in operation.parameters for it in typed_parameters(group, protocol)]
    in_path = {it.parameter.name: it for it in declared if it.parameter.location is Location.PATH}
    found = []
    for name in dict.fromkeys(re.findall(r"\{([^{}]*)\}", operation.path.partition("#")[0])):
        found.append(in_path.get(name) or _undeclared(name, operation))
    for parameter, field in declared:
        header = parameter.name.lower() if parameter.location is Location.HEADER else ""
        if header == "authorization":
            # OpenAPI has it ignored, yet some documents have no other way to sign in.
            found.append(TypedParameter(replace(parameter, required=False), field))
        elif parameter.location is not Location.PATH and header not in _SET_BY_THE_CLIENT:
            found.append(TypedParameter(parameter, field))
    return found


def parameter_source(typed: TypedParameter, names: Names) -> str:
    parameter, field = typed
    class_name, usual = _RUNTIME_CLASSES[parameter.location]
    how = usual if parameter.media_type else parameter.serialization
    arguments = [literal(parameter.name)]
    # Only a format can change what is written: the server applies the other constraints.
    constraints = field.constraints if names.typed_formats else ir.UNCONSTRAINED
    if field.type is not ir.Primitive.STRING or constraints.format:
        arguments.append(literal(names.expression(field.type, constraints)))
    return construct(
        class_name,
        *arguments,
        required=if_true(parameter.required and parameter.location is not Location.PATH),
        style=literal(how.style.value) if how.style is not usual.style else None,
        explode=literal(how.explode) if how.explode != usual.explode else None,
        allow_reserved=if_true(how.allow_reserved),
        as_json=if_true(is_json(parameter.media_type or "")),
    )


def _without_aliases(field: ir.Field, protocol: ir.Protocol) -> ir.Field:
    """`str` says more than the name of a shared parameter does."""
    if not isinstance(field.type, ir.Ref) or ir.names_in(protocol.resolve(field.type)):
        return field
    type_: ir.Type = field.type
    constraints = field.constraints
    while isinstance(type_, ir.Ref) and isinstance(alias := protocol.types[type_.name], ir.Alias):
        type_ = alias.type
        constraints = both(alias.constraints, constraints)
    return replace(field, type=type_, constraints=constraints)


def _undeclared(name: str, operation: ir.Operation) -> TypedParameter:
    parameter = ir.Parameter(
        name=name, location=Location.PATH, required=True, serialization=_SIMPLE, span=operation.span
    )
    return _without_a_field(parameter, ir.Primitive.STRING)


def _without_a_field(parameter: ir.Parameter, type_: ir.Type) -> TypedParameter:
    presence = ir.Presence.REQUIRED if parameter.required else ir.Presence.OPTIONAL
    field = ir.Field(name=parameter.name, type=type_, presence=presence, span=parameter.span)
    return TypedParameter(parameter, field)
