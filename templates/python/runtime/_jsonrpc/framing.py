"""How frames are marked off in a stream of bytes."""

import abc
from typing import Literal, TypeAlias

from .errors import TransportError

Framing: TypeAlias = Literal["content-length", "lines"]

_LONGEST_HEADER = 2**16


class Framer(abc.ABC):
    """Takes bytes as they come, and gives whole frames."""

    def __init__(self, max_frame_size: int) -> None:
        self._max_frame_size = max_frame_size
        self._buffer = bytearray()
        self._searched = 0

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    @abc.abstractmethod
    def wrap(self, frame: bytes) -> bytes: ...

    @abc.abstractmethod
    def next_frame(self) -> bytes | None:
        """Raises `TransportError` if the stream cannot be followed any further."""

    @abc.abstractmethod
    def last_frame(self) -> bytes | None:
        """What is left at the end of the stream."""

    def _take(self, count: int) -> bytes:
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        self._searched = 0
        return taken

    def _next_line(self) -> bytes | None:
        end = self._buffer.find(b"\n", self._searched)
        if end < 0:
            self._searched = len(self._buffer)
            return None
        return self._take(end + 1).strip()

    def _check_size(self, size: int) -> None:
        if size > self._max_frame_size:
            limit = self._max_frame_size
            raise _broken(
                f"a frame is over the limit of {limit} bytes; raise `max_frame_size`"
            )


class _Lines(Framer):
    def wrap(self, frame: bytes) -> bytes:
        return frame + b"\n"

    def next_frame(self) -> bytes | None:
        line = self._next_line()
        while line == b"":
            line = self._next_line()
        self._check_size(len(self) if line is None else len(line))
        if line and line[:15].lower() == b"content-length:":
            raise _broken(
                'the other end sends headers; use the framing "content-length"'
            )
        return line

    def last_frame(self) -> bytes | None:
        return self._take(len(self)).strip() or None


class _ContentLength(Framer):
    def __init__(self, max_frame_size: int) -> None:
        super().__init__(max_frame_size)
        self._length: int | None = None
        self._is_in_body = False

    def wrap(self, frame: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n%b" % (len(frame), frame)

    def next_frame(self) -> bytes | None:
        while not self._is_in_body:
            line = self._next_line()
            if line is None:
                if len(self) > _LONGEST_HEADER:
                    raise _broken("a header does not end")
                return None
            self._read_header(line)
        if self._length is None or len(self) < self._length:
            return None
        frame = self._take(self._length)
        self._length = None
        self._is_in_body = False
        return frame

    def last_frame(self) -> bytes | None:
        if self._length is not None or self._buffer.strip():
            raise TransportError("the stream ended in the middle of a frame")
        return None

    def _read_header(self, line: bytes) -> None:
        """Other headers are skipped, and with them a banner that a program printed."""
        name, _, value = line.partition(b":")
        if not line:
            self._is_in_body = self._length is not None
        elif name.lower() == b"content-length":
            digits = value.strip()
            if not digits.isdigit() or len(digits) > 20:
                raise _broken(
                    f"the header {line[:60].decode(errors='replace')!r} has no length"
                )
            self._length = int(digits)
            self._check_size(self._length)
        elif b'"jsonrpc"' in line:
            raise _broken(
                'a message came without Content-Length; try the framing "lines"'
            )


def framer(framing: Framing, max_frame_size: int) -> Framer:
    kinds: dict[str, type[Framer]] = {"content-length": _ContentLength, "lines": _Lines}
    if framing not in kinds:
        raise ValueError(
            f'`framing` must be "content-length" or "lines", not {framing!r}'
        )
    return kinds[framing](max_frame_size)


def _broken(reason: str) -> TransportError:
    return TransportError(reason, permanent=True)
