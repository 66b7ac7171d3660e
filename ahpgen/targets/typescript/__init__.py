"""The TypeScript mirror: an npm package of flat declarations and codecs, with no dependencies."""

from ahpgen import ir
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.backend.unions import tag_fields
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.typescript.codecs import codec_view
from ahpgen.targets.typescript.declarations import views
from ahpgen.targets.typescript.expressions import Spelling
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.tables import tables_view

_RUNTIME = Runtime(".ts", prefix="runtime/")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    templates = Templates("typescript", options, runtime=_RUNTIME)
    names = Names(protocol)
    tables = tables_view(names)
    files = {
        "package.json": templates.render(
            "package.json.j2",
            name=options.settings.get("package", options.package.replace("_", "-").lower()),
            version=package_version(protocol, options),
        ),
        "tsconfig.json": templates.render("tsconfig.json.j2"),
        "src/index.ts": templates.render("index.ts.j2", has_tables=bool(tables)),
        "src/codecs.ts": templates.render(
            "codecs.ts.j2", codecs=[codec_view(each, names) for each in protocol.types.values()]
        ),
        "src/types/index.ts": templates.render("types_index.ts.j2", modules=[*names.contents]),
    }
    tags = tag_fields(protocol)
    for file, contents in names.contents.items():
        spelling = Spelling(names, f"types/{file}")
        declarations = [view for each in contents for view in views(each, spelling, tags)]
        files[f"src/types/{file}.ts"] = templates.render(
            "types.ts.j2", imports=spelling.import_lines(), declarations=declarations
        )
    if tables:
        files["src/tables.ts"] = templates.render("tables.ts.j2", **tables)
    return files | {f"src/runtime/{path}": text for path, text in templates.runtime().items()}


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)
