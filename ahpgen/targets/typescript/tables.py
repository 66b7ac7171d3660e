"""The view of `tables.ts`: methods, error codes and actions."""

from dataclasses import dataclass

from ahpgen import ir
from ahpgen.targets.typescript.expressions import Spelling, codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import MAX_SAFE_INTEGER, key, literal, type_key

_CODECS = "codecs."


@dataclass(frozen=True, slots=True)
class Method:
    doc: str
    type_key: str
    types: str
    key: str
    codecs: str


@dataclass(frozen=True, slots=True)
class MethodMap:
    name: str
    doc: str
    methods: list[Method]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    type: str
    doc: str
    entries: list[str]


def tables_view(names: Names) -> dict[str, object] | None:
    protocol = names.protocol
    spelling = Spelling(names, "tables")
    method_maps = [
        MethodMap(
            name,
            spelling.doc(each.doc, "methods", f"sender {each.sender}"),
            [_method(method, spelling) for method in each.methods],
        )
        for name, each in zip(names.method_maps, protocol.method_maps, strict=True)
    ]
    tables = _error_tables(names) + _action_tables(protocol.actions)
    if not method_maps and not tables:
        return None
    methods = [method for each in protocol.method_maps for method in each.methods]
    coded = [t for method in methods for t in (method.params, method.result) if t]
    coded += [each.data for each in protocol.error_codes if each.data]
    imports = []
    if any(_CODECS in codec_of(each, names, _CODECS) for each in coded):
        imports.append('import * as codecs from "./codecs.js";')
    if method_maps or protocol.error_codes:
        imports.append('import * as $ from "./runtime/index.js";')
    imports += spelling.import_lines()
    return {"imports": imports, "method_maps": method_maps, "tables": tables}


def _method(method: ir.Method, spelling: Spelling) -> Method:
    types, codecs = [], []
    for part, type_ in (("params", method.params), ("result", method.result)):
        if type_:
            optional = "?" * (part == "params" and not method.params_required)
            types.append(f"{part}{optional}: {spelling.type(type_)}")
            codecs.append(f"{part}: {codec_of(type_, spelling.names, _CODECS)}")
    return Method(
        spelling.doc(method.doc, indent="  "),
        type_key(method.name),
        f"{{ {'; '.join(types)} }}" if types else "{}",
        key(method.name),
        f"{{ {', '.join(codecs)} }}" if codecs else "{}",
    )


def _error_tables(names: Names) -> list[Table]:
    # A code past 53 bits is never decoded, so it could not be looked up.
    codes = [each for each in names.protocol.error_codes if abs(each.code) <= MAX_SAFE_INTEGER]
    if not names.protocol.error_codes:
        return []
    return [
        Table(
            "ERROR_CODES",
            "Map<number, string>",
            "The name of every known error code.",
            [f"[{each.code}, {literal(each.name)}]" for each in codes],
        ),
        Table(
            "ERROR_DATA",
            "Map<number, $.Codec<unknown>>",
            "The codec of an error's `data`, for the codes that define one.",
            [
                f"[{each.code}, {codec_of(each.data, names, _CODECS)}]"
                for each in codes
                if each.data
            ],
        ),
    ]


def _action_tables(actions: tuple[ir.Action, ...]) -> list[Table]:
    if not actions:
        return []
    return [
        Table(
            "CLIENT_DISPATCHABLE",
            "Set<string>",
            "The actions that a client may dispatch. Only the host sends the others.",
            [literal(each.tag) for each in actions if each.client_dispatchable],
        ),
        Table(
            "INTRODUCED_IN",
            "Map<string, string>",
            "The protocol version that added each action, where the source says.",
            [f"[{literal(each.tag)}, {literal(each.since)}]" for each in actions if each.since],
        ),
    ]
