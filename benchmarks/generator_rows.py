"""The rows that time whole processes: generating, checking and importing."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import BenchmarkError, contestants
from benchmarks.contestants import PACKAGE, PYDANTIC_MODULE, Outputs
from benchmarks.processes import peak_memory, run, time_cold
from benchmarks.report import MIB, Comparison, Memory, Target, Time, best
from benchmarks.workloads import payloads, write_scaled_protocol

_PEER = "datamodel-code-generator"
_TIME_IMPORT = """
import time
wall, cpu = time.perf_counter(), time.process_time()
import {module}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""
_OUR_ROUND_TRIP = "models.dumps(models.loads(name, text))"
_PYDANTIC_ROUND_TRIP = (
    "getattr(models, name).model_validate_json(text)"
    ".model_dump_json(by_alias=True, exclude_unset=True)"
)
_ROUND_TRIP = """
import sys, pathlib, {module} as models
name, path = sys.argv[1], pathlib.Path("payload.json")
text = path.read_text("utf-8")
path.write_text({expression}, "utf-8")
"""


def generate(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    _verify(outputs.our_models, PACKAGE, _OUR_ROUND_TRIP)
    _verify(outputs.schema_models, PYDANTIC_MODULE, _PYDANTIC_ROUND_TRIP)
    _verify(outputs.chain_models, PYDANTIC_MODULE, _PYDANTIC_ROUND_TRIP)
    command = contestants.ahpgen_to_python()
    ours, alone, chain = _interleave(
        rounds,
        partial(time_cold, command),
        partial(time_cold, contestants.datamodel_codegen(outputs.schema)),
        partial(time_cold, *contestants.typescript_chain()),
    )
    measure = "`types/` to Python"
    yield Comparison(measure, ours, _PEER, alone, Target("faster", 5))
    yield Comparison(measure, ours, "TypeScript chain", chain, Target("faster", 10))
    peak, limit = peak_memory(command), Memory(100 * MIB)
    yield Comparison(f"{measure}, peak memory", peak, "limit", limit, Target("under", 1))


def check(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    ours, peer = _interleave(
        rounds,
        partial(
            time_cold, contestants.ahpgen("check", "--config", outputs.project / "ahpgen.yaml")
        ),
        partial(time_cold, contestants.datamodel_codegen(outputs.schema)),
    )
    yield Comparison("`ahpgen check`, nine targets", ours, _PEER, peer, Target("faster", 2))


def import_models(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    ours, peer = _interleave(
        rounds * 2,
        partial(_time_import, outputs.our_models, PACKAGE),
        partial(_time_import, outputs.schema_models, PYDANTIC_MODULE),
    )
    yield Comparison("Import all models", ours, "pydantic", peer, Target("faster", 8))


def protocol_scale(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    folder = outputs.scratch / "scaled"
    write_scaled_protocol(folder, copies=10)
    large, usual = contestants.ahpgen_to_python(folder), contestants.ahpgen_to_python()
    slow, fast = _interleave(rounds, partial(time_cold, large), partial(time_cold, usual))
    measure, target = "Ten times the protocol", Target("at most", 12)
    yield Comparison(measure, slow, "`types/`", fast, target)
    yield Comparison(
        f"{measure}, peak memory", peak_memory(large), "`types/`", peak_memory(usual), target
    )


def _interleave(rounds: int, *measures: Callable[[], Time]) -> list[Time]:
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [best(times) for times in zip(*results, strict=True)]


def _time_import(folder: Path, module: str) -> Time:
    code = _TIME_IMPORT.format(module=module)
    return Time(*map(float, run([sys.executable, "-W", "ignore", "-c", code], folder).split()))


def _verify(folder: Path, module: str, expression: str) -> None:
    """A generator has done the job only if its models read and write the payloads."""
    code = _ROUND_TRIP.format(module=module, expression=expression)
    file = folder / "payload.json"
    for payload in payloads():
        file.write_text(payload.text, "utf-8")
        run([sys.executable, "-c", code, payload.type_name], folder)
        if json.loads(file.read_bytes()) != payload.data:
            raise BenchmarkError(f"the models in {folder} alter the {payload.label}")
