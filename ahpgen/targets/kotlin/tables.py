"""The views of constants, and of the tables of methods, error codes and actions."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.tables import Lookup, MethodTable, lookups
from ahpgen.targets.kotlin.expressions import Expressions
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


class Methods(NamedTuple):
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
    yield from (("methods", _methods(table, spelling)) for table in spelling.names.method_tables)
    yield from (("property", _lookup(each, spelling)) for each in lookups(spelling.protocol))


def _lookup(lookup: Lookup, spelling: Expressions, indent: str = "") -> Property:
    rows = [*map(" to ".join, lookup.spelled(literal, lambda type_: spelling.spell(type_).reader))]
    types = ", ".join(_COLUMNS[each] for each in lookup.columns)
    kind, item = ("Set", types) if len(lookup.columns) == 1 else ("Map", f"Pair<{types}>")
    view = _lazy(
        lookup.name,
        f"{kind}<{types}>",
        f"{list_of(rows, item)}.to{kind}()",
        kdoc(lookup.about, indent),
    )
    return view._replace(value=view.value.replace("\n", "\n" + indent * 2))


def _methods(table: MethodTable, spelling: Expressions) -> Methods:
    methods = []
    for label, method in table.methods:
        params = spelling.spell(method.params) if method.params else ("Never", "null")
        types, readers = zip(
            params, *([spelling.spell(method.result)] if method.result else []), strict=True
        )
        arguments = [string(method.name), *readers]
        if method.params and not method.params_required:
            arguments.append("paramsRequired = false")
        kind = "WireCommand" if method.result else "WireNotification"
        value = f"get() = {kind}({', '.join(arguments)})"
        doc = spelling.names.doc(method, "    ")
        methods.append(Property(label, f"{kind}<{', '.join(types)}>", value, doc))
    entries = list_of([each.name for each in methods], "WireMethod<*>")
    methods += (_lookup(each, spelling, "    ") for each in table.sets)
    return Methods(table.name, kdoc(table.about), methods, entries)
