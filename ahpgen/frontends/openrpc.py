"""OpenRPC: its methods with their params and results, and its errors."""

from typing import Any

from ahpgen.frontends.api_parts import ApiParts, schema_of
from ahpgen.frontends.json_schema.resolve.catalog import WORTH_A_NAME
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import notes_of, record, synthesize
from ahpgen.ir import Peer
from ahpgen.naming import pascal_case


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
            parts.skip(place, "method lacks a `name` of its own")
            continue
        fields = {}
        required = ["result"]
        if params := _params(method, name, parts):
            fields["params"] = parts.use(method, params[0])
            if params[1]:
                required.append("params")
        if result := parts.part(method, "result"):
            schema = schema_of(result) or synthesize(result, {})
            named = parts.name(schema, f"{pascal_case(name)}Result", result)
            fields["result"] = parts.use(method.child("result"), named)
        errors += (error for _, error in parts.items(method, "errors"))
        notes = notes_of(method)
        if params and "anyOf" in params[0].keywords:
            notes["x-paramStructure"] = "either"
        if tags := [tag.text("name") for _, tag in parts.items(method, "tags")]:
            notes["x-methodTags"] = "\n".join(tags)
        rows[name] = record(place, fields, required, **notes)
    if rows:
        parts.add_method_map(root.child("methods"), "ClientMethods", rows, Peer.CLIENT)
    _add_error_codes(errors, error_names, parts)


def _params(method: Node, name: str, parts: ApiParts) -> tuple[Node, bool] | None:
    """The schema of a method's params, and whether a call must have them."""
    fields: dict[str, Node] = {}
    required = []
    for place, descriptor in parts.items(method, "params"):
        key = descriptor.text("name")
        if not key or key in fields:
            parts.skip(place, "parameter lacks a `name` of its own")
            continue
        fields[key] = parts.use(place, schema_of(descriptor), **notes_of(descriptor))
        if descriptor.raw.get("required") is True:
            required.append(key)
    if not fields:
        return None
    place = method.child("params")
    name = f"{pascal_case(name)}Params"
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
    row: dict[str, Any] = {
        "type": "array",
        "prefixItems": [*fields.values()],
        "x-labels": [*fields],
    }
    if least:
        row["minItems"] = least
    if structure == "by-position":
        return parts.name(synthesize(place, row), name), bool(required)
    either = synthesize(place, {"anyOf": [by_name, synthesize(place, row)]})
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
            parts.skip(error, "error lacks a whole number as its `code`")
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
        parts.name(synthesize(next(iter(codes.values())), keywords), "ErrorCode")
