"""C#, with the .NET 8 SDK and no package feed."""

import json
import re
import shutil

from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.csharp.names import Names
from tests.mirrors.corpus import Suite
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import CACHE, install_from_conda, run
from tests.support import REPO

LIMITS = {
    Limit.FRACTION_IN_INTEGER,
    Limit.PAST_53_BITS,
    Limit.PAST_DOUBLE,
    Limit.WIDE_BITSET,
    Limit.SURROGATE_IN_KEY,
}

ROOT = CACHE / "dotnet8" / "lib" / "dotnet"
DRIVERS = REPO / "tests" / "mirrors" / "drivers"
ENVIRONMENT = {
    "DOTNET_ROOT": ROOT,
    "DOTNET_CLI_HOME": CACHE / "dotnet8",
    "DOTNET_CLI_TELEMETRY_OPTOUT": 1,
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
    "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "true",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": 1,
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1,
}
RUNTIME_CONFIG = {
    "runtimeOptions": {
        "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"},
        "configProperties": {"System.Globalization.Invariant": True},
    }
}


def install():
    install_from_conda("dotnet8", "dotnet-sdk=8")


def build(suites, folder):
    projects = [write_mirror("csharp", suite, folder / suite.package) for suite in suites]
    awkward = Suite("names", load_protocol([DRIVERS / "csharp_names.ts"]))
    projects.append(write_mirror("csharp", awkward, folder / "names", {"namespace": "Acme.System"}))
    unions = next(suite for suite in suites if suite.package == "unions")
    for suite, namespace in (unions, "Records"), (awkward, "AwkwardRecords"):
        settings = {"namespace": namespace, "records": True}
        projects.append(write_mirror("csharp", suite, folder / namespace, settings))
    sources = [sorted(project.rglob("*.generated.cs")) for project in projects]
    # The polyfills are the same in every project, and an assembly can hold them only once.
    together = sources[0] + [p for each in sources[1:] for p in each if "Polyfills." not in p.name]
    compile_sources(folder / "standard.dll", together, _netstandard_references())

    dotnet(projects[0], "build")
    library = next(projects[0].glob("bin/Debug/net8.0/*.dll"))
    shutil.copy(library, folder)
    example, printed = _example()
    (folder / "Example.cs").write_text(example, encoding="utf-8")
    (folder / "Suites.cs").write_text(_suite_table(suites), encoding="utf-8")
    compile_sources(
        folder / "driver.dll",
        [*together[len(sources[0]) :], *folder.glob("*.cs"), *DRIVERS.glob("csharp_*.cs")],
        [library, *net8_references()],
        "-target:exe",
    )
    (folder / "driver.runtimeconfig.json").write_text(json.dumps(RUNTIME_CONFIG))
    command = [ROOT / "dotnet", folder / "driver.dll"]
    assert run(*command, "example") == printed
    run(*command, "behaviour")
    return command


def dotnet(project, *arguments):
    """Work from the generated manifest. Its netstandard2.0 half would need a package feed."""
    (project / "nuget.config").write_text(
        "<configuration><packageSources><clear/></packageSources></configuration>"
    )
    properties = "TargetFrameworks=net8.0", "NuGetAudit=false", "UseAppHost=false"
    options = "-warnaserror", "--disable-build-servers", *(f"-p:{each}" for each in properties)
    return run(ROOT / "dotnet", *arguments, *options, cwd=project, env=ENVIRONMENT)


def net8_references():
    return [*ROOT.glob("packs/Microsoft.NETCore.App.Ref/8.*/ref/net8.0/*.dll")]


def _netstandard_references():
    """.NET Standard 2.0's own API, and the System.Text.Json that the SDK has for .NET Framework."""
    (sdk,) = ROOT.glob("sdk/8.*")
    packages = (
        "System.Text.Json System.Text.Encodings.Web System.Memory System.Buffers "
        "System.Threading.Tasks.Extensions Microsoft.Bcl.AsyncInterfaces"
    )
    return [
        sdk / "ref" / "netstandard.dll",
        sdk / "ref" / "mscorlib.dll",
        *(sdk / f"Sdks/Microsoft.NET.Sdk/tools/net472/{name}.dll" for name in packages.split()),
    ]


def compile_sources(output, sources, references, *options):
    arguments = ["-nologo", "-nostdlib", "-langversion:12", "-nullable:enable", "-warnaserror"]
    arguments += ["-warn:9999", "-target:library", *options, f'-out:"{output}"']
    arguments += [f'-doc:"{output.with_suffix(".xml")}"']
    arguments += [*(f'-r:"{each}"' for each in references), *(f'"{each}"' for each in sources)]
    output.with_suffix(".rsp").write_text("\n".join(arguments), encoding="utf-8")
    (compiler,) = ROOT.glob("sdk/8.*/Roslyn/bincore/csc.dll")
    run(ROOT / "dotnet", compiler, "-noconfig", f"@{output.with_suffix('.rsp')}", env=ENVIRONMENT)


def _example():
    """The manual's example as a class, and what the manual says that it prints."""
    page = (REPO / "docs" / "mirrors" / "csharp.md").read_text(encoding="utf-8")
    code, printed = (
        re.search(f"```{tag}\n(.*?)```", page, re.DOTALL)[1] for tag in ("csharp", "text")
    )
    usings, _, body = code.partition("\n\n")
    method = f"public static void Run() {{\n{body}}}"
    return f"using System;\n{usings}\ninternal static class Example {{ {method} }}\n", printed


def _suite_table(suites):
    lines = ["#pragma warning disable CS0612", "internal static class Suites {"]
    lines.append("public static readonly System.Func<int, string, string>[] All = [")
    for suite in suites:
        names = Names(suite.protocol, TargetOptions(package=suite.package))
        lines.append("(type, json) => type switch {")
        for index, each in enumerate(suite.protocol.types.values()):
            converter = f"{names.root}.Converters.{names.converters[each.name]}.Instance"
            own_route = f"json, j => {converter}.Deserialize(j), {converter}.Serialize"
            if each.name in names.types and suite.package == "exact":
                call = f"EveryRoute({own_route})"
            elif each.name in names.types:
                variant = ", v => Driver.Variant(v.Variant)" if isinstance(each, ir.Union) else ""
                call = f"Run<{names.root}.{names.types[each.name]}>(json{variant})"
            else:
                call = f"RunAlias({own_route})"
            lines.append(f"{index} => Driver.{call},")
        lines.append("_ => throw new System.ArgumentException(nameof(type)) },")
    return "\n".join([*lines, "]; }\n"])
