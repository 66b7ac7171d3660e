"""The Go mirror: one package for `encoding/json`, with a file per source folder."""

from collections import defaultdict

from ahpgen.backend.templating import Runtime, Templates
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import Names, package_name
from ahpgen.targets.go.tables import constant, tables

_RUNTIME = Runtime(".go", '{% include "head.go.j2" %}\n', {"wiretypes": "name"})


def render(protocol: Protocol, options: TargetOptions) -> Files:
    templates, names = Templates("go", options, runtime=_RUNTIME), Names(protocol)
    package = package_name(options.package)
    # A bare name could be that of a package in the standard library.
    module = options.settings.get("module", f"generated/{package}")
    files = {"go.mod": templates.render("go.mod.j2", module=module)}
    files |= templates.runtime(name=package)

    def source(template: str, view: Declarations, **context: object) -> str:
        imports = sorted(view.imports)
        return templates.render(
            template, name=package, imports=imports, types=view.types, **context
        )

    folders = declare(names)
    values = defaultdict(list)
    for name, each in zip(names.constants, protocol.constants, strict=True):
        values[each.module].append(constant(name, each, names, folders[each.module].imports))
    for folder, view in folders.items():
        files[names.claim_file(folder)] = source("types.go.j2", view, values=values[folder])
    if protocol.method_maps or protocol.error_codes or protocol.actions:
        inline = Declarations(names)
        context = tables(names, inline)
        files["tables.go"] = source("tables.go.j2", inline, values=[], **context)
    return files


def declare(names: Names) -> dict[str, Declarations]:
    """The types of each source folder."""
    folders: dict[str, Declarations] = defaultdict(lambda: Declarations(names))
    for each in names.protocol.types.values():
        folders[each.module].add(each)
    return folders
