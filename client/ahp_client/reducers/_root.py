"""The root channel: the host's agents, terminals and settings."""

import ahp_types as ahp
from ahp_types import RootState

from ._handlers import Handlers
from ._models import update

handlers = Handlers(RootState)


@handlers.add
def set_agents(state: RootState, action: ahp.RootAgentsChangedAction) -> RootState:
    return update(state, agents=action.agents)


@handlers.add
def count_sessions(state: RootState, action: ahp.RootActiveSessionsChangedAction) -> RootState:
    return update(state, active_sessions=action.active_sessions)


@handlers.add
def set_terminals(state: RootState, action: ahp.RootTerminalsChangedAction) -> RootState:
    return update(state, terminals=action.terminals)


@handlers.add
def configure(state: RootState, action: ahp.RootConfigChangedAction) -> RootState:
    if state.config is None:
        return state
    kept = {} if action.replace else state.config.values
    return update(state, config=update(state.config, values=kept | action.config))
