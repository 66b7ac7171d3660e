"""What a peer needs of a transport, and the transport for tests."""

import asyncio
import logging
from collections import deque
from typing import Final, Protocol

from .errors import ConnectionClosedError

MAX_FRAME_SIZE: Final = 64 * 2**20
"""The default limit, in bytes, on a frame from the other end."""

LOG: Final = logging.getLogger(f"{__name__.partition('.')[0]}.rpc")

_FRAMES_IN_FLIGHT = 64


class Transport(Protocol):
    """One ordered, reliable stream of frames. Once it has ended, both ways raise."""

    async def send(self, frame: str, /) -> None:
        """Send one frame, or raise `TransportError`. Wait while the other end is behind."""

    async def receive(self) -> str | bytes:
        """Wait for one frame, or raise `TransportError`."""
        raise NotImplementedError

    async def aclose(self) -> None:
        """End the stream. This may be called more than once."""


def memory_pair() -> tuple[Transport, Transport]:
    """The two ends of an in-memory connection."""
    there = _Lane()
    back = _Lane()
    return _MemoryEnd(there, back), _MemoryEnd(back, there)


class _Lane:
    """One direction of an in-memory connection."""

    def __init__(self) -> None:
        self.frames: deque[str] = deque()
        self.has_reader = True
        self.has_writer = True
        self.changed = asyncio.Event()

    async def wait_for_change(self) -> None:
        self.changed.clear()
        await self.changed.wait()


class _MemoryEnd:
    def __init__(self, outgoing: _Lane, incoming: _Lane) -> None:
        self._outgoing = outgoing
        self._incoming = incoming

    async def send(self, frame: str, /) -> None:
        lane = self._outgoing
        while lane.has_writer and len(lane.frames) >= _FRAMES_IN_FLIGHT:
            await lane.wait_for_change()
        if not lane.has_writer:
            raise ConnectionClosedError("the connection is closed")
        # As on a socket, the other end's last frames are read before its closing is noticed.
        if lane.has_reader:
            lane.frames.append(frame)
            lane.changed.set()

    async def receive(self) -> str:
        lane = self._incoming
        while not lane.frames:
            if not (lane.has_reader and lane.has_writer):
                await self.aclose()
                raise ConnectionClosedError("the connection is closed")
            await lane.wait_for_change()
        lane.changed.set()
        return lane.frames.popleft()

    async def aclose(self) -> None:
        self._outgoing.has_writer = False
        self._outgoing.changed.set()
        self._incoming.has_reader = False
        self._incoming.frames.clear()
        self._incoming.changed.set()
