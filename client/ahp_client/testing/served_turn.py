"""Which turn a script serves, so that the script's exception can end that turn."""

from contextvars import Context, ContextVar, copy_context

from ahp_host._hub import Hub
from ahp_types import ChatErrorAction, ChatState, ErrorInfo, ErrorResponsePart

# A context variable also reaches whatever the script spawns.
_served: ContextVar[tuple[str, str | None]] = ContextVar("served", default=("", None))


def serving(hub: Hub, channel: str) -> Context:
    """The context for a script that reacts to an action on this channel."""
    context = copy_context()
    context.run(_served.set, (channel, _active_turn_id(hub, channel)))
    return context


def fail_served_turn(hub: Hub, error: Exception) -> None:
    channel, turn_id = _served.get()
    if turn_id is not None and turn_id == _active_turn_id(hub, channel):
        name = type(error).__name__
        part = ErrorResponsePart(error=ErrorInfo(error_type=name, message=f"{name}: {error}"))
        hub.publish(channel, ChatErrorAction(turn_id=turn_id, duration=0, part=part))


def _active_turn_id(hub: Hub, channel: str) -> str | None:
    state = hub.channels.get(channel)
    return state.active_turn.id if isinstance(state, ChatState) and state.active_turn else None
