"""The views of constants, methods, error codes and actions."""

import json
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import INT64, scalars_of_one_type
from ahpgen.backend.tables import Lookup, MethodTable
from ahpgen.targets.rust.items import Item, Items, Place
from ahpgen.targets.rust.names import Names
from ahpgen.targets.rust.syntax import doc_comment, literal

_SCALAR_TYPES: dict[type, str] = {str: "&str", bool: "bool", int: "i64", float: "f64"}


class Method(NamedTuple):
    name: str
    wire_name: str
    signature: str
    doc: str


class Table:
    def __init__(self, lookup: Lookup) -> None:
        self.name = lookup.name
        self.doc = lookup.about
        types = lookup.typed(_SCALAR_TYPES)
        self.row_type = types if lookup.is_set else f"({types})"
        self.rows = lookup.spelled("({}, {})", literal)


def tables(found: list[Lookup]) -> list[Table]:
    """A type is no value in Rust, so a table of types is left out."""
    return [Table(each) for each in found if type not in each.columns]


class MethodMap:
    def __init__(self, table: MethodTable, names: Names, items: Items) -> None:
        def spell(type_: ir.Type, *hint: str) -> str:
            return items.spell(type_, Place(table.source, hint, by_value=False, path="crate::"))

        self.name = table.name
        self.doc = doc_comment(table.about)
        self.sets = tables(table.sets)
        self.methods = []
        for marker, it in table.methods:
            signature = spell(it.params, marker, "Params") if it.params else "()"
            if it.params and not it.params_required:
                signature = f"Option<{signature}>"
            if it.result:
                signature += f" => {spell(it.result, marker, 'Result')}"
            self.methods.append(Method(marker, literal(it.name), signature, names.doc(it, "    ")))


def constant_item(constant: ir.Constant, names: Names) -> Item:
    name = names.constants[constant.name]
    value = constant.value
    doc = names.doc(constant)
    scalars = scalars_of_one_type(value if isinstance(value, list) else [value])
    if scalars and all(each in INT64 for each in scalars if isinstance(each, int)):
        type_ = _SCALAR_TYPES[type(scalars[0])]
        spelled = ", ".join(map(literal, scalars))
        if isinstance(value, list):
            type_ = f"&[{type_}]"
            spelled = f"&[{spelled}]"
        return Item(name, f"pub const {name}: {type_} = {spelled};", doc=doc)
    lazy = "std::sync::LazyLock"
    text = literal(json.dumps(value, ensure_ascii=False))
    head = f"pub static {name}: {lazy}<json::Value> =\n    {lazy}::new(|| wire::constant({text}));"
    return Item(name, head, doc=doc)
