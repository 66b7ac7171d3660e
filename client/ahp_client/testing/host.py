"""The scripted host: channels, their history, and the hooks that a test scripts."""

import asyncio
import inspect
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, aclosing
from functools import partial
from ssl import SSLContext
from typing import Any, TypeAlias, TypeVar

from ahp_client._host_rules import HostRules
from ahp_client._jsonrpc import decode_params, untyped
from ahp_client._log import log
from ahp_client._protocol import PROTOCOL_VERSIONS, ROOT
from ahp_client._tasks import Closing, Tasks
from ahp_client.canvas import CanvasHost, CanvasPolicy, CanvasProvider
from ahp_client.errors import (
    ActionRejectedError,
    ConnectionLostError,
    MethodNotFoundError,
    RpcError,
    TransportError,
)
from ahp_client.reducers import ChannelState
from ahp_client.testing.catalog import Catalog
from ahp_client.testing.connection import HostConnection
from ahp_client.testing.handshakes import Handshakes
from ahp_client.testing.served_turn import fail_served_turn, serving
from ahp_client.transports import (
    MAX_FRAME_SIZE,
    WEBSOCKET_LOG,
    Transport,
    WebSocketTransport,
    memory_pair,
)
from ahp_types import (
    CLIENT_DISPATCHABLE,
    CLIENT_NOTIFICATION_MAP,
    COMMAND_MAP,
    ActionEnvelope,
    ActionOrigin,
    AgentInfo,
    DispatchActionParams,
    Implementation,
    InitializeResult,
    RootState,
    SessionChatRemovedAction,
    StateAction,
    UnsubscribeParams,
    decode,
)

Command: TypeAlias = Callable[[HostConnection, Any], Any]
Script: TypeAlias = Callable[[str, Any], Awaitable[None] | None]
Guard: TypeAlias = Callable[[HostConnection, str, Any], None]

C = TypeVar("C", bound=Command)
F = TypeVar("F", bound=Script)
G = TypeVar("G", bound=Guard)
S = TypeVar("S", bound=ChannelState)

_BEFORE_HANDSHAKE = ("initialize", "reconnect", "ping")
_VS_CODE = "vscode-file://vscode-app"
"""The origin of VS Code's desktop window. No web page can have it."""


class ScriptedHost(Closing):
    """A host on the client's own reducers. Use it in `async with`.

    Connect with `AhpClient(host.connect)`, or `AhpClient(await host.listen())` for a WebSocket.
    It does the handshakes and subscriptions, echoes actions, and creates, lists and disposes of
    sessions and terminals. An exception in a script, guard or command is logged at once, fails the
    turn that the script was serving, and is raised when the host closes.
    """

    def __init__(
        self,
        *,
        protocol_versions: Sequence[str] = PROTOCOL_VERSIONS,
        replay_limit: int = 1000,
        received_limit: int | None = 1000,
    ) -> None:
        self.protocol_versions = protocol_versions
        agent = AgentInfo(provider="scripted", display_name="Scripted", description="", models=[])
        self.channels: dict[str, ChannelState | None] = {ROOT: RootState(agents=[agent])}
        """Add or delete an entry to add or delete a channel. `None` is one without state."""
        self.handshake = InitializeResult(
            protocol_version="",
            server_seq=0,
            snapshots=[],
            server_info=Implementation(name="ahp_client.testing"),
        )
        """The pattern for the answer to `initialize`. Set the host's capabilities on it."""
        self.commands: dict[str, Command] = {}
        """By method name. Take one out before replacing it, to wrap it."""
        self.connections: list[HostConnection] = []
        self.received: list[tuple[str, Any]] = []
        """The method and decoded params of the latest `received_limit` messages."""
        self._received_limit = received_limit
        self.server_seq = 0
        self.history: deque[ActionEnvelope] = deque(maxlen=replay_limit)
        """The latest actions. A client that has missed more gets snapshots."""

        self._scripts: list[tuple[Any, Script]] = []
        self._guards: list[tuple[Any, Guard]] = []
        self._rules = HostRules()
        self._tasks = Tasks()
        self._requests = Tasks()
        self._servers = AsyncExitStack()
        self._failures: list[Exception] = []
        self._is_closed = False
        self._canvases: CanvasHost | None = None
        self._handshakes = Handshakes(self)
        self._catalog = Catalog(self)

    def state(self, channel: str, state_type: type[S]) -> S:
        state = self.channels[channel]
        if not isinstance(state, state_type):
            raise TypeError(
                f"{channel} holds a {type(state).__name__}, not a {state_type.__name__}"
            )
        return state

    def add_session(self, uri: str, *, title: str = "", provider: str = "scripted") -> str:
        """Make a ready session with one chat, and return the chat's URI."""
        return self._catalog.add_session(uri, title, provider)

    def serve_canvases(
        self,
        *providers: CanvasProvider,
        policy: CanvasPolicy | None = None,
        request_memory: int = 256,
    ) -> CanvasHost:
        """Offer canvases to the clients that connect from now on."""
        if self._canvases:
            raise ValueError("the host serves canvases already; add to their `providers`")
        self._canvases = canvases = CanvasHost(
            self, providers, policy=policy, request_memory=request_memory, on_error=self._fail
        )
        self.commands |= {method: partial(canvases.handle, method) for method in canvases.METHODS}
        return canvases

    def emit(self, channel: str, *actions: StateAction) -> None:
        """Apply the host's own actions, and send them to the channel's subscribers."""
        for action in actions:
            self._publish(channel, action)

    def notify(self, method: str, params: Any = None, /) -> None:
        """Send a notification to every client."""
        for connection in self.connections:
            if connection.client_id:
                connection.notify(method, params)

    def command(self, method: str) -> Callable[[C], C]:
        """Decorate `(connection, params) -> result`, async or not, to answer a method.

        It may raise an `RpcError`. It runs to its end even if the connection is cut.
        """

        def register(handler: C) -> C:
            self.commands[method] = handler
            return handler

        return register

    def on_action(self, action_type: Any) -> Callable[[F], F]:
        """Decorate `(channel, action)`, async or not, to run after a client's action is applied.

        `action_type` is a class or a union of classes.
        """

        def register(script: F) -> F:
            self._scripts.append((action_type, script))
            return script

        return register

    def guard(self, action_type: Any) -> Callable[[G], G]:
        """Decorate `(connection, channel, action)` to vet a client's action.

        To refuse it, raise `ActionRejectedError(reason)`.
        """

        def register(guard: G) -> G:
            self._guards.append((action_type, guard))
            return guard

        return register

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Run a coroutine until it ends or the host closes."""
        self._tasks.spawn(work).add_done_callback(self._note_failure)

    def cut(self) -> None:
        """Drop every connection."""
        for connection in self.connections:
            connection.cut()

    def restart(self) -> None:
        """Drop every connection and forget the clients and the sequence. The channels stay."""
        self.cut()
        if self._canvases:
            self._canvases.reset()
        self._handshakes.clients.clear()
        self.history.clear()
        self.server_seq = 0

    async def connect(self) -> Transport:
        """The connector for an in-memory connection."""
        if self._is_closed:
            raise TransportError("the host is closed")
        client_end, host_end = memory_pair()
        self.spawn(self.serve(host_end))
        try:
            # Once `serve` has started, cutting or closing the host reaches this connection.
            await asyncio.sleep(0)
        except asyncio.CancelledError:
            await client_end.aclose()
            raise
        return client_end

    async def listen(self, port: int = 0, *, ssl: SSLContext | None = None) -> str:
        """Accept WebSockets on the loopback interface, and return the URL. Pages are refused."""
        from websockets.asyncio.server import ServerConnection, serve
        from websockets.http11 import Request, Response

        def admit(socket: ServerConnection, request: Request) -> Response | None:
            # Not the Host header, which a page controls by pointing its own name at loopback.
            own = f"{'https' if ssl else 'http'}://127.0.0.1:{socket.local_address[1]}"
            if set(request.headers.get_all("Origin")) <= {own, _VS_CODE}:
                return None
            return socket.respond(403, "This origin may not connect.\n")

        server = await self._servers.enter_async_context(
            serve(
                lambda socket: self.serve(WebSocketTransport(socket)),
                "127.0.0.1",
                port,
                ssl=ssl,
                process_request=admit,
                max_size=MAX_FRAME_SIZE,
                # A ping would wait behind a backlog, and loopback loses no peer in silence.
                ping_interval=None,
                logger=WEBSOCKET_LOG,
            )
        )
        [socket] = server.sockets
        return f"{'wss' if ssl else 'ws'}://127.0.0.1:{socket.getsockname()[1]}/"

    async def serve(self, transport: Transport) -> None:
        """Serve one client over any transport, until the connection ends."""
        connection = HostConnection(self, transport, self._requests)
        async with aclosing(connection._peer) as peer:
            self.connections.append(connection)
            try:
                await peer.wait_ended()
            finally:
                self.connections.remove(connection)

    async def aclose(self) -> None:
        self._is_closed = True
        self.cut()
        async with aclosing(self._tasks), aclosing(self._requests):
            if self._canvases:
                self._servers.push_async_exit(self._canvases)
            await self._servers.aclose()
        failures, self._failures = self._failures, []
        if failures:
            raise failures[0] if len(failures) == 1 else ExceptionGroup("scripts failed", failures)

    def _note_failure(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._fail(error)
            fail_served_turn(self, error)

    def _fail(self, error: Exception) -> None:
        # A client may leave while a script waits for it, which is no fault of the script.
        if not isinstance(error, ConnectionLostError):
            log.error("a script of the scripted host failed", exc_info=error)
            self._failures.append(error)

    def _record(self, method: str, params: Any) -> None:
        self.received.append((method, params))
        if self._received_limit is not None and len(self.received) > self._received_limit:
            del self.received[0]

    async def _on_request(self, connection: HostConnection, method: str, raw: Any) -> Any:
        params = decode_params(COMMAND_MAP.get(method) or untyped(method), raw)
        self._record(method, params)
        if method not in self.commands or not (connection.client_id or method in _BEFORE_HANDSHAKE):
            raise MethodNotFoundError(f"the scripted host does not serve {method}")
        try:
            return await _run(self.commands[method], connection, params)
        except RpcError:
            raise
        except Exception as error:
            self._fail(error)
            raise

    def _on_notification(self, connection: HostConnection, method: str, raw: Any) -> None:
        params = decode((CLIENT_NOTIFICATION_MAP.get(method) or untyped(method)).params, raw)
        self._record(method, params)
        if not connection.client_id:
            return
        if isinstance(params, UnsubscribeParams):
            connection.subscriptions.discard(params.channel)
        elif isinstance(params, DispatchActionParams) and params.channel in self.channels:
            self._on_dispatch(connection, params)

    def _on_dispatch(self, connection: HostConnection, params: DispatchActionParams) -> None:
        channel, action = params.channel, params.action
        origin = ActionOrigin(client_id=connection.client_id, client_seq=params.client_seq)
        try:
            if action.type not in CLIENT_DISPATCHABLE:
                raise ActionRejectedError("a client may not send this action")
            for action_type, guard in self._guards:
                if isinstance(action, action_type):
                    guard(connection, channel, action)
        except Exception as error:  # noqa: BLE001 (raised again on closing)
            if not isinstance(error, ActionRejectedError):
                self._fail(error)
            self._publish(channel, action, origin, str(error))
            return
        self._publish(channel, action, origin)
        for action_type, script in self._scripts:
            if isinstance(action, action_type):
                serving(self, channel).run(self.spawn, _run(script, channel, action))

    def _publish(
        self,
        channel: str,
        action: StateAction,
        origin: ActionOrigin | None = None,
        rejection: str | None = None,
    ) -> None:
        state = self.channels[channel]
        if state is not None and rejection is None:
            self._rules.learn_from(state)
            self.channels[channel] = self._rules.advance(state, action)
        self.server_seq += 1
        envelope = ActionEnvelope(
            channel=channel,
            action=action,
            server_seq=self.server_seq,
            origin=origin,
            rejection_reason=rejection,
        )
        self.history.append(envelope)
        for connection in self.connections:
            if channel in connection.subscriptions:
                connection.notify("action", envelope)
        self._catalog.follow(channel, state)
        if isinstance(action, SessionChatRemovedAction) and rejection is None:
            self._close_canvases(action.chat)

    def _close_canvases(self, chat: str) -> None:
        if self._canvases:
            self._canvases.close_chat(chat)


async def _run(hook: Callable[..., Any], *arguments: Any) -> Any:
    result = hook(*arguments)
    return await result if inspect.isawaitable(result) else result
