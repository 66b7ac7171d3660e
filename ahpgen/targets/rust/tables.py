"""The views of constants, methods, error codes and actions."""

import json
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import INT64
from ahpgen.backend.tables import Lookup, MethodTable
from ahpgen.targets.rust.items import Item, Items, Place
from ahpgen.targets.rust.names import Names
from ahpgen.targets.rust.rustdoc import doc_comment
from ahpgen.targets.rust.syntax import literal

_SCALAR_TYPES: dict[type, str] = {str: "&str", bool: "bool", int: "i64", float: "f64"}


class Method(NamedTuple):
    name: str
    wire_name: str
    signature: str
    doc: str


class Table(NamedTuple):
    name: str
    row_type: str
    rows: list[str]
    doc: str


class MethodMap(NamedTuple):
    name: str
    methods: list[Method]
    doc: str
    sets: list[Table]


def _is_large(value: ir.Scalar) -> bool:
    return isinstance(value, int) and value not in INT64


def constant_item(constant: ir.Constant, names: Names) -> Item:
    name, value = names.constants[constant.name], constant.value
    values = value if isinstance(value, list) else [value]
    scalars = [each for each in values if isinstance(each, ir.Scalar) and not _is_large(each)]
    if len(scalars) == len(values) and len(set(map(type, scalars))) == 1:
        type_, spelled = _SCALAR_TYPES[type(scalars[0])], ", ".join(map(literal, scalars))
        if isinstance(value, list):
            type_, spelled = f"&[{type_}]", f"&[{spelled}]"
        head = f"pub const {name}: {type_} = {spelled};"
    else:
        text = json.dumps(value, ensure_ascii=False)
        head = (
            f"pub static {name}: std::sync::LazyLock<json::Value> =\n"
            f"    std::sync::LazyLock::new(|| wire::constant({literal(text)}));"
        )
    return Item(name, head, doc=names.doc(constant))


def method_map(table: MethodTable, names: Names, items: Items) -> MethodMap:
    def spell(type_: ir.Type, *hint: str) -> str:
        return items.spell(type_, Place(table.source, hint, by_value=False, path="crate::"))

    methods = []
    for marker, method in table.methods:
        signature = spell(method.params, marker, "Params") if method.params else "()"
        if method.params and not method.params_required:
            signature = f"Option<{signature}>"
        if method.result:
            signature += f" => {spell(method.result, marker, 'Result')}"
        methods.append(Method(marker, literal(method.name), signature, names.doc(method, "    ")))
    return MethodMap(table.name, methods, doc_comment(table.about), tables(table.sets))


def tables(found: list[Lookup]) -> list[Table]:
    """A type is no value in Rust, so a table of types is left out."""

    def row(cells: list[str]) -> str:
        return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"

    return [
        Table(
            each.name,
            row([_SCALAR_TYPES[c] for c in each.columns]),
            [*map(row, each.spelled(literal))],
            each.about,
        )
        for each in found
        if type not in each.columns
    ]
