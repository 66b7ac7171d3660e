"""The C# mirror beside plain records, both through JsonSerializer."""

import json
from pathlib import Path

from tests.mirrors.languages import csharp

BASELINE = "plain records"


def build(generated: Path, folder: Path) -> list[str | Path]:
    csharp.install()
    sources = sorted((generated / "csharp").rglob("*.generated.cs"))
    sources.append(Path(__file__).parent / "programs" / "csharp.cs")
    program = folder / "bench.dll"
    options = "-target:exe", "-optimize", "-define:NET7_0_OR_GREATER;NETCOREAPP3_0_OR_GREATER"
    csharp.compile_sources(program, sources, csharp.net8_references(), *options)
    (folder / "bench.runtimeconfig.json").write_text(json.dumps(csharp.RUNTIME_CONFIG))
    # On one core, .NET waits a second before each tier of optimization, which outlasts the warm-up.
    return ["env", "DOTNET_TC_CallCountingDelayMs=0", csharp.ROOT / "dotnet", program]
