"""One run over files: what each value gets wrong, and the totals."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.sources import display_path
from ahpgen.validation.payloads import Payload, read_payloads
from ahpgen.validation.problems import Fault

STANDARD_INPUT = "-"


@dataclass
class Run:
    faults: Callable[[Any], list[Fault]]
    on_invalid: Callable[[list[Diagnostic]], None]
    on_unreadable: Callable[[list[Diagnostic]], None]
    on_progress: Callable[[int, io.BufferedReader], None] = lambda *_: None
    """Called after each value, with the number checked so far and the open file."""
    checked: int = 0
    invalid: int = 0
    unreadable: int = 0
    undecided: int = 0
    """Values with no fault, but with a constraint that could not be applied."""
    unchecked: dict[Diagnostic, Diagnostic] = field(default_factory=dict)
    """For each such constraint, an error that names the first value to reach it."""

    def check_file(self, file: str) -> None:
        name = "<stdin>" if file == STANDARD_INPUT else display_path(Path(file))
        before = self.checked + self.unreadable
        for found in self._read(file, name):
            if isinstance(found, Payload):
                self._check(found)
            else:
                self._refuse(found)
        if self.checked + self.unreadable == before:
            self._refuse(Diagnostic(f"{name} is empty"))

    def _read(self, file: str, name: str) -> Iterator[Payload | Diagnostic]:
        try:
            with _open(file) as stream:
                for found in read_payloads(name, stream):
                    yield found
                    self.on_progress(self.checked, stream)
        except OSError as error:
            yield Diagnostic(f"cannot read {name}: {error.strerror}")
        except InputError as error:
            yield from error.diagnostics

    def _check(self, payload: Payload) -> None:
        self.checked += 1
        found = self.faults(payload.document.value)
        placed = []
        for fault in found:
            if not fault.unchecked:
                placed.append((payload.span(fault.path, key=fault.at_key), fault))
            elif fault.unchecked not in self.unchecked:
                span = payload.span(fault.path, key=fault.at_key)
                hint = f"So there is no verdict on {fault.place} at {span}."
                self.unchecked[fault.unchecked] = replace(fault.unchecked, hint=hint)
        if placed:
            self.invalid += 1
            placed.sort(key=lambda pair: (pair[0].line, pair[0].column))
            self.on_invalid([Diagnostic(str(fault), span, fault.hint) for span, fault in placed])
        elif found:
            self.undecided += 1

    def _refuse(self, reason: Diagnostic) -> None:
        self.unreadable += 1
        self.on_unreadable([reason])


def _open(file: str) -> AbstractContextManager[io.BufferedReader]:
    if file != STANDARD_INPUT:
        return open(file, "rb")
    if sys.stdin is None:
        raise InputError(Diagnostic("standard input is closed"))
    return nullcontext(cast(io.BufferedReader, sys.stdin.buffer))
