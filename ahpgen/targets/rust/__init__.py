"""The Rust target: a crate on serde and serde_json, with no procedural macros to compile."""

import re

from ahpgen.backend.templating import Runtime, Templates
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.rust.items import Items
from ahpgen.targets.rust.names import Names, module_name
from ahpgen.targets.rust.tables import constant_item, method_maps, tables

_RUNTIME = Runtime(".rs")
_NON_ASCII_CODE = re.compile(r"^(?! *//).*[^\x00-\x7f]", re.MULTILINE)


def render(protocol: Protocol, options: TargetOptions) -> Files:
    names = Names(protocol)
    items = Items(names)
    for constant in protocol.constants:
        if item := constant_item(constant, names):
            items.add(constant, item)
    for declaration in protocol.types.values():
        items.declare(declaration)
    maps, rows = method_maps(names, items), tables(protocol)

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
        "Cargo.toml.j2", crate=module_name(options.package), version=_version(protocol.version)
    )
    return files


def _version(version: str | None) -> str:
    """The protocol's version as the three numbers that Cargo wants. A date gives its own three."""
    if not version or not re.fullmatch(r"[0-9]{1,9}([.-][0-9]{1,9}){0,2}", version):
        return "0.0.0"
    return ".".join([*(str(int(part)) for part in re.split("[.-]", version)), "0", "0"][:3])
