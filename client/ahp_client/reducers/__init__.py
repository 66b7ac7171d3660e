"""Pure reducers: the next state of a channel, given its state and an action."""

from typing import TypeAlias, TypeVar

import ahp_types as ahp

from . import (
    _annotations,
    _automation,
    _automation_run,
    _canvas,
    _changeset,
    _chat,
    _chat_canvas,
    _chat_input,
    _chat_one_queue,
    _chat_properties,
    _chat_queue,
    _chat_tool_calls,
    _chat_turns,
    _resource_watch,
    _root,
    _session,
    _session_customizations,
    _terminal,
)
from ._chat_one_queue import shows_one_queue
from ._handlers import by_action_type

__all__ = ["ChannelState", "reduce", "shows_one_queue"]

ChannelState: TypeAlias = (
    ahp.RootState
    | ahp.SessionState
    | ahp.ChatState
    | ahp.TerminalState
    | ahp.ChangesetState
    | ahp.AnnotationsState
    | ahp.ResourceWatchState
    | ahp.AutomationState
    | ahp.AutomationRunState
    | ahp.CanvasState
    | ahp.ChatCanvasState
    | ahp.UnknownSnapshotState
)
"""The state of any channel. No action changes that of a kind that is not known here."""

_State = TypeVar("_State", bound=ChannelState)

_HANDLERS = by_action_type(
    _annotations.handlers,
    _automation.handlers,
    _automation_run.handlers,
    _canvas.handlers,
    _changeset.handlers,
    _chat.handlers,
    _chat_canvas.handlers,
    _chat_input.handlers,
    _chat_properties.handlers,
    _chat_queue.handlers,
    _chat_tool_calls.handlers,
    _chat_turns.handlers,
    _resource_watch.handlers,
    _root.handlers,
    _session.handlers,
    _session_customizations.handlers,
    _terminal.handlers,
)
_ONE_QUEUE_HANDLERS = by_action_type(_chat_one_queue.handlers)


def reduce(state: _State, action: ahp.StateAction, *, one_queue: bool = False) -> _State:
    """The state after `action`. Neither argument is changed, and the result shares their parts.

    `state` itself comes back when the action is unknown, is for another kind of channel, or
    changes nothing. `one_queue` says that the host keeps steering messages in `queued_messages`, as
    those after 1.0.0 do. It goes without saying for a state that `shows_one_queue`.
    """
    try:
        found = _HANDLERS.get(action.type)
    except AttributeError:
        raise _not_a_model("an action", action) from None
    if action.type in _ONE_QUEUE_HANDLERS and (one_queue or shows_one_queue(state)):
        found = _ONE_QUEUE_HANDLERS[action.type]
    if found is not None and isinstance(state, found.state_class):
        reduced: _State = found.handle(state, action)
        return reduced
    if not isinstance(state, ahp.WireModel | ahp.UnknownVariant):
        raise _not_a_model("a channel's state", state)
    return state


def _not_a_model(wanted: str, got: object) -> TypeError:
    return TypeError(f"reduce() takes {wanted} as an ahp_types model, not {type(got).__name__}")
