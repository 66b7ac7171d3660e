"""One run over files: what each value gets wrong, and the totals."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.sources import display_path
from ahpgen.validation.payloads import Payload, read_payloads
from ahpgen.validation.problems import Fault
from ahpgen.validation.progress import Progress

STANDARD_INPUT = "-"


@dataclass
class Run:
    faults: Callable[[Any], list[Fault]]
    noun: str
    on_invalid: Callable[[list[Diagnostic]], None]
    on_unreadable: Callable[[list[Diagnostic]], None]
    checked: int = 0
    invalid: int = 0
    unreadable: int = 0
    _progress: Progress = field(default_factory=Progress)

    def check_file(self, file: str) -> None:
        name = "<stdin>" if file == STANDARD_INPUT else display_path(Path(file))
        before = self.checked + self.unreadable
        try:
            for found in self._read(file, name):
                if isinstance(found, Payload):
                    self._check(found)
                else:
                    self._refuse(found)
            if self.checked + self.unreadable == before:
                self._refuse(Diagnostic(f"{name} is empty"))
        finally:
            self._progress.clear()

    def _read(self, file: str, name: str) -> Iterator[Payload | Diagnostic]:
        try:
            with _open(file) as stream:
                for found in read_payloads(name, stream):
                    yield found
                    self._progress.show(self.checked, self.noun, stream)
        except OSError as error:
            yield Diagnostic(f"cannot read {name}: {error.strerror}")
        except InputError as error:
            yield from error.diagnostics

    def _check(self, payload: Payload) -> None:
        self.checked += 1
        if faults := self.faults(payload.document.value):
            self.invalid += 1
            placed = [(payload.span(fault.path, key=fault.at_key), fault) for fault in faults]
            placed.sort(key=lambda pair: (pair[0].line, pair[0].column))
            self._progress.clear()
            self.on_invalid([Diagnostic(str(fault), span, fault.hint) for span, fault in placed])

    def _refuse(self, reason: Diagnostic) -> None:
        self.unreadable += 1
        self._progress.clear()
        self.on_unreadable([reason])


def _open(file: str) -> AbstractContextManager[io.BufferedReader]:
    if file != STANDARD_INPUT:
        return open(file, "rb")
    if sys.stdin is None:
        raise InputError(Diagnostic("standard input is closed"))
    return nullcontext(cast(io.BufferedReader, sys.stdin.buffer))
