"""The Rust target: a crate on serde and serde_json, with no procedural macros to compile."""

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.support import check_support
from ahpgen.backend.tables import lookups
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.rust.items import Item, Items
from ahpgen.targets.rust.names import RUST, Names, module_name
from ahpgen.targets.rust.syntax import literal
from ahpgen.targets.rust.tables import MethodMap, constant_item, tables


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(RUST, protocol)
    names = Names(protocol)
    modules, maps = _declare(names)
    rows = tables(lookups(protocol))
    templates = Templates("rust", options)
    files = {f"src/{k}.rs": templates.render("module.rs.j2", items=v) for k, v in modules.items()}
    if has_tables := bool(maps or rows):
        files["src/tables.rs"] = templates.render("tables.rs.j2", method_maps=maps, tables=rows)
    non_ascii = not all(symbol.name.isascii() for symbol in names)
    crate = module_name(options.package)
    version = package_version(protocol, options)
    runtime = templates.runtime(f"// {HEADER}\n", secret_tables(protocol, literal))
    return files | {
        "src/lib.rs": templates.render(
            "lib.rs.j2", modules=sorted(modules), has_tables=has_tables, non_ascii=non_ascii
        ),
        **{f"src/{path}": text for path, text in runtime.items()},
        "rustfmt.toml": templates.render("rustfmt.toml.j2"),
        "Cargo.toml": templates.render("Cargo.toml.j2", crate=crate, version=version),
    }


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    _declare(names := Names(protocol))
    return names


def _declare(names: Names) -> tuple[dict[str, list[Item]], list[MethodMap]]:
    items = Items(names)
    for constant in names.protocol.constants:
        items.add(constant, constant_item(constant, names))
    for declaration in names.protocol.types.values():
        items.declare(declaration)
    return items.by_module, [MethodMap(table, names, items) for table in names.method_tables]
