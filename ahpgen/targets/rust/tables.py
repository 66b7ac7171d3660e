"""The views of constants, methods, error codes and actions."""

import json
from dataclasses import dataclass

from ahpgen import ir
from ahpgen.naming import Scope
from ahpgen.targets.rust.items import Item, Items, Place
from ahpgen.targets.rust.names import Names, module_name, type_name
from ahpgen.targets.rust.syntax import is_spellable, literal

_SCALAR_TYPES: dict[type, str] = {str: "&str", bool: "bool", int: "i64", float: "f64"}


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    wire_name: str
    signature: str
    doc: str


@dataclass(frozen=True, slots=True)
class MethodMap:
    name: str
    methods: list[Method]
    doc: str


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    row_type: str
    rows: list[str]
    doc: str


def constant_item(constant: ir.Constant, names: Names) -> Item | None:
    """`None` for a value that holds text which Rust has no string for."""
    name, value = names.constants[constant.name], constant.value
    text = json.dumps(value, ensure_ascii=False)
    if not is_spellable(text):
        return None
    values = value if isinstance(value, list) else [value]
    scalars = [each for each in values if isinstance(each, ir.Scalar) and is_spellable(each)]
    if len(scalars) == len(values) and len(set(map(type, scalars))) == 1:
        type_, spelled = _SCALAR_TYPES[type(scalars[0])], ", ".join(map(literal, scalars))
        if isinstance(value, list):
            type_, spelled = f"&[{type_}]", f"&[{spelled}]"
        head = f"pub const {name}: {type_} = {spelled};"
    else:
        head = (
            f"pub static {name}: std::sync::LazyLock<json::Value> =\n"
            f"    std::sync::LazyLock::new(|| wire::constant({literal(text)}));"
        )
    return Item(name, head, doc=names.comment(constant.doc))


def method_maps(names: Names, items: Items) -> list[MethodMap]:
    maps = names.protocol.method_maps
    modules = Scope().claim_all([each.name for each in maps], module_name)
    return [
        MethodMap(
            module,
            _methods(each, names, items),
            names.comment(each.doc) or f"/// The methods that the {each.sender} sends.\n",
        )
        for module, each in zip(modules, maps, strict=True)
    ]


def _methods(method_map: ir.MethodMap, names: Names, items: Items) -> list[Method]:
    def spell(type_: ir.Type, *hint: str) -> str:
        return items.spell(type_, Place(method_map, hint, by_value=False, path="crate::"))

    methods = [each for each in method_map.methods if is_spellable(each.name)]
    markers = Scope().claim_all([each.name for each in methods], type_name, separator="")
    views = []
    for marker, method in zip(markers, methods, strict=True):
        signature = spell(method.params, marker, "Params") if method.params else "()"
        if method.params and not method.params_required:
            signature = f"Option<{signature}>"
        if method.result:
            signature += f" => {spell(method.result, marker, 'Result')}"
        doc = names.comment(method.doc, "    ")
        views.append(Method(marker, literal(method.name), signature, doc))
    return views


def tables(protocol: ir.Protocol) -> list[Table]:
    found = []
    if protocol.error_codes:
        rows = _rows([(each.code, each.name) for each in protocol.error_codes])
        found.append(Table("ERROR_CODES", "(i64, &str)", rows, "Each error code, with its name."))
    if actions := protocol.actions:
        found += [
            Table(
                "CLIENT_DISPATCHABLE",
                "&str",
                _rows([(each.tag,) for each in actions if each.client_dispatchable]),
                "The actions that a client may dispatch. Only the host sends the others.",
            ),
            Table(
                "INTRODUCED_IN",
                "(&str, &str)",
                _rows([(each.tag, each.since) for each in actions if each.since]),
                "Each action with the protocol version that added it, where the source says.",
            ),
        ]
    return found


def _rows(rows: list[tuple[ir.Scalar, ...]]) -> list[str]:
    cells = [list(map(literal, row)) for row in rows if all(map(is_spellable, row))]
    return [row[0] if len(row) == 1 else f"({', '.join(row)})" for row in cells]
