"""Runs one harness under atheris: `python -m tests.fuzz HARNESS SECONDS`, or `make fuzz`.

It goes on after a fault, keeps one input for each kind in `.cache/fuzz/HARNESS/faults`, and exits
with 1 if there was any. `python -m tests.fuzz HARNESS FILE` replays such an input.
"""

import hashlib
import os
import random
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import atheris
import jinja2

from tests.fuzz.dice import Dice
from tests.support import REPO

_SECONDS_FOR_ONE_INPUT = 20
_MEMORY = 2000 << 20
_AS_TEXT = {"typescript": ".ts", "json-schema": ".json"}
_TEXT_MARK = b"\xff"
"""Starts an input that is a file's own bytes, where others are choices in a grammar."""


class Campaign:
    def __init__(self, name):
        self._name = name
        self._folder = REPO / ".cache/fuzz" / name
        self._counts = Counter()
        self._faults = set()
        for part in ("corpus", "faults", "scratch"):
            (self._folder / part).mkdir(parents=True, exist_ok=True)
        self._harnesses = _instrumented(name, self._folder / "scratch")

    def check(self, data):
        scratch = self._folder / "scratch"
        if self._name in _AS_TEXT and data.startswith(_TEXT_MARK):
            return self._harnesses.check_file(
                _AS_TEXT[self._name], data[1:], Dice(data[::-1]), scratch
            )
        return self._harnesses.HARNESSES[self._name](Dice(data), scratch)

    def run(self, seconds):
        self._seed()
        self._deadline = time.monotonic() + seconds
        # Met before libFuzzer's own limit, which would end the run.
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
        signal.signal(signal.SIGVTALRM, _give_up)
        flags = ["-max_len=4096", "-len_control=0", f"-artifact_prefix={self._folder}/faults/"]
        atheris.Setup([sys.argv[0], str(self._folder / "corpus"), *flags], self._try)
        atheris.Fuzz()

    def _seed(self):
        seeds = [random.Random(seed).randbytes(1024) for seed in range(100)]
        if suffix := _AS_TEXT.get(self._name):
            cases = sorted(REPO.glob(f"tests/cases/*/input*{suffix}"))
            seeds += [_TEXT_MARK + path.read_bytes() for path in cases]
        for number, seed in enumerate(seeds):
            (self._folder / "corpus" / f"seed-{number}").write_bytes(seed)

    def _try(self, data):
        if time.monotonic() > self._deadline:
            self._finish()
        signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_FOR_ONE_INPUT)
        try:
            self._counts["taken" if self.check(data) else "refused"] += 1
        except Exception as error:  # noqa: BLE001 - any exception is a finding
            self._counts["faulty"] += 1
            self._keep(data, error)

    def _keep(self, data, error):
        place = traceback.extract_tb(error.__traceback__)[-1]
        kind = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        if kind not in self._faults:
            self._faults.add(kind)
            path = self._folder / "faults" / hashlib.sha256(kind.encode()).hexdigest()[:8]
            path.write_bytes(data)
            print(f"FAULT {path}: {kind}: {str(error)[:200]!a}", flush=True)

    def _finish(self):
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self._counts.items())
        print(
            f"{self._name}: {self._counts.total()} runs in {time.process_time() / 60:.1f} CPU"
            f" minutes ({counts}), {len(self._faults)} kinds of fault",
            flush=True,
        )
        # libFuzzer never returns, and takes an exception for a crash.
        os._exit(bool(self._faults))


def _give_up(*_):
    raise TimeoutError(f"one input took {_SECONDS_FOR_ONE_INPUT} seconds")


def _instrumented(name, scratch):
    """The harnesses, with coverage on the code that this one is about."""
    sys.dont_write_bytecode = True
    if name == "decoders":
        from tests.fuzz import harnesses

        packages = tuple(package.__name__ for package, _, _ in harnesses.models(scratch))
    else:
        from pkgutil import walk_packages

        with atheris.instrument_imports(include=["ahpgen"], enable_loader_override=False):
            for module in walk_packages([str(REPO / "ahpgen")], "ahpgen."):
                if not module.name.startswith(("ahpgen.cli", "ahpgen.__main__")):
                    __import__(module.name)
        from tests.fuzz import harnesses

        _compile_templates_once()
        return harnesses
    for module in [each for key, each in sys.modules.items() if key.startswith(packages)]:
        for value in list(vars(module).values()):
            if hasattr(value, "__code__") and value.__module__ == module.__name__:
                atheris.instrument_func(value)
    return harnesses


def _compile_templates_once():
    compile_, compiled = jinja2.Environment.compile, {}

    def cached(environment, source, *arguments, **named):
        key = (source, *arguments, *named.items())
        if key not in compiled:
            compiled[key] = compile_(environment, source, *arguments, **named)
        return compiled[key]

    jinja2.Environment.compile = cached


if __name__ == "__main__":
    harness, argument = sys.argv[1:]
    if argument.isdigit():
        Campaign(harness).run(int(argument))
    else:
        print("taken" if Campaign(harness).check(Path(argument).read_bytes()) else "refused")
