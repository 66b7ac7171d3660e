"""A generated client and server beside pygls and the official MCP SDK."""

import sys
from collections.abc import Iterator

from benchmarks import REPO
from benchmarks.contestants import Outputs, ahpgen
from benchmarks.processes import run
from benchmarks.report import Comparison, Target, Time, best

_TARGET = Target("faster", 2)
_SHARED = REPO.parent / "shared"
# Neither source is in a package, so a clone may lack them.
_PROTOCOLS = {
    "lsp": (_SHARED / "lsp/metaModel.json", "pygls", "LSP hover"),
    "mcp": (_SHARED / "mcp/schema.json", "mcp", "MCP tool call"),
}


def rpc(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for name, (source, peer, job) in _PROTOCOLS.items():
        if not source.exists():
            print(f"Skipping {name.upper()}: there is no {source}", file=sys.stderr)
            continue
        generate = ahpgen("generate", source, "--target=python", f"--package={name}_models")
        path = outputs.compiled([*generate, "--out=out"]) / "out" / "python"
        command = ["env", f"PYTHONPATH={path}", sys.executable, "-m", "benchmarks.rpc_stacks"]
        for label, argument in (
            (f"Import and first message, {name.upper()}", "import"),
            (f"Round trip, {job}", "1"),
            (f"Round trip, {job}, 32 at once", "32"),
        ):
            runs = [
                [_time([*command, f"{side}_{name}", argument]) for side in ("our", "their")]
                for _ in range(rounds)
            ]
            ours, theirs = map(best, zip(*runs, strict=True))
            if argument != "import":
                label += f" ({1 / ours.wall:,.0f} against {1 / theirs.wall:,.0f} a second)"
            yield Comparison(label, ours, peer, theirs, _TARGET)


def _time(command: list[str]) -> Time:
    return Time(*map(float, run(command, REPO).splitlines()[-1].split()))
