"""Waiting messages as hosts after 1.0.0 keep them: both kinds in one queue, each with its kind.

These handlers take the place of the usual ones for such a host.
"""

import ahp_types as ahp
from ahp_types import ChatState, PendingMessage, PendingMessageKind

from . import _chat_turns
from ._chat_queue import consume_message, without_steering
from ._handlers import Handlers
from ._lists import remove, upsert
from ._models import id_of, update

handlers = Handlers(ChatState)


def shows_one_queue(state: object) -> bool:
    """Whether this is a chat with a waiting message that has a `kind`, as no older host's does."""
    if not isinstance(state, ChatState):
        return False
    waiting = (state.steering_message, *(state.queued_messages or ()))
    return any(each is not None and each.kind is not None for each in waiting)


@handlers.add
def set_message(state: ChatState, action: ahp.ChatPendingMessageSetAction) -> ChatState:
    pending = PendingMessage(id=action.id, kind=action.kind, message=action.message)
    state = update(state, queued_messages=upsert(state.queued_messages, id_of, pending))
    if action.kind == PendingMessageKind.STEERING:
        return update(state, steering_message=pending)
    return without_steering(state, action.id)


@handlers.add
def remove_message(state: ChatState, action: ahp.ChatPendingMessageRemovedAction) -> ChatState:
    if action.kind == PendingMessageKind.STEERING:
        state = without_steering(state, action.id)
    queue = state.queued_messages or []
    remaining = remove(queue, _id_and_kind, (action.id, action.kind))
    return state if remaining is queue else update(state, queued_messages=remaining or None)


def _id_and_kind(message: PendingMessage) -> object:
    return message.id, message.kind or PendingMessageKind.QUEUED


@handlers.add
def start_turn(state: ChatState, action: ahp.ChatTurnStartedAction) -> ChatState:
    """Such a host also takes `""` for the id of a message."""
    if action.queued_message_id == "":
        state = consume_message(state, "")
    return _chat_turns.start(state, action)
