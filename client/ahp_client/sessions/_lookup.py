"""Finding a turn in a chat's state."""

from collections.abc import Iterator

import ahp_types as ahp


def latest_first(state: ahp.ChatState) -> Iterator[ahp.Turn | ahp.ActiveTurn]:
    if state.active_turn:
        yield state.active_turn
    yield from reversed(state.turns)


def latest_id(state: ahp.ChatState) -> str | None:
    return next((turn.id for turn in latest_first(state)), None)


def find_turn(state: ahp.ChatState, turn_id: str) -> ahp.Turn | ahp.ActiveTurn | None:
    return next((turn for turn in latest_first(state) if turn.id == turn_id), None)


def is_active(state: ahp.ChatState, turn_id: str) -> bool:
    return state.active_turn is not None and state.active_turn.id == turn_id
