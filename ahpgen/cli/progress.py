"""One line on the terminal that says how far a long run has got."""

import io
import os
import sys
from time import monotonic

from ahpgen.wording import count

_DELAY = 0.3
_INTERVAL = 0.1


class Progress:
    """Silent unless standard error is a terminal."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + _DELAY
        self._width = 0

    def show(self, checked: int, stream: io.BufferedReader) -> None:
        if not self._on_terminal or monotonic() < self._due:
            return
        self._due = monotonic() + _INTERVAL
        text = f"{count(checked, self._noun)} checked"
        if stream.seekable() and (size := os.fstat(stream.fileno()).st_size):
            text += f", {100 * stream.tell() // size}% of this file"
        print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
