"""The view of the module that tabulates methods, error codes and actions."""

from typing import NamedTuple

from ahpgen import ir
from ahpgen.targets.python import syntax
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.models import Variable
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.syntax import docstring, literal


class TablesModule(NamedTuple):
    tables: list[Variable]
    standard_imports: list[str]
    imports: list[str]


def tables_module(names: Names) -> TablesModule | None:
    protocol = names.protocol
    types = Annotations(names, "tables")
    tables = [
        _method_table(name, method_map, names, types)
        for name, method_map in zip(names.method_maps, protocol.method_maps, strict=True)
    ]
    if protocol.error_codes:
        tables += _error_tables(protocol.error_codes, types)
    if protocol.actions:
        tables += _action_tables(protocol.actions, types)
    if not tables:
        return None
    types.typing("Final")
    types.standard["collections.abc"].add("Mapping")
    runtime = {"._runtime": ["WireMethod"] if protocol.method_maps else []}
    return TablesModule(
        tables,
        syntax.import_lines(types.standard),
        syntax.import_lines({**runtime, **types.for_checkers}),
    )


def _mapping(name: str, types: str, entries: dict[str | int, str], doc: str) -> Variable:
    body = "".join(f"{literal(key)}: {value}, " for key, value in entries.items())
    return Variable(name, f"Final[Mapping[{types}]]", "{" + body + "}", docstring(doc))


def _method_table(name: str, table: ir.MethodMap, names: Names, types: Annotations) -> Variable:
    def entry(method: ir.Method) -> str:
        arguments = [literal(method.name), types.of(method.params) if method.params else "None"]
        arguments.append(types.of(method.result) if method.result else "is_notification=True")
        if method.read_only:
            arguments.append("is_read_only=True")
        return f"WireMethod({', '.join(arguments)})"

    doc = names.describe(table.doc) or f"The methods that the {table.sender} sends."
    return _mapping(name, "str, WireMethod", {m.name: entry(m) for m in table.methods}, doc)


def _error_tables(codes: tuple[ir.ErrorCode, ...], types: Annotations) -> list[Variable]:
    return [
        _mapping(
            "ERROR_CODES",
            "int, str",
            {each.code: literal(each.name) for each in codes},
            "The name of every known error code.",
        ),
        _mapping(
            "ERROR_DATA",
            f"int, {types.typing('Any')}",
            {each.code: types.of(each.data) for each in codes if each.data},
            "The type of an error's `data`, for the codes that define one.",
        ),
    ]


def _action_tables(actions: tuple[ir.Action, ...], types: Annotations) -> list[Variable]:
    def classes(action: ir.Action) -> str:
        return syntax.tuple_of([types.of(ir.Ref(name)) for name in action.structs])

    from_clients = [each.tag for each in actions if each.client_dispatchable]
    return [
        _mapping(
            "ACTION_TYPES",
            "str, tuple[type, ...]",
            {each.tag: classes(each) for each in actions},
            "The classes of each action. There are several where a second tag tells them apart.",
        ),
        Variable(
            "CLIENT_DISPATCHABLE",
            "Final[frozenset[str]]",
            f"frozenset({literal(from_clients) if from_clients else ''})",
            docstring("The actions that a client may dispatch. Only the host sends the others."),
        ),
        _mapping(
            "INTRODUCED_IN",
            "str, str",
            {each.tag: literal(each.since) for each in actions if each.since},
            "The protocol version that added each action, where the source says.",
        ),
    ]
