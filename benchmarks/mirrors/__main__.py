"""Measure the languages that are named, or all. Exit status: 1 for a miss, 2 for a failure."""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from benchmarks import REPO, BenchmarkError, workloads
from benchmarks.mirrors import generated_at
from benchmarks.processes import Command
from benchmarks.report import Comparison, Target, Time, best, machine, table

LANGUAGES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

_TARGET = Target("at most", 1.3)
_BEFORE_EXACTNESS = "6d0484c"
"""The last release whose mirrors rounded long numbers."""
_COST_OF_EXACTNESS = Target("at most", 1.1)
_BYTES_IN_A_BATCH = 4_000_000


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.mirrors", description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help=", ".join(LANGUAGES))
    parser.add_argument("--rounds", type=int, default=5, help="runs of each process (default: 5)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.languages if name not in LANGUAGES]:
        parser.error(f"no language is called {unknown[0]}; choose from {', '.join(LANGUAGES)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    heading = machine()
    results: list[Comparison] = []
    for name in dict.fromkeys(arguments.languages or LANGUAGES):
        print(f"Measuring {name}...", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="ahpgen-bench-") as scratch:
            try:
                results += _measure(name, Path(scratch), arguments.rounds)
            # The tests' toolchains report a failed build step as an assertion.
            except (BenchmarkError, AssertionError) as error:
                print(f"error: {error}", file=sys.stderr)
                return 2
    print(f"\n{heading}\n\n{table(results)}")
    return int(any(each.is_miss for each in results))


def _measure(name: str, folder: Path, rounds: int) -> Iterator[Comparison]:
    language = importlib.import_module(f"benchmarks.mirrors.{name}")
    command = _build(language, REPO / "generated", folder / "now")
    earlier = _build(language, generated_at(_BEFORE_EXACTNESS, folder), folder / "earlier")
    contestants = [(command, "ahpgen"), (command, "baseline"), (earlier, "ahpgen")]
    for payload in (workloads.delta(), workloads.chat_state(workloads.TURNS)):
        times: dict[tuple[int, str], list[Time]] = defaultdict(list)
        for number, (program, side) in [*enumerate(contestants)] * rounds:
            for operation, time in _run(program, side, payload, folder):
                times[number, operation].append(time)
        for operation in ("decode", "encode"):
            ours, by_hand, inexact = (best(times[number, operation]) for number in range(3))
            measure = f"{name}: {operation} {payload.label}"
            yield Comparison(measure, ours, language.BASELINE, by_hand, _TARGET)
            yield Comparison(measure, ours, _BEFORE_EXACTNESS, inexact, _COST_OF_EXACTNESS)
    if hasattr(language, "more"):
        yield from language.more(folder)


def _build(language: ModuleType, generated: Path, folder: Path) -> Command:
    folder.mkdir()
    command: Command = language.build(generated, folder)
    return command


def _run(
    command: Command, side: str, payload: workloads.Payload, folder: Path
) -> Iterator[tuple[str, Time]]:
    file = folder / "payload.json"
    count = max(1, _BYTES_IN_A_BATCH // file.write_bytes(payload.text.encode()))
    arguments = [*command, side, payload.type_name, file, str(count)]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise BenchmarkError(f"{side} failed on the {payload.label}:\n{done.stderr}")
    *batches, again = done.stdout.strip().split("\n")
    if json.loads(again) != payload.data:
        raise BenchmarkError(f"{side} altered the {payload.label}")
    for operation, wall, cpu in map(str.split, batches):
        yield operation, Time(float(wall) / count, float(cpu) / count)


if __name__ == "__main__":
    sys.exit(main())
