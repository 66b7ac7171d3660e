"""The chat channel: the streamed response."""

from typing import Any

import ahp_types as ahp
from ahp_types import ChatState, MarkdownResponsePart, ReasoningResponsePart, ToolCallResponsePart

from ._active_turn import active_turn, append_part, with_parts
from ._handlers import Handlers
from ._lists import with_item
from ._models import id_of, update
from ._text import with_more_text

handlers = Handlers(ChatState)
_TEXT_PARTS = (MarkdownResponsePart, ReasoningResponsePart)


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
    index = None if turn is None else _find_part(turn.response_parts, action.part_id)
    if turn is None or index is None:
        return state
    part = turn.response_parts[index]
    if not isinstance(part, part_class):
        return state
    if action.content:
        part = with_more_text(part, "content", action.content, **changes)
    elif (part := update(part, **changes)) is turn.response_parts[index]:
        return state
    return with_parts(state, turn, with_item(turn.response_parts, index, part))


def _find_part(parts: list[ahp.ResponsePart], part_id: str) -> int | None:
    """The first part with this id, of any kind. It runs per token, so common kinds skip a call."""
    for index, part in enumerate(parts):
        if isinstance(part, ToolCallResponsePart):
            call = part.tool_call
            found: object = call.raw.get("toolCallId") if call.status is None else call.tool_call_id
        else:
            found = part.id if isinstance(part, _TEXT_PARTS) else id_of(part)
        if found == part_id:
            return index
    return None


@handlers.add
def set_usage(state: ChatState, action: ahp.ChatUsageAction) -> ChatState:
    turn = active_turn(state, action.turn_id)
    return state if turn is None else update(state, active_turn=update(turn, usage=action.usage))
