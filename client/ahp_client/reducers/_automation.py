"""The catalogue of automations."""

from operator import attrgetter

import ahp_types as ahp
from ahp_types import AutomationState

from ._handlers import Handlers
from ._lists import remove, upsert
from ._models import update

handlers = Handlers(AutomationState)
_resource = attrgetter("resource")


@handlers.add
def await_host(
    state: AutomationState,
    action: ahp.AutomationCreateRequestedAction | ahp.AutomationUpdateRequestedAction,
) -> AutomationState:
    """A request changes nothing until the host answers it with `automation/set`."""
    return state


@handlers.add
def set_entry(state: AutomationState, action: ahp.AutomationSetAction) -> AutomationState:
    return update(state, entries=upsert(state.entries, _resource, action.automation))


@handlers.add
def remove_entry(state: AutomationState, action: ahp.AutomationRemovedAction) -> AutomationState:
    return update(state, entries=remove(state.entries, _resource, action.resource))
