"""Facts beside the types: method maps, error codes, actions, constants and the version."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ahpgen import ir
from ahpgen.diagnostics import Span
from ahpgen.draft import AnyOf, Definition, Enumeration, Object, Property, Shape, Value
from ahpgen.ir import Declaration, Peer, Type
from ahpgen.naming import pascal_case, words
from ahpgen.passes.constant_enums import holds_error_codes
from ahpgen.passes.flatten import Flattener, Site
from ahpgen.passes.links import Shapes, links_in
from ahpgen.passes.origins import Origin

_METHOD_MAP_NAME = re.compile(r"(Map|Methods|Requests|Notifications|Commands|Calls)$")
_VERSION = re.compile(r"\d+\.\d+\.\d+")
VERSION_NAME = "PROTOCOL_VERSION"
_PEERS = {"client": Peer.CLIENT, "host": Peer.HOST, "server": Peer.HOST}


@dataclass(frozen=True)
class Tables:
    """Interfaces that are look-up tables for the compiler, and never travel on the wire."""

    method_maps: list[Definition]
    error_data: list[Definition]
    keys: frozenset[str]
    """Those that no type uses, and that therefore need no model."""


def find_tables(shapes: Shapes) -> Tables:
    definitions = shapes.definitions.values()
    used = {key for definition in definitions for key in links_in(definition.shape)}
    codes = {
        str(member.value)
        for each in definitions
        if isinstance(each.shape, Enumeration) and holds_error_codes(each.name, each.doc)
        for member in each.shape.members
        if isinstance(member.value, int)
    }
    candidates = [
        each
        for each in definitions
        if _properties(each)
        and not each.operation
        and (each.key not in used or each.doc.has("methods"))
    ]
    method_maps = [each for each in candidates if _is_method_map(each, shapes)]
    error_data = [each for each in candidates if {p.name for p in _properties(each)} <= codes]
    keys = frozenset(each.key for each in method_maps + error_data) - used
    keys |= {each.key for each in definitions if each.operation}
    return Tables(method_maps, error_data, keys)


def _properties(definition: Definition) -> tuple[Property, ...]:
    return definition.shape.properties if isinstance(definition.shape, Object) else ()


def _entry(method: Property, shapes: Shapes) -> Shape:
    """`{}` is a notification without params, though as a type it takes more than objects."""
    shape = shapes.resolve(method.shape)
    return Object() if _is_empty_braces(shape) else shape


def _is_empty_braces(shape: Shape) -> bool:
    return isinstance(shape, AnyOf) and shape.written == Object()


def _is_method_map(definition: Definition, shapes: Shapes) -> bool:
    entries = [_entry(each, shapes) for each in _properties(definition)]
    if not all(isinstance(entry, Object) for entry in entries):
        return False
    if definition.doc.has("methods"):
        return True
    keys = {p.name for entry in entries if isinstance(entry, Object) for p in entry.properties}
    named_like_one = bool(_METHOD_MAP_NAME.search(definition.name)) or any(
        "/" in each.name or "." in each.name for each in _properties(definition)
    )
    # A table of anything may be called a map, and hold a `result`.
    has_calls = "params" in keys or (bool(keys) and not definition.name.endswith("Map"))
    return named_like_one and has_calls and keys <= {"params", "result"}


def method_map(definition: Definition, flattener: Flattener) -> ir.MethodMap:
    sender = _sender(definition)
    methods = []
    for entry in _properties(definition):
        shape = _entry(entry, flattener.shapes)
        assert isinstance(shape, Object)
        parts = {part.name: part for part in shape.properties}
        # `void` and `undefined` make a key optional, and leave it no value.
        params = parts.get("params")
        if params and params.optional and not flattener.shapes.kinds(params.shape):
            del parts["params"]
        if (result := parts.get("result")) and result.optional:
            # A response must have a result, so none is sent as null.
            parts["result"] = replace(result, shape=AnyOf((result.shape, ir.Primitive.NULL)))
        types = {
            name: _part_type(entry.name, parts[name], definition, flattener)
            for name in ("params", "result")
            if name in parts
        }
        methods.append(
            ir.Method(
                name=entry.name,
                params=types.get("params"),
                result=types.get("result"),
                direction=_direction(entry.doc, definition.doc, sender),
                span=entry.span,
                doc=entry.doc,
                params_required="params" in parts and not parts["params"].optional,
            )
        )
    return ir.MethodMap(
        name=definition.name,
        file=flattener.places.file(definition.path),
        module=flattener.places.module(definition.path),
        span=definition.span,
        doc=definition.doc,
        deprecated=definition.doc.get("deprecated"),
        methods=tuple(methods),
        sender=sender,
    )


def _sender(table: Definition) -> Peer:
    hints = [*words(table.doc.get("sender") or ""), *words(table.name)]
    return next((_PEERS[each.lower()] for each in hints if each.lower() in _PEERS), Peer.CLIENT)


def _direction(method: ir.Doc, table: ir.Doc, sender: Peer) -> ir.Direction:
    is_both = "both" in (method.get("sender"), table.get("sender"))
    return ir.Direction.BOTH if is_both else ir.Direction.of([sender])


def _part_type(method: str, part: Property, home: Definition, flattener: Flattener) -> Type:
    site = Site(pascal_case(method) + pascal_case(part.name), home, part.span, part.doc)
    # JSON-RPC has no params but objects and lists, so `{}` means the empty object.
    is_empty = part.name == "params" and _is_empty_braces(part.shape)
    return flattener.type_of(Object() if is_empty else part.shape, site)


def error_data(tables: Sequence[Definition], flattener: Flattener) -> dict[int, Type]:
    return {
        int(entry.name): flattener.type_of(
            entry.shape,
            Site(f"Error{entry.name.lstrip('-')}Data", table, entry.span, entry.doc),
        )
        for table in tables
        for entry in _properties(table)
    }


def payloads(
    method_maps: Sequence[ir.MethodMap], data: Mapping[int, Type], tables: Tables
) -> Iterator[tuple[Type, Span]]:
    """The types that methods and errors carry, each with its place."""
    for method in (method for table in method_maps for method in table.methods):
        yield from ((type_, method.span) for type_ in (method.params, method.result) if type_)
    for entry in (entry for table in tables.error_data for entry in _properties(table)):
        yield data[int(entry.name)], entry.span


def error_codes(
    types: Mapping[str, Declaration], origins: Mapping[str, Origin], data: Mapping[int, Type]
) -> tuple[ir.ErrorCode, ...]:
    codes: dict[int, ir.ErrorCode] = {}
    for enum in types.values():
        source = origins[enum.name].named
        if isinstance(enum, ir.IntegerEnum) and source and holds_error_codes(source.name, enum.doc):
            for member in enum.members:
                code = int(member.value)
                found = ir.ErrorCode(
                    name=member.name,
                    code=code,
                    enum=enum.name,
                    data=data.get(code),
                    doc=member.doc,
                    span=enum.span,
                )
                codes.setdefault(code, found)
    return tuple(codes.values())


def constants(values: Sequence[Value], flattener: Flattener) -> tuple[ir.Constant, ...]:
    return tuple(
        ir.Constant(
            name=each.name,
            file=flattener.places.file(each.path),
            module=flattener.places.module(each.path),
            span=each.span,
            doc=each.doc,
            deprecated=each.doc.get("deprecated"),
            value=each.value,
        )
        for each in values
    )


def version(found: Sequence[ir.Constant]) -> str | None:
    """The string constant called `PROTOCOL_VERSION`, or else one whose name ends that way."""
    named = sorted((c for c in found if c.name.endswith(VERSION_NAME)), key=_name_length)
    return next((each.value for each in named if isinstance(each.value, str)), None)


def _name_length(constant: ir.Constant) -> int:
    return len(constant.name)


def actions(
    types: Mapping[str, Declaration], found: Sequence[Value | ir.Constant]
) -> tuple[str | None, tuple[ir.Action, ...]]:
    """The union tagged `@actions`, or else the largest with a `@clientDispatchable` member."""
    protocol = ir.Protocol(types=types)

    def structs(dispatch: ir.Dispatch | None) -> list[ir.Struct]:
        members = (protocol.declaration(member) for member in ir.members_of(dispatch))
        return [member for member in members if isinstance(member, ir.Struct)]

    switches = {
        each.name: switch
        for each in types.values()
        if isinstance(each, ir.Union)
        and (switch := each.switch)
        and (each.doc.has("actions") or any(map(_is_client_dispatchable, structs(switch))))
    }
    if not switches:
        return None, ()
    name = max(switches, key=lambda n: (types[n].doc.has("actions"), len(switches[n].cases)))
    cases = {str(tag.value): structs(dispatch) for tag, dispatch in switches[name].cases}
    listed = _listed_versions(found, set(cases))
    return name, tuple(
        ir.Action(
            tag=tag,
            structs=tuple(struct.name for struct in members),
            client_dispatchable=any(map(_is_client_dispatchable, members)),
            since=next(filter(None, map(_since, members)), listed.get(tag)),
        )
        for tag, members in cases.items()
    )


def _is_client_dispatchable(struct: ir.Struct) -> bool:
    return struct.doc.has("clientDispatchable")


def _since(struct: ir.Struct) -> str | None:
    return next(iter((struct.doc.get("since") or "").split()), None)


def _listed_versions(found: Sequence[Value | ir.Constant], tags: set[str]) -> dict[str, str]:
    """Versions from a constant that maps action tags to them, for sources without `@since`."""
    for constant in found:
        table = constant.value
        if isinstance(table, dict) and table and table.keys() <= tags:
            versions = {k: v for k, v in table.items() if isinstance(v, str) and _VERSION.match(v)}
            if len(versions) == len(table):
                return versions
    return {}
