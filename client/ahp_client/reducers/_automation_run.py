"""One run of an automation."""

import ahp_types as ahp
from ahp_types import AutomationRunState as Run

from ._handlers import Handlers
from ._lists import itself, remove, upsert
from ._models import replace, update

handlers = Handlers(Run)


@handlers.add
def set_lifecycle(state: Run, action: ahp.AutomationRunLifecycleChangedAction) -> Run:
    return update(state, lifecycle=action.lifecycle)


@handlers.add
def add_session(state: Run, action: ahp.AutomationRunSessionSetAction) -> Run:
    return update(state, sessions=upsert(state.sessions, itself, action.session))


@handlers.add
def remove_session(state: Run, action: ahp.AutomationRunSessionRemovedAction) -> Run:
    sessions = remove(state.sessions, itself, action.session)
    if sessions is state.sessions:
        return state
    if state.primary_session == action.session:
        state = replace(state, primary_session=None)
    return replace(state, sessions=sessions)


@handlers.add
def set_primary_session(state: Run, action: ahp.AutomationRunPrimarySessionChangedAction) -> Run:
    return update(state, primary_session=action.primary_session)


@handlers.add
def await_cancellation(state: Run, action: ahp.AutomationRunCancelRequestedAction) -> Run:
    """The run goes on until the host changes its lifecycle."""
    return state
