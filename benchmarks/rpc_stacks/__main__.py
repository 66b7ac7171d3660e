"""`STACK serve`, `STACK import` or `STACK AT_ONCE`. The last two print wall and CPU seconds."""

import importlib
import sys
import time
from types import ModuleType

_WARM_UP = 64
_ROUND_TRIPS = 2048


def _load(name: str) -> ModuleType:
    return importlib.import_module(f"benchmarks.rpc_stacks.{name}")


def _time_import(name: str) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    _load(name).first_message()
    return time.perf_counter() - wall, time.process_time() - cpu


def _cpu_with_server() -> float:
    """Of this process and its child, which is still running and so is not in `getrusage`."""
    import os
    from pathlib import Path

    ticks = 0
    for children in Path("/proc/self/task").glob("*/children"):
        for pid in children.read_text().split():
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += int(fields[11]) + int(fields[12])
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def _time_round_trips(name: str, at_once: int) -> tuple[float, float]:
    # Not at the top: an import is timed in a process that has loaded nothing for it.
    import asyncio

    async def measure() -> tuple[float, float]:
        server = [sys.executable, "-m", "benchmarks.rpc_stacks", name, "serve"]
        async with _load(name).connect(server) as round_trip:

            async def repeat(times: int) -> None:
                for number in range(times):
                    if (answer := await round_trip(number)) != str(number):
                        raise SystemExit(f"{name} answered {answer!r} to {number}")

            await repeat(_WARM_UP)
            wall, cpu = time.perf_counter(), _cpu_with_server()
            await asyncio.gather(*(repeat(_ROUND_TRIPS // at_once) for _ in range(at_once)))
            wall, cpu = time.perf_counter() - wall, _cpu_with_server() - cpu
        return wall / _ROUND_TRIPS, cpu / _ROUND_TRIPS

    return asyncio.run(measure())


if __name__ == "__main__":
    stack, job = sys.argv[1:]
    if job == "serve":
        _load(stack).serve()
    else:
        print(*(_time_import(stack) if job == "import" else _time_round_trips(stack, int(job))))
