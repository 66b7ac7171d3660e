"""The draft canvas channel. One revision orders the changes to all of its fields."""

import ahp_types as ahp
from ahp_types import CanvasState as State

from ._handlers import Handlers
from ._models import replace, update

handlers = Handlers(State)


@handlers.add
def set_availability(state: State, action: ahp.CanvasAvailabilityChangedAction) -> State:
    return _newer(state, replace(state, availability=action.availability, revision=action.revision))


@handlers.add
def set_trust(state: State, action: ahp.CanvasTrustChangedAction) -> State:
    return _newer(state, replace(state, trust=action.trust, revision=action.revision))


@handlers.add
def set_incarnation(state: State, action: ahp.CanvasIncarnationChangedAction) -> State:
    identity = update(state.identity, incarnation=action.incarnation)
    return _newer(state, replace(state, identity=identity, revision=action.revision))


@handlers.add
def set_title(state: State, action: ahp.CanvasTitleChangedAction) -> State:
    return _newer(state, replace(state, title=action.title, revision=action.revision))


@handlers.add
def set_icon(state: State, action: ahp.CanvasIconChangedAction) -> State:
    return _newer(state, replace(state, icon=action.icon, revision=action.revision))


def _newer(state: State, changed: State) -> State:
    """An equal revision is stale too."""
    return changed if changed.revision > state.revision else state
