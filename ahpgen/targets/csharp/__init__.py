"""The C# target: a project of System.Text.Json models for netstandard2.0 and net8.0."""

import json
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.csharp.expressions import Expressions
from ahpgen.targets.csharp.models import (
    TypeView,
    alias_view,
    enum_view,
    former_name_view,
    object_view,
)
from ahpgen.targets.csharp.names import CSHARP, Names
from ahpgen.targets.csharp.tables import table_views
from ahpgen.targets.csharp.unions import union_view

_PLACEHOLDERS = {
    "WireExtensions": "extensions",
    "partial class": "'partial ' ~ keyword",
    # A record would otherwise print its properties, secrets included.
    "override string ToString() => WireOutput": "('sealed ' if keyword == 'record' else '')"
    " ~ 'override string ToString() => WireOutput'",
    "WireTypes": "root",
    "SensitiveKeys = []": "'SensitiveKeys = ' ~ sensitive_keys",
}
_RUNTIME = Runtime(".cs", "// {{ header }}\n\n", _PLACEHOLDERS)
_LARGEST_ASSEMBLY_NUMBER = 65534


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(CSHARP, protocol)
    types, templates = (
        Expressions(protocol, options),
        Templates("csharp", options, runtime=_RUNTIME),
    )
    root, version = types.names.root, package_version(protocol, options, _LARGEST_ASSEMBLY_NUMBER)
    shared = {"root": root, "keyword": "record" if types.names.records else "class"}
    keys, extensions = json.dumps(protocol.sensitive_keys), types.names.extensions
    runtime = templates.runtime(**shared, sensitive_keys=keys, extensions=extensions)
    if types.names.records:
        runtime["records.cs"] = templates.render("records.cs.j2", root=root)
    sources = {
        f"Runtime/{path.removesuffix('.cs').title()}": text for path, text in runtime.items()
    }
    for stem, contents in types.names.contents.items():
        if views := [_view(each, types) for each in contents if not isinstance(each, ir.Constant)]:
            for path, template in ((stem, "models"), (f"Converters/{stem}", "converters")):
                sources[path] = templates.render(f"{template}.cs.j2", **shared, types=views)
    if tables := table_views(types):
        sources["Tables"] = templates.render("tables.cs.j2", root=root, tables=tables)
    project = templates.render("project.csproj.j2", root=root, version=version)
    return {f"{root}.csproj": project} | {
        f"{path}.generated.cs": text for path, text in sources.items()
    }


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol, options)


def _view(declaration: ir.Declaration, types: Expressions) -> TypeView:
    match declaration:
        case ir.Struct():
            return object_view(declaration, types)
        case ir.Union():
            return union_view(declaration, types)
        case ir.Alias() if struct := types.names.renamed_struct(declaration):
            return former_name_view(declaration, struct, types)
        case ir.Alias():
            return alias_view(declaration, types)
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            return enum_view(declaration, types)
        case _:
            assert_never(declaration)
