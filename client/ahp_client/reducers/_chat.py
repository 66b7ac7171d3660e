"""The chat channel: the streamed response."""

from typing import Any

import ahp_types as ahp
from ahp_types import ChatState, MarkdownResponsePart, ReasoningResponsePart

from ._active_turn import active_turn, append_part
from ._handlers import Handlers
from ._models import replace, same, update
from ._parts import parts_with_id, with_part, with_usage
from ._text import with_more_text

handlers = Handlers(ChatState)


@handlers.add
def add_part(state: ChatState, action: ahp.ChatResponsePartAction) -> ChatState:
    # An error ends the turn, so it arrives only with `chat/error`.
    if isinstance(action.part, ahp.ErrorResponsePart):
        return state
    return append_part(state, action.turn_id, action.part)


@handlers.add
def stream_answer(state: ChatState, action: ahp.ChatDeltaAction) -> ChatState:
    return _stream(state, action, MarkdownResponsePart, {})


@handlers.add
def stream_reasoning(state: ChatState, action: ahp.ChatReasoningAction) -> ChatState:
    times = {"started_at": action.started_at, "duration": action.duration}
    given = {name: value for name, value in times.items() if value is not None}
    return _stream(state, action, ReasoningResponsePart, given)


def _stream(
    state: ChatState,
    action: ahp.ChatDeltaAction | ahp.ChatReasoningAction,
    part_class: type[MarkdownResponsePart | ReasoningResponsePart],
    changes: dict[str, Any],
) -> ChatState:
    turn = active_turn(state, action.turn_id)
    if turn is None or not (found := parts_with_id(turn, action.part_id)):
        return state
    index, before = found[0]
    if not isinstance(before, part_class):
        return state
    if action.content:
        part = with_more_text(before, "content", action.content, **changes)
    elif (part := update(before, **changes)) is before:
        return state
    return replace(state, active_turn=with_part(turn, index, part))


@handlers.add
def set_usage(state: ChatState, action: ahp.ChatUsageAction) -> ChatState:
    turn = active_turn(state, action.turn_id)
    if turn is None or same(turn.usage, action.usage):
        return state
    return replace(state, active_turn=with_usage(turn, action.usage))
