"""The host's end of one client's connection."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ahp_client._peer import Message, Peer, decode_result, log, untyped
from ahp_client._tasks import Tasks
from ahp_client.errors import ProtocolError, TransportError
from ahp_client.transports import Transport
from ahp_types import SERVER_COMMAND_MAP, ClientCapabilities, WireMethod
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
        # A test may make its host send a malformed model on purpose.
        self._peer = Peer(transport, _Receiver(host, self), tasks, checks_models=False)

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


class _Receiver:
    def __init__(self, host: ScriptedHost, connection: HostConnection) -> None:
        self._host = host
        self._connection = connection

    async def on_request(self, method: str, params: Any) -> Any:
        return await self._host._on_request(self._connection, method, params)

    def on_notification(self, method: str, params: Any) -> None:
        self._host._on_notification(self._connection, method, params)

    def on_bad_frame(self, error: ProtocolError, message: Message | None) -> None:
        log.warning("the scripted host got a %s", error)
