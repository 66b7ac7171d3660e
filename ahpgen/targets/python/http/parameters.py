"""An operation's parameters, each with its type, as the runtime is told of them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.python.syntax import literal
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
            yield TypedParameter(each, field)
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
    if names.protocol.resolve(field.type) is not ir.Primitive.STRING or field.constraints.format:
        arguments.append(literal(names.expression(field.type, field.constraints)))
    return construct(
        class_name,
        *arguments,
        required=if_true(parameter.required and parameter.location is not Location.PATH),
        style=literal(how.style.value) if how.style is not usual.style else None,
        explode=literal(how.explode) if how.explode != usual.explode else None,
        allow_reserved=if_true(how.allow_reserved),
        as_json=if_true(is_json(parameter.media_type or "")),
    )


def _undeclared(name: str, operation: ir.Operation) -> TypedParameter:
    parameter = ir.Parameter(
        name=name, location=Location.PATH, required=True, serialization=_SIMPLE, span=operation.span
    )
    return _without_a_field(parameter, ir.Primitive.STRING)


def _without_a_field(parameter: ir.Parameter, type_: ir.Type) -> TypedParameter:
    presence = ir.Presence.REQUIRED if parameter.required else ir.Presence.OPTIONAL
    field = ir.Field(name=parameter.name, type=type_, presence=presence, span=parameter.span)
    return TypedParameter(parameter, field)
