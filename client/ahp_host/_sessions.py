"""The commands that create, list and dispose of sessions and chats."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import ahp_types as ahp
from ahp_client._protocol import ROOT
from ahp_client.errors import (
    ActionRejectedError,
    AlreadyExistsError,
    InvalidParamsError,
    NotFoundError,
    ProviderNotFoundError,
)
from ahp_host import _settings as settings
from ahp_host._agent import Agent
from ahp_host._base import Command
from ahp_host._catalog import Catalog, new_chat
from ahp_host._checks import check_message
from ahp_host._connection import HostConnection
from ahp_host._hub import Hub
from ahp_host._presence import Presence
from ahp_host._runner import Runner

_URI = re.compile(r"[A-Za-z][A-Za-z0-9+._-]*:.{1,2000}")


@dataclass(frozen=True)
class SessionCommands:
    hub: Hub
    catalog: Catalog
    runner: Runner
    presence: Presence
    agents: Mapping[str, Agent]

    def by_method(self) -> dict[str, Command]:
        return {
            "createSession": self._create_session,
            "disposeSession": self._dispose_session,
            "listSessions": self._list_sessions,
            "createChat": self._create_chat,
            "disposeChat": self._dispose_chat,
            "resolveSessionConfig": self._resolve_config,
            "sessionConfigCompletions": self._complete_config,
        }

    def _create_session(self, connection: HostConnection, params: ahp.CreateSessionParams) -> None:
        _check_uri(params.channel)
        agent = self._agent(params.provider)
        if params.active_client and params.active_client.client_id != connection.client_id:
            raise InvalidParamsError("`activeClient` must be the sender")
        if len(params.working_directories or ()) > 1:
            raise InvalidParamsError("a session has one working directory at most")
        with self.hub.transaction():
            self.catalog.add_session(
                params.channel,
                agent.id,
                working_directories=params.working_directories,
                config=settings.resolve(agent.settings, params.config) if agent.settings else None,
                active_client=params.active_client,
            )
            if params.active_client:
                self.presence.joined(connection.client_id, params.channel)
            self._announce_count()

    def _dispose_session(self, _: HostConnection, params: ahp.DisposeSessionParams) -> None:
        session = self.catalog.session(params.channel)
        with self.hub.transaction():
            for chat in session.chats:
                self.runner.discard(chat.resource)
            for client in session.active_clients:
                self.presence.left(client.client_id, params.channel)
            self.catalog.remove_session(params.channel)
            self._announce_count()

    def _list_sessions(
        self, _: HostConnection, params: ahp.ListSessionsParams
    ) -> ahp.ListSessionsResult:
        return self.catalog.list_sessions(params.cursor, params.limit)

    def _create_chat(self, connection: HostConnection, params: ahp.CreateChatParams) -> None:
        session = self.catalog.session(params.channel)
        _check_uri(params.chat)
        if params.chat in self.hub.channels:
            raise AlreadyExistsError(f"{params.chat} exists already")
        if params.provider not in (None, session.provider):
            raise InvalidParamsError("a chat has its session's agent")
        chat = new_chat(params.chat, params.title or "")
        if params.source:
            self._fork(chat, params.source, session)
        elif set(params.working_directories or ()) <= set(session.working_directories or ()):
            chat.working_directories = params.working_directories
        else:
            raise InvalidParamsError("a chat may work only in its session's directory")
        if params.initial_message:
            try:
                check_message(params.initial_message, self.agents.get(session.provider))
            except ActionRejectedError as error:
                raise InvalidParamsError(str(error)) from None
        with self.hub.transaction():
            self.catalog.add_chat(params.channel, chat)
            if params.initial_message:
                self.runner.start(params.chat, params.initial_message, connection.client)

    def _fork(self, chat: ahp.ChatState, source: ahp.ChatSource, session: ahp.SessionState) -> None:
        if not isinstance(source, ahp.ForkChatSource):
            raise InvalidParamsError("a chat can branch from another only as a fork")
        if source.chat not in [each.resource for each in session.chats]:
            raise InvalidParamsError(f"the session has no chat {source.chat}")
        original = self.hub.state(source.chat, ahp.ChatState)
        ids = [turn.id for turn in original.turns]
        if source.turn_id not in ids:
            raise InvalidParamsError(f"{source.chat} has no finished turn {source.turn_id}")
        chat.turns = original.turns[: ids.index(source.turn_id) + 1]
        chat.working_directories = original.working_directories
        chat.origin = ahp.ChatOriginFork(chat=source.chat, turn_id=source.turn_id)

    def _dispose_chat(self, _: HostConnection, params: ahp.DisposeChatParams) -> None:
        if not isinstance(self.hub.channels.get(params.channel), ahp.ChatState):
            raise NotFoundError(f"no chat {params.channel}")
        with self.hub.transaction():
            self.runner.discard(params.channel)
            self.catalog.remove_chat(params.channel)

    def _resolve_config(
        self, _: HostConnection, params: ahp.ResolveSessionConfigParams
    ) -> ahp.ResolveSessionConfigResult:
        config = settings.resolve(self._agent(params.provider).settings, params.config)
        return ahp.ResolveSessionConfigResult(schema=config.schema, values=config.values)

    def _complete_config(
        self, _: HostConnection, params: ahp.SessionConfigCompletionsParams
    ) -> ahp.SessionConfigCompletionsResult:
        declared = self._agent(params.provider).settings
        items = settings.completions(declared, params.property, params.query or "")
        return ahp.SessionConfigCompletionsResult(items=items)

    def _agent(self, provider: str | None) -> Agent:
        if provider is None:
            return next(iter(self.agents.values()))
        if provider not in self.agents:
            offered = ", ".join(map(repr, self.agents))
            raise ProviderNotFoundError(f"no agent {provider!r}; this host has {offered}")
        return self.agents[provider]

    def _announce_count(self) -> None:
        count = ahp.RootActiveSessionsChangedAction(active_sessions=len(self.catalog))
        self.hub.publish(ROOT, count)


def _check_uri(channel: str) -> None:
    if not (_URI.fullmatch(channel) and channel.isprintable()):
        raise InvalidParamsError("a new channel needs a URI, such as `ahp-session:/` and a UUID")
