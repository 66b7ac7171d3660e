"""The schema of any JSON-RPC message, built from the protocol's method maps."""

from ahpgen import ir
from ahpgen.targets.schema.definitions import SchemaBuilder, description
from ahpgen.targets.schema.routing import Schema


def message_schema(builder: SchemaBuilder) -> Schema:
    """A request, a notification or a response, with the `$defs` that it needs.

    A response does not name its method, so only a closed schema looks into the result: it must be
    the result of some method.
    """
    protocol = builder.protocol
    methods = [method for table in protocol.method_maps for method in table.methods]
    results = list(dict.fromkeys(method.result for method in methods if method.result))
    branches = []
    for branch in (_call(builder, method) for method in methods):
        if branch not in branches:
            branches.append(branch)
    if not builder.closed:
        branches.append(_unknown_call(builder, methods))
    branches += [_success(builder, results), _failure(builder)]

    used: list[ir.Type | None] = [method.params for method in methods]
    used += [each.data for each in protocol.error_codes]
    used += results if builder.closed else []
    names = [name for type_ in used if type_ for name in ir.names_in(type_)]
    return {"anyOf": branches, "$defs": builder.definitions(names)}


def _message(
    builder: SchemaBuilder, title: str, parts: dict[str, Schema], *required: str, lacks: list[str]
) -> Schema:
    properties = {"jsonrpc": {"type": "string", "const": "2.0"}, **parts}
    schema = {"title": title, **builder.record(properties, ["jsonrpc", *required])}
    if not builder.closed:
        schema["properties"] |= dict.fromkeys(lacks, False)
    return schema


def _id(*also: str) -> Schema:
    return {"type": ["string", "number", *also]}


def _call(builder: SchemaBuilder, method: ir.Method) -> Schema:
    params = method.params or ir.Primitive.ANY
    parts = {
        "method": {"type": "string", "const": method.name},
        "params": builder.type(params) if method.params_required else builder.optional(params),
    }
    required = ["method", "params"] if method.params and method.params_required else ["method"]
    if method.result is None:
        schema = _message(builder, f"{method.name} notification", parts, *required, lacks=["id"])
    else:
        parts = {"id": _id(), **parts}
        schema = _message(builder, f"{method.name} request", parts, "id", *required, lacks=[])
    return {**schema, "description": description(method.doc)} if method.doc.text else schema


def _unknown_call(builder: SchemaBuilder, methods: list[ir.Method]) -> Schema:
    known = list(dict.fromkeys(method.name for method in methods))
    parts = {"id": _id(), "method": {"type": "string", "not": {"enum": known}}, "params": {}}
    return _message(builder, "Call of an unknown method", parts, "method", lacks=[])


def _success(builder: SchemaBuilder, results: list[ir.Type]) -> Schema:
    known = [builder.type(each) for each in results]
    parts = {"id": _id(), "result": {"anyOf": known} if builder.closed and known else {}}
    return _message(builder, "Success response", parts, "id", "result", lacks=["method", "error"])


def _failure(builder: SchemaBuilder) -> Schema:
    def error(code: Schema, data: Schema) -> Schema:
        parts = {"code": {"type": "integer", **code}, "message": {"type": "string"}, "data": data}
        return builder.record(parts, ["code", "message"])

    codes = builder.protocol.error_codes
    typed = {each.code: each.data for each in codes if each.data}
    errors = [error({"const": code}, builder.optional(data)) for code, data in typed.items()]
    errors.append(error({"not": {"enum": list(typed)}} if typed else {}, {}))
    parts: dict[str, Schema] = {"id": _id("null"), "error": {"anyOf": errors}}
    return _message(builder, "Error response", parts, "id", "error", lacks=["method", "result"])
