"""The client of one host, without the layers that are built on it."""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from functools import partial
from types import EllipsisType
from typing import Any, Self, TypeVar, cast, overload

from ahp_client._channels import Channels
from ahp_client._frame_log import FrameLog, LogTarget
from ahp_client._inbox import Check, Handler, Inbox
from ahp_client._link import ClientPeer, Link
from ahp_client._protocol import PROTOCOL_VERSIONS, ROOT
from ahp_client._secrets import Secrets
from ahp_client._tasks import Closing, Tasks
from ahp_client.backoff import Backoff
from ahp_client.errors import ClosedError, ConnectionLostError, ProtocolError, no_answer
from ahp_client.events import Broadcast, Event, EventStream
from ahp_client.reducers import ChannelState
from ahp_client.subscription import Subscription
from ahp_client.tokens import Authenticate, Tokens
from ahp_client.transports import Connector, Transport, WebSocket
from ahp_types import (
    COMMAND_MAP,
    ClientCapabilities,
    Implementation,
    InitializeParams,
    InitializeResult,
    RootState,
    SessionSummary,
    SubscribeParams,
    SubscribeView,
    SubscriptionDeliveryOptions,
    WireMethod,
    encode,
)
from ahp_types._jsonrpc import Peer, decode_result, untyped
from ahp_types.calls import CommandSender

S = TypeVar("S", bound=ChannelState)

_DEFAULT_BACKOFF = Backoff()


class CoreClient(CommandSender, Closing):
    """The connection, commands and subscriptions of `AhpClient`."""

    def __init__(
        self,
        host: str | Connector,
        *,
        client_id: str | None = None,
        client_info: Implementation | None = None,
        capabilities: ClientCapabilities | None = None,
        locale: str | None = None,
        protocol_versions: Sequence[str] = PROTOCOL_VERSIONS,
        handlers: Mapping[str, Handler] | None = None,
        timeout: float | None = 30,
        backoff: Backoff | None = _DEFAULT_BACKOFF,
        buffer_size: int = 4096,
        validate: bool = False,
        authenticate: Authenticate | None = None,
        frame_log: LogTarget | None = None,
    ) -> None:
        """Nothing is sent until the client is opened.

        Args:
            host: A WebSocket URL, or a connector such as `WebSocket(url, headers=...)`.
            client_id: What the host knows this client by. The default is random.
            client_info: The name and version of the application.
            capabilities: The optional features that the application has.
            locale: The language wanted for text that is shown to the user.
            protocol_versions: The versions to offer, favourite first.
            handlers: What answers the host's requests, by method name. The rest are refused.
            timeout: Seconds to wait for a connection, an answer or the verdict on an action.
            backoff: When to reconnect. `None` means never.
            buffer_size: How far a consumer of updates or events may fall behind.
            validate: Also check each frame against the JSON Schema. Needs the `validate` extra.
            authenticate: A function, plain or async, from a protected resource to its token.
            frame_log: A path or an open text file that gets every frame, with secrets masked.
        """
        if buffer_size < 1:
            raise ValueError("`buffer_size` must be at least 1")
        self.client_id = client_id or str(uuid.uuid4())
        self.capabilities = capabilities or ClientCapabilities()
        self.handlers = dict(handlers or {})
        """May be changed at any time."""
        self._check: Check | None = None
        if validate:
            from ahp_client._validation import check_message

            self._check = check_message
        self._secrets = Secrets()
        self._events = Broadcast[Event](buffer_size)
        self._channels = Channels(self.client_id, timeout, buffer_size, self._publish)
        self._tasks = Tasks()
        self._tokens = Tokens(authenticate, self.request, self._tasks)
        self._frame_log = None if frame_log is None else FrameLog(frame_log, self._secrets)
        publish = self._publish
        self._inbox = Inbox(self._channels, self.handlers, publish, self._check, self._secrets)
        hello = InitializeParams(
            protocol_versions=list(protocol_versions),
            client_id=self.client_id,
            client_info=client_info,
            initial_subscriptions=[ROOT],
            locale=locale,
            capabilities=capabilities,
        )
        connector = WebSocket(host) if isinstance(host, str) else host
        self._link = Link(connector, self._make_peer, hello, self._channels, backoff, publish)
        self._is_started = False

    async def __aenter__(self) -> Self:
        if self._is_started or self._link.error:
            raise ClosedError("a client can be opened only once")
        if self._frame_log:
            self._frame_log.open()
        self._is_started = True
        self._tasks.spawn(self._link.run()).add_done_callback(lambda _: self._events.end())
        try:
            await self._link.peer()
            await self._channels.wait_ready(self._channels.root)
        except BaseException:
            await self.aclose()
            raise
        return self

    async def aclose(self) -> None:
        """Send what is queued, disconnect, and end every subscription and event stream."""
        self._link.end(None)
        self._events.end()
        try:
            await self._tasks.aclose()
        finally:
            if self._frame_log:
                self._frame_log.close()

    @property
    def is_connected(self) -> bool:
        return self._link.is_up

    @property
    def handshake(self) -> InitializeResult:
        """The version and capabilities that the host last announced. Its `snapshots` is empty."""
        if self._link.handshake is None:
            raise _not_open()
        return self._link.handshake

    @property
    def root(self) -> RootState:
        """The live state of the root channel: agents, terminals and settings."""
        replica = self._channels.root
        if not replica.has_state or (replica.error and not self._link.error):
            raise replica.error or _not_open()
        return cast(RootState, replica.optimistic)

    @overload  # type: ignore[override]
    def subscribe(
        self,
        channel: str,
        state_type: type[S],
        *,
        delivery: SubscriptionDeliveryOptions | None = None,
        view: SubscribeView | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Subscription[S]: ...
    @overload
    def subscribe(
        self,
        channel: str,
        *,
        delivery: SubscriptionDeliveryOptions | None = None,
        view: SubscribeView | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Subscription[ChannelState | None]: ...
    def subscribe(  # pyright: ignore[reportIncompatibleMethodOverride]
        self,
        channel: str,
        state_type: type[S] | None = None,
        *,
        delivery: SubscriptionDeliveryOptions | None = None,
        view: SubscribeView | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Subscription[Any]:
        """Follow a channel: `async with client.subscribe(uri, ChatState) as chat`.

        A URI does not tell a channel's kind, so name the state's class to have it typed and
        checked. Subscriptions to one channel share its state, with the options of the first.
        """
        params = SubscribeParams(channel=channel, delivery=delivery, view=view, meta=meta)
        return Subscription(self._channels, params, state_type)

    def events(self) -> EventStream[Event]:
        """The host's notifications and the connection's ups and downs, from now on."""
        return self._events.stream()

    async def all_sessions(self) -> list[SessionSummary]:
        """Every page of `list_sessions`."""
        sessions: list[SessionSummary] = []
        seen: set[str | None] = set()
        cursor = None
        while cursor not in seen:
            seen.add(cursor)
            page = await self.list_sessions(cursor=cursor)
            sessions += page.items
            if not (cursor := page.next_cursor):
                return sessions
        raise ProtocolError("listSessions gave the same cursor twice")

    async def request(
        self,
        method: WireMethod | str,
        params: Any = None,
        /,
        *,
        timeout: float | EllipsisType | None = ...,
    ) -> Any:
        """Send any request, with a time limit of its own if one is given.

        While the client is reconnecting, the request waits. If the connection ends after it was
        sent, only a read-only command is sent again; another raises `ConnectionLostError`.
        One that is refused for want of a token is repeated once `authenticate` has given it.
        """
        if isinstance(method, str):
            method = COMMAND_MAP.get(method) or untyped(method)
        limit = self._channels.timeout if timeout is ... else timeout
        send = partial(self._request, method, params, limit)
        return await (send() if method.name == "authenticate" else self._tokens.retrying(send))

    async def _request(self, method: WireMethod, params: Any, limit: float | None) -> Any:
        deadline = asyncio.timeout(limit)
        try:
            async with deadline:
                while True:
                    peer = await self._peer()
                    try:
                        result = decode_result(method, await peer.request(method.name, params))
                    except ConnectionLostError:
                        if not method.is_read_only:
                            raise
                    else:
                        if method.name == "disposeSession":
                            # VS Code's host does not announce the end of every session.
                            self._channels.end_session(encode(params or {}).get("channel", ""))
                        return result
        except TimeoutError:
            if not deadline.expired():
                raise
            raise no_answer(method.name, limit) from None

    async def notify(self, method: str, params: Any = None, /) -> None:
        """Send a notification that the protocol does not define, once there is a connection."""
        peer = await self._peer()
        await peer.drain()
        peer.notify(method, params)

    async def _peer(self) -> Peer:
        if not self._is_started:
            raise _not_open()
        return await self._link.peer()

    def _make_peer(self, transport: Transport) -> Peer:
        if self._frame_log:
            transport = self._frame_log.record(transport)
        return ClientPeer(transport, self._inbox, self._check, self._secrets)

    def _publish(self, event: Event) -> None:
        self._tokens.notice(event)
        self._events.publish(event)


def _not_open() -> ClosedError:
    return ClosedError("the client is not open; use it in `async with`")
