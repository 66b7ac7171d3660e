"""Which reducers a host runs, as far as its states have shown."""

from collections.abc import Callable
from typing import Any, TypeAlias

from ahp_client.reducers import reduce, shows_one_queue
from ahp_types import ChatState, StateAction

Advance: TypeAlias = Callable[[Any, StateAction], Any]
"""Like `reduce`, also for a channel that has no state."""


class HostRules:
    """The version does not tell them, and a chat shows them only while a message waits in it."""

    def __init__(self) -> None:
        self.advance: Advance = _advance
        self.are_known = False

    def learn_from(self, state: object) -> None:
        if self.advance is _advance and shows_one_queue(state):
            self.advance = _advance_with_one_queue
            self.are_known = True
        elif isinstance(state, ChatState) and state.steering_message:
            self.are_known = True

    def forget(self) -> None:
        self.advance = _advance
        self.are_known = False


def _advance(state: Any, action: StateAction) -> Any:
    return None if state is None else reduce(state, action)


def _advance_with_one_queue(state: Any, action: StateAction) -> Any:
    return None if state is None else reduce(state, action, one_queue=True)
