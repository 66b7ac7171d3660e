"""JSON-RPC methods: from OpenRPC's `methods`, and from definitions that have an `x-method`."""

import re
from typing import Any

from ahpgen.frontends.json_schema.api_parts import ApiParts, schema_of
from ahpgen.frontends.json_schema.catalog import WORTH_A_NAME
from ahpgen.frontends.json_schema.implied import imply, notes_of, record
from ahpgen.frontends.json_schema.nodes import Node
from ahpgen.ir import Peer
from ahpgen.naming import pascal_case

_ROLE = re.compile(r"(Request|Params|Notification|Response|Result)$")
_SERVERS = ("agent", "host", "server")
_BOTH = ("protocol", "both")


def read_openrpc(root: Node, parts: ApiParts) -> None:
    components = parts.part(root, "components")
    errors = [error for _, _, error in parts.table(components, "errors")]
    error_names = {error: pascal_case(name) for name, _, error in parts.table(components, "errors")}
    for name, _, descriptor in parts.table(components, "contentDescriptors"):
        if (schema := schema_of(descriptor)) and "$ref" not in schema.raw:
            parts.name(schema, pascal_case(name), descriptor)

    rows: dict[str, Node] = {}
    for place, method in parts.items(root, "methods"):
        name = method.text("name")
        if not name or name in rows:
            parts.pass_over(place, "method lacks a `name` of its own")
            continue
        fields, required = {}, ["result"]
        if params := _params(method, name, parts):
            fields["params"] = parts.use(method, params[0])
            required += ["params"] * params[1]
        if result := parts.part(method, "result"):
            schema = schema_of(result) or imply(result, {})
            named = parts.name(schema, f"{pascal_case(name)}Result", result)
            fields["result"] = parts.use(method.child("result"), named)
        errors += (error for _, error in parts.items(method, "errors"))
        notes = notes_of(method)
        if params and "anyOf" in params[0].keywords:
            notes["x-paramStructure"] = "either"
        rows[name] = record(place, fields, required, **notes)
    if rows:
        _add_map(root.child("methods"), "ClientMethods", rows, Peer.CLIENT, parts)
    _add_error_codes(errors, error_names, parts)


def _params(method: Node, name: str, parts: ApiParts) -> tuple[Node, bool] | None:
    """The schema of a method's params, and whether a call must have them."""
    fields: dict[str, Node] = {}
    required = []
    for place, descriptor in parts.items(method, "params"):
        key = descriptor.text("name")
        if not key or key in fields:
            parts.pass_over(place, "parameter lacks a `name` of its own")
            continue
        fields[key] = parts.use(place, schema_of(descriptor), **notes_of(descriptor))
        required += [key] * (descriptor.raw.get("required") is True)
    if not fields:
        return None
    place, name = method.child("params"), f"{pascal_case(name)}Params"
    structure = method.raw.get("paramStructure")
    if structure != "by-position":
        by_name = parts.name(record(place, fields, required), name)
        if structure == "by-name":
            return by_name, bool(required)
        # Both forms hold the same values, so an inline type needs a name that they can share.
        for key, field in fields.items():
            for schema in field.under("allOf"):
                if schema not in parts.catalog.entries and _needs_a_name(schema):
                    parts.name(schema, name + pascal_case(key))
    least = max((index for index, key in enumerate(fields, 1) if key in required), default=0)
    row = {"type": "array", "prefixItems": [*fields.values()]} | (
        {"minItems": least} if least else {}
    )
    if structure == "by-position":
        return parts.name(imply(place, row), name), bool(required)
    either = imply(place, {"anyOf": [by_name, imply(place, row)]})
    return parts.name(either, f"Any{name}"), bool(required)


def _needs_a_name(schema: Node) -> bool:
    return not WORTH_A_NAME.isdisjoint(schema.keywords) or any(
        map(_needs_a_name, schema.subschemas())
    )


def _add_error_codes(errors: list[Node], names: dict[Node, str], parts: ApiParts) -> None:
    codes: dict[int, Node] = {}
    for error in errors:
        if type(code := error.raw.get("code")) is int:
            codes.setdefault(code, error)
        else:
            parts.pass_over(error, "error lacks a whole number as its `code`")
    if codes:
        keywords = {
            "enum": list(codes),
            "x-enum-varnames": [
                names.get(error) or pascal_case(error.text("message") or f"error {code}")
                for code, error in codes.items()
            ],
            "x-enum-descriptions": [error.text("message") for error in codes.values()],
            "x-errorCodes": True,
        }
        parts.name(imply(next(iter(codes.values())), keywords), "ErrorCode")


def read_marked_methods(definitions: list[Node], parts: ApiParts) -> None:
    """`x-side` names the peer that answers, and the end of a definition's name gives its role."""
    methods: dict[tuple[str, str], dict[str, Node]] = {}
    for node in definitions:
        side, role = node.raw.get("x-side"), _ROLE.search(parts.catalog.entries[node].name)
        if not node.text("x-method") or side not in ("client", *_SERVERS, *_BOTH):
            hint = "Give it a name, and an `x-side` of client, agent, host, server or protocol."
        elif not role:
            hint = "End the type's name in Request, Params, Notification, Response or Result."
        else:
            key = {"Notification": "notice", "Response": "result", "Result": "result"}.get(role[1])
            found = methods.setdefault((node.text("x-method"), side), {})
            if found.setdefault(key or "params", node) is node:
                continue
            hint = "Another type has the same method, side and role."
        span = node.span("x-method", key=True)
        parts.catalog.report.warning("this `x-method` is not read", span, hint, kind=hint)

    server = next((side for _, side in methods if side in _SERVERS), "host")
    tables: dict[tuple[Peer, str], dict[str, Node]] = {}
    for (name, side), found in methods.items():
        senders = Peer if side in _BOTH else [Peer.HOST if side == "client" else Peer.CLIENT]
        for sender in senders:
            if notice := found.get("notice"):
                row = _marked_row(notice, {"params": notice}, parts)
                tables.setdefault((sender, "Notifications"), {})[name] = row
            if first := found.get("params") or found.get("result"):
                fields = {key: found.get(key) for key in ("params", "result")}
                row = _marked_row(first, fields, parts)
                tables.setdefault((sender, "Requests"), {})[name] = row
    for (sender, kind), rows in sorted(tables.items(), key=lambda it: it[0]):
        name = ("Client" if sender is Peer.CLIENT else server.title()) + kind
        _add_map(next(iter(rows.values())), name, rows, sender, parts)


def _marked_row(place: Node, types: dict[str, Any], parts: ApiParts) -> Node:
    """Params that need no key may be left out."""
    params = types["params"]
    needs_a_key = params and not {"required", "allOf", "anyOf", "oneOf"}.isdisjoint(params.raw)
    fields = {key: parts.use(schema or place, schema) for key, schema in types.items()}
    return record(place, fields, ["result", *["params"] * bool(needs_a_key)], **notes_of(place))


def _add_map(place: Node, name: str, rows: dict[str, Node], sender: Peer, parts: ApiParts) -> None:
    parts.add_table(place, name, rows, {"x-methods": True, "x-sender": sender.value})
