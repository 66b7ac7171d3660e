"""How the host's cost grows with its clients and with its sessions."""

from benchmarks.client_rows import measure
from benchmarks.contestants import Outputs
from benchmarks.report import Comparison, Memory, Target, Time, best

_SCALE = 10
_IN_STEP = Target("at most", 12)
# The workload in `host_load.py`, its larger size, and what that counts.
_ROWS = [
    ("followers", 100, "clients that follow one fast turn"),
    ("sessions", 1000, "sessions with a turn each"),
]


def host_scale(_: Outputs, rounds: int) -> list[Comparison]:
    rows = []
    for workload, size, things in _ROWS:
        sizes = (size, size // _SCALE)
        label = f"{size:,} {things}"
        fewer = f"{sizes[1]:,}"
        runs = [[_measure(workload, each, "time") for each in sizes] for _ in range(rounds)]
        long, short = (best(Time(*each) for each in times) for times in zip(*runs, strict=True))
        rows.append(Comparison(label, long, fewer, short, _IN_STEP))
        more, less = (Memory(int(_measure(workload, each, "memory")[0])) for each in sizes)
        rows.append(Comparison(f"{label}, the host's memory", more, fewer, less, _IN_STEP))
    return rows


def _measure(workload: str, size: int, what: str) -> list[float]:
    return measure("benchmarks.host_load", workload, str(size), what)
