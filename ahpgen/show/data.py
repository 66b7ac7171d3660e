"""The IR as JSON data. Keys are spelt out here, so that the IR can change while they stay."""

from dataclasses import asdict, fields
from typing import Any, TypeAlias

from ahpgen import ir
from ahpgen.constraints.rules import standalone

Data: TypeAlias = dict[str, Any]

KINDS: dict[type, str] = {
    ir.Struct: "struct",
    ir.StringEnum: "string_enum",
    ir.IntegerEnum: "integer_enum",
    ir.Bitset: "bitset",
    ir.Union: "union",
    ir.Alias: "alias",
    ir.Constant: "constant",
    ir.MethodMap: "method_map",
}


def protocol_data(protocol: ir.Protocol) -> Data:
    return {
        "protocol_version": protocol.version,
        "types": {name: named_data(each) for name, each in protocol.types.items()},
        "constants": [named_data(each) for each in protocol.constants],
        "method_maps": [named_data(each) for each in protocol.method_maps],
        "rpc": _rpc(protocol.rpc),
        "operations": [_operation(each) for each in protocol.operations],
        "apis": [_api(each) for each in protocol.apis],
        "error_codes": [
            {"name": each.name, "code": each.code, "enum": each.enum, "data": _type(each.data)}
            for each in protocol.error_codes
        ],
        "action_union": protocol.action_union,
        "actions": [
            {
                "tag": each.tag,
                "structs": each.structs,
                "client_dispatchable": each.client_dispatchable,
                "since": each.since,
            }
            for each in protocol.actions
        ],
        "left_out": [omission_data(each) for each in protocol.left_out],
    }


def omission_data(omission: ir.Omission) -> Data:
    return {
        "name": omission.name,
        "kind": "left_out",
        "field": omission.field,
        "needs": omission.needs,
        "reason": omission.reason,
        "at": str(omission.span),
    }


def named_data(named: ir.Named) -> Data:
    data = {
        "name": named.name,
        "kind": KINDS[type(named)],
        "file": named.file,
        "module": named.module,
    }
    origin: Data = {"line": named.span.line}
    if isinstance(named, ir.NamedType):
        origin |= {"source_names": named.source_names, "synthetic": named.synthetic}
        origin |= _annotations(named)
    return data | origin | _doc(named.doc) | _body(named)


def _body(named: ir.Named) -> Data:
    match named:
        case ir.Struct():
            return {
                "fields": [_field(each) for each in named.fields],
                "extra": _type(named.extra),
                **_keyed(named.keyed),
            }
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            members = [
                {"name": m.name, "rename": m.rename, "value": m.value, **_doc(m.doc)}
                for m in named.members
            ]
            return {"open": isinstance(named, ir.Bitset) or named.open, "members": members}
        case ir.Union():
            return {
                "open": named.open,
                "outlines": [
                    {"member": _type(each.member), "keys": each.keys, "most": each.most}
                    for each in named.outlines
                ],
                "tag": named.tag,
                "members": [_type(member) for member in named.members],
                "routes": {kind.value: _dispatch(route) for kind, route in named.routes},
            }
        case ir.Alias():
            return {"type": _type(named.type)}
        case ir.Constant():
            return {"value": named.value}
        case ir.MethodMap():
            return {"sender": named.sender, "methods": [_method(each) for each in named.methods]}
    return {}


def constraints_data(constraints: ir.Constraints) -> Data:
    """Only those that are set."""
    data: dict[str, Any] = {}
    for each in fields(constraints):
        value = getattr(constraints, each.name)
        if isinstance(value, ir.Constraints):
            data[each.name] = constraints_data(value)
        elif isinstance(value, ir.AllowedKeys):
            data[each.name] = {"names": value.names, "patterns": value.patterns}
        elif isinstance(value, str | int | float) and value is not False:
            data[each.name] = value
    if constraints.residual:
        data["residual"] = [standalone(each) for each in constraints.residual]
    return data


def _annotations(described: ir.Field | ir.NamedType) -> Data:
    usage = described.usage
    return {
        "constraints": constraints_data(described.constraints),
        **({"default": usage.default.value} if usage.default else {}),
        "read_only": usage.read_only,
        "write_only": usage.write_only,
    }


def _doc(doc: ir.Doc) -> Data:
    return {"doc": doc.text, "tags": doc.tags}


def _field(field: ir.Field) -> Data:
    return {
        "name": field.name,
        "rename": field.rename,
        "type": _type(field.type),
        "presence": _word(field.presence),
        "sensitive": field.sensitive,
        **_annotations(field),
        **_doc(field.doc),
    }


def _rpc(rpc: ir.Rpc) -> Data:
    found = rpc.cancellation
    cancellation = found and {"method": found.method, "key": found.key, "code": found.code}
    return {"framing": rpc.framing, "cancellation": cancellation}


def _method(method: ir.Method) -> Data:
    return {
        "name": method.name,
        "direction": _word(method.direction),
        "params": _type(method.params),
        "params_required": method.params_required,
        "positions": method.positions,
        "result": _type(method.result),
        "read_only": method.read_only,
        **_doc(method.doc),
    }


def _api(api: ir.Api) -> Data:
    return {
        "title": api.title,
        "version": api.version,
        "servers": [_server(each) for each in api.servers],
        "security_schemes": [_security_scheme(each) for each in api.security_schemes],
        "tags": [{"name": each.name, "doc": each.doc.text} for each in api.tags],
        "doc": api.doc.text,
    }


def _operation(operation: ir.Operation) -> Data:
    body = operation.body
    return {
        "name": operation.name,
        "method": operation.method,
        "path": operation.path,
        "trigger": operation.trigger,
        "callback": operation.callback,
        "sender": operation.sender,
        "tags": operation.tags,
        "servers": [_server(each) for each in operation.servers],
        "security": [
            [{**_security_scheme(each.scheme), "scopes": each.scopes} for each in choice]
            for choice in operation.security
        ],
        "parameters": [_parameter(each) for group in operation.parameters for each in group.each],
        "parameter_types": {each.location: _type(each.type) for each in operation.parameters},
        "body": body and {"required": body.required, "contents": _contents(body.contents)},
        "responses": {each.status: _response(each) for each in operation.responses},
        "deprecated": operation.deprecated is not None,
        "doc": operation.doc.text,
    }


def _server(server: ir.Server) -> Data:
    variables = {it.name: {"default": it.default, "choices": it.choices} for it in server.variables}
    return {"url": server.url, "variables": variables, "doc": server.doc.text}


def _security_scheme(scheme: ir.SecurityScheme) -> Data:
    return {
        "name": scheme.name,
        "kind": scheme.kind,
        "location": scheme.location,
        "parameter": scheme.parameter,
        "http_scheme": scheme.http_scheme,
        "flows": [asdict(each) for each in scheme.flows],
        "discovery_url": scheme.discovery_url,
    }


def _parameter(parameter: ir.Parameter) -> Data:
    return {
        "name": parameter.name,
        "location": parameter.location,
        "required": parameter.required,
        **asdict(parameter.serialization),
        "media_type": parameter.media_type,
    }


def _response(response: ir.Response) -> Data:
    headers = response.headers
    return {
        "contents": _contents(response.contents),
        "headers": [_parameter(each) for each in headers.each] if headers else [],
        "headers_type": headers and _type(headers.type),
        "doc": response.doc.text,
    }


def _contents(contents: tuple[ir.Content, ...]) -> Data:
    return {
        each.media_type: {
            "type": _type(each.type),
            "item_type": _type(each.item_type),
            "event_data": [{"event": it.name, "type": _type(it.type)} for it in each.event_data],
            "encodings": [asdict(encoding) for encoding in each.encodings],
        }
        for each in contents
    }


def _word(member: ir.Primitive | ir.Presence | ir.Direction) -> str:
    return member.name.lower()


def _type(type_: ir.Type | None) -> Data | None:
    match type_:
        case None:
            return None
        case ir.Primitive():
            return {"kind": _word(type_)}
        case ir.Literal():
            return {"kind": "literal", "value": type_.value, "enum": type_.enum}
        case ir.Ref(name):
            return {"kind": "ref", "name": name}
        case ir.EnumSubset(enum, values):
            return {"kind": "enum_subset", "enum": enum, "values": values}
        case ir.ArrayOf(item):
            return {"kind": "array", "item": _type(item)}
        case ir.MapOf(value, keyed):
            return {"kind": "map", "value": _type(value), **_keyed(keyed)}
        case ir.TupleOf(items, required, rest, middle, last):
            shown = [_type(item) for item in items]
            start: Data = {
                "kind": "tuple",
                "items": shown,
                "required": required,
                "rest": _type(rest),
            }
            if type_.labels:
                start["labels"] = type_.labels
            return start | ({"middle": _type(middle), "last": [*map(_type, last)]} if last else {})
        case ir.Nullable(inner):
            return {"kind": "nullable", "inner": _type(inner)}


def _keyed(keyed: tuple[ir.Keyed, ...]) -> Data:
    rules = [{"pattern": each.pattern, "type": _type(each.type)} for each in keyed]
    return {"keyed": rules} if rules else {}


def _dispatch(dispatch: ir.Dispatch | None) -> Data | None:
    match dispatch:
        case None:
            return None
        case ir.Pick(member):
            return {"kind": "pick", "member": _type(member)}
        case ir.BestFit(members):
            return {"kind": "best_fit", "members": [_type(member) for member in members]}
        case ir.Switch():
            return {
                "kind": "switch",
                "key": dispatch.key,
                "cases": [
                    {"value": t.value, "then": _dispatch(then)} for t, then in dispatch.cases
                ],
                "absent": _dispatch(dispatch.absent),
                "otherwise": _dispatch(dispatch.otherwise),
                "unknown_kinds": dispatch.unknown_kinds,
            }
