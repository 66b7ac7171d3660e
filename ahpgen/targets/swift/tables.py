"""The views of constants, methods, error codes and actions, each group in an enum without cases."""

from collections.abc import Iterable

from ahpgen import ir
from ahpgen.backend.language import scalars_of_one_type
from ahpgen.backend.tables import Lookup, MethodTable, action_lookups, error_lookups
from ahpgen.backend.views import Entry, Namespace
from ahpgen.naming import camel_case
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import INDENT, doc_comment, listed, string

_COLUMNS = {int: "Int64", str: "String", type: "any WireValue.Type"}
_NAMES = {"ERROR_CODES": "names", "ERROR_DATA": "dataTypes"}


def namespaces(names: Names) -> list[Namespace]:
    def facts(found: Iterable[Lookup]) -> list[Entry]:
        return [_lookup(_NAMES.get(it.name) or camel_case(it.name), it, names) for it in found]

    protocol = names.protocol
    maps = [_methods(each, names) for each in names.method_tables]
    constants = [_constant(each, names) for each in protocol.constants]
    groups = (
        ("WireConstants", "The protocol's constants.", constants),
        ("WireErrors", "Facts about error codes.", facts(error_lookups(protocol))),
        ("WireActions", "Facts about actions, by tag.", facts(action_lookups(protocol))),
    )
    return [Namespace(name, doc_comment(doc), rows) for name, doc, rows in groups if rows] + maps


def _constant(source: ir.Constant, names: Names) -> Entry:
    if texts := scalars_of_one_type(value := source.value, str):
        typed = f"[String] = [{listed([*map(syntax.scalar, texts)])}]"
    elif isinstance(value, str | int):
        typed = f"{syntax.scalar_type(value)} = {syntax.scalar(value)}"
    elif isinstance(value, float):
        typed = f"Double = {value!r}"
    else:
        typed = f"JSONValue = {syntax.json(value)}"
    return Entry(names.doc(source, INDENT), f"{names.constants[source.name]}: {typed}")


def _methods(table: MethodTable, names: Names) -> Namespace:
    entries = []
    for name, it in table.methods:
        types = map(names.spell, filter(None, [it.params or ir.Primitive.NULL, it.result]))
        type_ = f"{'WireCommand' if it.result else 'WireNotification'}<{', '.join(types)}>"
        entries.append(Entry(names.doc(it, INDENT), f"{name} = {type_}(name: {string(it.name)})"))
    wire_names = [string(each.name) for _, each in table.methods]
    entries.append(_list("allNames: [String]", wire_names, "Every method's name."))
    entries += (_lookup(each.name, each, names) for each in table.sets)
    return Namespace(table.name, doc_comment(table.about), entries)


def _lookup(name: str, lookup: Lookup, names: Names) -> Entry:
    rows = lookup.spelled("{}: {}", syntax.scalar, lambda type_: f"{names.spell(type_)}.self")
    if lookup.is_set:
        return _list(f"{name}: Set<String>", rows, lookup.about)
    return _list(f"{name}: [{lookup.typed(_COLUMNS, ': ')}]", rows or [":"], lookup.about)


def _list(typed_name: str, items: list[str], doc: str) -> Entry:
    return Entry(doc_comment(doc, INDENT), f"{typed_name} = [{listed(items)}]")
