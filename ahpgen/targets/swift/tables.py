"""The views of constants, methods, error codes and actions, each group in an enum without cases."""

from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.tables import Lookup, MethodTable, action_lookups, error_lookups
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.models import INDENT, listed
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import doc_comment, string

_COLUMNS = {int: "Int64", str: "String", type: "any WireValue.Type"}
_NAMES = {
    "ERROR_CODES": "names",
    "ERROR_DATA": "dataTypes",
    "CLIENT_DISPATCHABLE": "clientDispatchable",
    "INTRODUCED_IN": "introducedIn",
}


class Entry(NamedTuple):
    doc: str
    declaration: str


class Namespace(NamedTuple):
    name: str
    doc: str
    entries: list[Entry]
    kind: str = "namespace"


def _constant(source: ir.Constant, names: Names) -> Entry:
    value = source.value
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        typed = f"[String] = [{listed([syntax.json(item) for item in value])}]"
    elif value is None or isinstance(value, list | dict):
        typed = f"JSONValue = {syntax.json(value)}"
    elif isinstance(value, float):
        typed = f"Double = {value!r}"
    else:
        typed = f"{syntax.scalar_type(value)} = {syntax.scalar(value)}"
    return Entry(names.doc(source, INDENT), f"{names.constants[source.name]}: {typed}")


def _methods(table: MethodTable, names: Names) -> Namespace:
    entries = []
    for name, method in table.methods:
        params = names.spell(method.params or ir.Primitive.NULL)
        type_ = f"WireNotification<{params}>"
        if method.result:
            type_ = f"WireCommand<{params}, {names.spell(method.result)}>"
        entries.append(
            Entry(names.doc(method, INDENT), f"{name} = {type_}(name: {string(method.name)})")
        )
    wire_names = [string(each.name) for _, each in table.methods]
    entries.append(_list("allNames: [String]", wire_names, "Every method's name."))
    entries += (_lookup(each, names) for each in table.sets)
    return Namespace(table.name, doc_comment(table.about), entries)


def namespaces(names: Names) -> list[Namespace]:
    protocol = names.protocol
    method_maps = [_methods(table, names) for table in names.method_tables]
    groups = (
        (
            "WireConstants",
            "The protocol's constants.",
            [_constant(c, names) for c in protocol.constants],
        ),
        (
            "WireErrors",
            "Facts about error codes.",
            [_lookup(x, names) for x in error_lookups(protocol)],
        ),
        (
            "WireActions",
            "Facts about actions, by tag.",
            [_lookup(x, names) for x in action_lookups(protocol)],
        ),
    )
    return [
        *(Namespace(name, doc_comment(doc), rows) for name, doc, rows in groups if rows),
        *method_maps,
    ]


def _lookup(lookup: Lookup, names: Names) -> Entry:
    name = _NAMES.get(lookup.name, lookup.name)
    rows = [*map(": ".join, lookup.spelled(syntax.scalar, lambda t: f"{names.spell(t)}.self"))]
    if len(lookup.columns) == 1:
        return _list(f"{name}: Set<String>", rows, lookup.about)
    return _list(
        f"{name}: [{': '.join(_COLUMNS[c] for c in lookup.columns)}]", rows or [":"], lookup.about
    )


def _list(typed_name: str, items: list[str], doc: str) -> Entry:
    return Entry(doc_comment(doc, INDENT), f"{typed_name} = [{listed(items)}]")
