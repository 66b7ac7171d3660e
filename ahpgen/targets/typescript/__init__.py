"""The TypeScript mirror: an npm package of flat declarations and codecs, with no dependencies."""

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.typescript.codecs import Codecs
from ahpgen.targets.typescript.declarations import Declarations
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import literal
from ahpgen.targets.typescript.tables import tables_view


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    templates = Templates("typescript", options)
    names = Names(protocol)
    tables = tables_view(names)
    codecs = [*map(Codecs(names).of, protocol.types.values())]
    name = options.settings.get("package", options.package.replace("_", "-").lower())
    version = package_version(protocol, options)
    files = {
        "package.json": templates.render("package.json.j2", name=name, version=version),
        "tsconfig.json": templates.render("tsconfig.json.j2"),
        "src/index.ts": templates.render("index.ts.j2", has_tables=bool(tables)),
        "src/codecs.ts": templates.render("codecs.ts.j2", codecs=codecs),
        "src/types/index.ts": templates.render("types_index.ts.j2", modules=[*names.contents]),
    }
    for file in names.contents:
        view = Declarations(names, file)
        files[f"src/types/{file}.ts"] = templates.render(
            "types.ts.j2", imports=view.import_lines(), declarations=view.views
        )
    if tables:
        files["src/tables.ts"] = templates.render("tables.ts.j2", **tables)
    runtime = templates.runtime(f"// {HEADER}\n", secret_tables(protocol, literal, "  "))
    return files | {f"src/runtime/{path}": text for path, text in runtime.items()}


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)
