"""How a session and the list of sessions follow what happens in a chat."""

from dataclasses import replace
from typing import Any

from ahp_client.reducers._status import ACTIVITY_BITS, with_activity
from ahp_types import (
    ChatState,
    ChatSummary,
    SessionChatSummary,
    SessionState,
    SessionStatus,
    SessionSummary,
    encode,
)

_FOLLOWED = ("title", "status", "activity", "modified_at", "movable", "changes")


def changes_summary(before: object, after: ChatState) -> bool:
    return any(getattr(before, name) != getattr(after, name) for name in _FOLLOWED)


def new_chat_summary(chat: ChatState) -> ChatSummary:
    return ChatSummary(
        resource=chat.resource,
        title=chat.title,
        status=chat.status,
        modified_at=chat.modified_at,
        origin=chat.origin,
        working_directories=chat.working_directories,
    )


def chat_summary(listed: ChatSummary, chat: ChatState) -> ChatSummary:
    return replace(listed, **{name: getattr(chat, name) for name in _FOLLOWED})


def session_summary(
    uri: str, session: SessionState, created_at: str, modified_at: str
) -> SessionSummary:
    leader = _leading_chat(session)
    status = session.status
    if leader:
        status = with_activity(status, SessionStatus(leader.status & ACTIVITY_BITS))
    return SessionSummary(
        resource=uri,
        provider=session.provider,
        title=session.title,
        status=status,
        activity=(leader and leader.activity) or session.activity,
        created_at=created_at,
        modified_at=modified_at,
        working_directories=session.working_directories,
        chats=[
            SessionChatSummary(resource=chat.resource, title=chat.title, status=chat.status)
            for chat in session.chats
        ],
        default_chat=session.default_chat,
    )


def _leading_chat(session: SessionState) -> ChatSummary | None:
    """One that needs the user or has failed, or else the default one, or else the latest."""
    return max(
        session.chats,
        key=lambda chat: (
            SessionStatus.INPUT_NEEDED in SessionStatus(chat.status),
            SessionStatus.ERROR in SessionStatus(chat.status),
            chat.resource == session.default_chat,
            chat.modified_at,
        ),
        default=None,
    )


def changed_keys(before: object, after: object) -> dict[str, Any]:
    """A partial update from one model to another, in which null clears a field."""
    old = encode(before)
    new = encode(after)
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
