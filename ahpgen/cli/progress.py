"""One line on the terminal that says how far a long run has got."""

import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from ahpgen.wording import count

_DELAY = 0.3
_INTERVAL = 0.1
_TICK = 1.0


class _StatusLine:
    """Silent unless standard error is a terminal."""

    def __init__(self) -> None:
        self.is_visible = sys.stderr is not None and sys.stderr.isatty()
        self._width = 0

    def draw(self, text: str) -> None:
        print(f"\r{text.ljust(self._width)}", end="", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


class Progress(_StatusLine):
    """Counts the things that were checked."""

    def __init__(self, noun: str) -> None:
        super().__init__()
        self._noun = noun
        self._due = monotonic() + _DELAY

    def show(self, checked: int, stream: io.BufferedReader) -> None:
        if not self.is_visible or monotonic() < self._due:
            return
        self._due = monotonic() + _INTERVAL
        text = f"{count(checked, self._noun)} checked"
        if stream.seekable() and (size := os.fstat(stream.fileno()).st_size):
            text += f", {100 * stream.tell() // size}% of this file"
        self.draw(text)


@contextmanager
def showing_steps() -> Iterator[Callable[[str], None]]:
    """Show the latest step and the time so far, each second. One step can take many of those."""
    line = _StatusLine()
    steps = ["starting"]
    start = monotonic()
    done = threading.Event()

    def tick() -> None:
        while line.is_visible and not done.wait(_TICK):
            line.draw(f"{steps[-1]} ({monotonic() - start:.0f} s)")

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield steps.append
    finally:
        done.set()
        ticker.join()
        line.clear()
