"""The views of the static classes that hold constants, methods, error codes and actions."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import INT64
from ahpgen.backend.tables import Lookup, MethodTable, action_lookups, error_lookups
from ahpgen.targets.csharp.expressions import Expressions, scalar_type
from ahpgen.targets.csharp.models import INDENT
from ahpgen.targets.csharp.syntax import doc_comment, literal

_COLUMNS = {int: "long", str: "string", bool: "bool", type: "Type"}
_NAMES = {"ERROR_CODES": "Names", "ERROR_DATA": "DataTypes", "INTRODUCED_IN": "IntroducedIn"}


class Entry(NamedTuple):
    doc: str
    declaration: str
    rows: Sequence[str] = ()
    """The items of its collection initializer."""


class Table(NamedTuple):
    name: str
    doc: str
    entries: list[Entry]


def table_views(types: Expressions) -> list[Table]:
    protocol, names = types.protocol, types.names
    constants = [
        Entry(names.doc(each, INDENT), _constant(names.constants[each.name], each.value, types))
        for each in protocol.constants
    ]
    actions = [*action_lookups(protocol)]
    if actions:
        rows = [(each.tag, each.client_dispatchable) for each in protocol.actions]
        actions[0] = Lookup("ClientDispatchable", "May a client send it?", (str, bool), rows)
    groups = (
        ("ErrorCodeTable", "The known error codes.", error_lookups(protocol)),
        ("ActionTable", "Facts about each action, by its tag.", actions),
    )
    tables = [
        Table("ProtocolConstants", doc_comment("The protocol's constants."), constants),
        *(_methods(table, types) for table in names.method_tables),
        *(
            Table(name, doc_comment(doc), [_lookup(x, types) for x in found])
            for name, doc, found in groups
        ),
    ]
    return [table for table in tables if table.entries]


def _constant(name: str, value: ir.Json, types: Expressions) -> str:
    if isinstance(value, str | float) or (isinstance(value, int) and value in INT64):
        return f"const {scalar_type(value).text} {name} = {literal(value)}"
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        return f"static IReadOnlyList<string> {name} {{ get; }} = {json.dumps(value)}"
    parse = f"global::{types.names.root}.Converters.Wire.Parse({literal(json.dumps(value))})"
    return f"static JsonElement {name} {{ get; }} = {parse}"


def _methods(table: MethodTable, types: Expressions) -> Table:
    entries, rows = [], []
    for name, each in table.methods:
        entries.append(
            Entry(types.names.doc(each, INDENT), f"const string {name} = {literal(each.name)}")
        )
        rows.append(
            [name, f"new({name}, {_typeof(each.params, types)}, {_typeof(each.result, types)})"]
        )
    entries.append(_dictionary("All", "string, WireMethod", rows, "Every method, by its name."))
    entries += (_lookup(each, types) for each in table.sets)
    return Table(table.name, types.names.doc(table.source) or doc_comment(table.about), entries)


def _lookup(lookup: Lookup, types: Expressions) -> Entry:
    name, rows = (
        _NAMES.get(lookup.name, lookup.name),
        lookup.spelled(literal, lambda t: _typeof(t, types)),
    )
    if len(lookup.columns) == 2:
        return _dictionary(name, ", ".join(_COLUMNS[c] for c in lookup.columns), rows, lookup.about)
    declaration = f"static IReadOnlyCollection<string> {name} {{ get; }} = new HashSet<string>()"
    return Entry(doc_comment(lookup.about, INDENT), declaration, [row[0] for row in rows])


def _typeof(type_: ir.Type | None, types: Expressions) -> str:
    return f"typeof({types.of(type_).erased})" if type_ else "null"


def _dictionary(name: str, arguments: str, rows: list[list[str]], doc: str) -> Entry:
    declaration = (
        f"static IReadOnlyDictionary<{arguments}> {name} {{ get; }} = new Dictionary<{arguments}>()"
    )
    return Entry(doc_comment(doc, INDENT), declaration, [f"[{key}] = {item}" for key, item in rows])
