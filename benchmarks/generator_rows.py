"""The rows that time whole processes: generating, checking and importing."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import contestants
from benchmarks.contestants import PACKAGE, PYDANTIC_MODULE, Outputs
from benchmarks.processes import Command, peak_memory, run, time_cold
from benchmarks.report import Comparison, Target, Time, best
from benchmarks.workloads import delta, write_scaled_protocol

_PEER = "datamodel-code-generator"
_TIME_FIRST_DECODE = """
import json, sys, time
name, text = sys.argv[1:]
wall, cpu = time.perf_counter(), time.process_time()
import {module} as models
{decode}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""
_DECODES = {
    PACKAGE: "models.loads(name, text)",
    PYDANTIC_MODULE: "getattr(models, name).model_validate_json(text)",
}


def generate(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for label, source in contestants.PUBLISHED_SCHEMAS.items():
        if not source.exists():
            print(f"Skipping {label}: there is no {source}", file=sys.stderr)
            continue
        ours = contestants.ahpgen_to_python(source)
        _import(outputs.compiled(ours) / "out" / "python", PACKAGE)
        peer = contestants.datamodel_codegen(source)
        yield from _time_and_memory(f"Generate, {label}", ours, peer, rounds)


def github(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    """The largest input has a row of its own, since it takes minutes."""
    source = contestants.GITHUB
    ours = contestants.ahpgen_to_python(source)
    peer = contestants.datamodel_codegen(source)
    folder = outputs.compiled(ours, peer)
    _import(folder / "out" / "python", PACKAGE)
    yield from _time_and_memory("Generate, GitHub's REST API", ours, peer, rounds)
    options = ("--target=python", f"--package={PACKAGE}", "--out", folder / "out")
    our_check = contestants.ahpgen("check", source, *options)
    peer_check = [*contestants.datamodel_codegen(source, folder), "--check"]
    yield from _time_and_memory("Check, GitHub's REST API", our_check, peer_check, rounds)


def _time_and_memory(label: str, ours: Command, peer: Command, rounds: int) -> Iterator[Comparison]:
    fast, slow = _interleave(rounds, partial(time_cold, ours), partial(time_cold, peer))
    yield Comparison(label, fast, _PEER, slow, Target("faster", 4))
    small = peak_memory(ours, rounds)
    large = peak_memory(peer, rounds)
    yield Comparison(f"{label}, peak memory", small, _PEER, large, Target("under", 1))


def from_typescript(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    ours = contestants.ahpgen_to_python(contestants.WEBHOOK_TYPES)
    chain = contestants.typescript_chain(contestants.WEBHOOK_TYPES)
    _import(outputs.compiled(ours) / "out" / "python", PACKAGE)
    fast, slow = _interleave(rounds, partial(time_cold, ours), partial(time_cold, *chain))
    measure = "Generate, the webhooks' TypeScript"
    yield Comparison(measure, fast, "TypeScript chain", slow, Target("faster", 10))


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
    events = json.loads(contestants.WEBHOOK_EXAMPLES.read_bytes())
    # The first example lacks a key that the schema requires.
    push = next(each["examples"][1] for each in events if each["name"] == "push")
    webhooks = outputs.compiled(contestants.ahpgen_to_python(contestants.WEBHOOKS)) / "out/python"
    for label, models, schema, payload in (
        ("AHP", outputs.our_models, outputs.schema, (delta().type_name, delta().text)),
        ("GitHub's webhooks", webhooks, contestants.WEBHOOKS, ("PushEvent", json.dumps(push))),
    ):
        theirs = outputs.compiled(contestants.datamodel_codegen(schema))
        ours, peer = _interleave(
            rounds * 2,
            partial(_time_first_decode, models, PACKAGE, *payload),
            partial(_time_first_decode, theirs, PYDANTIC_MODULE, *payload),
        )
        yield Comparison(
            f"Import and first decode, {label}", ours, "pydantic", peer, Target("faster", 10)
        )


def protocol_scale(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    folder = outputs.scratch / "scaled"
    write_scaled_protocol(folder, copies=10)
    large, usual = map(contestants.ahpgen_to_python, (folder, contestants.TYPES))
    slow, fast = _interleave(rounds, partial(time_cold, large), partial(time_cold, usual))
    measure = "Ten times the protocol"
    target = Target("at most", 12)
    yield Comparison(measure, slow, "`types/`", fast, target)
    yield Comparison(
        f"{measure}, peak memory",
        peak_memory(large, rounds),
        "`types/`",
        peak_memory(usual, rounds),
        target,
    )


def _interleave(rounds: int, *measures: Callable[[], Time]) -> list[Time]:
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [best(times) for times in zip(*results, strict=True)]


def _import(folder: Path, module: str) -> None:
    run([sys.executable, "-c", f"import {module}"], folder)


def _time_first_decode(folder: Path, module: str, type_name: str, text: str) -> Time:
    code = _TIME_FIRST_DECODE.format(module=module, decode=_DECODES[module])
    printed = run([sys.executable, "-W", "ignore", "-c", code, type_name, text], folder)
    return Time(*map(float, printed.split()))
