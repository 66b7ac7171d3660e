"""How frames travel: over a WebSocket, in memory, or through a transport of your own."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from ssl import SSLCertVerificationError, SSLContext
from typing import TYPE_CHECKING, Final, Protocol, TypeAlias
from urllib.parse import SplitResult, urlsplit

from ahp_client.errors import TransportError

if TYPE_CHECKING:
    from websockets.asyncio.connection import Connection
    from websockets.exceptions import ConnectionClosed

MAX_FRAME_SIZE: Final = 64 * 2**20
"""The default limit, in bytes, on a frame from the host. A snapshot is one frame."""

_TOO_BIG = 1009
_REFUSALS = (401, 403)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Transport(Protocol):
    """One ordered, reliable stream of frames. Once it has ended, both ways raise."""

    async def send(self, frame: str, /) -> None:
        """Send one frame, or raise `TransportError`."""

    async def receive(self) -> str | bytes:
        """Wait for one frame, or raise `TransportError`."""
        raise NotImplementedError

    async def aclose(self) -> None:
        """End the stream. This may be called more than once."""


Connector: TypeAlias = Callable[[], Awaitable[Transport]]
"""Opens a new transport. The client calls it again for each reconnect."""


def memory_pair() -> tuple[Transport, Transport]:
    """The two ends of an in-memory connection."""
    there: asyncio.Queue[str | None] = asyncio.Queue()
    back: asyncio.Queue[str | None] = asyncio.Queue()
    return _MemoryEnd(there, back), _MemoryEnd(back, there)


class _MemoryEnd:
    def __init__(self, outbox: asyncio.Queue[str | None], inbox: asyncio.Queue[str | None]) -> None:
        self._outbox = outbox
        self._inbox = inbox
        self._ended = False

    async def send(self, frame: str, /) -> None:
        if self._ended:
            raise TransportError("the connection is closed")
        self._outbox.put_nowait(frame)

    async def receive(self) -> str:
        if self._ended or (frame := await self._inbox.get()) is None:
            self._ended = True
            raise TransportError("the connection is closed")
        return frame

    async def aclose(self) -> None:
        self._ended = True
        self._outbox.put_nowait(None)
        self._inbox.put_nowait(None)


class _NoFrameLog(logging.LoggerAdapter[logging.Logger]):
    """At DEBUG, `websockets` logs the URL, the headers and each frame, tokens included."""

    def isEnabledFor(self, level: int) -> bool:
        return level > logging.DEBUG and super().isEnabledFor(level)


WEBSOCKET_LOG = _NoFrameLog(logging.getLogger("ahp_client.websocket"))


class WebSocket:
    """A connector for a `ws://` or `wss://` URL.

    `ssl` replaces the system's trust store. `keepalive` is the number of seconds between pings,
    and also how long a pong may take before the connection counts as lost.
    """

    def __init__(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        ssl: SSLContext | None = None,
        max_frame_size: int = MAX_FRAME_SIZE,
        keepalive: float | None = 20,
    ) -> None:
        parts = _split_url(url)
        if ssl and parts.scheme == "ws":
            raise ValueError("`ssl` needs a wss:// URL")
        self._url = url
        self._headers = dict(headers or {})
        self._ssl = ssl or (True if parts.scheme == "wss" else None)
        self._max_frame_size = max_frame_size
        self._keepalive = keepalive
        self._is_local = parts.hostname in _LOOPBACK
        # The user, the path and the query can each hold a token.
        self._origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    def __repr__(self) -> str:
        return f"<WebSocket {self._origin}>"

    async def __call__(self) -> Transport:
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidStatus, WebSocketException

        try:
            socket = await connect(
                self._url,
                additional_headers=self._headers,
                ssl=self._ssl,
                proxy=None if self._is_local else True,
                max_size=self._max_frame_size,
                open_timeout=None,
                ping_interval=self._keepalive,
                ping_timeout=self._keepalive,
                close_timeout=2,
                logger=WEBSOCKET_LOG,
            )
        except InvalidStatus as error:
            status = error.response.status_code
            reason, permanent = f"HTTP {status}", status in _REFUSALS
        except OSError as error:
            reason = str(error) or type(error).__name__
            permanent = isinstance(error, SSLCertVerificationError)
        except (WebSocketException, ValueError) as error:
            # Their messages quote URLs and headers.
            reason, permanent = type(error).__name__, False
        else:
            return WebSocketTransport(socket)
        raise TransportError(f"cannot connect to {self._origin}: {reason}", permanent=permanent)


def _split_url(url: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0 and "#" not in url:
            return parts
    raise ValueError("expected a URL of the form ws://HOST:PORT/ or wss://HOST:PORT/")


class WebSocketTransport:
    """Either end of an open `websockets` connection."""

    def __init__(self, socket: Connection) -> None:
        from websockets.exceptions import ConnectionClosed

        self._socket = socket
        self._closed_error = ConnectionClosed

    async def send(self, frame: str, /) -> None:
        try:
            await self._socket.send(frame)
        except self._closed_error as error:
            raise _ended(error) from None

    async def receive(self) -> str | bytes:
        try:
            return await self._socket.recv()
        except self._closed_error as error:
            raise _ended(error) from None

    async def aclose(self) -> None:
        try:
            await self._socket.close()
        finally:
            self._socket.transport.abort()


def _ended(error: ConnectionClosed) -> TransportError:
    if error.sent and error.sent.code == _TOO_BIG and not error.rcvd_then_sent:
        # A reconnect would be sent the same frame again.
        return TransportError(f"{error.sent.reason}; raise `max_frame_size`", permanent=True)
    close = error.rcvd or error.sent
    return TransportError(f"the WebSocket closed with code {close.code if close else 1006}")
