"""The terminal channel: output, grouped by command where the shell reports commands."""

import ahp_types as ahp
from ahp_types import TerminalCommandPart, TerminalUnclassifiedPart
from ahp_types import TerminalState as State

from ._handlers import Handlers
from ._lists import with_item
from ._models import replace, update
from ._text import with_more_text

handlers = Handlers(State)


@handlers.add
def append_output(state: State, action: ahp.TerminalDataAction) -> State:
    last = state.content[-1] if state.content else None
    if isinstance(last, TerminalCommandPart) and not last.is_complete:
        last = with_more_text(last, "output", action.data)
    elif isinstance(last, TerminalUnclassifiedPart):
        last = with_more_text(last, "value", action.data)
    else:
        return replace(state, content=[*state.content, TerminalUnclassifiedPart(value=action.data)])
    return replace(state, content=with_item(state.content, -1, last)) if action.data else state


@handlers.add
def await_echo(state: State, action: ahp.TerminalInputAction) -> State:
    """Keystrokes show only if the process writes them back."""
    return state


@handlers.add
def clear(state: State, action: ahp.TerminalClearedAction) -> State:
    return update(state, content=[])


@handlers.add
def resize(state: State, action: ahp.TerminalResizedAction) -> State:
    return update(state, cols=action.cols, rows=action.rows)


@handlers.add
def set_claim(state: State, action: ahp.TerminalClaimedAction) -> State:
    return update(state, claim=action.claim)


@handlers.add
def set_title(state: State, action: ahp.TerminalTitleChangedAction) -> State:
    return update(state, title=action.title)


@handlers.add
def set_cwd(state: State, action: ahp.TerminalCwdChangedAction) -> State:
    return update(state, cwd=action.cwd)


@handlers.add
def mark_exited(state: State, action: ahp.TerminalExitedAction) -> State:
    return update(state, lifecycle=ahp.TerminalExitedLifecycleState(exit_code=action.exit_code))


@handlers.add
def detect_commands(state: State, action: ahp.TerminalCommandDetectionAvailableAction) -> State:
    return update(state, supports_command_detection=True)


@handlers.add
def start_command(state: State, action: ahp.TerminalCommandExecutedAction) -> State:
    command = TerminalCommandPart(
        command_id=action.command_id,
        command_line=action.command_line,
        output="",
        timestamp=action.timestamp,
        is_complete=False,
    )
    return replace(state, content=[*state.content, command], supports_command_detection=True)


@handlers.add
def finish_command(state: State, action: ahp.TerminalCommandFinishedAction) -> State:
    content = [
        update(part, is_complete=True, exit_code=action.exit_code, duration_ms=action.duration_ms)
        if isinstance(part, TerminalCommandPart) and part.command_id == action.command_id
        else part
        for part in state.content
    ]
    return update(state, content=content)
