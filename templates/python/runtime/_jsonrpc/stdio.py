"""This process's standard streams as a transport."""

import asyncio
import os
import socket
import stat
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    aclosing,
    asynccontextmanager,
    contextmanager,
    redirect_stdout,
    suppress,
)

from .errors import ConnectionClosedError, EndOfInputError
from .framing import Framer
from .pipes import GRACE_SECONDS, Pipes
from .transports import Transport

_STDIN, _STDOUT, _STDERR = range(3)
_CHUNK = 2**16


@asynccontextmanager
async def stdio(framer: Framer) -> AsyncIterator[Transport]:
    """Inside the block, whatever else is printed goes to standard error, and input is empty.

    That holds for C code and child processes too, since the descriptors themselves are moved.
    """
    with _private_streams() as (source, sink):
        async with aclosing(_Streams(framer)) as streams:
            await streams.open(source, sink)
            yield streams


@contextmanager
def _private_streams() -> Iterator[tuple[int, int]]:
    with (
        open(os.devnull, "rb") as nothing,
        _taken(_STDIN, nothing.fileno()) as source,
        _taken(_STDOUT, _STDERR) as sink,
    ):
        # Text that was printed earlier, and is still in the buffer, goes to standard error too.
        sys.stdout.flush()
        try:
            with redirect_stdout(sys.stderr):
                yield source, sink
        finally:
            sys.stdout.flush()


@contextmanager
def _taken(descriptor: int, stand_in: int) -> Iterator[int]:
    private = os.dup(descriptor)
    was_blocking = sys.platform == "win32" or os.get_blocking(private)
    os.dup2(stand_in, descriptor)
    try:
        yield private
    finally:
        if sys.platform != "win32":
            os.set_blocking(private, was_blocking)
        os.dup2(private, descriptor)
        os.close(private)


class _Streams(Pipes):
    def __init__(self, framer: Framer) -> None:
        super().__init__(framer)
        self._opened: list[asyncio.BaseTransport] = []
        self._relay: threading.Thread | None = None
        self.output_closed: asyncio.Future[None] = (
            asyncio.get_running_loop().create_future()
        )

    async def open(self, source: int, sink: int) -> None:
        loop = asyncio.get_running_loop()
        if _can_poll(source):
            pipe = os.fdopen(os.dup(source), "rb", buffering=0)
            self._reader, _ = await loop.connect_read_pipe(lambda: _Input(self), pipe)
        else:
            ours, theirs = socket.socketpair()
            threading.Thread(
                target=_copy_in, args=(os.dup(source), theirs), daemon=True
            ).start()
            self._reader, _ = await loop.create_connection(
                lambda: _Input(self), sock=ours
            )
        self._opened.append(self._reader)
        # asyncio takes anything that it can read from an output socket for that socket's end.
        if _can_poll(sink) and not os.path.sameopenfile(source, sink):
            pipe = os.fdopen(os.dup(sink), "wb", buffering=0)
            self._writer, _ = await loop.connect_write_pipe(lambda: _Output(self), pipe)
        else:
            ours, theirs = socket.socketpair()
            self._relay = threading.Thread(
                target=_copy_out, args=(theirs, os.dup(sink)), daemon=True
            )
            self._relay.start()
            self._writer, _ = await loop.create_connection(
                lambda: _Output(self), sock=ours
            )
        self._opened.append(self._writer)

    async def aclose(self) -> None:
        self._mark_closed()
        for transport in self._opened:
            transport.close()
        if len(self._opened) < 2:
            return
        try:
            await asyncio.wait([self.output_closed], timeout=GRACE_SECONDS)
            if self._relay:
                await asyncio.to_thread(self._relay.join, GRACE_SECONDS)
        finally:
            if self._writer.get_write_buffer_size():
                self._writer.abort()


class _Input(asyncio.Protocol):
    def __init__(self, streams: _Streams) -> None:
        self._streams = streams

    def data_received(self, data: bytes) -> None:
        self._streams.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._streams.end_input(EndOfInputError("standard input has ended"))


class _Output(asyncio.Protocol):
    def __init__(self, streams: _Streams) -> None:
        self._streams = streams

    def pause_writing(self) -> None:
        self._streams.pause_writing()

    def resume_writing(self) -> None:
        self._streams.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._streams.resume_writing()
        self._streams.end_input(ConnectionClosedError("standard output was closed"))
        self._streams.output_closed.set_result(None)


def _can_poll(descriptor: int) -> bool:
    """A file cannot be polled, nor anything on Windows. A terminal is shared, and must block."""
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


def _copy_in(source: int, sink: socket.socket) -> None:
    with suppress(OSError), sink, open(source, "rb", buffering=0) as file:
        while data := file.read(_CHUNK):
            sink.sendall(data)


def _copy_out(source: socket.socket, sink: int) -> None:
    with suppress(OSError), source, open(sink, "wb") as file:
        while data := source.recv(_CHUNK):
            file.write(data)
            file.flush()
