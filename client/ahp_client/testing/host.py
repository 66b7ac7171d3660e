"""The scripted host: the real host's core, with hooks in place of agents."""

import asyncio
import inspect
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import aclosing, contextmanager
from functools import partial
from ssl import SSLContext
from typing import Any, TypeAlias, TypeVar

import ahp_types as ahp
from ahp_client._log import log
from ahp_client._protocol import PROTOCOL_VERSIONS, ROOT
from ahp_client._tasks import Tasks
from ahp_client.canvas import CanvasHost, CanvasPolicy, CanvasProvider
from ahp_client.errors import ActionRejectedError, ConnectionLostError, RpcError
from ahp_client.reducers import ChannelState
from ahp_client.testing.catalog import ScriptedCatalog
from ahp_client.testing.served_turn import fail_served_turn, serving
from ahp_host._base import BaseHost, Command, read_params
from ahp_host._connection import HostConnection
from ahp_host._limits import Limits
from ahp_host._listener import Listener

Script: TypeAlias = Callable[[str, Any], Awaitable[None] | None]
Guard: TypeAlias = Callable[[HostConnection, str, Any], None]

C = TypeVar("C", bound=Command)
F = TypeVar("F", bound=Script)
G = TypeVar("G", bound=Guard)


class ScriptedHost(BaseHost):
    """A host for tests, which answers as it is told to. Use it in `async with`.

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
        # A script may send any amount at once, and malformed models on purpose.
        limits = Limits(replay_actions=replay_limit, replay_size=sys.maxsize, backlog=sys.maxsize)
        super().__init__(name="ahp_client.testing", limits=limits, checks_models=False)
        self.protocol_versions = protocol_versions
        self.channels: dict[str, ChannelState | None] = self._hub.channels
        """Add or delete an entry to add or delete a channel. `None` is one without state."""
        self.handshake = self._greeting
        """The pattern for the answer to `initialize`. Set the host's capabilities on it."""
        self.commands: dict[str, Command] = self._commands
        """By method name. Take one out before replacing it, to wrap it."""
        self.connections: list[HostConnection] = self._connections
        self.received: list[tuple[str, Any]] = []
        """The method and decoded params of the latest `received_limit` messages."""
        self.history: deque[ahp.ActionEnvelope] = self._hub.history.envelopes
        """The latest actions. A client that has missed more gets snapshots."""

        self._received_limit = received_limit
        self._scripts: list[tuple[Any, Script]] = []
        self._guards: list[tuple[Any, Guard]] = []
        self._tasks = Tasks()
        self._failures: list[Exception] = []
        self._canvases: CanvasHost | None = None
        self._catalog = ScriptedCatalog(self._hub, self._close_canvases)
        self._hub.observers.append(self._follow_removed_chats)
        self.commands |= self._catalog.by_method()
        agent = ahp.AgentInfo(
            provider="scripted", display_name="Scripted", description="", models=[]
        )
        self.channels[ROOT] = ahp.RootState(agents=[agent])

    @property
    def server_seq(self) -> int:
        return self._hub.seq

    @server_seq.setter
    def server_seq(self, seq: int) -> None:
        self._hub.seq = seq

    def add_session(self, uri: str, *, title: str = "", provider: str = "scripted") -> str:
        """Make a ready session with one chat, and return the chat's URI."""
        return self._catalog.add_session(uri, provider, title=title)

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

    def emit(self, channel: str, *actions: ahp.StateAction) -> None:
        """Apply the host's own actions, and send them to the channel's subscribers."""
        for action in actions:
            self._hub.publish(channel, action)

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
        self._cut()

    def restart(self) -> None:
        """Drop every connection and forget the clients and the sequence. The channels stay."""
        self.cut()
        if self._canvases:
            self._canvases.reset()
        self._handshakes.forget_all()
        self._hub.history.reset(0)
        self._hub.seq = 0

    async def listen(self, port: int = 0, *, ssl: SSLContext | None = None) -> str:
        """Accept WebSockets on the loopback interface, and return the URL. Pages are refused."""
        size = self._limits.frame_size
        # A ping would wait behind a backlog, and loopback loses no peer in silence.
        return await self._listen(
            Listener(port=port, token=None, ssl=ssl, frame_size=size, keepalive=None)
        )

    async def aclose(self) -> None:
        self.cut()
        async with aclosing(self._tasks):
            if self._canvases:
                self._servers.push_async_exit(self._canvases)
            await self._stop_serving()
        failures = self._failures
        self._failures = []
        if failures:
            raise failures[0] if len(failures) == 1 else ExceptionGroup("scripts failed", failures)

    def _note_failure(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._fail(error)
            fail_served_turn(self._hub, error)

    def _fail(self, error: Exception) -> None:
        # A client may leave while a script waits for it, which is no fault of the script.
        if not isinstance(error, ConnectionLostError):
            log.error("a script of the scripted host failed", exc_info=error)
            self._failures.append(error)

    def _record(self, method: str, params: Any) -> None:
        self.received.append((method, params))
        if self._received_limit is not None and len(self.received) > self._received_limit:
            del self.received[0]

    def _initialize(
        self, connection: HostConnection, params: ahp.InitializeParams
    ) -> ahp.InitializeResult:
        result = self._greet(connection, params, self.protocol_versions, self.handshake)
        if self._canvases:
            result.canvases = self._canvases.capability(connection)
        return result

    async def _answer(self, connection: HostConnection, method: str, raw: Any) -> Any:
        params = read_params(method, raw)
        self._record(method, params)
        with self._noting_failure():
            result = self._command(method)(connection, params)
        if not inspect.isawaitable(result):
            return result
        work = self._tasks.spawn(self._finish_command(result))
        # The connection may be cut first, and then nothing else asks for the exception.
        work.add_done_callback(lambda _: work.cancelled() or work.exception())
        return await asyncio.shield(work)

    async def _finish_command(self, result: Awaitable[Any]) -> Any:
        with self._noting_failure():
            return await result

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except RpcError:
            raise
        except Exception as error:
            self._fail(error)
            raise

    def _read_notification(self, connection: HostConnection, method: str, raw: Any) -> Any:
        params = super()._read_notification(connection, method, raw)
        self._record(method, params)
        return params

    def _check(self, connection: HostConnection, channel: str, action: ahp.StateAction) -> None:
        try:
            for action_type, guard in self._guards:
                if isinstance(action, action_type):
                    guard(connection, channel, action)
        except ActionRejectedError:
            raise
        except Exception as error:
            self._fail(error)
            raise ActionRejectedError(str(error)) from error

    def _apply(
        self,
        connection: HostConnection,
        channel: str,
        action: ahp.StateAction,
        origin: ahp.ActionOrigin,
    ) -> None:
        self._hub.publish(channel, action, origin)
        for action_type, script in self._scripts:
            if isinstance(action, action_type):
                serving(self._hub, channel).run(self.spawn, _run_script(script, channel, action))

    def _follow_removed_chats(self, channel: str, before: object, action: ahp.StateAction) -> None:
        if isinstance(action, ahp.SessionChatRemovedAction):
            self._close_canvases(action.chat)

    def _close_canvases(self, chat: str) -> None:
        if self._canvases:
            self._canvases.close_chat(chat)


async def _run_script(script: Script, channel: str, action: ahp.StateAction) -> None:
    if inspect.isawaitable(result := script(channel, action)):
        await result
