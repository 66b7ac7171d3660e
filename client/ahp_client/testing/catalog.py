"""The commands that create, list and dispose of sessions and terminals."""

from __future__ import annotations

import uuid
from dataclasses import replace
from typing import TYPE_CHECKING

from ahp_client._clock import timestamp
from ahp_client._protocol import ROOT
from ahp_client.errors import (
    AlreadyExistsError,
    InvalidParamsError,
    NotFoundError,
    ProviderNotFoundError,
    SessionAlreadyExistsError,
    SessionNotFoundError,
)
from ahp_client.testing import summaries
from ahp_client.testing.connection import HostConnection
from ahp_types import (
    ChatState,
    ChatSummary,
    CreateSessionParams,
    CreateTerminalParams,
    DisposeSessionParams,
    DisposeTerminalParams,
    ListSessionsParams,
    ListSessionsResult,
    PartialChatSummary,
    PartialSessionSummary,
    RootState,
    RootTerminalsChangedAction,
    SessionAddedParams,
    SessionChatUpdatedAction,
    SessionLifecycle,
    SessionRemovedParams,
    SessionState,
    SessionStatus,
    SessionSummary,
    SessionSummaryChangedParams,
    TerminalInfo,
    TerminalRunningLifecycleState,
    TerminalState,
    decode,
)

if TYPE_CHECKING:
    from ahp_client.testing.host import ScriptedHost

_PAGE_SIZE = 50


class Catalog:
    def __init__(self, host: ScriptedHost) -> None:
        self._host = host
        self._time = timestamp()
        host.commands |= {
            "createSession": self._create_session,
            "disposeSession": self._dispose_session,
            "listSessions": self._list_sessions,
            "createTerminal": self._create_terminal,
            "disposeTerminal": self._dispose_terminal,
        }

    def add_session(self, uri: str, title: str, provider: str) -> str:
        host, chat, idle = self._host, f"ahp-chat:/{uuid.uuid4()}", SessionStatus.IDLE
        if uri in host.channels:
            raise SessionAlreadyExistsError(f"{uri} exists already")
        host.channels[chat] = ChatState(
            resource=chat, title=title, status=idle, modified_at=self._time, turns=[]
        )
        host.channels[uri] = SessionState(
            provider=provider,
            title=title,
            status=idle,
            lifecycle=SessionLifecycle.READY,
            active_clients=[],
            chats=[ChatSummary(resource=chat, title=title, status=idle, modified_at=self._time)],
            default_chat=chat,
        )
        host.notify(
            "root/sessionAdded", SessionAddedParams(channel=ROOT, summary=self._summary(uri))
        )
        return chat

    def follow(self, uri: str, before: object) -> None:
        """Pass a change in a chat on to its session, and one in a session on to every client."""
        after = self._host.channels[uri]
        if isinstance(before, SessionState):
            self._announce_changes(uri, before)
        elif isinstance(after, ChatState) and summaries.changes_summary(before, after):
            self._update_chat_summary(uri, after)

    def _summary(self, uri: str) -> SessionSummary:
        return summaries.session_summary(uri, self._host.state(uri, SessionState), self._time)

    def _update_chat_summary(self, uri: str, chat: ChatState) -> None:
        for owner, session in list(self._host.channels.items()):
            for listed in session.chats if isinstance(session, SessionState) else ():
                if listed.resource != uri:
                    continue
                if keys := summaries.changed_keys(listed, summaries.chat_summary(listed, chat)):
                    changes = decode(PartialChatSummary, keys)
                    self._host.emit(owner, SessionChatUpdatedAction(chat=uri, changes=changes))

    def _announce_changes(self, uri: str, before: SessionState) -> None:
        old = summaries.session_summary(uri, before, self._time)
        if keys := summaries.changed_keys(old, self._summary(uri)):
            changes = decode(PartialSessionSummary, keys)
            params = SessionSummaryChangedParams(channel=ROOT, session=uri, changes=changes)
            self._host.notify("root/sessionSummaryChanged", params)

    def _create_session(self, _: HostConnection, params: CreateSessionParams) -> None:
        host = self._host
        providers = [agent.provider for agent in host.state(ROOT, RootState).agents]
        provider = params.provider or next(iter(providers), "")
        if provider not in providers:
            raise ProviderNotFoundError(f"no provider {provider!r}")
        self.add_session(params.channel, "", provider)
        host.channels[params.channel] = replace(
            host.state(params.channel, SessionState),
            working_directories=params.working_directories,
            active_clients=[params.active_client] if params.active_client else [],
        )

    def _dispose_session(self, _: HostConnection, params: DisposeSessionParams) -> None:
        host, uri = self._host, params.channel
        if not isinstance(state := host.channels.get(uri), SessionState):
            raise SessionNotFoundError(f"no session {uri}")
        for chat in state.chats:
            host._close_canvases(chat.resource)
        for channel in (uri, *(chat.resource for chat in state.chats)):
            host.channels.pop(channel, None)
        host.notify("root/sessionRemoved", SessionRemovedParams(channel=ROOT, session=uri))

    def _list_sessions(self, _: HostConnection, params: ListSessionsParams) -> ListSessionsResult:
        uris = [uri for uri, s in self._host.channels.items() if isinstance(s, SessionState)]
        if params.cursor is not None and params.cursor not in uris:
            raise InvalidParamsError("unknown cursor")
        start = uris.index(params.cursor) if params.cursor else 0
        end = start + (params.limit or _PAGE_SIZE)
        return ListSessionsResult(
            items=[self._summary(uri) for uri in uris[start:end]],
            next_cursor=uris[end] if end < len(uris) else None,
        )

    def _create_terminal(self, _: HostConnection, params: CreateTerminalParams) -> None:
        if params.channel in self._host.channels:
            raise AlreadyExistsError(f"{params.channel} exists already")
        self._host.channels[params.channel] = TerminalState(
            title=params.name or "",
            cwd=params.cwd,
            cols=params.cols,
            rows=params.rows,
            content=[],
            lifecycle=TerminalRunningLifecycleState(),
            claim=params.claim,
        )
        self._announce_terminals()

    def _dispose_terminal(self, _: HostConnection, params: DisposeTerminalParams) -> None:
        if not isinstance(self._host.channels.get(params.channel), TerminalState):
            raise NotFoundError(f"no terminal {params.channel}")
        del self._host.channels[params.channel]
        self._announce_terminals()

    def _announce_terminals(self) -> None:
        terminals = [
            TerminalInfo(resource=uri, title=s.title, claim=s.claim, lifecycle=s.lifecycle)
            for uri, s in self._host.channels.items()
            if isinstance(s, TerminalState)
        ]
        self._host.emit(ROOT, RootTerminalsChangedAction(terminals=terminals))
