"""Offering tools to a session."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from typing import Self

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts
from ahp_client._tasks import Closing, Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import (
    ActionRejectedError,
    AhpClientError,
    ClosedError,
    ConnectionLostError,
    RequestTimeoutError,
)
from ahp_client.tools._chat_calls import ChatCalls
from ahp_client.tools._toolbox import Toolbox

_RESEND_PAUSE_SECONDS = 1


class ToolPublisher(Closing):
    """While it is open, the session has the tools, and their calls are answered."""

    def __init__(
        self, toolbox: Toolbox, client: CoreClient, session: str, log: logging.Logger
    ) -> None:
        self.refused_tools: dict[str, str] = {}
        """Why a tool is kept out of this session, by name."""
        self._toolbox = toolbox
        self._log = log
        self._client = client
        self._session = client.subscribe(session, ahp.SessionState)
        self._names: set[str] = set()
        """Those of withdrawn tools too: a call to one may be on its way, and needs an answer."""
        self._sent: list[ahp.ToolDefinition] | None = None
        self._expected: set[str] = set()
        """The names that the host should be listing after its verdict on `_sent`."""
        self._has_joined = False
        self._is_started = False
        self._chats: dict[str, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._tasks = Tasks()

    async def __aenter__(self) -> Self:
        if self._is_started:
            raise ClosedError("a contribution can be opened only once")
        self._is_started = True
        await self._session
        try:
            self._has_joined = self._own_entry() is None
            await self.ensure_published()
        except BaseException:
            await self.aclose()
            raise
        watch = self._toolbox.watch(self._changed.set)
        for work in (self._follow_session(), watch, self._keep_published()):
            self._tasks.spawn(work)
        return self

    async def aclose(self) -> None:
        """Fail the calls in progress and withdraw the tools. The servers stay open."""
        try:
            await self._tasks.aclose()
            with suppress(AhpClientError):
                await self._withdraw()
        finally:
            await self._session.aclose()

    async def ensure_published(self) -> None:
        """Return once the host has been sent the tools, which a restart makes it forget."""

        async def attempt() -> None:
            await caught_up(self._session)
            await self._publish()

        await despite_cuts(attempt)

    async def _follow_session(self) -> None:
        with suppress(AhpClientError):
            async for update in self._session:
                if update.kind == "snapshot":
                    self._chats = {uri: t for uri, t in self._chats.items() if not t.done()}
                self._follow_chats(self._session.confirmed_state)
                self._changed.set()
        self._follow_chats(None)

    def _follow_chats(self, state: ahp.SessionState | None) -> None:
        chats = set()
        if state:
            chats = {chat.resource for chat in state.chats}
            for need in state.input_needed or ():
                if isinstance(need, ahp.SessionToolClientExecutionRequest):
                    chats.add(need.chat)
        for uri in self._chats.keys() - chats:
            self._chats.pop(uri).cancel()
        for uri in chats - self._chats.keys():
            self._chats[uri] = self._tasks.spawn(self._serve_chat(uri))

    async def _serve_chat(self, uri: str) -> None:
        try:
            async with self._client.subscribe(uri, ahp.ChatState) as chat:
                await ChatCalls(self._toolbox, self._client, chat, self._names, self._log).run()
        except ClosedError:
            pass
        except (AhpClientError, TypeError) as error:
            self._log.warning("cannot answer the tool calls of %s: %s", uri, error)

    async def _keep_published(self) -> None:
        with suppress(AhpClientError):
            while True:
                await self._changed.wait()
                self._changed.clear()
                try:
                    if await self._publish():
                        # A host that keeps dropping the tools must not be flooded with them.
                        await asyncio.sleep(_RESEND_PAUSE_SECONDS)
                except ActionRejectedError as error:
                    self._log.warning("%s refused the tools: %s", self._session.channel, error)
                except (ConnectionLostError, RequestTimeoutError):
                    # The rollback is an update of the session, which brings another attempt.
                    continue

    async def _publish(self) -> bool:
        """Send the tools if they have changed, or again if the host has dropped any: then True."""
        tools = self._free_tools()
        is_repeat = tools == self._sent
        if is_repeat and self._listed() == self._expected:
            return False
        self._sent = tools
        self._expected = {tool.name for tool in tools}
        self._names |= self._expected
        entry = self._own_entry() or ahp.SessionActiveClient(
            client_id=self._client.client_id, tools=[]
        )
        entry = replace(entry, tools=[*self._other_tools(), *tools])
        try:
            await self._session.dispatch(ahp.SessionActiveClientSetAction(active_client=entry))
        except ActionRejectedError:
            self._expected = self._listed()
            raise
        except (ConnectionLostError, RequestTimeoutError):
            self._sent = None
            raise
        return is_repeat

    async def _withdraw(self) -> None:
        if (entry := self._own_entry()) is None:
            return
        others = self._other_tools()
        action: ahp.StateAction
        if self._has_joined and not others and not entry.customizations:
            action = ahp.SessionActiveClientRemovedAction(client_id=entry.client_id)
        elif others != entry.tools:
            action = ahp.SessionActiveClientSetAction(active_client=replace(entry, tools=others))
        else:
            return
        await self._session.dispatch(action, wait=self._client.is_connected)

    def _free_tools(self) -> list[ahp.ToolDefinition]:
        """Of two clients that offer one name at the same moment, the first in the list keeps it."""
        state = self._session.state
        offered, shadowed = self._toolbox.offer()
        taken = {tool.name: "the host" for tool in state.server_tools or ()}
        held: set[str] = set()
        for client in state.active_clients:
            if client.client_id == self._client.client_id:
                held = {tool.name for tool in client.tools} & self._names
                # An equal tool is left over from an earlier run under this client id.
                rivals = [tool for tool in self._other_tools() if tool not in offered]
            else:
                rivals = [tool for tool in client.tools if tool.name not in held]
            taken |= {tool.name: f"the client {client.client_id}" for tool in rivals}
        refused = {
            tool.name: f"{taken[tool.name]} has a tool of that name"
            for tool in offered
            if tool.name in taken
        }
        for name, reason in (shadowed | refused).items() - self.refused_tools.items():
            self._log.warning("%s is kept out of %s: %s", name, self._session.channel, reason)
        self.refused_tools = shadowed | refused
        return [tool for tool in offered if tool.name not in refused]

    def _own_entry(self) -> ahp.SessionActiveClient | None:
        clients = self._session.state.active_clients
        return next((each for each in clients if each.client_id == self._client.client_id), None)

    def _other_tools(self) -> list[ahp.ToolDefinition]:
        entry = self._own_entry()
        return [tool for tool in entry.tools if tool.name not in self._names] if entry else []

    def _listed(self) -> set[str]:
        entry = self._own_entry()
        return {tool.name for tool in entry.tools} & self._names if entry else set()
