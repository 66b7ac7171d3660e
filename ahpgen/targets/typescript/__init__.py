"""The TypeScript mirror: an npm package of flat declarations and codecs, with no dependencies."""

import re

from ahpgen import ir
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.typescript.codecs import codec_view
from ahpgen.targets.typescript.declarations import View, constant_view, tag_fields, type_views
from ahpgen.targets.typescript.expressions import Spelling
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.tables import tables_view

_RUNTIME = Runtime(".ts", prefix="runtime/")
_SEMANTIC_VERSION = re.compile(r"[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    templates = Templates("typescript", options, runtime=_RUNTIME)
    names = Names(protocol)
    tables = tables_view(names)
    version = _SEMANTIC_VERSION.fullmatch(protocol.version or "")
    files = {
        "package.json": templates.render(
            "package.json.j2",
            name=options.settings.get("package", options.package.replace("_", "-").lower()),
            version=version[0] if version else "0.0.0",
        ),
        "tsconfig.json": templates.render("tsconfig.json.j2"),
        "src/index.ts": templates.render("index.ts.j2", has_tables=bool(tables)),
        "src/codecs.ts": templates.render(
            "codecs.ts.j2", codecs=[codec_view(each, names) for each in protocol.types.values()]
        ),
        "src/types/index.ts": templates.render("types_index.ts.j2", modules=names.files.values()),
        **_declaration_files(names, templates),
    }
    if tables:
        files["src/tables.ts"] = templates.render("tables.ts.j2", **tables)
    return files | {f"src/runtime/{path}": text for path, text in templates.runtime().items()}


def _declaration_files(names: Names, templates: Templates) -> Files:
    protocol = names.protocol
    tags = tag_fields(protocol)
    spellings = {module: Spelling(names, f"types/{file}") for module, file in names.files.items()}
    views: dict[str, list[View]] = {module: [] for module in names.files}
    for name, constant in zip(names.constants, protocol.constants, strict=True):
        views[constant.module].append(constant_view(name, constant, spellings[constant.module]))
    for each in protocol.types.values():
        views[each.module] += type_views(each, spellings[each.module], tags)
    return {
        f"src/types/{file}.ts": templates.render(
            "types.ts.j2", imports=spellings[module].import_lines(), declarations=views[module]
        )
        for module, file in names.files.items()
    }
