"""The views of constants, and of the tables of methods, error codes and actions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ahpgen import ir
from ahpgen.targets.kotlin.expressions import Expressions
from ahpgen.targets.kotlin.syntax import kdoc, list_of, literal, literal_type, string

# A class file holds a constant of 65,535 bytes, and a character can take six.
_MAX_CONST_LENGTH = 10_000


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    type: str
    value: str
    """With the `=`, `get() =` or `by` that leads to it."""
    doc: str
    const: bool = False


@dataclass(frozen=True, slots=True)
class Methods:
    name: str
    doc: str
    methods: list[Property]
    entries: str


def constant_view(name: str, value: ir.Json, doc: str) -> Property:
    if isinstance(value, str | int | float):
        type_, text = literal_type(value), literal(value)
        is_const = type_ != "JsonNumber" and len(text) <= _MAX_CONST_LENGTH
        return Property(name, type_, f"= {text}", doc, is_const)
    if isinstance(value, list):
        scalars = [item for item in value if isinstance(item, str | int | float)]
        types = set(map(literal_type, scalars))
        if len(scalars) == len(value) and len(types) == 1:
            type_ = types.pop()
            return _lazy(name, f"List<{type_}>", list_of([*map(literal, scalars)], type_), doc)
    return _lazy(name, "JsonElement", f"Json.parseToJsonElement({string(json.dumps(value))})", doc)


def _lazy(name: str, type_: str, value: str, doc: str) -> Property:
    body = value.replace("\n", "\n    ")
    return Property(name, type_, f"by lazy {{\n    {body}\n}}", doc)


def table_views(spelling: Expressions) -> Iterator[tuple[str, object]]:
    protocol = spelling.protocol
    for name, method_map in zip(spelling.names.method_maps, protocol.method_maps, strict=True):
        yield "methods", _methods(name, method_map, spelling)
    tables = []
    if codes := protocol.error_codes:
        labels = {literal(each.code): string(each.name) for each in codes}
        data = {literal(each.code): spelling.spell(each.data).reader for each in codes if each.data}
        about_data = "The serializer of an error's `data`, for the codes that define one."
        tables += [
            _map("ERROR_CODES", "Long, String", labels, "The name of every known error code."),
            _map("ERROR_DATA", "Long, WireSerializer<*>", data, about_data),
        ]
    if actions := protocol.actions:
        tags = list_of([string(a.tag) for a in actions if a.client_dispatchable], "String")
        about_tags = kdoc("The actions that a client may dispatch. Only the host sends the others.")
        since = {string(each.tag): string(each.since) for each in actions if each.since}
        about_since = "The protocol version that added each action, where the source says."
        tables += [
            _lazy("CLIENT_DISPATCHABLE", "Set<String>", f"{tags}.toSet()", about_tags),
            _map("INTRODUCED_IN", "String, String", since, about_since),
        ]
    yield from (("property", table) for table in tables)


def _map(name: str, types: str, entries: dict[str, str], doc: str) -> Property:
    pairs = list_of([f"{key} to {value}" for key, value in entries.items()], f"Pair<{types}>")
    return _lazy(name, f"Map<{types}>", f"{pairs}.toMap()", kdoc(doc))


def _methods(name: str, table: ir.MethodMap, spelling: Expressions) -> Methods:
    names = spelling.names
    labels = names.properties([each.name for each in table.methods], ["byName", *names.top_level])
    methods = []
    for label, method in zip(labels, table.methods, strict=True):
        params = spelling.spell(method.params) if method.params else ("Never", "null")
        types, readers = zip(
            params, *([spelling.spell(method.result)] if method.result else []), strict=True
        )
        arguments = [string(method.name), *readers]
        if method.params and not method.params_required:
            arguments.append("paramsRequired = false")
        kind = "WireCommand" if method.result else "WireNotification"
        value = f"get() = {kind}({', '.join(arguments)})"
        methods.append(
            Property(label, f"{kind}<{', '.join(types)}>", value, names.doc(method.doc, 4))
        )
    doc = names.doc(table.doc) or kdoc(f"The methods that the {table.sender} sends.")
    return Methods(name, doc, methods, list_of(labels, "WireMethod<*>"))
