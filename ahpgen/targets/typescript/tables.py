"""The view of `tables.ts`: methods, error codes and actions."""

from ahpgen import ir
from ahpgen.backend.tables import Lookup, MethodTable, lookups
from ahpgen.targets.typescript.expressions import Spelling, codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import key, literal, type_key

_CODECS = "codecs."
_COLUMNS = {int: "number", str: "string", type: "$.Codec<unknown>"}


class Method:
    def __init__(self, method: ir.Method, spelling: Spelling) -> None:
        self.doc = spelling.names.doc(method, "  ", ["readonly"] * method.read_only)
        self.type_key, self.key, types, codecs = type_key(method.name), key(method.name), [], []
        for part, type_ in (("params", method.params), ("result", method.result)):
            if type_:
                optional = "?" * (part == "params" and not method.params_required)
                types.append(f"{part}{optional}: {spelling.type(type_)}")
                codecs.append(f"{part}: {codec_of(type_, spelling.names, _CODECS)}")
        self.types = f"{{ {'; '.join(types)} }}" if types else "{}"
        self.codecs = f"{{ {', '.join(codecs)} }}" if codecs else "{}"


class MethodMap:
    def __init__(self, table: MethodTable, spelling: Spelling) -> None:
        tags = ["methods", f"sender {table.source.sender}"]
        self.name, self.doc = table.name, spelling.names.doc(table.source, tags=tags)
        self.methods = [Method(method, spelling) for _, method in table.methods]


class Table:
    def __init__(self, lookup: Lookup, names: Names) -> None:
        self.name, self.doc = lookup.name, lookup.about
        self.type = f"{'Set' if lookup.is_set else 'Map'}<{lookup.typed(_COLUMNS)}>"
        # A `bigint` is never decoded, so it could not be looked up.
        usable = lookup._replace(rows=[row for row in lookup.rows if literal(row[0])[-1] != "n"])
        self.entries = usable.spelled("[{}, {}]", literal, lambda t: codec_of(t, names, _CODECS))


def tables_view(names: Names) -> dict[str, object] | None:
    protocol, spelling = names.protocol, Spelling(names, "tables")
    method_maps = [MethodMap(table, spelling) for table in names.method_tables]
    sets = [each for table in names.method_tables for each in table.sets]
    tables = [Table(each, names) for each in (*sets, *lookups(protocol))]
    if not method_maps and not tables:
        return None
    coded = [method.codecs for each in method_maps for method in each.methods]
    coded += (codec_of(each.data, names, _CODECS) for each in protocol.error_codes if each.data)
    imports = ['import * as codecs from "./codecs.js";'] if _CODECS in "".join(coded) else []
    if method_maps or protocol.error_codes:
        imports.append('import * as $ from "./runtime/index.js";')
    imports += spelling.import_lines()
    return {"imports": imports, "method_maps": method_maps, "tables": tables}
