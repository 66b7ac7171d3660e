"""The views of constants, methods, error codes and actions, each group in an enum without cases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ahpgen import ir
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.models import INDENT, listed
from ahpgen.targets.swift.names import Names, member_names
from ahpgen.targets.swift.syntax import doc_comment, string

_ANY_TYPE = "any WireValue.Type"


@dataclass(frozen=True, slots=True)
class Entry:
    doc: str
    declaration: str


@dataclass(frozen=True, slots=True)
class Namespace:
    kind: ClassVar[str] = "namespace"
    name: str
    doc: str
    entries: list[Entry]


def constant(source: ir.Constant, names: Names) -> Entry:
    value = source.value
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        typed = f"[String] = [{listed([syntax.json(item) for item in value])}]"
    elif value is None or isinstance(value, list | dict):
        typed = f"JSONValue = {syntax.json(value)}"
    elif isinstance(value, float):
        typed = f"Double = {value!r}"
    else:
        typed = f"{syntax.scalar_type(value)} = {syntax.scalar(value)}"
    return Entry(names.doc(source.doc, INDENT), f"{names.constants[source.name]}: {typed}")


def methods(table: ir.MethodMap, names: Names) -> Namespace:
    entries = []
    wire_names = [each.name for each in table.methods]
    for method, name in zip(table.methods, member_names(wire_names, ["allNames"]), strict=True):
        params = names.spell(method.params or ir.Primitive.NULL)
        type_ = f"WireNotification<{params}>"
        if method.result:
            type_ = f"WireCommand<{params}, {names.spell(method.result)}>"
        declaration = f"{name} = {type_}(name: {string(method.name)})"
        entries.append(Entry(names.doc(method.doc, INDENT), declaration))
    entries.append(_list("allNames: [String]", map(string, wire_names), "Every method's name."))
    doc = names.doc(table.doc) or doc_comment(f"The methods that the {table.sender} sends.")
    return Namespace(names.claim(table.name), doc, entries)


def namespaces(constants: list[Entry], names: Names) -> list[Namespace]:
    groups = (
        ("WireConstants", "The protocol's constants.", constants),
        ("WireErrors", "Facts about error codes.", _errors(names)),
        ("WireActions", "Facts about actions, by tag.", _actions(names)),
    )
    return [Namespace(name, doc_comment(doc), entries) for name, doc, entries in groups if entries]


def _list(typed_name: str, items: Iterable[str], doc: str) -> Entry:
    return Entry(doc_comment(doc, INDENT), f"{typed_name} = [{listed(list(items))}]")


def _table(typed_name: str, entries: Mapping[str, str], doc: str) -> Entry:
    return _list(typed_name, [f"{key}: {value}" for key, value in entries.items()] or [":"], doc)


def _errors(names: Names) -> list[Entry]:
    codes = [each for each in names.protocol.error_codes if each.code in syntax.INT64]
    if not codes:
        return []
    return [
        _table(
            "names: [Int64: String]",
            {str(each.code): string(each.name) for each in codes},
            "The name of every known error code.",
        ),
        _table(
            f"dataTypes: [Int64: {_ANY_TYPE}]",
            {str(each.code): f"{names.spell(each.data)}.self" for each in codes if each.data},
            "The type of an error's `data`, for the codes that define one.",
        ),
    ]


def _actions(names: Names) -> list[Entry]:
    actions = names.protocol.actions
    if not actions:
        return []
    return [
        _list(
            "clientDispatchable: Set<String>",
            [string(each.tag) for each in actions if each.client_dispatchable],
            "The actions that a client may dispatch. Only the host sends the others.",
        ),
        _table(
            "introducedIn: [String: String]",
            {string(each.tag): string(each.since) for each in actions if each.since},
            "The protocol version that added each action, where the source says.",
        ),
    ]
