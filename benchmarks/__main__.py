"""Run the rows that are named, or all of them. Exit status: 1 for a miss, 2 for a failure."""

import argparse
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    BenchmarkError,
    client_rows,
    codec_rows,
    diff_rows,
    footprint_rows,
    generator_rows,
    host_rows,
    rpc_rows,
)
from benchmarks.contestants import Outputs
from benchmarks.report import Comparison, machine, table

ROWS = {
    "generate": generator_rows.generate,
    "github": generator_rows.github,
    "typescript": generator_rows.from_typescript,
    "check": generator_rows.check,
    "import": generator_rows.import_models,
    "footprint": footprint_rows.footprint,
    "decode": codec_rows.decode,
    "strict": codec_rows.strict,
    "encode": codec_rows.encode,
    "orjson": codec_rows.with_orjson,
    "memory": codec_rows.memory,
    "rpc": rpc_rows.rpc,
    "protocol-scale": generator_rows.protocol_scale,
    "state-scale": codec_rows.state_scale,
    "diff-scale": diff_rows.diff_scale,
    "stream-scale": client_rows.stream_scale,
    "host-scale": host_rows.host_scale,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=5, help="runs of each process (default: 5)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}; choose from {', '.join(ROWS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    heading = machine()
    results: list[Comparison] = []
    with tempfile.TemporaryDirectory(prefix="ahpgen-bench-") as scratch:
        outputs = Outputs(Path(scratch))
        for name in dict.fromkeys(arguments.rows or ROWS):
            print(f"Measuring {name}...", file=sys.stderr)
            try:
                results += ROWS[name](outputs, arguments.rounds)
            except BenchmarkError as error:
                print(f"error: {error}", file=sys.stderr)
                return 2
    print(f"\nPython {platform.python_version()}, {heading}\n")
    print(table(results))
    return int(any(each.is_miss for each in results))


if __name__ == "__main__":
    sys.exit(main())
