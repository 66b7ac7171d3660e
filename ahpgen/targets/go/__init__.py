"""The Go mirror: one package for `encoding/json`, with a file per source folder."""

from collections.abc import Mapping

from ahpgen import ir
from ahpgen.backend.recursion import Recursion
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import GO, Names, package_name
from ahpgen.targets.go.tables import constant, tables

_RUNTIME = Runtime(".go", '{% include "head.go.j2" %}\n', {"wiretypes": "name"})


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(GO, protocol)
    templates, package = Templates("go", options, runtime=_RUNTIME), package_name(options.package)
    # A bare name could be that of a package in the standard library.
    module = options.settings.get("module", f"generated/{package}")
    files = {"go.mod": templates.render("go.mod.j2", module=module)}
    for stem, (view, context) in declare(Names(protocol)).items():
        template = "tables.go.j2" if stem == "tables" else "types.go.j2"
        files[f"{stem}.go"] = templates.render(
            template, name=package, imports=sorted(view.imports), types=view.types, **context
        )
    return files | templates.runtime(name=package)


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    declare(names := Names(protocol))
    return names


def declare(names: Names) -> dict[str, tuple[Declarations, Mapping[str, object]]]:
    """The types of each file, and the rest of its template's context."""
    protocol, recursion = names.protocol, Recursion(names.protocol)
    views = {stem: Declarations(names, recursion) for stem in names.contents}
    for each in protocol.types.values():
        views[names.file(each)].add(each)
    files: dict[str, tuple[Declarations, Mapping[str, object]]] = {}
    for stem, view in views.items():
        constants = (each for each in names.contents[stem] if isinstance(each, ir.Constant))
        files[stem] = view, {"values": [constant(each, names, view.imports) for each in constants]}
    if protocol.method_maps or protocol.error_codes or protocol.actions:
        files["tables"] = (inline := Declarations(names, recursion)), tables(names, inline)
    return files
