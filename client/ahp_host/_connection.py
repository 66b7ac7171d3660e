"""The host's end of one client's connection."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator, MutableSet, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ahp_client.errors import ProtocolError, TransportError
from ahp_client.transports import Transport
from ahp_host._limits import Limits
from ahp_host._log import log
from ahp_types import SERVER_COMMAND_MAP, ClientCapabilities, WireMethod, encode
from ahp_types import _jsonrpc as rpc
from ahp_types.calls import ServerCommandSender

Followers: TypeAlias = "dict[str, dict[HostConnection, None]]"
"""By channel, in the order in which they subscribed."""


@dataclass(eq=False, slots=True)
class Client:
    """What the host remembers of a client from one connection to the next."""

    id: str
    protocol_version: str = ""
    capabilities: ClientCapabilities = field(default_factory=ClientCapabilities)
    connections: list[HostConnection] = field(default_factory=list)
    unloaded_turns: dict[str, int] = field(default_factory=dict)
    """By chat, how many of the oldest turns it has not been sent."""


class HostConnection(ServerCommandSender):
    """Each request that a host can send is a method, such as `resource_read`."""

    def __init__(
        self,
        transport: Transport,
        *,
        on_request: Callable[[HostConnection, str, Any], Awaitable[Any]],
        on_notification: Callable[[HostConnection, str, Any], None],
        followers: Followers,
        limits: Limits,
        checks_models: bool,
    ) -> None:
        self.client = Client("")
        self.subscriptions: MutableSet[str] = _Subscriptions(self, followers)
        receiver = _Receiver(self, on_request, on_notification)
        self._peer = _Peer(transport, receiver, limits, checks_models)

    @property
    def client_id(self) -> str:
        """Empty until the handshake."""
        return self.client.id

    @property
    def protocol_version(self) -> str:
        return self.client.protocol_version

    @property
    def capabilities(self) -> ClientCapabilities:
        return self.client.capabilities

    async def request(self, method: WireMethod | str, params: Any = None, /) -> Any:
        if isinstance(method, str):
            method = SERVER_COMMAND_MAP.get(method) or rpc.untyped(method)
        return rpc.decode_result(method, await self._peer.call(method.name, params))

    def notify(self, method: str, params: Any = None, /) -> None:
        self._peer.notify(method, params)

    def send_raw(self, frame: str) -> None:
        """Send any text, such as a broken frame."""
        self._peer.send(frame)

    def deliver(self, frames: Sequence[str]) -> None:
        """Queue frames that belong together. A client that has fallen too far behind is dropped."""
        self._peer.send_burst(frames)

    def cut(self) -> None:
        """Drop the connection, and with it the frames that are still queued."""
        self._peer.end(TransportError("the host cut the connection"))

    async def wait_ended(self) -> None:
        await self._peer.wait_ended()

    async def aclose(self) -> None:
        """Close the connection, after a short wait for what is queued."""
        await self._peer.aclose()


class _Peer(rpc.Peer):
    def __init__(
        self, transport: Transport, receiver: _Receiver, limits: Limits, checks_models: bool
    ) -> None:
        self._connection = receiver.connection
        self._most_behind = limits.backlog
        self._largest_burst = 0
        """Since the queue was last empty. One big snapshot or image does not make a client slow."""
        self._checks_models = checks_models
        bounds = rpc.Limits(
            high_water=limits.backlog // 2, backlog=limits.backlog + 4 * limits.frame_size
        )
        super().__init__(transport, receiver, limits=bounds, log=log)

    def encode(self, value: Any) -> Any:
        return encode(value, check=self._checks_models)

    def send(self, frame: str) -> None:
        self.send_burst([frame])

    def send_burst(self, frames: Sequence[str]) -> None:
        if self.backlog > self._most_behind + self._largest_burst:
            log.warning("dropped the client %r, which does not keep up", self._connection.client_id)
            self._connection.cut()
            return
        size = sum(map(len, frames))
        self._largest_burst = max(self._largest_burst, size) if self.backlog else size
        for frame in frames:
            super().send(frame)


@dataclass(frozen=True, slots=True)
class _Receiver:
    connection: HostConnection
    request: Callable[[HostConnection, str, Any], Awaitable[Any]]
    notification: Callable[[HostConnection, str, Any], None]

    async def on_request(self, method: str, params: Any) -> Any:
        # A snapshot that had to wait for room after it was taken would be overtaken by actions.
        await self.connection._peer.drain()
        return await self.request(self.connection, method, params)

    def on_notification(self, method: str, params: Any) -> None:
        self.notification(self.connection, method, params)

    def on_bad_frame(self, error: ProtocolError, message: rpc.Message | None) -> None:
        log.warning("from the client %r: %s", self.connection.client_id, error)


class _Subscriptions(MutableSet[str]):
    """A connection's channels. It keeps the index by channel in step."""

    def __init__(self, connection: HostConnection, followers: Followers) -> None:
        self._connection = connection
        self._followers = followers
        self._channels: set[str] = set()

    def __contains__(self, channel: object) -> bool:
        return channel in self._channels

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels)

    def __len__(self) -> int:
        return len(self._channels)

    def __repr__(self) -> str:
        return repr(self._channels)

    def add(self, channel: str) -> None:
        self._channels.add(channel)
        self._followers.setdefault(channel, {})[self._connection] = None

    def discard(self, channel: str) -> None:
        if channel in self._channels:
            self._channels.remove(channel)
            del self._followers[channel][self._connection]
            if not self._followers[channel]:
                del self._followers[channel]

    def clear(self) -> None:
        for channel in list(self._channels):
            self.discard(channel)
