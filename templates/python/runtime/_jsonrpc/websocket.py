"""WebSockets as transports. The package `websockets` is imported when one is opened."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from importlib.util import find_spec
from ssl import SSLCertVerificationError, SSLContext
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

from .errors import ConnectionClosedError, TransportError
from .tasks import Tasks
from .transports import LOG, MAX_FRAME_SIZE, Transport

if TYPE_CHECKING:
    from websockets.asyncio.connection import Connection
    from websockets.exceptions import ConnectionClosed

_IN_GOOD_ORDER = (1000, 1001, 1005)
_NO_CLOSE_FRAME = 1006
_TOO_BIG = 1009
_NO_PONG = 1011
_REFUSALS = (401, 403)
_KEEPALIVE_SECONDS = 20
_CHECKS_PER_WAIT = 4
_CLOSE_SECONDS = 2


class _NoFrameLog(logging.LoggerAdapter[logging.Logger]):
    """At DEBUG, `websockets` logs the URL, the headers and each frame, tokens included."""

    def isEnabledFor(self, level: int) -> bool:
        return level > logging.DEBUG and super().isEnabledFor(level)


def websocket_log(parent: logging.Logger) -> logging.LoggerAdapter[logging.Logger]:
    return _NoFrameLog(parent.getChild("websocket"))


class WebSocket:
    """A connector for a `ws://` or `wss://` URL.

    `ssl` replaces the system's trust store. `keepalive` is the number of seconds between pings,
    and also how long the server may then send nothing at all before the connection counts as lost.
    """

    _log = LOG

    def __init__(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        ssl: SSLContext | None = None,
        max_frame_size: int = MAX_FRAME_SIZE,
        keepalive: float | None = _KEEPALIVE_SECONDS,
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
        _require_websockets()
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidStatus, WebSocketException

        home = _origin(self._url)

        class ConnectToOneOrigin(connect):
            def process_redirect(self, exc: Exception) -> Exception | str:
                target = super().process_redirect(exc)
                is_home = not isinstance(target, str) or _origin(target) == home
                return (
                    target if is_home else _RedirectError(_shown(urlsplit(str(target))))
                )

        try:
            socket = await ConnectToOneOrigin(
                self._url,
                additional_headers=self._headers,
                ssl=self._ssl,
                proxy=None if self._is_local else True,
                max_size=self._max_frame_size,
                open_timeout=None,
                ping_interval=None,
                close_timeout=_CLOSE_SECONDS,
                logger=websocket_log(self._log),
            )
        except _RedirectError as error:
            reason = f"it redirects to {error}; connect there if you trust it with your tokens"
            permanent = True
        except ImportError:
            reason = "a SOCKS proxy needs `pip install python-socks[asyncio]`; or set NO_PROXY"
            permanent = True
        except InvalidStatus as error:
            status = error.response.status_code
            reason = f"HTTP {status}"
            permanent = status in _REFUSALS
        except OSError as error:
            reason = str(error) or type(error).__name__
            permanent = isinstance(error, SSLCertVerificationError)
        except (WebSocketException, ValueError) as error:
            # Their messages quote URLs and headers.
            reason = type(error).__name__
            permanent = False
        else:
            return WebSocketTransport(socket, keepalive=self._keepalive)
        raise TransportError(
            f"cannot connect to {self._origin}: {reason}", permanent=permanent
        )


class _RedirectError(Exception):
    """A redirect leads to another origin, which would get the headers and every later token."""


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return (
        parts.scheme,
        parts.hostname,
        parts.port or (443 if parts.scheme == "wss" else 80),
    )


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
        if (
            parts.scheme in ("ws", "wss")
            and parts.hostname
            and parts.port != 0
            and "#" not in url
        ):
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
            with suppress(TimeoutError):
                # The library's own limit starts only once the close frame has left the buffer.
                async with asyncio.timeout(_CLOSE_SECONDS):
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
        return TransportError(
            f"{error.sent.reason}; raise `max_frame_size`", permanent=True
        )
    close = error.rcvd or error.sent
    code = close.code if close else _NO_CLOSE_FRAME
    kind = ConnectionClosedError if code in _IN_GOOD_ORDER else TransportError
    return kind(f"the WebSocket closed with code {code}")


def _require_websockets() -> None:
    if find_spec("websockets") is None:
        raise ImportError(
            "a WebSocket needs `websockets`: install the package's `websocket` extra"
        )


@asynccontextmanager
async def listen(
    serve: Callable[[Transport], Awaitable[None]],
    host: str,
    port: int,
    *,
    ssl: SSLContext | None,
    origins: Sequence[str],
    max_frame_size: int,
) -> AsyncIterator[str]:
    """Accept WebSockets inside the block, whose value is the URL."""
    _require_websockets()
    from websockets.asyncio import server
    from websockets.typing import Origin

    async with server.serve(
        lambda socket: serve(WebSocketTransport(socket, keepalive=_KEEPALIVE_SECONDS)),
        host,
        port,
        ssl=ssl,
        # Any web page can reach loopback, but a browser always names the page's origin.
        origins=[None, *map(Origin, origins)],
        max_size=max_frame_size,
        ping_interval=None,
        close_timeout=_CLOSE_SECONDS,
        logger=websocket_log(LOG),
    ) as listener:
        address, port, *_ = next(iter(listener.sockets)).getsockname()
        shown = f"[{address}]" if ":" in address else address
        yield f"{'wss' if ssl else 'ws'}://{shown}:{port}/"
