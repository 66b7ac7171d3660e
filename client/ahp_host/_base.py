"""What every host does: connections, handshakes, subscriptions and the echo of actions."""

import abc
import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import ahp_types as ahp
from ahp_client._tasks import Closing, Tasks
from ahp_client.errors import (
    ActionRejectedError,
    InternalError,
    InvalidRequestError,
    MethodNotFoundError,
    TransportError,
)
from ahp_client.reducers import ChannelState
from ahp_client.transports import Transport, memory_pair
from ahp_host._connection import HostConnection
from ahp_host._errors import StoreError
from ahp_host._handshakes import Handshakes, negotiate
from ahp_host._hub import Hub
from ahp_host._limits import Limits
from ahp_host._listener import Listener
from ahp_host._log import log
from ahp_types._jsonrpc import decode_params, untyped

S = TypeVar("S", bound=ChannelState)

Command: TypeAlias = Callable[[HostConnection, Any], Any]

_VERSIONS = ("1.0.0", "0.9.0")
_VS_CODES_OWN = "0.10.0"
"""What a release of VS Code calls the contract of 1.0.0."""
_BEFORE_HANDSHAKE = ("initialize", "reconnect", "ping")


class BaseHost(Closing):
    """A subclass adds commands, and says which actions it takes and what follows from them."""

    def __init__(self, *, name: str, limits: Limits, checks_models: bool) -> None:
        self._greeting = ahp.InitializeResult(
            protocol_version="",
            server_seq=0,
            snapshots=[],
            server_info=ahp.Implementation(name=name),
        )
        self._limits = limits
        self._checks_models = checks_models
        self._hub = Hub(limits, checks_models=checks_models, on_failure=self._on_store_failure)
        self._handshakes = Handshakes(self._hub)
        self._commands: dict[str, Command] = {
            "initialize": self._initialize,
            "reconnect": self._reconnect,
            "subscribe": self._handshakes.subscribe,
            "ping": lambda connection, params: None,
        }
        self._connections: list[HostConnection] = []
        self._serving = Tasks()
        self._servers = AsyncExitStack()
        self._stopped = asyncio.Event()
        self._store_error: StoreError | None = None

    def state(self, channel: str, state_type: type[S]) -> S:
        """The current state of a channel. Do not change it."""
        return self._hub.state(channel, state_type)

    async def connect(self) -> Transport:
        """The connector for an in-memory connection: `AhpClient(host.connect)`."""
        self._check_open()
        client_end, host_end = memory_pair()
        self._serving.spawn(self._run(self._accept(host_end)))
        try:
            # A task that is cancelled before it starts could not close the connection.
            await asyncio.sleep(0)
        except asyncio.CancelledError:
            await client_end.aclose()
            raise
        return client_end

    async def serve(self, transport: Transport) -> None:
        """Serve one client, whom the caller has admitted, until the connection ends."""
        async with aclosing(transport):
            if not self._stopped.is_set():
                self._check_open()
                await self._run(self._accept(transport))

    def _check_open(self) -> None:
        if self._stopped.is_set():
            raise TransportError("the host is closed")

    async def _listen(self, listener: Listener) -> str:
        self._check_open()
        server, url = await listener.start(self.serve)
        await self._servers.enter_async_context(server)
        return url

    def _accept(self, transport: Transport) -> HostConnection:
        connection = HostConnection(
            transport,
            on_request=self._on_request,
            on_notification=self._on_notification,
            followers=self._hub.followers,
            limits=self._limits,
            checks_models=self._checks_models,
        )
        self._connections.append(connection)
        return connection

    async def _run(self, connection: HostConnection) -> None:
        try:
            async with aclosing(connection):
                await connection.wait_ended()
        finally:
            self._connections.remove(connection)
            followed = list(connection.subscriptions)
            self._handshakes.leave(connection)
            self._on_left(connection, followed)

    def _cut(self) -> None:
        for connection in self._connections:
            connection.cut()

    async def _stop_serving(self) -> None:
        """What is queued for a client still goes out, if it reads."""
        self._stopped.set()
        async with aclosing(self._serving), self._servers:
            await asyncio.gather(*(connection.aclose() for connection in self._connections))

    def _on_store_failure(self, error: StoreError) -> None:
        log.error("the host has stopped: %s", error)
        self._store_error = error
        self._stopped.set()
        self._cut()

    def _initialize(
        self, connection: HostConnection, params: ahp.InitializeParams
    ) -> ahp.InitializeResult:
        offered = params.protocol_versions
        is_last_resort = _VS_CODES_OWN in offered and negotiate(offered, _VERSIONS) is None
        versions = [_VS_CODES_OWN] if is_last_resort else _VERSIONS
        return self._greet(connection, params, versions, self._greeting)

    def _greet(
        self,
        connection: HostConnection,
        params: ahp.InitializeParams,
        versions: Sequence[str],
        pattern: ahp.InitializeResult,
    ) -> ahp.InitializeResult:
        snapshots = self._handshakes.initialize(connection, params, versions)
        result = replace(
            pattern,
            protocol_version=connection.protocol_version,
            server_seq=self._hub.seq,
            snapshots=snapshots,
        )
        self._after_handshake(connection)
        return result

    def _reconnect(
        self, connection: HostConnection, params: ahp.ReconnectParams
    ) -> ahp.ReconnectResult:
        result = self._handshakes.reconnect(connection, params)
        self._after_handshake(connection)
        return result

    def _after_handshake(self, connection: HostConnection) -> None:
        # The answer is queued in this step of the loop, and no action may overtake it.
        asyncio.get_running_loop().call_soon(self._on_arrived, connection)

    async def _on_request(self, connection: HostConnection, method: str, raw: Any) -> Any:
        if self._stopped.is_set():
            raise InternalError("the host is closing")
        if not connection.client_id and method not in _BEFORE_HANDSHAKE:
            raise InvalidRequestError("the first request must be `initialize` or `reconnect`")
        return await self._answer(connection, method, raw)

    async def _answer(self, connection: HostConnection, method: str, raw: Any) -> Any:
        return self._command(method)(connection, read_params(method, raw))

    def _command(self, method: str) -> Command:
        if method not in self._commands:
            raise MethodNotFoundError(f"this host does not serve {method}")
        return self._commands[method]

    def _on_notification(self, connection: HostConnection, method: str, raw: Any) -> None:
        if not connection.client_id or self._stopped.is_set():
            return
        params = self._read_notification(connection, method, raw)
        if isinstance(params, ahp.UnsubscribeParams):
            connection.subscriptions.discard(params.channel)
            self._on_unsubscribed(connection, params.channel)
        elif isinstance(params, ahp.DispatchActionParams) and params.channel in self._hub.channels:
            self._on_dispatch(connection, params)

    def _read_notification(self, connection: HostConnection, method: str, raw: Any) -> Any:
        return ahp.decode((ahp.CLIENT_NOTIFICATION_MAP.get(method) or untyped(method)).params, raw)

    def _on_dispatch(self, connection: HostConnection, params: ahp.DispatchActionParams) -> None:
        channel = params.channel
        action = params.action
        origin = ahp.ActionOrigin(client_id=connection.client_id, client_seq=params.client_seq)
        try:
            if action.type not in ahp.CLIENT_DISPATCHABLE:
                raise ActionRejectedError("a client may not send this action")
            self._check(connection, channel, action)
        except ActionRejectedError as error:
            self._hub.tell(connection.client, channel, action, origin, str(error))
            return
        with self._hub.transaction():
            self._apply(connection, channel, action, origin)

    @abc.abstractmethod
    def _check(self, connection: HostConnection, channel: str, action: ahp.StateAction) -> None:
        """Raise `ActionRejectedError` to refuse a client's action."""

    @abc.abstractmethod
    def _apply(
        self,
        connection: HostConnection,
        channel: str,
        action: ahp.StateAction,
        origin: ahp.ActionOrigin,
    ) -> None:
        """Publish an action that has passed `_check`, and start what follows from it."""

    def _on_arrived(self, connection: HostConnection) -> None:
        """After a handshake of either kind."""

    def _on_unsubscribed(self, connection: HostConnection, channel: str) -> None:
        """After a client has stopped following a channel."""

    def _on_left(self, connection: HostConnection, followed: list[str]) -> None:
        """After a connection has ended."""


def read_params(method: str, raw: Any) -> Any:
    return decode_params(ahp.COMMAND_MAP.get(method) or untyped(method), raw)
