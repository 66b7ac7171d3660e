"""What the chat reducers share: the turn in progress, and the status that follows from it."""

import ahp_types as ahp
from ahp_types import ActiveTurn, ChatState, ResponsePart, SessionStatus

from ._models import replace, update
from ._status import with_activity, with_flag

_BLOCKED_CALLS = (
    ahp.ToolCallPendingConfirmationState,
    ahp.ToolCallPendingResultConfirmationState,
    ahp.ToolCallAuthRequiredState,
)


def active_turn(state: ChatState, turn_id: str) -> ActiveTurn | None:
    turn = state.active_turn
    return turn if turn is not None and turn.id == turn_id else None


def with_parts(state: ChatState, turn: ActiveTurn, parts: list[ResponsePart]) -> ChatState:
    return replace(state, active_turn=replace(turn, response_parts=parts))


def append_part(state: ChatState, turn_id: str, part: ResponsePart) -> ChatState:
    turn = active_turn(state, turn_id)
    return state if turn is None else with_parts(state, turn, [*turn.response_parts, part])


def refresh_status(state: ChatState) -> ChatState:
    if state.active_turn is None:
        activity = SessionStatus.IDLE
    elif any(map(_awaits_user, state.active_turn.response_parts)):
        activity = SessionStatus.INPUT_NEEDED
    else:
        activity = SessionStatus.IN_PROGRESS
    return update(state, status=with_activity(state.status, activity))


def mark_unread(state: ChatState) -> ChatState:
    return update(state, status=with_flag(state.status, SessionStatus.IS_READ, False))


def _awaits_user(part: ResponsePart) -> bool:
    if isinstance(part, ahp.ToolCallResponsePart):
        return isinstance(part.tool_call, _BLOCKED_CALLS)
    return isinstance(part, ahp.InputRequestResponsePart) and part.response is None
