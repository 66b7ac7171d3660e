"""The view of the module that tabulates methods, error codes and actions."""

from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.tables import Lookup, action_lookups, error_lookups
from ahpgen.targets.python import syntax
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.models import Variable
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.syntax import docstring, literal, tuple_of


class TablesModule(NamedTuple):
    tables: list[Variable]
    standard_imports: list[str]
    imports: list[str]


def tables_module(names: Names) -> TablesModule | None:
    protocol, types = names.protocol, Annotations(names, "tables")
    tables = []
    for table in names.method_tables:
        entries = [f"{literal(m.name)}: {_method(m, types)}" for m in table.source.methods]
        tables.append(_mapping(table.name, "str, WireMethod", entries, table.about))
        tables += (_lookup(each, types) for each in table.sets)
    tables += (_lookup(each, types) for each in error_lookups(protocol))
    if protocol.actions:
        entries = [
            f"{literal(each.tag)}: {tuple_of([types.of(ir.Ref(name)) for name in each.structs])}"
            for each in protocol.actions
        ]
        about = "The classes of each action. There are several where a second tag tells them apart."
        tables.append(_mapping("ACTION_TYPES", "str, tuple[type, ...]", entries, about))
    tables += (_lookup(each, types) for each in action_lookups(protocol))
    if not tables:
        return None
    types.typing("Final")
    types.standard["collections.abc"].add("Mapping")
    imports = {"._runtime": ["WireMethod"] if protocol.method_maps else [], **types.for_checkers}
    return TablesModule(tables, syntax.import_lines(types.standard), syntax.import_lines(imports))


def _method(method: ir.Method, types: Annotations) -> str:
    arguments = [literal(method.name), types.of(method.params) if method.params else "None"]
    arguments.append(types.of(method.result) if method.result else "is_notification=True")
    return f"WireMethod({', '.join(arguments + ['is_read_only=True'] * method.read_only)})"


def _lookup(lookup: Lookup, types: Annotations) -> Variable:
    entries = lookup.spelled("{}: {}", literal, types.of)
    if lookup.is_set:
        items = f"frozenset({tuple_of(entries) if entries else ''})"
        return Variable(lookup.name, "Final[frozenset[str]]", items, docstring(lookup.about))
    columns = (types.typing("Any") if each is type else each.__name__ for each in lookup.columns)
    return _mapping(lookup.name, ", ".join(columns), entries, lookup.about)


def _mapping(name: str, types: str, entries: list[str], about: str) -> Variable:
    body = "".join(f"{each}, " for each in entries)
    return Variable(name, f"Final[Mapping[{types}]]", "{" + body + "}", docstring(about))
