"""What a union's `anyOf` needs beyond its members, so that it follows tags as the decoders do."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ahpgen import ir
from ahpgen.ir import Dispatch, Kind, Protocol, Type

Schema: TypeAlias = dict[str, Any]


class _Test(NamedTuple):
    """One step of a route: the value under `key` passes `schema`."""

    key: str
    schema: Schema
    required: bool = True


_Route: TypeAlias = tuple[_Test, ...]


def wire_rule(schema: Schema) -> Schema:
    """Mark a branch as ours and not the source's, so that reading it back adds no type."""
    return {**schema, "x-wire-rule": True}


def unknown_variants(union: ir.Union) -> list[Schema]:
    """A branch for each tag that may have a value which no member knows, or one for no tag."""
    branches = []
    if union.outlines:
        alike = [{"required": keys} for each in union.outlines for keys in each.key_sets()]
        note = "A variant that resembles no member known here."
        branches.append(wire_rule({"description": note, "type": "object", "not": {"anyOf": alike}}))
    for route, end in _routes(union):
        if isinstance(end, ir.Switch) and end.unknown_kinds:
            kinds = [kind.value for kind in end.unknown_kinds]
            unknown = {"type": kinds if len(kinds) > 1 else kinds[0], **_no_case(end)}
            tests = _passing((*route, _Test(end.key, unknown)))
            note = f"A variant whose `{end.key}` is not known here."
            branches.append(wire_rule({"description": note, "type": "object", **tests}))
    return branches


def guards(union: ir.Union, protocol: Protocol) -> dict[Type, Schema]:
    """The tags that lead to each member, for those whose own schema would also take others.

    Without them, a known tag with a bad body could pass as a member that has no tag.
    """
    ways: dict[Type, list[_Route]] = {}
    for route, end in _routes(union):
        if not isinstance(end, ir.Switch):
            for member in end.members if isinstance(end, ir.BestFit) else (end.member,):
                ways.setdefault(member, []).append(route)
    found = {}
    for member, routes in ways.items():
        if not all(_pins(member, test.key, protocol) for route in routes for test in route):
            options = [_passing(route) for route in routes]
            found[member] = wire_rule({"anyOf": options} if len(options) > 1 else options[0])
    return found


def _pins(member: Type, key: str, protocol: Protocol) -> bool:
    struct = protocol.declaration(member)
    field = struct.find(key) if isinstance(struct, ir.Struct) else None
    return field is not None and isinstance(field.type, ir.Literal)


def _routes(union: ir.Union) -> Iterator[tuple[_Route, Dispatch]]:
    objects = dict(union.routes).get(Kind.OBJECT)
    return _walk(objects, ()) if objects else iter(())


def _walk(dispatch: Dispatch, route: _Route) -> Iterator[tuple[_Route, Dispatch]]:
    yield route, dispatch
    if not isinstance(dispatch, ir.Switch):
        return
    key = dispatch.key
    values: dict[Dispatch, list[ir.Scalar]] = {}
    for literal, then in dispatch.cases:
        values.setdefault(then, []).append(literal.value)
    for then, tags in values.items():
        yield from _walk(then, (*route, _Test(key, {"enum": tags})))
    if dispatch.absent:
        yield from _walk(dispatch.absent, (*route, _Test(key, {"type": "null"}, required=False)))
    if dispatch.otherwise:
        yield from _walk(dispatch.otherwise, (*route, _Test(key, _no_case(dispatch, None))))


def _no_case(switch: ir.Switch, *also: None) -> Schema:
    return {"not": {"enum": [*(literal.value for literal, _ in switch.cases), *also]}}


def _passing(route: _Route) -> Schema:
    required = [test.key for test in route if test.required]
    properties = {test.key: test.schema for test in route}
    return {"properties": properties, **({"required": required} if required else {})}
