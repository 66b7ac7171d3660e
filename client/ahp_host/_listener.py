"""Accepting WebSockets, and deciding during the upgrade who may connect."""

import ipaddress
import logging
import secrets
import socket
from collections.abc import Awaitable, Callable, Collection, MutableMapping
from dataclasses import dataclass, field
from http import HTTPStatus
from ssl import SSLContext
from typing import Any
from urllib.parse import parse_qs, urlencode

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from ahp_client.transports import Transport, WebSocketTransport
from ahp_host._log import log

LOOPBACK = "127.0.0.1"

_VS_CODE = "vscode-file://vscode-app"
"""The origin of VS Code's desktop window. No web page can have it."""


@dataclass(frozen=True, kw_only=True)
class Listener:
    address: str = LOOPBACK
    port: int
    token: str | None = field(repr=False)
    ssl: SSLContext | None
    origins: Collection[str] = ()
    frame_size: int
    keepalive: float | None

    async def start(self, accept: Callable[[Transport], Awaitable[None]]) -> tuple[Server, str]:
        """Returns the server and its URL."""
        server = await serve(
            lambda socket: accept(WebSocketTransport(socket, keepalive=self.keepalive)),
            self.address,
            self.port,
            ssl=self.ssl,
            process_request=self._admit,
            max_size=self.frame_size,
            # It would compress the same frame again for each client.
            compression=None,
            ping_interval=None,
            close_timeout=2,
            server_header=None,
            logger=_NoRequestLog(log.getChild("websocket")),
        )
        [bound] = server.sockets
        query = f"?{urlencode({'tkn': self.token})}" if self.token else ""
        return (
            server,
            f"{'wss' if self.ssl else 'ws'}://{self._authority(bound.getsockname()[1])}/{query}",
        )

    def _authority(self, port: int) -> str:
        address = ipaddress.ip_address(self.address)
        if address.is_unspecified:
            return f"{socket.gethostname()}:{port}"
        return f"[{address}]:{port}" if address.version == 6 else f"{address}:{port}"

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        # Some libraries send the URL's own origin. The Host header is no guide to that, since a
        # page can point its own name at this machine.
        own = f"{'https' if self.ssl else 'http'}://{self._authority(connection.local_address[1])}"
        if foreign := set(request.headers.get_all("Origin")) - {own, _VS_CODE, *self.origins}:
            log.warning("refused a connection from the origin %.200r", foreign.pop())
            return connection.respond(HTTPStatus.FORBIDDEN, "This origin may not connect.\n")
        if self.token is not None:
            given = parse_qs(request.path.partition("?")[2]).get("tkn", [""])[0]
            if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
                log.warning("refused a connection whose token is wrong or missing")
                return connection.respond(HTTPStatus.FORBIDDEN, "Wrong or missing token.\n")
        return None


class _NoRequestLog(logging.LoggerAdapter[logging.Logger]):
    """`websockets` quotes the URL, and so the token, at DEBUG and when it cannot read a request."""

    def isEnabledFor(self, level: int) -> bool:
        return level > logging.DEBUG and super().isEnabledFor(level)

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if "handshake" in msg:
            kwargs.pop("exc_info", None)
        return msg, kwargs


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        raise ValueError(f"`address` must be an IP address, not {address!r}") from None
