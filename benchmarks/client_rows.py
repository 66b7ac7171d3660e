"""How the cost of a stream grows with its length, through the scripted host and the client."""

import json
import sys

from benchmarks import REPO
from benchmarks.contestants import Outputs
from benchmarks.processes import run
from benchmarks.report import Comparison, Memory, Target, Time, best

_SCALE = 10
_IN_STEP = Target("at most", 12)
# The workload in `streams.py`, its consumer, the pieces in the shorter run, and what those are.
_ROWS = {
    "terminal output, fast consumer": ("terminal", "fast", 1024, "4 MiB"),
    "terminal output, slow consumer": ("terminal", "slow", 1024, "4 MiB"),
    "answer, fast consumer": ("answer", "fast", 2000, "2,000 deltas"),
    "answer, slow consumer": ("answer", "slow", 2000, "2,000 deltas"),
    "parts in a turn": ("parts", "fast", 1000, "1,000 parts"),
    "dispatches, with output between": ("burst", "fast", 500, "500 actions"),
}


def stream_scale(_: Outputs, rounds: int) -> list[Comparison]:
    rows = []
    for label, (workload, consumer, pieces, shorter) in _ROWS.items():
        sizes = (pieces * _SCALE, pieces)
        runs = [[_measure(workload, consumer, size) for size in sizes] for _ in range(rounds)]
        long, short = (best(Time(*each) for each in times) for times in zip(*runs, strict=True))
        rows.append(Comparison(f"Ten times the {label}", long, shorter, short, _IN_STEP))
        more, less = (
            Memory(int(_measure(workload, consumer, size, "memory")[0])) for size in sizes
        )
        rows.append(Comparison(f"Ten times the {label}, memory", more, shorter, less, _IN_STEP))
    return rows


def _measure(workload: str, consumer: str, pieces: int, what: str = "time") -> list[float]:
    return measure("benchmarks.streams", workload, consumer, str(pieces), what)


def measure(module: str, *arguments: str) -> list[float]:
    """In a process of its own, which imports the client from the work tree."""
    path = f"PYTHONPATH={REPO / 'client'}:{REPO / 'generated/python'}"
    command = ["env", path, sys.executable, "-m", module]
    figures: list[float] = json.loads(run([*command, *arguments], REPO))
    return figures
