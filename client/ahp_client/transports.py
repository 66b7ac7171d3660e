"""How frames travel: over a WebSocket, in memory, or through a transport of your own."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from ahp_client._log import log
from ahp_types._jsonrpc import (
    MAX_FRAME_SIZE,
    Transport,
    WebSocketTransport,
    memory_pair,
    websocket,
)

__all__ = [
    "MAX_FRAME_SIZE",
    "WEBSOCKET_LOG",
    "Connector",
    "Transport",
    "WebSocket",
    "WebSocketTransport",
    "memory_pair",
]

Connector: TypeAlias = Callable[[], Awaitable[Transport]]
"""Opens a new transport. The client calls it again for each reconnect."""

WEBSOCKET_LOG = websocket.websocket_log(log)


class WebSocket(websocket.WebSocket):
    """A connector for a host's `ws://` or `wss://` URL."""

    _log = log
