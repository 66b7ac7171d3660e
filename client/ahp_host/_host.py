"""The host that serves agents."""

import os
import secrets
from collections.abc import Collection
from functools import partial
from ssl import SSLContext
from typing import Any, Self

import ahp_types as ahp
from ahp_client._protocol import ROOT
from ahp_client.errors import InvalidParamsError, ProtocolError
from ahp_host import _checks as checks
from ahp_host import _paging as paging
from ahp_host._agent import Agent, AgentFunction, describe
from ahp_host._base import BaseHost
from ahp_host._catalog import Catalog
from ahp_host._connection import HostConnection
from ahp_host._errors import StoreError
from ahp_host._input_needed import mirror
from ahp_host._limits import DEEPEST_JSON, Limits, is_too_deep
from ahp_host._listener import LOOPBACK, Listener, is_loopback
from ahp_host._presence import Presence
from ahp_host._runner import Runner
from ahp_host._sessions import SessionCommands
from ahp_host._store import Store
from ahp_types._runtime import Verbatim

_KEEPALIVE_SECONDS = 20


class Host(BaseHost):
    """Serves agents to AHP clients. Use it in `async with`, and call `listen`.

    Each agent is an `async def` that takes a `Turn`, or an `Agent`. The first is the default.
    `store` is the path of an SQLite file in which sessions outlive the process.
    """

    def __init__(
        self,
        *agents: AgentFunction | Agent,
        store: str | os.PathLike[str] | None = None,
        limits: Limits | None = None,
    ) -> None:
        limits = limits or Limits()
        super().__init__(name="ahp_host", limits=limits, checks_models=True)
        hub = self._hub
        self._agents = _by_id(agents)
        self._store_path = store
        self._is_started = False
        self._catalog = Catalog(hub)
        self._runner = Runner(hub, self._catalog, self._agents)
        self._presence = Presence(hub, limits.grace_seconds, self._runner.end_calls_of)
        hub.observers.append(partial(mirror, hub, self._catalog))
        sessions = SessionCommands(hub, self._catalog, self._runner, self._presence, self._agents)
        self._commands |= sessions.by_method()
        self._commands |= {"subscribe": self._subscribe, "fetchTurns": self._fetch_turns}

    async def __aenter__(self) -> Self:
        if self._is_started or self._stopped.is_set():
            raise RuntimeError("a host can be opened only once")
        self._is_started = True
        try:
            agents = [describe(agent) for agent in self._agents.values()]
            ahp.encode([agents, [each.settings for each in self._agents.values()]], check=True)
            if self._store_path is not None:
                self._hub.store = Store(self._store_path)
                self._recover(self._hub.store)
        except BaseException:
            await self.aclose()
            raise
        self._hub.channels[ROOT] = ahp.RootState(agents=agents, active_sessions=len(self._catalog))
        return self

    async def listen(
        self,
        port: int = 0,
        *,
        address: str = LOOPBACK,
        token: str | None = None,
        ssl: SSLContext | None = None,
        origins: Collection[str] = (),
        allow_plaintext: bool = False,
    ) -> str:
        """Accept WebSockets, and return the URL to connect to. The URL holds the token.

        By default the port is any free one and the token is new. Give both to keep the URL across
        restarts. `origins` are the web pages that may connect, such as `https://vscode.dev`. An
        `address` beyond loopback needs `ssl`, or else `allow_plaintext`.
        """
        address = LOOPBACK if address == "localhost" else address
        if not (is_loopback(address) or ssl or allow_plaintext):
            raise ValueError(
                f"on {address}, the token and every chat would cross the network in clear;"
                " pass `ssl`, or `allow_plaintext=True` if something else encrypts them"
            )
        if token == "":
            raise ValueError("`token` is empty; leave it out to get a new one")
        if isinstance(origins, str):
            raise TypeError(f"`origins` must be a list, such as [{origins!r}]")
        listener = Listener(
            address=address,
            port=port,
            token=token or secrets.token_urlsafe(32),
            ssl=ssl,
            origins=[origin.removesuffix("/") for origin in origins],
            frame_size=self._limits.frame_size,
            keepalive=_KEEPALIVE_SECONDS,
        )
        return await self._listen(listener)

    async def serve_forever(self) -> None:
        """Wait until the host is closed. Raises `StoreError` if it stops because of its store."""
        if not self._stopped.is_set():
            self._check_open()
        await self._stopped.wait()
        self._raise_store_error()

    async def aclose(self) -> None:
        """Fail the running turns, close every connection and let go of the store."""
        self._stopped.set()
        self._presence.close()
        self._runner.stop_all()
        store = self._hub.store
        self._hub.store = None
        try:
            try:
                await self._stop_serving()
            finally:
                await self._runner.wait_stopped()
        finally:
            if store:
                store.close()
        self._raise_store_error()

    def _check_open(self) -> None:
        super()._check_open()
        if not self._is_started:
            raise RuntimeError("the host is not open; use it in `async with`")

    def _recover(self, store: Store) -> None:
        hub = self._hub
        saved = store.load()
        hub.channels.update(saved.channels)
        hub.seq = saved.seq
        hub.history.reset(saved.seq)
        self._catalog.restore(saved)
        with hub.transaction():
            for uri in self._catalog.sessions():
                session = self._catalog.session(uri)
                for client in session.active_clients:
                    self._presence.joined(client.client_id, uri)
                    self._presence.await_return(client.client_id)
                for chat in session.chats:
                    self._runner.recover(chat.resource)
        self._raise_store_error()

    def _on_store_failure(self, error: StoreError) -> None:
        super()._on_store_failure(error)
        self._presence.close()
        self._runner.stop_all()

    def _raise_store_error(self) -> None:
        error = self._store_error
        self._store_error = None
        if error:
            raise error

    def _subscribe(
        self, connection: HostConnection, params: ahp.SubscribeParams
    ) -> ahp.SubscribeResult:
        result = self._handshakes.subscribe(connection, params)
        if result.snapshot and params.view and params.view.turns is not None:
            result.snapshot = paging.narrow(connection.client, result.snapshot, params.view.turns)
        return result

    def _fetch_turns(
        self, connection: HostConnection, params: ahp.FetchTurnsParams
    ) -> ahp.FetchTurnsResult:
        paging.fetch_turns(self._hub, connection.client, params)
        return ahp.FetchTurnsResult()

    async def _answer(self, connection: HostConnection, method: str, raw: Any) -> Any:
        if method == "ping":
            return None  # Whatever its params: a client that gets an error may drop the link.
        if is_too_deep(raw):
            raise InvalidParamsError(f"the params are more than {DEEPEST_JSON} levels deep")
        return await super()._answer(connection, method, raw)

    def _read_notification(self, connection: HostConnection, method: str, raw: Any) -> Any:
        if is_too_deep(raw):
            raise ProtocolError(f"the params are more than {DEEPEST_JSON} levels deep")
        try:
            return super()._read_notification(connection, method, raw)
        except ahp.DecodeError as error:
            if method != "dispatchAction":
                raise
            self._refuse_malformed(connection, raw, error)
            return None

    def _refuse_malformed(self, connection: HostConnection, raw: Any, error: Exception) -> None:
        """Without a verdict, the client would go on showing the action as if it had been taken."""
        match raw:
            case {"channel": str(channel), "clientSeq": int(number), "action": dict(action)}:
                if channel in self._hub.channels:
                    origin = ahp.ActionOrigin(client_id=connection.client_id, client_seq=number)
                    unread: Any = Verbatim(action)
                    self._hub.tell(connection.client, channel, unread, origin, str(error))
            case _:
                raise error

    def _check(self, connection: HostConnection, channel: str, action: ahp.StateAction) -> None:
        state = self._hub.channels[channel]
        if isinstance(state, ahp.ChatState):
            provider = self._catalog.session(self._catalog.owner(channel)).provider
            agent = self._agents.get(provider)
            checks.check_chat_action(state, action, connection.client_id, agent)
        elif isinstance(state, ahp.SessionState):
            checks.check_session_action(state, action, connection.client_id)
        else:
            checks.check_root_action(action)

    def _apply(
        self,
        connection: HostConnection,
        channel: str,
        action: ahp.StateAction,
        origin: ahp.ActionOrigin,
    ) -> None:
        state = self._hub.channels[channel]
        if isinstance(action, ahp.ChatTruncatedAction) and isinstance(state, ahp.ChatState):
            # A client's reducer ignores a cut at a turn that it has not loaded.
            for client in self._handshakes.clients.values():
                if action.turn_id is None:
                    client.unloaded_turns.pop(channel, None)
                else:
                    paging.load_all(self._hub, client, state)
        self._hub.publish(channel, action, origin)
        if isinstance(state, ahp.ChatState):
            self._runner.follow(channel, action, connection.client)
        elif isinstance(action, ahp.SessionActiveClientSetAction):
            self._presence.joined(connection.client_id, channel)
        elif isinstance(action, ahp.SessionActiveClientRemovedAction):
            self._presence.left(connection.client_id, channel)

    def _on_arrived(self, connection: HostConnection) -> None:
        self._presence.arrived(connection.client)

    def _on_unsubscribed(self, connection: HostConnection, channel: str) -> None:
        connection.client.unloaded_turns.pop(channel, None)
        self._presence.remove_unless_following(connection.client, channel)

    def _on_left(self, connection: HostConnection, followed: list[str]) -> None:
        client = connection.client
        if not client.connections:
            self._presence.await_return(client.id)
            return
        # The client came back before this connection was known to be dead.
        for channel in followed:
            self._presence.remove_unless_following(client, channel)


def _by_id(given: Collection[AgentFunction | Agent]) -> dict[str, Agent]:
    if not given:
        raise TypeError("a host needs at least one agent")
    agents: dict[str, Agent] = {}
    for each in given:
        agent = each if isinstance(each, Agent) else Agent(each)
        if agents.setdefault(agent.id, agent) is not agent:
            raise ValueError(f"two agents have the id {agent.id!r}; set one with `Agent(id=...)`")
    return agents
