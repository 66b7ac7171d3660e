"""The view of `tables.ts`: methods, error codes and actions."""

from collections.abc import Iterator

from ahpgen import ir
from ahpgen.backend.tables import Lookup, MethodTable, lookups
from ahpgen.targets.typescript.expressions import Spelling, codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import is_bigint, key, literal, type_key

_CODECS = "codecs."
_COLUMNS = {int: "number", str: "string", type: "$.Codec<unknown>"}


class Method:
    def __init__(self, method: ir.Method, spelling: Spelling) -> None:
        self.doc = spelling.names.doc(method, "  ", ["readonly"] if method.read_only else [])
        self.type_key = type_key(method.name)
        self.key = key(method.name)
        types = []
        codecs = []
        for part, type_ in (("params", method.params), ("result", method.result)):
            if type_:
                label = "params?" if part == "params" and not method.params_required else part
                types.append(f"{label}: {spelling.type(type_)}")
                codecs.append(f"{part}: {codec_of(type_, spelling.names, _CODECS)}")
        self.types = f"{{ {'; '.join(types)} }}" if types else "{}"
        self.codecs = f"{{ {', '.join(codecs)} }}" if codecs else "{}"


class MethodMap:
    def __init__(self, table: MethodTable, spelling: Spelling) -> None:
        tags = ["methods", f"sender {table.source.sender}"]
        self.name = table.name
        self.doc = spelling.names.doc(table.source, tags=tags)
        self.methods = [Method(method, spelling) for _, method in table.methods]


class Table:
    def __init__(self, lookup: Lookup, names: Names) -> None:
        self.name = lookup.name
        self.doc = lookup.about
        self.type = f"{'Set' if lookup.is_set else 'Map'}<{lookup.typed(_COLUMNS)}>"
        # A `bigint` is never decoded, so it could not be looked up.
        usable = lookup._replace(rows=[row for row in lookup.rows if not is_bigint(row[0])])
        self.entries = usable.spelled("[{}, {}]", literal, lambda t: codec_of(t, names, _CODECS))


def tables_view(names: Names) -> dict[str, object] | None:
    protocol = names.protocol
    spelling = Spelling(names, "tables")
    method_maps = [MethodMap(table, spelling) for table in names.method_tables]
    sets = [each for table in names.method_tables for each in table.sets]
    tables = [Table(each, names) for each in (*sets, *lookups(protocol))]
    if not method_maps and not tables:
        return None
    imports = []
    if any(map(_has_named_codec, _payloads(protocol))):
        imports.append('import * as codecs from "./codecs.js";')
    if method_maps or protocol.error_codes:
        imports.append('import * as $ from "./runtime/index.js";')
    imports += spelling.import_lines()
    return {"imports": imports, "method_maps": method_maps, "tables": tables}


def _payloads(protocol: ir.Protocol) -> Iterator[ir.Type]:
    for table in protocol.method_maps:
        for method in table.methods:
            yield from filter(None, (method.params, method.result))
    yield from (each.data for each in protocol.error_codes if each.data)


def _has_named_codec(type_: ir.Type) -> bool:
    if isinstance(type_, ir.MapOf):
        return _has_named_codec(type_.value)
    if isinstance(type_, ir.Ref | ir.EnumSubset):
        return True
    return any(map(_has_named_codec, ir.inner_types(type_)))
