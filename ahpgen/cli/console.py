"""Printing that survives a closed pipe, any locale, and control characters in a user's text."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from ahpgen.diagnostics import Diagnostic

FINDING = 1
BAD_INPUT = 2

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(*lines: str) -> None:
    """Print a result. A reader that has gone away does not change the exit status."""
    with suppress(BrokenPipeError):
        _write(sys.stdout, lines)


def publish(*lines: str) -> None:
    """Print Markdown or JSON, which its readers take for UTF-8 whatever the console's encoding."""
    with suppress(BrokenPipeError):
        _write(sys.stdout, lines, encoding="utf-8")


def report(diagnostics: Iterable[Diagnostic], *, unfolded: bool = False) -> None:
    """Print errors and warnings. `unfolded` prints each of the warnings that one stands for."""
    if unfolded:
        diagnostics = [each for diagnostic in diagnostics for each in diagnostic.unfolded()]
    with suppress(OSError):
        _write(sys.stderr, map(str, diagnostics))


def advise(*lines: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, lines)


def warn(warning: Diagnostic) -> None:
    report([warning])


def _write(stream: TextIO | None, lines: Iterable[str], encoding: str | None = None) -> None:
    if stream is None:
        return
    text = "".join(f"{line}\n" for line in lines)
    text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    try:
        if encoding and isinstance(stream, io.TextIOWrapper):
            stream.buffer.write(text.encode(encoding, "backslashreplace"))
        else:
            stream.write(text)
        stream.flush()
    except OSError as error:
        # Python flushes again on exit, and would complain of the same fault.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno == errno.EINVAL:  # This is how Windows reports a closed pipe.
            raise BrokenPipeError from error
        raise
