"""Ratios, their targets and the table that shows them."""

import os
import platform
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

MIB = 2**20


@dataclass(frozen=True, slots=True)
class Time:
    wall: float
    cpu: float

    @property
    def amount(self) -> float:
        return self.wall

    def __str__(self) -> str:
        return f"{_duration(self.wall)} (CPU {_duration(self.cpu)})"


@dataclass(frozen=True, slots=True)
class Memory:
    amount: int

    def __str__(self) -> str:
        return f"{_three_digits(self.amount / MIB)} MiB"


@dataclass(frozen=True, slots=True)
class Target:
    kind: Literal["faster", "at most", "under"]
    factor: float


@dataclass(frozen=True, slots=True)
class Comparison:
    measure: str
    ours: Time | Memory
    other_name: str
    other: Time | Memory
    target: Target | None = None
    """`None` for a figure that is only there for scale."""

    @property
    def share(self) -> float:
        return self.ours.amount / self.other.amount

    @property
    def is_miss(self) -> bool:
        match self.target:
            case Target("faster", factor):
                return self.ours.amount * factor > self.other.amount
            case Target("at most", factor):
                return self.share > factor
            case Target("under", factor):
                return self.share >= factor
        return False

    def cells(self) -> list[str]:
        ratio = f"{self.share:.2f}x"
        goal = ""
        result = ""
        if self.target:
            goal = f"{self.target.kind} {self.target.factor:g}x"
            result = "MISS" if self.is_miss else "met"
            if self.target.kind == "faster":
                ratio = f"{1 / self.share:.2f}x faster"
                goal = f"{self.target.factor:g}x faster"
        other = f"{self.other_name}: {self.other}"
        return [self.measure, str(self.ours), other, ratio, goal, result]


def best(times: Iterable[Time]) -> Time:
    """The least disturbed run: other work on the machine only ever adds time."""
    return min(times, key=lambda time: time.wall)


def mean(times: Collection[Time]) -> Time:
    return Time(fmean(time.wall for time in times), fmean(time.cpu for time in times))


def machine() -> str:
    """Call it before measuring."""
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}, load {os.getloadavg()[0]:.2f} at the start."


def table(comparisons: Iterable[Comparison]) -> str:
    """A Markdown table that also reads well as plain text."""
    header = ["Measure", "ahpgen", "Compared with", "Ratio", "Target", "Result"]
    rows = [header, *(each.cells() for each in comparisons)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{_three_digits(seconds)} s"
    if seconds >= 1e-3:
        return f"{_three_digits(seconds * 1e3)} ms"
    return f"{_three_digits(seconds * 1e6)} µs"


def _three_digits(number: float) -> str:
    return f"{number:.{2 if number < 10 else 1 if number < 100 else 0}f}"
