"""How frames travel: over a WebSocket, in memory, or through a transport of your own."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from ssl import SSLCertVerificationError, SSLContext
from typing import TYPE_CHECKING, Final, Protocol, TypeAlias
from urllib.parse import SplitResult, urlsplit

from ahp_client._tasks import Tasks
from ahp_client.errors import TransportError

if TYPE_CHECKING:
    from websockets.asyncio.connection import Connection
    from websockets.exceptions import ConnectionClosed

MAX_FRAME_SIZE: Final = 64 * 2**20
"""The default limit, in bytes, on a frame from the host. A snapshot is one frame."""

_TOO_BIG = 1009
_REFUSALS = (401, 403)
_NO_PONG = 1011
_CHECKS_PER_WAIT = 4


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
    and also how long the host may then send nothing at all before the connection counts as lost.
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
        self._is_local = _is_loopback(parts.hostname or "")
        self._origin = _shown(parts)

    def __repr__(self) -> str:
        return f"<WebSocket {self._origin}>"

    async def __call__(self) -> Transport:
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidStatus, WebSocketException

        home = _origin(self._url)

        class ConnectToOneOrigin(connect):
            def process_redirect(self, exc: Exception) -> Exception | str:
                target = super().process_redirect(exc)
                is_home = not isinstance(target, str) or _origin(target) == home
                return target if is_home else _RedirectError(_shown(urlsplit(str(target))))

        try:
            socket = await ConnectToOneOrigin(
                self._url,
                additional_headers=self._headers,
                ssl=self._ssl,
                proxy=None if self._is_local else True,
                max_size=self._max_frame_size,
                open_timeout=None,
                ping_interval=None,
                close_timeout=2,
                logger=WEBSOCKET_LOG,
            )
        except _RedirectError as error:
            reason = f"it redirects to {error}; connect there if you trust it with your tokens"
            permanent = True
        except ImportError:
            reason = "a SOCKS proxy needs `pip install python-socks[asyncio]`; or set NO_PROXY"
            permanent = True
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
            return WebSocketTransport(socket, keepalive=self._keepalive)
        raise TransportError(f"cannot connect to {self._origin}: {reason}", permanent=permanent)


class _RedirectError(Exception):
    """A redirect leads to another origin, which would get the headers and every later token."""


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "wss" else 80)


def _shown(url: SplitResult) -> str:
    """Without the user, the path and the query, which can each hold a token."""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}"


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.removesuffix(".").rpartition(".")[2] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _split_url(url: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0 and "#" not in url:
            return parts
    raise ValueError("expected a URL of the form ws://HOST:PORT/ or wss://HOST:PORT/")


class WebSocketTransport:
    """Either end of an open `websockets` connection. `keepalive` is as for `WebSocket`."""

    def __init__(self, socket: Connection, *, keepalive: float | None = None) -> None:
        from websockets.exceptions import ConnectionClosed

        self._socket = socket
        self._closed_error = ConnectionClosed
        self._has_heard = False
        self._watch = Tasks()
        if keepalive is not None:
            self._watch.spawn(self._keep_alive(keepalive))

    async def send(self, frame: str, /) -> None:
        try:
            await self._socket.send(frame)
        except self._closed_error as error:
            raise _ended(error) from None

    async def receive(self) -> str | bytes:
        try:
            frame = await self._socket.recv()
        except self._closed_error as error:
            raise _ended(error) from None
        self._has_heard = True
        return frame

    async def aclose(self) -> None:
        try:
            await self._watch.aclose()
            await self._socket.close()
        finally:
            self._socket.transport.abort()

    async def _keep_alive(self, seconds: float) -> None:
        """Any frame is a sign of life. The library counts only a pong, which a backlog delays."""
        self._watch.spawn(self._ping(seconds))
        # Counted in several checks, since a program that blocks the loop lets only one come due.
        silent_checks = 0
        while silent_checks < 2 * _CHECKS_PER_WAIT and self._socket.close_code is None:
            await asyncio.sleep(seconds / _CHECKS_PER_WAIT)
            silent_checks = 0 if self._has_heard else silent_checks + 1
            self._has_heard = False
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds / _CHECKS_PER_WAIT):
                await self._socket.close(_NO_PONG, "keepalive ping timeout")
        self._socket.transport.abort()

    async def _ping(self, seconds: float) -> None:
        with suppress(self._closed_error):
            while True:
                await asyncio.sleep(seconds)
                await (await self._socket.ping())
                self._has_heard = True


def _ended(error: ConnectionClosed) -> TransportError:
    if error.sent and error.sent.code == _TOO_BIG and not error.rcvd_then_sent:
        # A reconnect would be sent the same frame again.
        return TransportError(f"{error.sent.reason}; raise `max_frame_size`", permanent=True)
    close = error.rcvd or error.sent
    return TransportError(f"the WebSocket closed with code {close.code if close else 1006}")
