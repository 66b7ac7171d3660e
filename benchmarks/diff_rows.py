"""The rows that time `ahpgen.diff` on a change, and on one that is ten times as large."""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import ahpgen
from benchmarks import BenchmarkError
from benchmarks.contestants import Outputs
from benchmarks.diff_workloads import WORKLOADS, Workload
from benchmarks.report import Comparison, Target, Time, best, mean

_SIZE = 200


def diff_scale(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for label, make in WORKLOADS.items():
        # A batch of small runs is as long as the large one, so both pay for full collections.
        batches = [make(_SIZE * 10)], [make(_SIZE)] * 10
        times = [
            [mean([_time(each, outputs.scratch) for each in batch]) for batch in batches]
            for _ in range(rounds)
        ]
        large, small = map(best, zip(*times, strict=True))
        measure = f"Diff, {_SIZE * 10:,} {label}"
        yield Comparison(measure, large, str(_SIZE), small, Target("at most", 12))


def _time(workload: Workload, folder: Path) -> Time:
    """Reading both sides counts, and starting Python does not."""
    old = folder / f"old{workload.suffix}"
    new = folder / f"new{workload.suffix}"
    old.write_text(workload.old, "utf-8")
    new.write_text(workload.new, "utf-8")
    wall = time.perf_counter()
    cpu = time.process_time()
    result = ahpgen.diff(old, new)
    taken = Time(time.perf_counter() - wall, time.process_time() - cpu)
    found = Counter(each.rule.id for each in result.findings)
    if found != workload.findings:
        raise BenchmarkError(f"the diff found {dict(found)}, and not {workload.findings}")
    return taken
