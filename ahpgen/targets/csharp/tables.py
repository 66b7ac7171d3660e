"""The views of the static classes that hold constants, methods, error codes and actions."""

import json

from ahpgen import ir
from ahpgen.backend.language import INT64, scalars_of_one_type
from ahpgen.backend.tables import Lookup, MethodTable, action_lookups, error_lookups
from ahpgen.backend.views import Entry, Namespace
from ahpgen.targets.csharp.names import Names
from ahpgen.targets.csharp.syntax import INDENT, doc_comment, literal, scalar_type

_COLUMNS = {int: "long", str: "string", bool: "bool", type: "Type"}
_NAMES = {"ERROR_CODES": "Names", "ERROR_DATA": "DataTypes", "INTRODUCED_IN": "IntroducedIn"}
_MAPPING = "static IReadOnlyDictionary<{1}> {0} {{ get; }} = new Dictionary<{1}>()"
_SET = "static IReadOnlyCollection<{1}> {0} {{ get; }} = new HashSet<{1}>()"


def table_views(names: Names) -> list[Namespace]:
    protocol = names.protocol
    constants = [Entry(names.doc(x, INDENT), _constant(x, names)) for x in protocol.constants]
    errors = [_lookup(each, names) for each in error_lookups(protocol)]
    if actions := [_lookup(each, names) for each in action_lookups(protocol)]:
        rows = [(each.tag, each.client_dispatchable) for each in protocol.actions]
        senders = Lookup("ClientDispatchable", "May a client send it?", (str, bool), rows)
        actions[0] = _lookup(senders, names)
    tables = [
        Namespace("ProtocolConstants", doc_comment("The protocol's constants."), constants),
        *(_methods(table, names) for table in names.method_tables),
        Namespace("ErrorCodeTable", doc_comment("The known error codes."), errors),
        Namespace("ActionTable", doc_comment("Facts about each action, by its tag."), actions),
    ]
    return [table for table in tables if table.entries]


def _constant(constant: ir.Constant, names: Names) -> str:
    name = names.constants[constant.name]
    value = constant.value
    if isinstance(value, str | float) or (isinstance(value, int) and value in INT64):
        return f"const {scalar_type(value).text} {name} = {literal(value)}"
    if scalars_of_one_type(value, str):
        return f"static IReadOnlyList<string> {name} {{ get; }} = {json.dumps(value)}"
    parse = f"global::{names.root}.Converters.Wire.Parse({literal(json.dumps(value))})"
    return f"static JsonElement {name} {{ get; }} = {parse}"


def _methods(table: MethodTable, names: Names) -> Namespace:
    entries = []
    rows = []
    for name, it in table.methods:
        entries.append(Entry(names.doc(it, INDENT), f"const string {name} = {literal(it.name)}"))
        rows.append(f"[{name}] = new({name}, {names.typeof(it.params)}, {names.typeof(it.result)})")
    about = doc_comment("Every method, by its name.", INDENT)
    entries.append(Entry(about, _MAPPING.format("All", "string, WireMethod"), rows))
    entries += (_lookup(each, names) for each in table.sets)
    return Namespace(table.name, names.doc(table.source) or doc_comment(table.about), entries)


def _lookup(lookup: Lookup, names: Names) -> Entry:
    name = _NAMES.get(lookup.name, lookup.name)
    form = _SET if lookup.is_set else _MAPPING
    rows = lookup.spelled("[{}] = {}", literal, names.typeof)
    return Entry(doc_comment(lookup.about, INDENT), form.format(name, lookup.typed(_COLUMNS)), rows)
