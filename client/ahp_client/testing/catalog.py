"""The scripted host's sessions and terminals."""

from collections.abc import Callable

import ahp_types as ahp
from ahp_client._protocol import ROOT
from ahp_client.errors import (
    AlreadyExistsError,
    InvalidParamsError,
    NotFoundError,
    ProviderNotFoundError,
)
from ahp_host._base import Command
from ahp_host._catalog import Catalog
from ahp_host._connection import HostConnection
from ahp_host._hub import Hub

_PAGE_SIZE = 50


class ScriptedCatalog(Catalog):
    """A test may add and delete channels by itself, so this looks at them each time."""

    def __init__(self, hub: Hub, on_chat_removed: Callable[[str], None]) -> None:
        super().__init__(hub)
        self._on_chat_removed = on_chat_removed

    def by_method(self) -> dict[str, Command]:
        return {
            "createSession": self._create_session,
            "disposeSession": self._dispose_session,
            "listSessions": self._list_sessions,
            "createTerminal": self._create_terminal,
            "disposeTerminal": self._dispose_terminal,
        }

    def sessions(self) -> list[str]:
        """In the order of their making, so that a test's pages stay put."""
        return [uri for uri, s in self._hub.channels.items() if isinstance(s, ahp.SessionState)]

    def _sessions_listing(self, chat: str) -> list[str]:
        return self.sessions()

    def _summary(self, uri: str, session: ahp.SessionState) -> ahp.SessionSummary:
        if uri not in self._entries:
            self._touch(uri)
        return super()._summary(uri, session)

    def _create_session(self, _: HostConnection, params: ahp.CreateSessionParams) -> None:
        providers = [agent.provider for agent in self._hub.state(ROOT, ahp.RootState).agents]
        provider = params.provider or next(iter(providers), "")
        if provider not in providers:
            raise ProviderNotFoundError(f"no provider {provider!r}")
        self.add_session(
            params.channel,
            provider,
            working_directories=params.working_directories,
            active_client=params.active_client,
        )

    def _dispose_session(self, _: HostConnection, params: ahp.DisposeSessionParams) -> None:
        for chat in self.session(params.channel).chats:
            self._on_chat_removed(chat.resource)
        self.remove_session(params.channel)

    def _list_sessions(
        self, _: HostConnection, params: ahp.ListSessionsParams
    ) -> ahp.ListSessionsResult:
        uris = self.sessions()
        if params.cursor is not None and params.cursor not in uris:
            raise InvalidParamsError("unknown cursor")
        start = uris.index(params.cursor) if params.cursor else 0
        end = start + (params.limit or _PAGE_SIZE)
        return ahp.ListSessionsResult(
            items=[self._summary(uri, self.session(uri)) for uri in uris[start:end]],
            next_cursor=uris[end] if end < len(uris) else None,
        )

    def _create_terminal(self, _: HostConnection, params: ahp.CreateTerminalParams) -> None:
        if params.channel in self._hub.channels:
            raise AlreadyExistsError(f"{params.channel} exists already")
        self._hub.channels[params.channel] = ahp.TerminalState(
            title=params.name or "",
            cwd=params.cwd,
            cols=params.cols,
            rows=params.rows,
            content=[],
            lifecycle=ahp.TerminalRunningLifecycleState(),
            claim=params.claim,
        )
        self._announce_terminals()

    def _dispose_terminal(self, _: HostConnection, params: ahp.DisposeTerminalParams) -> None:
        if not isinstance(self._hub.channels.get(params.channel), ahp.TerminalState):
            raise NotFoundError(f"no terminal {params.channel}")
        self._hub.remove(params.channel)
        self._announce_terminals()

    def _announce_terminals(self) -> None:
        terminals = [
            ahp.TerminalInfo(resource=uri, title=s.title, claim=s.claim, lifecycle=s.lifecycle)
            for uri, s in self._hub.channels.items()
            if isinstance(s, ahp.TerminalState)
        ]
        self._hub.publish(ROOT, ahp.RootTerminalsChangedAction(terminals=terminals))
