"""A session's customizations: a list whose containers have one level of children."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import ahp_types as ahp
from ahp_types import McpServerCustomization, UnknownVariant
from ahp_types import SessionState as State

from ._handlers import Handlers
from ._lists import edit, index_of, remove, upsert
from ._models import id_of, update

handlers = Handlers(State)

Entry: TypeAlias = ahp.Customization | ahp.ChildCustomization
# It gets the top level or one container's children, and gives back entries of the same sort.
SiblingsChange: TypeAlias = Callable[[list[Any]], list[Any]]


@handlers.add
def set_all(state: State, action: ahp.SessionCustomizationsChangedAction) -> State:
    return update(state, customizations=action.customizations)


@handlers.add
def set_one(state: State, action: ahp.SessionCustomizationUpdatedAction) -> State:
    return update(state, customizations=upsert(state.customizations, id_of, action.customization))


@handlers.add
def remove_one(state: State, action: ahp.SessionCustomizationRemovedAction) -> State:
    return _change_siblings(state, action.id, lambda entries: remove(entries, id_of, action.id))


@handlers.add
def toggle(state: State, action: ahp.SessionCustomizationToggledAction) -> State:
    def change(entries: list[Entry]) -> list[Entry]:
        return edit(entries, id_of, action.id, lambda entry: _toggled(entry, action.enablement))

    return _change_siblings(state, action.id, change, first_only=True)


@handlers.add
def set_server_state(state: State, action: ahp.SessionMcpServerStateChangedAction) -> State:
    return _with_server_state(state, action.id, action.state, action.channel)


@handlers.add
def start_server(state: State, action: ahp.SessionMcpServerStartRequestedAction) -> State:
    return _with_server_state(state, action.id, ahp.McpServerStartingState())


@handlers.add
def stop_server(state: State, action: ahp.SessionMcpServerStopRequestedAction) -> State:
    return _with_server_state(state, action.id, ahp.McpServerStoppedState())


def _with_server_state(
    state: State, server_id: str, server_state: ahp.McpServerState, channel: str | None = None
) -> State:
    def change(entry: Entry) -> Entry:
        if isinstance(entry, McpServerCustomization):
            return update(entry, state=server_state, channel=channel)
        return entry

    return _change_siblings(
        state, server_id, lambda entries: edit(entries, id_of, server_id, change)
    )


def _toggled(entry: Entry, decisions: list[ahp.CustomizationEnablement]) -> Entry:
    """Plugins and servers keep every scope's decision. The rest keep only the one that wins."""
    if isinstance(entry, ahp.PluginCustomization | McpServerCustomization):
        return update(entry, enablement=decisions or None)
    enabled = not decisions or ahp.encode(decisions[0]).get("enabled") is not False
    if not isinstance(entry, UnknownVariant):
        return update(entry, enabled=enabled)
    if entry.raw_tag not in (ahp.PluginCustomization.type, McpServerCustomization.type):
        return type(entry)(entry.raw | {"enabled": enabled})
    raw = entry.raw | {"enablement": ahp.encode(decisions)}
    if not decisions:
        del raw["enablement"]
    return type(entry)(raw)


def _change_siblings(
    state: State, entry_id: str, change: SiblingsChange, *, first_only: bool = False
) -> State:
    """Change the top level if it has this id, and otherwise the children that have it."""
    entries = list(state.customizations or ())
    if not entries:
        return state
    if index_of(entries, id_of, entry_id) is not None:
        return update(state, customizations=change(entries))
    for index, container in enumerate(entries):
        children = _children(container)
        if index_of(children, id_of, entry_id) is not None:
            entries[index] = _with_children(container, change(children))
            if first_only:
                break
    return update(state, customizations=entries)


def _children(container: ahp.Customization) -> list[ahp.ChildCustomization]:
    if isinstance(container, McpServerCustomization):
        return []
    if not isinstance(container, UnknownVariant):
        return container.children or []
    # A newer kind of container can still hold children of the kinds that are known here.
    children = container.raw.get("children")
    if isinstance(children, list) and all(isinstance(child, dict) for child in children):
        return [_read_child(child) for child in children]
    return []


def _read_child(raw: dict[str, Any]) -> ahp.ChildCustomization:
    try:
        return cast(ahp.ChildCustomization, ahp.decode("ChildCustomization", raw))
    except ahp.DecodeError:
        return ahp.UnknownChildCustomization(raw)


def _with_children(
    container: ahp.Customization, children: list[ahp.ChildCustomization]
) -> ahp.Customization:
    if isinstance(container, UnknownVariant):
        return type(container)(container.raw | {"children": ahp.encode(children)})
    assert not isinstance(container, McpServerCustomization)
    return update(container, children=children)
