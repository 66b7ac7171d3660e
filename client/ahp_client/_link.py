"""The life of a client's connection: the handshake, and getting back after a loss."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import aclosing, suppress
from typing import Any

from ahp_client._channels import Channels
from ahp_client._inbox import Check, Inbox
from ahp_client._log import log
from ahp_client._replica import Replica
from ahp_client._secrets import Secrets
from ahp_client.backoff import Backoff
from ahp_client.errors import (
    ClosedError,
    ProtocolError,
    RpcError,
    TransportError,
    UnsupportedProtocolVersionError,
)
from ahp_client.events import Connected, Disconnected, Event
from ahp_client.transports import Connector, Transport
from ahp_types import COMMAND_MAP, InitializeParams, InitializeResult, ReconnectParams
from ahp_types._jsonrpc import Limits, Message, Peer, decode_result


class ClientPeer(Peer):
    """Holds frames to the schema, if asked to, and keeps tokens out of the host's errors."""

    def __init__(
        self, transport: Transport, inbox: Inbox, check: Check | None, secrets: Secrets
    ) -> None:
        super().__init__(transport, inbox, limits=Limits(waiting_requests=0), log=log)
        self._check = check
        self._secrets = secrets

    def outgoing(self, message: Message) -> None:
        self._secrets.collect(message.get("params"))
        if self._check:
            self._check(message)

    def incoming(self, message: Message) -> Message:
        # The inbox checks a request, once it has filled in what VS Code's host leaves out.
        is_request = "method" in message and "id" in message
        if self._check and not is_request:
            self._check(message)
        if "error" in message:
            return message | {"error": self._secrets.mask(message["error"])}
        return message


class Link:
    def __init__(
        self,
        connector: Connector,
        make_peer: Callable[[Transport], Peer],
        hello: InitializeParams,
        channels: Channels,
        backoff: Backoff | None,
        publish: Callable[[Event], None],
    ) -> None:
        self._connector = connector
        self._make_peer = make_peer
        self._hello = hello
        self._channels = channels
        self._backoff = backoff
        self._publish = publish
        self._delays: Iterator[float] = iter(())
        self._changed = asyncio.Event()
        self._peer: Peer | None = None
        self.handshake: InitializeResult | None = None
        self.error: Exception | None = None
        """Why the link is over for good."""

    @property
    def is_up(self) -> bool:
        return self._peer is not None and not (self._peer.error or self.error)

    async def peer(self) -> Peer:
        """Wait for a connection that has finished its handshake."""
        while not (self._peer and self.is_up):
            if self.error:
                raise self.error
            self._changed.clear()
            await self._changed.wait()
        return self._peer

    async def run(self) -> None:
        """Stay connected until that is hopeless. A first attempt that fails is not repeated."""
        while True:
            try:
                await self._connect_and_serve()
            except Exception as error:  # noqa: BLE001 (a connector may raise anything)
                delay = None if _is_permanent(error) or self.error else next(self._delays, None)
                self._publish(Disconnected(error, delay))
                if delay is None:
                    self.end(error)
                    return
                log.info("%s; reconnecting in %.2f s", error, delay)
                await asyncio.sleep(delay)

    def end(self, error: Exception | None) -> None:
        if not self.error:
            self.error = error or ClosedError("the client is closed")
            self._channels.close(error)
            self._changed.set()

    async def _connect_and_serve(self) -> None:
        timeout = self._channels.timeout
        try:
            async with asyncio.timeout(timeout):
                transport = await self._connector()
        except TimeoutError:
            raise TransportError(f"cannot connect within {timeout} s") from None
        async with aclosing(self._make_peer(transport)) as peer:
            try:
                await self._shake_hands(peer)
                raise await peer.wait_ended()
            finally:
                self._channels.go_offline()

    async def _shake_hands(self, peer: Peer) -> None:
        handshake = self.handshake
        resumed: list[Replica] | None = None
        if handshake:
            # A host that has forgotten us, or cannot resume, takes `initialize` on the same socket.
            with suppress(RpcError):
                resumed = await self._reconnect(peer)
        if handshake is None or resumed is None:
            handshake = await self._initialize(peer)
        self._channels.go_online(peer, handshake.protocol_version, resumed or [])
        self._peer = peer
        self.handshake = handshake
        self._delays = self._backoff.delays() if self._backoff else iter(())
        self._changed.set()
        self._publish(Connected(resumed=resumed is not None))

    async def _initialize(self, peer: Peer) -> InitializeResult:
        raw = await peer.call("initialize", self._hello, self._channels.timeout)
        snapshots = _list_in(raw, "snapshots")
        result: InitializeResult = decode_result(COMMAND_MAP["initialize"], raw | {"snapshots": []})
        if result.protocol_version not in self._hello.protocol_versions:
            offered = ", ".join(self._hello.protocol_versions)
            raise UnsupportedProtocolVersionError(
                f"the host chose protocol {result.protocol_version!r}, but was offered {offered}"
            )
        self._channels.restart(snapshots, result.server_seq)
        return result

    async def _reconnect(self, peer: Peer) -> list[Replica]:
        replicas, last_seen = self._channels.resumable()
        params = ReconnectParams(
            client_id=self._hello.client_id,
            last_seen_server_seq=last_seen,
            subscriptions=[replica.channel for replica in replicas],
        )
        raw = await peer.call("reconnect", params, self._channels.timeout)
        if isinstance(raw, dict) and raw.get("type") == "replay":
            self._channels.replay(_list_in(raw, "actions"), _list_in(raw, "missing"))
        else:
            self._channels.restart(_list_in(raw, "snapshots"))
        return replicas


def _list_in(result: Any, key: str) -> list[Any]:
    items = result.get(key) if isinstance(result, dict) else None
    if not isinstance(items, list):
        raise ProtocolError(f"the host's half of the handshake has no `{key}` array")
    return items


def _is_permanent(error: Exception) -> bool:
    if isinstance(error, TransportError):
        return error.permanent
    return isinstance(error, UnsupportedProtocolVersionError | ProtocolError)
