"""The views of constants, and of the tables of methods, error codes and actions."""

import json
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import hanging, scalars_of_one_type
from ahpgen.backend.tables import Lookup, MethodTable, lookups
from ahpgen.targets.kotlin.classes import Classes
from ahpgen.targets.kotlin.syntax import kdoc, list_of, literal, literal_type, string

# A class file holds a constant of 65,535 bytes, and a character can take six.
_MAX_CONST_LENGTH = 10_000
_COLUMNS = {int: "Long", str: "String", type: "WireSerializer<*>"}


class Property(NamedTuple):
    name: str
    type: str
    value: str
    """With the `=`, `get() =` or `by` that leads to it."""
    doc: str
    const: bool = False
    shape: str = "property"


class Methods:
    def __init__(self, table: MethodTable, names: Classes) -> None:
        self.shape = "methods"
        self.name = table.name
        self.doc = kdoc(table.about)
        self.entries = list_of([label for label, _ in table.methods], "WireMethod<*>")
        self.methods = [_method(label, method, names) for label, method in table.methods]
        self.methods += (_lookup(each, names, "    ") for each in table.sets)


def table_views(names: Classes) -> list[Methods | Property]:
    tables = (Methods(table, names) for table in names.method_tables)
    return [*tables, *(_lookup(each, names) for each in lookups(names.protocol))]


def constant_view(name: str, value: ir.Json, doc: str) -> Property:
    if isinstance(value, str | int | float):
        type_ = literal_type(value)
        text = literal(value)
        is_const = type_ != "JsonNumber" and len(text) <= _MAX_CONST_LENGTH
        return Property(name, type_, f"= {text}", doc, is_const)
    scalars = scalars_of_one_type(value)
    if len(types := {*map(literal_type, scalars)}) == 1:
        [type_] = types
        return _lazy(name, f"List<{type_}>", list_of([*map(literal, scalars)], type_), doc)
    return _lazy(name, "JsonElement", f"Json.parseToJsonElement({string(json.dumps(value))})", doc)


def _lazy(name: str, type_: str, value: str, doc: str, indent: str = "") -> Property:
    return Property(name, type_, hanging(f"by lazy {{\n    {hanging(value)}\n}}", indent * 2), doc)


def _lookup(lookup: Lookup, names: Classes, indent: str = "") -> Property:
    rows = lookup.spelled("{} to {}", literal, lambda type_: names.spell(type_)[1])
    kind = "Set" if lookup.is_set else "Map"
    types = lookup.typed(_COLUMNS)
    value = f"{list_of(rows, types if lookup.is_set else f'Pair<{types}>')}.to{kind}()"
    return _lazy(lookup.name, f"{kind}<{types}>", value, kdoc(lookup.about, indent), indent)


def _method(label: str, method: ir.Method, names: Classes) -> Property:
    parts = [names.spell(method.params) if method.params else ("Never", "null")]
    parts += [names.spell(method.result)] if method.result else []
    types, readers = map(", ".join, zip(*parts, strict=True))
    optional = ", paramsRequired = false" if method.params and not method.params_required else ""
    kind = "WireCommand" if method.result else "WireNotification"
    value = f"get() = {kind}({string(method.name)}, {readers}{optional})"
    return Property(label, f"{kind}<{types}>", value, names.doc(method, "    "))
