"""What the chat reducers share: the turn in progress, and the status that follows from it."""

from ahp_types import ActiveTurn, ChatState, ResponsePart, SessionStatus

from ._models import replace, update
from ._parts import awaits_user, waiting_parts, with_new_part
from ._status import with_activity, with_flag


def active_turn(state: ChatState, turn_id: str) -> ActiveTurn | None:
    turn = state.active_turn
    return turn if turn is not None and turn.id == turn_id else None


def append_part(state: ChatState, turn_id: str, part: ResponsePart) -> ChatState:
    turn = active_turn(state, turn_id)
    return state if turn is None else replace(state, active_turn=with_new_part(turn, part))


def refresh_status(state: ChatState) -> ChatState:
    if state.active_turn is None:
        activity = SessionStatus.IDLE
    elif any(awaits_user(part) for _, part in waiting_parts(state.active_turn)):
        activity = SessionStatus.INPUT_NEEDED
    else:
        activity = SessionStatus.IN_PROGRESS
    return update(state, status=with_activity(state.status, activity))


def mark_unread(state: ChatState) -> ChatState:
    return update(state, status=with_flag(state.status, SessionStatus.IS_READ, False))
