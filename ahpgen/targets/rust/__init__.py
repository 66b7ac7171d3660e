"""The Rust target: a crate on serde and serde_json, with no procedural macros to compile."""

import re

from ahpgen import ir
from ahpgen.backend.support import check_support
from ahpgen.backend.tables import lookups
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.rust.items import Items
from ahpgen.targets.rust.names import RUST, Names, module_name
from ahpgen.targets.rust.tables import MethodMap, constant_item, method_map, tables

_RUNTIME = Runtime(".rs")
_NON_ASCII_CODE = re.compile(r"^(?! *//).*[^\x00-\x7f]", re.MULTILINE)


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(RUST, protocol)
    items, maps = _declare(Names(protocol))
    rows = tables(lookups(protocol))
    templates = Templates("rust", options, runtime=_RUNTIME)
    files = {
        f"src/{module}.rs": templates.render("module.rs.j2", items=declared)
        for module, declared in items.by_module.items()
    }
    if maps or rows:
        files["src/tables.rs"] = templates.render("tables.rs.j2", method_maps=maps, tables=rows)
    files["src/lib.rs"] = templates.render(
        "lib.rs.j2",
        modules=sorted(items.by_module),
        has_tables=bool(maps or rows),
        non_ascii=any(not t.isascii() and _NON_ASCII_CODE.search(t) for t in files.values()),
    )
    files |= {f"src/{path}": text for path, text in templates.runtime().items()}
    files["rustfmt.toml"] = templates.render("rustfmt.toml.j2")
    files["Cargo.toml"] = templates.render(
        "Cargo.toml.j2",
        crate=module_name(options.package),
        version=package_version(protocol, options),
    )
    return files


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    _declare(names := Names(protocol))
    return names


def _declare(names: Names) -> tuple[Items, list[MethodMap]]:
    items = Items(names)
    for constant in names.protocol.constants:
        items.add(constant, constant_item(constant, names))
    for declaration in names.protocol.types.values():
        items.declare(declaration)
    return items, [method_map(table, names, items) for table in names.method_tables]
