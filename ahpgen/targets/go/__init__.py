"""The Go mirror: one package for `encoding/json`, with a file per source folder."""

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.go.declarations import Declarations
from ahpgen.targets.go.names import GO, Names, package_name
from ahpgen.targets.go.syntax import quote
from ahpgen.targets.go.tables import Tables


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(GO, protocol)
    templates = Templates("go", options)
    package = package_name(options.package)
    # A bare name could be that of a package in the standard library.
    module = options.settings.get("module", f"generated/{package}")
    files = {"go.mod": templates.render("go.mod.j2", module=module)}
    for stem, view in declare(Names(protocol)).items():
        template = "tables.go.j2" if stem == "tables" else "types.go.j2"
        context = vars(view) | {"name": package, "imports": sorted(view.imports)}
        files[f"{stem}.go"] = templates.render(template, **context)
    replacements = {"wiretypes": package} | secret_tables(protocol, quote, "\t")
    return files | templates.runtime(templates.render("head.go.j2"), replacements)


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    declare(names := Names(protocol))
    return names


def declare(names: Names) -> dict[str, Declarations]:
    protocol = names.protocol
    files = {stem: Declarations(names) for stem in names.contents}
    for each in (*protocol.constants, *protocol.types.values()):
        files[names.file(each)].add(each)
    has_tables = protocol.method_maps or protocol.error_codes or protocol.actions
    return files | {"tables": Tables(names)} if has_tables else files
