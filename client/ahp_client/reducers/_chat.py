"""The chat channel: the streamed response, and the chat's own plain fields."""

import ahp_types as ahp
from ahp_types import ChatState, MarkdownResponsePart, ReasoningResponsePart, ToolCallResponsePart

from ._active_turn import active_turn, append_part, with_parts
from ._handlers import Handlers
from ._lists import itself, remove, upsert, with_item
from ._models import id_of, replace, update
from ._text import append_text

handlers = Handlers(ChatState)
_TEXT_PARTS = (MarkdownResponsePart, ReasoningResponsePart)


@handlers.add
def add_part(state: ChatState, action: ahp.ChatResponsePartAction) -> ChatState:
    # An error ends the turn, so it arrives only with `chat/error`.
    if isinstance(action.part, ahp.ErrorResponsePart):
        return state
    return append_part(state, action.turn_id, action.part)


@handlers.add
def stream_text(
    state: ChatState, action: ahp.ChatDeltaAction | ahp.ChatReasoningAction
) -> ChatState:
    turn = active_turn(state, action.turn_id)
    if turn is None or not action.content:
        return state
    index = _find_part(turn.response_parts, action.part_id)
    if index is None:
        return state
    part = turn.response_parts[index]
    is_answer = isinstance(action, ahp.ChatDeltaAction)
    if not isinstance(part, MarkdownResponsePart if is_answer else ReasoningResponsePart):
        return state
    part = replace(part, content=append_text(part.content, action.content))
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


@handlers.add
def set_activity(state: ChatState, action: ahp.ChatActivityChangedAction) -> ChatState:
    return update(state, activity=action.activity)


@handlers.add
def set_draft(state: ChatState, action: ahp.ChatDraftChangedAction) -> ChatState:
    return update(state, draft=action.draft)


@handlers.add
def add_directory(state: ChatState, action: ahp.ChatWorkingDirectorySetAction) -> ChatState:
    listed = upsert(state.working_directories, itself, action.directory)
    return update(state, working_directories=listed)


@handlers.add
def remove_directory(state: ChatState, action: ahp.ChatWorkingDirectoryRemovedAction) -> ChatState:
    listed = state.working_directories
    return update(state, working_directories=listed and remove(listed, itself, action.directory))
