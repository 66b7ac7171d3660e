"""Frames over a pair of byte streams, with back-pressure both ways."""

import asyncio

from .errors import ConnectionClosedError, TransportError
from .framing import Framer

GRACE_SECONDS = 2
_READ_AHEAD = 2**18


class Pipes:
    """A `Transport` but for `aclose`. Its owner passes on what asyncio reports of the streams."""

    _reader: asyncio.ReadTransport
    _writer: asyncio.WriteTransport

    def __init__(self, framer: Framer) -> None:
        self._framer = framer
        self._end: TransportError | None = None
        self._readable = asyncio.Event()
        self._writable = asyncio.Event()
        self._writable.set()
        self._is_closed = False

    async def send(self, frame: str, /) -> None:
        await self._writable.wait()
        if self._is_closed:
            raise ConnectionClosedError("the connection is closed")
        # If the other end has gone, `receive` says why, once its last frames are read.
        if not self._writer.is_closing():
            self._writer.write(self._framer.wrap(frame.encode()))

    async def receive(self) -> bytes:
        while (frame := self._framer.next_frame()) is None:
            if self._end:
                return self._last_frame(self._end)
            self._reader.resume_reading()
            self._readable.clear()
            await self._readable.wait()
        return frame

    def _last_frame(self, end: TransportError) -> bytes:
        # After a failure, its reason says more than the frame that it cut short.
        if isinstance(end, ConnectionClosedError) and (
            frame := self._framer.last_frame()
        ):
            return frame
        raise end

    def data_received(self, data: bytes) -> None:
        self._framer.feed(data)
        self._readable.set()
        if len(self._framer) > _READ_AHEAD:
            self._reader.pause_reading()

    def end_input(self, reason: TransportError) -> None:
        self._end = self._end or reason
        self._readable.set()

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def _mark_closed(self) -> None:
        self._is_closed = True
        self.resume_writing()
        self.end_input(ConnectionClosedError("the connection is closed"))
