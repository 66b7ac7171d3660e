"""The resource watch channel, whose state only describes the watch."""

from ahp_types import ResourceWatchChangedAction, ResourceWatchState

from ._handlers import Handlers

handlers = Handlers(ResourceWatchState)


@handlers.add
def pass_on(state: ResourceWatchState, action: ResourceWatchChangedAction) -> ResourceWatchState:
    """Changes are events for the subscriber. No history of them is kept."""
    return state
