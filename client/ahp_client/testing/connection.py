"""The host's end of one client's connection."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from ahp_client._jsonrpc import Message, Peer, decode_result, untyped
from ahp_client._log import log
from ahp_client._tasks import Tasks
from ahp_client.errors import ProtocolError, TransportError
from ahp_client.transports import Transport
from ahp_types import SERVER_COMMAND_MAP, ClientCapabilities, WireMethod, encode
from ahp_types.calls import ServerCommandSender

if TYPE_CHECKING:
    from ahp_client.testing.host import ScriptedHost


class HostConnection(ServerCommandSender):
    """Each request that a host can send is a method, such as `resource_read`."""

    def __init__(self, host: ScriptedHost, transport: Transport, tasks: Tasks) -> None:
        self.client_id = ""
        """Empty until the handshake."""
        self.protocol_version = ""
        self.capabilities = ClientCapabilities()
        self.subscriptions: set[str] = set()
        self._peer = _UncheckedPeer(transport, _Receiver(host, self, tasks), log=log)

    async def request(self, method: WireMethod | str, params: Any = None, /) -> Any:
        if isinstance(method, str):
            method = SERVER_COMMAND_MAP.get(method) or untyped(method)
        return decode_result(method, await self._peer.call(method.name, params))

    def notify(self, method: str, params: Any = None, /) -> None:
        self._peer.notify(method, params)

    def send_raw(self, frame: str) -> None:
        """Send any text, such as a broken frame."""
        self._peer.send(frame)

    def cut(self) -> None:
        """Drop the connection, and with it the frames that are still queued."""
        self._peer.end(TransportError("the host cut the connection"))


class _UncheckedPeer(Peer):
    """A test may make its host send a malformed model on purpose."""

    def encode(self, value: Any) -> Any:
        return encode(value)


class _Receiver:
    def __init__(self, host: ScriptedHost, connection: HostConnection, tasks: Tasks) -> None:
        self._tasks = tasks
        self._host = host
        self._connection = connection

    async def on_request(self, method: str, params: Any) -> Any:
        command = self._tasks.spawn(self._host._on_request(self._connection, method, params))
        # It outlives a cut connection, and then nobody is left to hear of its error.
        command.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(command)

    def on_notification(self, method: str, params: Any) -> None:
        self._host._on_notification(self._connection, method, params)

    def on_bad_frame(self, error: ProtocolError, message: Message | None) -> None:
        log.warning("the scripted host got a %s", error)
