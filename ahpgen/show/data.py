"""The IR as JSON data. Keys are spelt out here, so that the IR can change while they stay."""

from dataclasses import asdict
from typing import Any, TypeAlias

from ahpgen import ir
from ahpgen.constraints import standalone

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
        "operations": [_operation(each) for each in protocol.operations],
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
    data = {"name": named.name, "kind": KINDS[type(named)], "file": named.file}
    origin: Data = {"line": named.span.line}
    if isinstance(named, ir.NamedType):
        origin |= {"source_names": named.source_names, "synthetic": named.synthetic}
        origin |= {"constraints": [standalone(each) for each in named.constraints]}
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
            return {"type": _type(named.type), "bounds": bounds_data(named.bounds)}
        case ir.Constant():
            return {"value": named.value}
        case ir.MethodMap():
            return {"sender": named.sender, "methods": [_method(each) for each in named.methods]}
    return {}


def bounds_data(bounds: ir.Bounds) -> Data:
    return {name: limit for name, limit in asdict(bounds).items() if limit is not None}


def _doc(doc: ir.Doc) -> Data:
    return {"doc": doc.text, "tags": doc.tags}


def _field(field: ir.Field) -> Data:
    return {
        "name": field.name,
        "rename": field.rename,
        "type": _type(field.type),
        "presence": _word(field.presence),
        "sensitive": field.sensitive,
        "bounds": bounds_data(field.bounds),
        "constraints": [standalone(each) for each in field.constraints],
        **_doc(field.doc),
    }


def _method(method: ir.Method) -> Data:
    return {
        "name": method.name,
        "params": _type(method.params),
        "params_required": method.params_required,
        "result": _type(method.result),
        **_doc(method.doc),
    }


def _operation(operation: ir.Operation) -> Data:
    def parts(found: tuple[ir.Part, ...]) -> Data:
        return {
            part.name: {"required": part.required, "types": {k: _type(t) for k, t in part.types}}
            for part in found
        }

    return {
        "name": operation.name,
        "route": operation.route,
        "sender": operation.sender,
        "request": parts(operation.request),
        "responses": parts(operation.responses),
        **_doc(operation.doc),
    }


def _word(member: ir.Primitive | ir.Presence) -> str:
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
            start = {"kind": "tuple", "items": shown, "required": required, "rest": _type(rest)}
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
