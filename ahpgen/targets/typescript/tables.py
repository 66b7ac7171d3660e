"""The view of `tables.ts`: methods, error codes and actions."""

from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.tables import Lookup, lookups
from ahpgen.targets.typescript.expressions import Spelling, codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import key, literal, type_key

_CODECS = "codecs."
_COLUMNS = {int: "number", str: "string", type: "$.Codec<unknown>"}


class Method(NamedTuple):
    doc: str
    type_key: str
    types: str
    key: str
    codecs: str


class MethodMap(NamedTuple):
    name: str
    doc: str
    methods: list[Method]


class Table(NamedTuple):
    name: str
    type: str
    doc: str
    entries: list[str]


def tables_view(names: Names) -> dict[str, object] | None:
    protocol = names.protocol
    spelling = Spelling(names, "tables")
    method_maps = [
        MethodMap(
            table.name,
            names.doc(table.source, tags=["methods", f"sender {table.source.sender}"]),
            [_method(method, spelling) for _, method in table.methods],
        )
        for table in names.method_tables
    ]
    sets = [each for table in names.method_tables for each in table.sets]
    tables = [_table(each, names) for each in (*sets, *lookups(protocol))]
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
        spelling.names.doc(method, "  ", ["readonly"] * method.read_only),
        type_key(method.name),
        f"{{ {'; '.join(types)} }}" if types else "{}",
        key(method.name),
        f"{{ {', '.join(codecs)} }}" if codecs else "{}",
    )


def _table(lookup: Lookup, names: Names) -> Table:
    rows = lookup.spelled(literal, lambda type_: codec_of(type_, names, _CODECS))
    if len(lookup.columns) == 1:
        return Table(lookup.name, "Set<string>", lookup.about, [row[0] for row in rows])
    # A `bigint` is never decoded, so it could not be looked up.
    entries = [f"[{key}, {value}]" for key, value in rows if not key.endswith("n")]
    columns = ", ".join(_COLUMNS[each] for each in lookup.columns)
    return Table(lookup.name, f"Map<{columns}>", lookup.about, entries)
