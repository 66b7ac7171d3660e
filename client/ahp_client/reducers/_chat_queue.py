"""Messages that wait for the agent: one that steers the current turn, and a queue."""

import ahp_types as ahp
from ahp_types import ChatState, PendingMessageKind

from ._handlers import Handlers
from ._lists import upsert
from ._models import id_of, replace, update

handlers = Handlers(ChatState)


@handlers.add
def set_message(state: ChatState, action: ahp.ChatPendingMessageSetAction) -> ChatState:
    pending = ahp.PendingMessage(id=action.id, message=action.message)
    if action.kind == PendingMessageKind.STEERING:
        return update(state, steering_message=pending)
    return update(state, queued_messages=upsert(state.queued_messages, id_of, pending))


@handlers.add
def remove_message(state: ChatState, action: ahp.ChatPendingMessageRemovedAction) -> ChatState:
    if action.kind == PendingMessageKind.STEERING:
        return without_steering(state, action.id)
    # A miss changes nothing, not even an empty queue into an absent one.
    return _without_queued(state, action.id) if state.queued_messages else state


@handlers.add
def reorder(state: ChatState, action: ahp.ChatQueuedMessagesReorderedAction) -> ChatState:
    """Messages that the order leaves out go last, so a stale order loses none."""
    if state.queued_messages is None:
        return state
    by_id = {message.id: message for message in state.queued_messages}
    named = {each: by_id[each] for each in action.order if each in by_id}
    others = [message for message in state.queued_messages if message.id not in named]
    return update(state, queued_messages=[*named.values(), *others])


def consume_message(state: ChatState, message_id: str) -> ChatState:
    """Drop the message that a turn was started from, wherever it waited."""
    return _without_queued(without_steering(state, message_id), message_id)


def without_steering(state: ChatState, message_id: str) -> ChatState:
    if state.steering_message is None or state.steering_message.id != message_id:
        return state
    return replace(state, steering_message=None)


def _without_queued(state: ChatState, message_id: str) -> ChatState:
    remaining = [message for message in state.queued_messages or () if message.id != message_id]
    return update(state, queued_messages=remaining or None)
