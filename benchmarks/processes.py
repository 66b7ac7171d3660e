"""The time and memory of whole processes, with their children. Memory needs Linux's `/proc`."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from benchmarks import BenchmarkError
from benchmarks.report import Memory, Time

Command: TypeAlias = Sequence[str | Path]

_SAMPLE_SECONDS = 0.002
_MOST_MEMORY_RUNS = 3


def run(command: Command, folder: Path, watch: Callable[[int], None] | None = None) -> str:
    """Run a command to its end, and return what it printed."""
    with _clean_environment() as environment, tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while watch and process.poll() is None:
            watch(process.pid)
            time.sleep(_SAMPLE_SECONDS)
        status = process.wait()
        log.seek(0)
        printed = log.read()
    if status:
        raise BenchmarkError(f"{' '.join(map(str, command))} exited with {status}:\n{printed}")
    return printed


def time_cold(*commands: Command) -> Time:
    """Run commands one after another, in a folder that starts empty."""
    with tempfile.TemporaryDirectory() as folder:
        cpu = _children_cpu()
        wall = time.perf_counter()
        for command in commands:
            run(command, Path(folder))
        return Time(time.perf_counter() - wall, _children_cpu() - cpu)


def peak_memory(command: Command, rounds: int) -> Memory:
    """The most that a command and its children hold at once. Sampling slows them down."""
    samples = [0]
    for _ in range(min(rounds, _MOST_MEMORY_RUNS)):
        with tempfile.TemporaryDirectory() as folder:
            run(command, Path(folder), lambda pid: samples.append(family_memory(pid)))
    if not any(samples):
        raise BenchmarkError("measuring a process's memory needs Linux's /proc")
    return Memory(max(samples))


@contextmanager
def _clean_environment() -> Iterator[dict[str, str]]:
    """An empty home, so that no tool finds a cache, and no setting but the search path."""
    with tempfile.TemporaryDirectory() as home:
        yield {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def family_memory(pid: int, parent_command: bytes | None = None) -> int:
    total = 0
    # A process may end between any two of these reads.
    with suppress(OSError, KeyError):
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:]
        kib = {name: int(size) for name, size, _ in map(str.split, lines)}
        if command == parent_command and kib["Pss_Anon:"] == kib["Anonymous:"]:
            # Between `vfork` and `exec`, a child shows its parent's memory as its own.
            return 0
        # Heap that a fork shares counts once. Mapped files count in full for each process.
        total = (kib["Pss_Anon:"] + kib["Rss:"] - kib["Anonymous:"]) * 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(family_memory(int(each), command) for each in children.read_text().split())
    return total
