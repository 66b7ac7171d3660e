"""The C# target: a project of System.Text.Json models for netstandard2.0 and net8.0."""

import re
from collections import defaultdict

from ahpgen import ir
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.naming import WINDOWS_DEVICES, Scope
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.csharp.expressions import Expressions
from ahpgen.targets.csharp.models import TypeView, alias_view, enum_view, object_view
from ahpgen.targets.csharp.syntax import identifier
from ahpgen.targets.csharp.tables import table_views
from ahpgen.targets.csharp.unions import union_view

_RUNTIME = Runtime(".cs", "// {{ header }}\n\n", {"WireTypes": "root"})
# An assembly's version has at most four parts, of 16 bits each.
_VERSION = re.compile(r"[0-9]{1,4}([.][0-9]{1,4}){1,3}")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    types = Expressions(protocol, options)
    templates = Templates("csharp", options, runtime=_RUNTIME)
    root = types.names.root
    files = {
        f"{root}.csproj": templates.render(
            "project.csproj.j2", root=root, version=_version(protocol)
        )
    }

    def add(path: str, template: str, **context: object) -> None:
        files[f"{path}.generated.cs"] = templates.render(f"{template}.cs.j2", root=root, **context)

    for path, text in templates.runtime(root=root).items():
        files[f"Runtime/{path.removesuffix('.cs').title()}.generated.cs"] = text
    modules: defaultdict[str, list[TypeView]] = defaultdict(list)
    for each in protocol.types.values():
        modules[each.module].append(_view(each, types))
    stems = Scope(["Tables", *WINDOWS_DEVICES], fold=str.casefold)
    for module, views in sorted(modules.items()):
        wanted = identifier(module or "Types")
        stem = stems.claim(wanted, f"{wanted}Types")
        add(stem, "models", types=views)
        add(f"Converters/{stem}", "converters", types=views)
    if tables := table_views(types):
        add("Tables", "tables", tables=tables)
    return files


def _view(declaration: ir.Declaration, types: Expressions) -> TypeView:
    match declaration:
        case ir.Struct():
            return object_view(declaration, types)
        case ir.Union():
            return union_view(declaration, types)
        case ir.Alias():
            return alias_view(declaration, types)
    return enum_view(declaration, types)


def _version(protocol: ir.Protocol) -> str:
    version = (protocol.version or "").replace("-", ".")
    return version if _VERSION.fullmatch(version) else "0.0.0"
