"""Which turn a script serves, so that the script's exception can end that turn."""

from __future__ import annotations

from contextvars import Context, ContextVar, copy_context
from typing import TYPE_CHECKING

from ahp_types import ChatErrorAction, ChatState, ErrorInfo, ErrorResponsePart

if TYPE_CHECKING:
    from ahp_client.testing.host import ScriptedHost

# A context variable also reaches whatever the script spawns.
_served: ContextVar[tuple[str, str | None]] = ContextVar("served", default=("", None))


def serving(host: ScriptedHost, channel: str) -> Context:
    """The context for a script that reacts to an action on this channel."""
    context = copy_context()
    context.run(_served.set, (channel, _active_turn_id(host, channel)))
    return context


def fail_served_turn(host: ScriptedHost, error: Exception) -> None:
    channel, turn_id = _served.get()
    if turn_id is not None and turn_id == _active_turn_id(host, channel):
        name = type(error).__name__
        part = ErrorResponsePart(error=ErrorInfo(error_type=name, message=f"{name}: {error}"))
        host.emit(channel, ChatErrorAction(turn_id=turn_id, duration=0, part=part))


def _active_turn_id(host: ScriptedHost, channel: str) -> str | None:
    state = host.channels.get(channel)
    return state.active_turn.id if isinstance(state, ChatState) and state.active_turn else None
