"""The sessions and their chats: adding, removing and listing them, and their summaries."""

import itertools
import secrets
import uuid
from dataclasses import dataclass

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client._protocol import ROOT
from ahp_client.errors import InvalidParamsError, SessionAlreadyExistsError, SessionNotFoundError
from ahp_host import _summaries as summaries
from ahp_host._hub import Hub
from ahp_host._store import Saved

_RANK_DIGITS = 16


@dataclass(frozen=True, slots=True)
class _Entry:
    """Times by the host's clock. A chat's own time is whatever its clients said."""

    created_at: str
    modified_at: str
    rank: int
    """Rises with each change, so that it orders sessions with no ties."""


class Catalog:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._entries: dict[str, _Entry] = {}
        """By session, lowest rank first."""
        self._owners: dict[str, str] = {}
        self._ranks = itertools.count(1)
        self._cursor_prefix = secrets.token_hex(4)
        hub.observers.append(self._follow)

    def restore(self, saved: Saved) -> None:
        for uri, created_at, modified_at in saved.times:
            self._entries[uri] = _Entry(created_at, modified_at, next(self._ranks))
            for chat in self._hub.state(uri, ahp.SessionState).chats:
                self._owners[chat.resource] = uri

    def sessions(self) -> list[str]:
        """The latest change last."""
        return list(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def owner(self, chat: str) -> str:
        return self._owners[chat]

    def session(self, uri: str) -> ahp.SessionState:
        if not isinstance(state := self._hub.channels.get(uri), ahp.SessionState):
            raise SessionNotFoundError(f"no session {uri}")
        return state

    def add_session(
        self,
        uri: str,
        provider: str,
        *,
        title: str = "",
        working_directories: list[str] | None = None,
        config: ahp.SessionConfigState | None = None,
        active_client: ahp.SessionActiveClient | None = None,
    ) -> str:
        """Make a ready session with one chat, and return the chat's URI."""
        if uri in self._hub.channels:
            raise SessionAlreadyExistsError(f"{uri} exists already")
        chat = new_chat(f"ahp-chat:/{uuid.uuid4()}", title)
        session = ahp.SessionState(
            provider=provider,
            title=title,
            status=ahp.SessionStatus.IDLE,
            lifecycle=ahp.SessionLifecycle.READY,
            active_clients=[active_client] if active_client else [],
            chats=[summaries.new_chat_summary(chat)],
            default_chat=chat.resource,
            working_directories=working_directories,
            config=config,
        )
        with self._hub.transaction():
            self._hub.add(uri, session)
            self._hub.add(chat.resource, chat)
            self._owners[chat.resource] = uri
            self._touch(uri)
            added = ahp.SessionAddedParams(channel=ROOT, summary=self._summary(uri, session))
            self._hub.announce(ROOT, "root/sessionAdded", added)
        return chat.resource

    def remove_session(self, uri: str) -> None:
        with self._hub.transaction():
            for chat in self.session(uri).chats:
                self._owners.pop(chat.resource, None)
                self._hub.remove(chat.resource)
            self._entries.pop(uri, None)
            self._hub.remove(uri)
            removed = ahp.SessionRemovedParams(channel=ROOT, session=uri)
            self._hub.announce(ROOT, "root/sessionRemoved", removed)

    def add_chat(self, session: str, chat: ahp.ChatState) -> None:
        with self._hub.transaction():
            self._hub.add(chat.resource, chat)
            self._owners[chat.resource] = session
            added = ahp.SessionChatAddedAction(summary=summaries.new_chat_summary(chat))
            self._hub.publish(session, added)
            self._ensure_default_chat(session)

    def remove_chat(self, chat: str) -> None:
        session = self._owners.pop(chat)
        with self._hub.transaction():
            self._hub.remove(chat)
            self._hub.publish(session, ahp.SessionChatRemovedAction(chat=chat))
            self._ensure_default_chat(session)

    def list_sessions(self, cursor: str | None, limit: int | None) -> ahp.ListSessionsResult:
        """With no limit it gives them all, since VS Code reads only the first page."""
        if limit is not None and limit < 1:
            raise InvalidParamsError("`limit` must be at least 1")
        newest_first = reversed(self._entries)
        if cursor is None:
            uris = list(newest_first)
        else:
            last_rank = self._read_cursor(cursor)
            uris = [uri for uri in newest_first if self._entries[uri].rank < last_rank]
        page = uris[:limit]
        result = ahp.ListSessionsResult(
            items=[self._summary(uri, self.session(uri)) for uri in page]
        )
        if len(page) < len(uris):
            rank = self._entries[page[-1]].rank
            result.next_cursor = f"{self._cursor_prefix}-{rank:0{_RANK_DIGITS}}"
        return result

    def _read_cursor(self, cursor: str) -> int:
        prefix, _, rank = cursor.partition("-")
        if prefix != self._cursor_prefix or len(rank) != _RANK_DIGITS or not rank.isdecimal():
            raise InvalidParamsError("unknown cursor")
        return int(rank)

    def _ensure_default_chat(self, uri: str) -> None:
        session = self.session(uri)
        if session.default_chat is None and session.chats:
            chosen = ahp.SessionDefaultChatChangedAction(default_chat=session.chats[0].resource)
            self._hub.publish(uri, chosen)

    def _touch(self, uri: str) -> None:
        now = timestamp()
        old = self._entries.pop(uri, None)
        entry = self._entries[uri] = _Entry(old.created_at if old else now, now, next(self._ranks))
        if self._hub.store:
            self._hub.store.set_times(uri, entry.created_at, entry.modified_at)

    def _summary(self, uri: str, session: ahp.SessionState) -> ahp.SessionSummary:
        entry = self._entries[uri]
        return summaries.session_summary(uri, session, entry.created_at, entry.modified_at)

    def _follow(self, uri: str, before: object, action: ahp.StateAction) -> None:
        """Pass a change in a chat on to its session, and one in a session on to the root."""
        after = self._hub.channels.get(uri)
        if isinstance(after, ahp.ChatState):
            if summaries.changes_summary(before, after):
                for session in self._sessions_listing(uri):
                    self._update_chat_summary(session, uri, after)
        elif isinstance(before, ahp.SessionState) and isinstance(after, ahp.SessionState):
            self._announce_changes(uri, before, after)

    def _sessions_listing(self, chat: str) -> list[str]:
        return [self.owner(chat)]

    def _update_chat_summary(self, session: str, uri: str, chat: ahp.ChatState) -> None:
        for listed in self.session(session).chats:
            if listed.resource != uri:
                continue
            if keys := summaries.changed_keys(listed, summaries.chat_summary(listed, chat)):
                changes = ahp.decode(ahp.PartialChatSummary, keys)
                self._hub.publish(session, ahp.SessionChatUpdatedAction(chat=uri, changes=changes))

    def _announce_changes(
        self, uri: str, before: ahp.SessionState, after: ahp.SessionState
    ) -> None:
        old = self._summary(uri, before)
        if _chat_times(before) != _chat_times(after):
            self._touch(uri)
        if keys := summaries.changed_keys(old, self._summary(uri, after)):
            changes = ahp.decode(ahp.PartialSessionSummary, keys)
            params = ahp.SessionSummaryChangedParams(channel=ROOT, session=uri, changes=changes)
            self._hub.announce(ROOT, "root/sessionSummaryChanged", params)


def new_chat(uri: str, title: str) -> ahp.ChatState:
    idle = ahp.SessionStatus.IDLE
    return ahp.ChatState(resource=uri, title=title, status=idle, modified_at=timestamp(), turns=[])


def _chat_times(session: ahp.SessionState) -> list[str]:
    return [chat.modified_at for chat in session.chats]
