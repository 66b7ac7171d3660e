"""The view of the module that tabulates methods, error codes and actions."""

from collections.abc import Iterator

from ahpgen import ir
from ahpgen.backend.python.syntax import docstring, literal, tuple_of
from ahpgen.backend.tables import Lookup, action_lookups, error_lookups
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.models import Variable
from ahpgen.targets.python.names import Names


class TablesModule:
    def __init__(self, names: Names) -> None:
        types = Annotations(names, "tables")
        self.tables = [*_tables(names, types)]
        types.typing("Final")
        types.standard["collections.abc"].add("Mapping")
        types.for_checkers["._runtime"] = {"WireMethod"} if names.method_tables else set()
        self.standard_imports = types.standard_imports()
        self.imports = import_lines(types.for_checkers)


def _tables(names: Names, types: Annotations) -> Iterator[Variable]:
    for table in names.method_tables:
        entries = [f"{literal(m.name)}: {_method(m, types)}" for m in table.source.methods]
        yield _mapping(table.name, "str, WireMethod", entries, table.about)
        yield from (_lookup(each, types) for each in table.sets)
    yield from (_lookup(each, types) for each in error_lookups(names.protocol))
    if actions := names.protocol.actions:
        classes = ((x.tag, [types.of(ir.Ref(name)) for name in x.structs]) for x in actions)
        entries = [f"{literal(tag)}: {tuple_of(each)}" for tag, each in classes]
        about = "The classes of each action. There are several where a second tag tells them apart."
        yield _mapping("ACTION_TYPES", "str, tuple[type, ...]", entries, about)
    yield from (_lookup(each, types) for each in action_lookups(names.protocol))


def _method(method: ir.Method, types: Annotations) -> str:
    arguments = [literal(method.name), types.of(method.params) if method.params else "None"]
    arguments.append(types.of(method.result) if method.result else "is_notification=True")
    if method.read_only:
        arguments.append("is_read_only=True")
    return f"WireMethod({', '.join(arguments)})"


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
