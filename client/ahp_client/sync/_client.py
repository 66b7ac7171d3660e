"""The client of one host, blocking."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

import ahp_types as ahp
from ahp_client._inbox import Handler
from ahp_client._loop_thread import LoopThread
from ahp_client.client import AhpClient as AsyncClient
from ahp_client.hosts import ClientOptions
from ahp_client.reducers import ChannelState
from ahp_client.sessions import SessionOptions
from ahp_client.sync._sessions import Session, SessionList
from ahp_client.sync._streams import EventStream, Subscription
from ahp_client.sync._wrapper import ClosingWrapper, blocking
from ahp_client.transports import Connector

if TYPE_CHECKING:
    from ahp_client.sync._canvas import Canvases

S = TypeVar("S", bound=ChannelState)


class AhpClient(ClosingWrapper[AsyncClient]):
    """A connection to an agent host, with the options and members of the async `AhpClient`."""

    def __init__(self, host: str | Connector, **options: Unpack[ClientOptions]) -> None:
        super().__init__(AsyncClient(host, **options), LoopThread())

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            return super().__enter__()
        except BaseException:
            self._thread.stop()
            raise

    def __exit__(self, *exc_info: object) -> None:
        try:
            super().__exit__()
        finally:
            self._thread.stop()

    @property
    def client_id(self) -> str:
        return self._inner.client_id

    @property
    def capabilities(self) -> ahp.ClientCapabilities:
        return self._inner.capabilities

    @property
    def handlers(self) -> dict[str, Handler]:
        """What answers the host's requests, by method name. It may be changed at any time."""
        return self._inner.handlers

    @property
    def is_connected(self) -> bool:
        return self._inner.is_connected

    @property
    def handshake(self) -> ahp.InitializeResult:
        """The version and capabilities that the host last announced."""
        return self._inner.handshake

    @property
    def root(self) -> ahp.RootState:
        """The live state of the root channel: agents, terminals and settings."""
        return self._read(lambda: self._inner.root)

    @property
    def canvases(self) -> Canvases:
        """The draft canvas channel."""
        from ahp_client.sync._canvas import Canvases

        return Canvases(self._inner.canvases, self._thread)

    def session(self, uri: str | None = None, **options: Unpack[SessionOptions]) -> Session:
        """A new session, or the one at `uri`: `with client.session() as session`."""
        return Session(self._inner.session(uri, **options), self._thread)

    def watch_sessions(self) -> SessionList:
        """The host's sessions, kept current: `with client.watch_sessions() as sessions`."""
        return SessionList(self._inner.watch_sessions(), self._thread)

    def events(self) -> EventStream:
        """The host's notifications and the connection's ups and downs, from now on."""
        return EventStream(self._read(self._inner.events), self._thread)

    @overload
    def subscribe(
        self,
        channel: str,
        state_type: type[S],
        *,
        delivery: ahp.SubscriptionDeliveryOptions | None = None,
        view: ahp.SubscribeView | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Subscription[S]: ...
    @overload
    def subscribe(
        self,
        channel: str,
        *,
        delivery: ahp.SubscriptionDeliveryOptions | None = None,
        view: ahp.SubscribeView | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Subscription[ChannelState | None]: ...
    def subscribe(self, channel: str, state_type: Any = None, **options: Any) -> Subscription[Any]:
        """Follow a channel: `with client.subscribe(uri, ChatState) as chat`."""
        return Subscription(self._inner.subscribe(channel, state_type, **options), self._thread)

    request = blocking(AsyncClient.request)
    notify = blocking(AsyncClient.notify)
    all_sessions = blocking(AsyncClient.all_sessions)

    # Spelled out for type checkers. A test fails if the async client has one that is missing here.
    initialize = blocking(AsyncClient.initialize)
    ping = blocking(AsyncClient.ping)
    reconnect = blocking(AsyncClient.reconnect)
    create_session = blocking(AsyncClient.create_session)
    dispose_session = blocking(AsyncClient.dispose_session)
    create_chat = blocking(AsyncClient.create_chat)
    dispose_chat = blocking(AsyncClient.dispose_chat)
    move_chat = blocking(AsyncClient.move_chat)
    create_terminal = blocking(AsyncClient.create_terminal)
    dispose_terminal = blocking(AsyncClient.dispose_terminal)
    create_resource_watch = blocking(AsyncClient.create_resource_watch)
    list_sessions = blocking(AsyncClient.list_sessions)
    resource_read = blocking(AsyncClient.resource_read)
    resource_write = blocking(AsyncClient.resource_write)
    resource_list = blocking(AsyncClient.resource_list)
    resource_copy = blocking(AsyncClient.resource_copy)
    resource_delete = blocking(AsyncClient.resource_delete)
    resource_move = blocking(AsyncClient.resource_move)
    resource_resolve = blocking(AsyncClient.resource_resolve)
    resource_mkdir = blocking(AsyncClient.resource_mkdir)
    resource_request = blocking(AsyncClient.resource_request)
    fetch_turns = blocking(AsyncClient.fetch_turns)
    authenticate = blocking(AsyncClient.authenticate)
    resolve_session_config = blocking(AsyncClient.resolve_session_config)
    session_config_completions = blocking(AsyncClient.session_config_completions)
    completions = blocking(AsyncClient.completions)
    invoke_changeset_operation = blocking(AsyncClient.invoke_changeset_operation)
    list_automation_trigger_definitions = blocking(AsyncClient.list_automation_trigger_definitions)
    run_automation = blocking(AsyncClient.run_automation)
    fetch_automation_runs = blocking(AsyncClient.fetch_automation_runs)
    list_canvas_types = blocking(AsyncClient.list_canvas_types)
    open_canvas = blocking(AsyncClient.open_canvas)
    resolve_canvas_source = blocking(AsyncClient.resolve_canvas_source)
    invoke_canvas_action = blocking(AsyncClient.invoke_canvas_action)
    restart_canvas_provider = blocking(AsyncClient.restart_canvas_provider)
    close_canvas = blocking(AsyncClient.close_canvas)
