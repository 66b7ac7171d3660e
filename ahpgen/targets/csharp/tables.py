"""The views of the static classes that hold constants, methods, error codes and actions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ahpgen import ir
from ahpgen.targets.csharp.expressions import Expressions, scalar_type
from ahpgen.targets.csharp.models import INDENT
from ahpgen.targets.csharp.names import member_names
from ahpgen.targets.csharp.syntax import LONG, doc_comment, literal


@dataclass(slots=True)
class Entry:
    doc: str
    declaration: str
    rows: Sequence[str] = ()
    """The items of its collection initializer."""


@dataclass(slots=True)
class Table:
    name: str
    doc: str
    entries: list[Entry]


def table_views(types: Expressions) -> list[Table]:
    protocol = types.protocol
    method_maps = zip(types.names.method_maps, protocol.method_maps, strict=True)
    tables = [_constants(types)] if protocol.constants else []
    tables += [_methods(name, each, types) for name, each in method_maps]
    if protocol.error_codes:
        tables.append(_error_codes(types))
    if protocol.actions:
        tables.append(_actions(protocol.actions))
    return tables


def _constants(types: Expressions) -> Table:
    owner, constants = "ProtocolConstants", types.protocol.constants
    names = member_names([each.name for each in constants], owner)
    entries = [
        Entry(types.names.doc(each.doc, INDENT), _constant(name, each.value, types))
        for name, each in zip(names, constants, strict=True)
    ]
    return Table(owner, doc_comment("The protocol's constants."), entries)


def _constant(name: str, value: ir.Json, types: Expressions) -> str:
    if isinstance(value, str | float) or (isinstance(value, int) and value in LONG):
        return f"const {scalar_type(value).text} {name} = {literal(value)}"
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        return f"static IReadOnlyList<string> {name} {{ get; }} = {json.dumps(value)}"
    parse = f"global::{types.names.root}.Converters.Wire.Parse({literal(json.dumps(value))})"
    return f"static JsonElement {name} {{ get; }} = {parse}"


def _methods(owner: str, table: ir.MethodMap, types: Expressions) -> Table:
    names = member_names([each.name for each in table.methods], owner, ["All"])
    entries, rows = [], {}
    for name, each in zip(names, table.methods, strict=True):
        declaration = f"const string {name} = {literal(each.name)}"
        entries.append(Entry(types.names.doc(each.doc, INDENT), declaration))
        rows[name] = f"new({name}, {_typeof(each.params, types)}, {_typeof(each.result, types)})"
    entries.append(_dictionary("All", "string, WireMethod", rows, "Every method, by its name."))
    doc = types.names.doc(table.doc) or doc_comment(f"The methods that the {table.sender} sends.")
    return Table(owner, doc, entries)


def _error_codes(types: Expressions) -> Table:
    codes = types.protocol.error_codes
    names = {literal(each.code): literal(each.name) for each in codes}
    data = {literal(each.code): _typeof(each.data, types) for each in codes if each.data}
    entries = [
        _dictionary("Names", "long, string", names, "The name of each code."),
        _dictionary("DataTypes", "long, Type", data, "The type of `data`, where a code has one."),
    ]
    return Table("ErrorCodeTable", doc_comment("The known error codes."), entries)


def _actions(actions: tuple[ir.Action, ...]) -> Table:
    from_clients = {literal(each.tag): literal(each.client_dispatchable) for each in actions}
    since = {literal(each.tag): literal(each.since) for each in actions if each.since}
    entries = [
        _dictionary("ClientDispatchable", "string, bool", from_clients, "May a client send it?"),
        _dictionary(
            "IntroducedIn", "string, string", since, "The version that added it, if known."
        ),
    ]
    return Table("ActionTable", doc_comment("Facts about each action, by its tag."), entries)


def _typeof(type_: ir.Type | None, types: Expressions) -> str:
    return f"typeof({types.of(type_).erased})" if type_ else "null"


def _dictionary(name: str, arguments: str, rows: Mapping[str, str], doc: str) -> Entry:
    value = f"new Dictionary<{arguments}>()"
    return Entry(
        doc_comment(doc, INDENT),
        f"static IReadOnlyDictionary<{arguments}> {name} {{ get; }} = {value}",
        [f"[{key}] = {item}" for key, item in rows.items()],
    )
