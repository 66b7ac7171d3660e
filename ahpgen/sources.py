"""The one place where a user's text files are read and decoded."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import TypeAlias, TypeVar

from ahpgen.diagnostics import Diagnostic, InputError, Source, Span

_MIB = 1024 * 1024
MAX_SOURCE_BYTES = 256 * _MIB

Stamp: TypeAlias = tuple[int, ...] | None
"""Differs after a file is changed or replaced. `None` for a file that is not there."""

_P = TypeVar("_P", bound=PurePath)
_reads: ContextVar[dict[Path, Stamp] | None] = ContextVar("reads", default=None)


def display_path(path: Path) -> str:
    """The path as messages show it: relative to the working folder when it lies inside."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else absolute).as_posix()


def in_order(paths: Iterable[_P]) -> list[_P]:
    """Sorted alike on every system. On Windows, paths themselves compare without case."""
    return sorted(paths, key=lambda path: path.parts)


def decode_source(name: str, data: bytes) -> Source:
    """Decode UTF-8, UTF-16 or UTF-32, drop any byte order mark and make every line end LF."""
    encoding = json.detect_encoding(data)
    try:
        return Source(name, _with_lf(data.decode(encoding)))
    except UnicodeDecodeError as error:
        whole = _with_lf(data.decode(encoding, "replace"))
        before = _with_lf(error.object[: error.start].decode(encoding, "replace")).split("\n")
        span = Span(Source(name, whole), len(before), len(before[-1]) + 1)
        label = encoding.removesuffix("-sig").upper()
        message = f"byte 0x{error.object[error.start]:02x} is not valid {label}"
        raise InputError(Diagnostic(message, span, "Save the file as UTF-8.")) from None


def read_source(path: Path) -> Source:
    """Read a text file, or raise `InputError` with the reason that it cannot be read."""
    name = display_path(path)
    if (reads := _reads.get()) is not None:
        reads.setdefault(Path(os.path.abspath(path)), stamp(path))
    try:
        with path.open("rb") as file:
            # In pieces, since a read reserves all the memory that it may need.
            data = b"".join(
                islice(iter(partial(file.read, _MIB), b""), MAX_SOURCE_BYTES // _MIB + 1)
            )
    except OSError as error:
        raise InputError(Diagnostic(f"cannot read {name}: {error.strerror}")) from None
    if len(data) > MAX_SOURCE_BYTES:
        message = f"{name} is larger than {MAX_SOURCE_BYTES // _MIB} MiB"
        raise InputError(Diagnostic(message, hint="Split it into several files."))
    return decode_source(name, data)


def read_those_readable(paths: Iterable[Path]) -> dict[Path, Source]:
    """Whoever needs one of the others reads it again, and can say better what to do about it."""
    found = {}
    for path in paths:
        with suppress(InputError):
            found[path] = read_source(path)
    return found


@contextmanager
def recording_reads() -> Iterator[dict[Path, Stamp]]:
    """Collect each file that `read_source` is asked for, as it was just before."""
    reads: dict[Path, Stamp] = {}
    outer = _reads.set(reads)
    try:
        yield reads
    finally:
        _reads.reset(outer)
        if (enclosing := _reads.get()) is not None:
            enclosing.update(reads | enclosing)


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
