"""How turns start, end and resume, and the history that they form."""

import ahp_types as ahp
from ahp_types import ActiveTurn, ChatState, TurnState

from ._active_turn import active_turn, mark_unread, refresh_status
from ._chat_queue import consume_message
from ._handlers import Handlers
from ._lazy import finished
from ._lists import index_of
from ._models import id_of, replace, update
from ._status import with_activity
from ._timestamps import add_milliseconds
from ._tool_call_states import skipped

handlers = Handlers(ChatState)


@handlers.add
def start(state: ChatState, action: ahp.ChatTurnStartedAction) -> ChatState:
    turn = ActiveTurn(
        id=action.turn_id, started_at=action.started_at, message=action.message, response_parts=[]
    )
    if action.queued_message_id:
        state = consume_message(state, action.queued_message_id)
    state = update(state, active_turn=turn, modified_at=action.started_at)
    return mark_unread(refresh_status(state))


@handlers.add
def end(
    state: ChatState,
    action: ahp.ChatTurnCompleteAction | ahp.ChatTurnCancelledAction | ahp.ChatErrorAction,
) -> ChatState:
    active = active_turn(state, action.turn_id)
    if active is None:
        return state
    parts = [_ended(part) for part in active.response_parts]
    outcome = TurnState.COMPLETE
    activity = ahp.SessionStatus.IDLE
    if isinstance(action, ahp.ChatTurnCancelledAction):
        outcome = TurnState.CANCELLED
    elif isinstance(action, ahp.ChatErrorAction):
        outcome = TurnState.ERROR
        activity = ahp.SessionStatus.ERROR
        parts.append(action.part)
    duration = max(0, action.duration)
    turn = ahp.Turn(
        id=active.id,
        started_at=active.started_at,
        duration=duration,
        message=active.message,
        response_parts=parts,
        usage=active.usage,
        state=outcome,
    )
    return replace(
        state,
        turns=[*state.turns, turn],
        active_turn=None,
        # A start time that cannot be read is no reason to leave the turn running for ever.
        modified_at=add_milliseconds(active.started_at, duration) or state.modified_at,
        status=with_activity(state.status, activity),
    )


def _ended(part: ahp.ResponsePart) -> ahp.ResponsePart:
    """No tool call outlives its turn."""
    if not isinstance(part, ahp.ToolCallResponsePart):
        return part if isinstance(part, ahp.UnknownVariant) else finished(part)
    call = skipped(part.tool_call)
    return part if call is part.tool_call else ahp.ToolCallResponsePart(tool_call=call)


@handlers.add
def resume(state: ChatState, action: ahp.ChatTurnResumeAction) -> ChatState:
    if state.active_turn is not None or not state.turns:
        return state
    last = state.turns[-1]
    if last.id != action.turn_id or not _is_resumable(last):
        return state
    reopened = ActiveTurn(
        id=last.id,
        started_at=state.modified_at if last.started_at is None else last.started_at,
        message=last.message,
        response_parts=last.response_parts,
        usage=last.usage,
    )
    return mark_unread(refresh_status(replace(state, turns=state.turns[:-1], active_turn=reopened)))


def _is_resumable(turn: ahp.Turn) -> bool:
    match turn.response_parts:
        case [*_, ahp.ErrorResponsePart(resumable=True)]:
            return turn.state == TurnState.ERROR
    return False


@handlers.add
def truncate(state: ChatState, action: ahp.ChatTruncatedAction) -> ChatState:
    if action.turn_id is None:
        state = update(state, turns=[], turns_next_cursor=None)
    elif (index := index_of(state.turns, id_of, action.turn_id)) is not None:
        state = update(state, turns=state.turns[: index + 1])
    else:
        return state
    return refresh_status(update(state, active_turn=None))


@handlers.add
def prepend_older(state: ChatState, action: ahp.ChatTurnsLoadedAction) -> ChatState:
    known = {turn.id for turn in state.turns}
    older = [turn for turn in action.turns if turn.id not in known]
    return update(state, turns=older + state.turns, turns_next_cursor=action.turns_next_cursor)
