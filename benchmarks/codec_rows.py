"""The rows that time decoding and encoding, and weigh what is decoded."""

import gc
import importlib
import json
import time
import timeit
import tracemalloc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from benchmarks import BenchmarkError, peer_models, workloads
from benchmarks.contestants import PACKAGE, TYPES, Outputs, import_from
from benchmarks.report import Comparison, Memory, Target, Time, best, mean
from benchmarks.workloads import TURNS, Payload

# Short enough to fit between two interruptions by the scheduler.
_BATCH_SECONDS = 0.002
_SECONDS_PER_ROUND = 1
_FOR_SCALE = {
    "model_validate_json": "`model_validate_json`",
    "msgspec": "msgspec",
    "json": "bare `json`",
}
_DECODE_TARGETS = (0.75, 1.0, 1.25)
_STATE_ONLY = (Target("at most", 1), None, None)


@dataclass(frozen=True, slots=True)
class _Codec:
    """Statements, since a wrapping function would cost a tenth of a small payload's time."""

    decode: str
    """An expression of `text`."""
    encode: str
    """An expression of `model`."""
    names: dict[str, Any]

    def read(self, text: str) -> Any:
        return eval(self.decode, {**self.names, "text": text})

    def write(self, model: object) -> Any:
        return eval(self.encode, {**self.names, "model": model})


def decode(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for payload, factor in zip(workloads.payloads(), _DECODE_TARGETS, strict=True):
        codecs = _codecs(outputs, payload)
        names = ("ahpgen", "pydantic", *_FOR_SCALE)
        ours, peer, *others = _race(rounds, *(_decoding(codecs[name], payload) for name in names))
        measure = f"Decode, {payload.label}"
        yield Comparison(measure, ours, "pydantic", peer, Target("at most", factor))
        for name, other in zip(_FOR_SCALE.values(), others, strict=True):
            yield Comparison(measure, ours, name, other)


def strict(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for payload, target in zip(workloads.payloads(), _STATE_ONLY, strict=True):
        codecs = _codecs(outputs, payload)
        timers = (_decoding(codecs[name], payload) for name in ("strict", "pydantic"))
        ours, peer = _race(rounds, *timers)
        yield Comparison(f"Decode strictly, {payload.label}", ours, "pydantic", peer, target)


def encode(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for payload, target in zip(workloads.payloads(), _STATE_ONLY, strict=True):
        codecs = _codecs(outputs, payload)
        names = ("ahpgen", "pydantic", "pydantic with orjson")
        ours, *peer = _race(rounds, *(_encoding(codecs[name], payload) for name in names))
        yield Comparison(f"Encode, {payload.label}", ours, "pydantic", best(peer), target)


def with_orjson(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    for verb, prepare in (("Decode", _decoding), ("Encode", _encoding)):
        for payload in workloads.payloads():
            codecs = _codecs(outputs, payload)
            names = ("orjson", "pydantic", "pydantic with orjson")
            ours, *peer = _race(rounds, *(prepare(codecs[name], payload) for name in names))
            measure = f"{verb} with `orjson`, {payload.label}"
            yield Comparison(measure, ours, "pydantic", best(peer), Target("under", 1))


def memory(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    state = workloads.chat_state(TURNS)
    codecs = _codecs(outputs, state)
    measure = f"Memory, {state.label}"
    ours = _weigh(codecs["ahpgen"], state)
    peer = _weigh(codecs["pydantic"], state)
    yield Comparison(measure, ours, "pydantic", peer, Target("at most", 0.5))
    yield Comparison(measure, ours, "msgspec", _weigh(codecs["msgspec"], state))
    yield Comparison(measure, ours, "bare `json`", _weigh(codecs["json"], state))


def state_scale(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    usual = workloads.chat_state(TURNS)
    long = workloads.chat_state(TURNS * 10)
    codecs = _codecs(outputs, long)
    target = Target("at most", 12)
    for verb, prepare in (("Decode", _decoding), ("Encode", _encoding)):
        # Raced apart, or one would pay for collections that the other has brought on.
        for name, note, goal in (("ahpgen", "", target), ("json", ", bare `json` alone", None)):
            timers = prepare(codecs[name], long), prepare(codecs[name], usual)
            # A full collection comes in some batches only, so the best one would leave it out.
            slow, fast = map(mean, _batches(rounds, timers, sizes=[1, 10]))
            yield Comparison(f"{verb}, {long.label}{note}", slow, usual.label, fast, goal)
    large, small = _weigh(codecs["ahpgen"], long), _weigh(codecs["ahpgen"], usual)
    yield Comparison(f"Memory, {long.label}", large, usual.label, small, target)


def _codecs(outputs: Outputs, payload: Payload) -> dict[str, _Codec]:
    """Every contestant's codec for a payload's type, once it has shown that it does the job."""
    ours = import_from(outputs.our_models, PACKAGE)
    names = {name: getattr(ours, name) for name in ("loads", "dumps", "decode", "encode")}
    names |= {"Model": getattr(ours, payload.type_name), "json": json}
    names["orjson"] = importlib.import_module("orjson")
    codecs = {
        "ahpgen": _Codec("loads(Model, text)", "dumps(model)", names),
        "strict": _Codec("loads(Model, text, strict=True)", "dumps(model)", names),
        "orjson": _Codec("decode(Model, orjson.loads(text))", "orjson.dumps(encode(model))", names),
        "json": _Codec("json.loads(text)", "json.dumps(model)", names),
    }
    for name, module in _peers(outputs).items():
        peer = {**module.codec(payload.type_name), "orjson": names["orjson"]}
        codecs[name] = _Codec("read(text)", "write(model)", peer)
    peer = codecs["pydantic"].names
    codecs["pydantic"] = _Codec("read(text)", "write(model, exclude_unset=True)", peer)
    codecs["pydantic with orjson"] = _Codec(
        "from_data(orjson.loads(text), strict=False)",
        "orjson.dumps(to_data(model, exclude_unset=True))",
        peer,
    )
    codecs["model_validate_json"] = _Codec(
        "Model.model_validate_json(text)", "model.model_dump_json(exclude_unset=True)", peer
    )
    for name, codec in codecs.items():
        _expect_round_trip(name, codec, payload)
    for name in ("ahpgen", "strict", "orjson", "pydantic"):
        _expect_wire_rules(name, codecs[name], payload)
    return codecs


@cache
def _peers(outputs: Outputs) -> dict[str, ModuleType]:
    protocol = load_protocol([TYPES], ReadOptions(numbers="integer"))
    roots = [payload.type_name for payload in workloads.payloads()]
    writers = {"pydantic": peer_models.Pydantic(protocol), "msgspec": peer_models.Msgspec(protocol)}
    for name, writer in writers.items():
        (outputs.scratch / f"with_{name}.py").write_text(writer.module(roots), "utf-8")
    return {name: import_from(outputs.scratch, f"with_{name}") for name in writers}


def _expect_round_trip(name: str, codec: _Codec, payload: Payload) -> None:
    if json.loads(codec.write(codec.read(payload.text))) != payload.data:
        raise BenchmarkError(f"{name} alters the {payload.label}")


def _expect_wire_rules(name: str, codec: _Codec, payload: Payload) -> None:
    """Like is compared with like: what is unknown is kept, and what is malformed is refused."""
    _expect_round_trip(name, codec, workloads.from_a_newer_peer(payload))
    try:
        codec.read(workloads.malformed(payload).text)
    except ValueError:
        return
    raise BenchmarkError(f"{name} accepts a malformed {payload.label}")


def _decoding(codec: _Codec, payload: Payload) -> timeit.Timer:
    return _timer(codec.decode, {**codec.names, "text": payload.text})


def _encoding(codec: _Codec, payload: Payload) -> timeit.Timer:
    return _timer(codec.encode, {**codec.names, "model": codec.read(payload.text)})


def _timer(statement: str, names: dict[str, Any]) -> timeit.Timer:
    # `timeit` turns the collector off, but a real program pays for it.
    return timeit.Timer(statement, "import gc; gc.enable()", globals=names)


def _race(rounds: int, *timers: timeit.Timer) -> list[Time]:
    return list(map(best, _batches(rounds, timers, sizes=list(map(_batch_size, timers)))))


def _batches(rounds: int, timers: Sequence[timeit.Timer], sizes: list[int]) -> list[list[Time]]:
    """For each timer, the time of one call in each of its batches. The timers take turns."""
    results: list[list[Time]] = [[] for _ in timers]
    end = time.process_time() + rounds * _SECONDS_PER_ROUND
    while time.process_time() < end:
        for times, timer, size in zip(results, timers, sizes, strict=True):
            times.append(_time_batch(timer, size))
    return results


def _batch_size(timer: timeit.Timer) -> int:
    return max(1, round(_BATCH_SECONDS / min(timer.repeat(repeat=10, number=1))))


def _time_batch(timer: timeit.Timer, size: int) -> Time:
    cpu = time.process_time()
    wall = timer.timeit(size)
    return Time(wall / size, (time.process_time() - cpu) / size)


def _weigh(codec: _Codec, payload: Payload) -> Memory:
    """What a decoded value keeps alive, once its text and all garbage are gone."""
    gc.collect()
    tracemalloc.start()
    try:
        held = [codec.read(payload.text)]
        gc.collect()
        size = tracemalloc.get_traced_memory()[0]
        held.clear()
        return Memory(size)
    finally:
        tracemalloc.stop()
