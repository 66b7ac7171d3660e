"""The C# target: a project of System.Text.Json models for netstandard2.0 and net8.0."""

import json

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.backend.versions import package_version
from ahpgen.backend.views import view_of
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.csharp.models import AliasView, EnumView, ObjectView
from ahpgen.targets.csharp.names import CSHARP, Names
from ahpgen.targets.csharp.tables import table_views
from ahpgen.targets.csharp.unions import UnionView

_LARGEST_ASSEMBLY_NUMBER = 65534

symbols = Names


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(CSHARP, protocol)
    names = Names(protocol, options)
    templates = Templates("csharp", options)
    shared = {"root": names.root, "keyword": "record" if names.records else "class"}
    runtime = templates.runtime(f"// {HEADER}\n\n", _replacements(names))
    if names.records:
        runtime["records.cs"] = templates.render("records.cs.j2", **shared)
    code = {f"Runtime/{path.removesuffix('.cs').title()}": text for path, text in runtime.items()}
    for stem, contents in names.contents.items():
        if not (declared := [each for each in contents if not isinstance(each, ir.Constant)]):
            continue
        views = [view_of(x, names, ObjectView, UnionView, AliasView, EnumView) for x in declared]
        for path, template in ((stem, "models"), (f"Converters/{stem}", "converters")):
            code[path] = templates.render(f"{template}.cs.j2", **shared, types=views)
    if tables := table_views(names):
        code["Tables"] = templates.render("tables.cs.j2", **shared, tables=tables)
    version = package_version(protocol, options, _LARGEST_ASSEMBLY_NUMBER)
    project = templates.render("project.csproj.j2", **shared, version=version)
    return {f"{names.root}.csproj": project} | {f"{k}.generated.cs": v for k, v in code.items()}


def _replacements(names: Names) -> dict[str, str]:
    replacements = {"WireTypes": names.root}
    if names.records:
        replacements["partial class"] = "partial record"
        # A record would otherwise print its properties, secrets included.
        printing = "override string ToString() => WireOutput"
        replacements[printing] = f"sealed {printing}"
    return replacements | secret_tables(names.protocol, json.dumps, outer="    ")
