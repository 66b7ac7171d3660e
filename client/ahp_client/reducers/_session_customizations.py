"""A session's customizations: containers with children, and MCP servers with skills."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import ahp_types as ahp
from ahp_types import McpServerCustomization, UnknownVariant
from ahp_types import SessionState as State

from ._handlers import Handlers
from ._lists import edit, index_of, remove, upsert, with_item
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
    entries = _toggle_among(state.customizations or [], action, is_top_level=True)
    return state if entries is None else update(state, customizations=entries)


def _toggle_among(
    entries: list[Any], action: ahp.SessionCustomizationToggledAction, *, is_top_level: bool = False
) -> list[Any] | None:
    """Toggle the first entry with the id, looking here before looking below. `None` if none has."""
    if (found := index_of(entries, id_of, action.id)) is not None:
        return with_item(entries, found, _toggled(entries[found], action.enablement))
    for index, entry in enumerate(entries):
        if isinstance(entry, McpServerCustomization):
            if skills := _toggle_among(entry.children or [], action):
                return with_item(entries, index, update(entry, children=skills))
        elif is_top_level and (children := _toggle_among(_children(entry), action)):
            return with_item(entries, index, _with_children(entry, children))
    return None


@handlers.add
def set_server_state(state: State, action: ahp.SessionMcpServerStateChangedAction) -> State:
    return _with_server_state(state, action.id, action.state, action.channel)


@handlers.add
def start_server(state: State, action: ahp.SessionMcpServerStartRequestedAction) -> State:
    return _with_server_state(state, action.id, ahp.McpServerStartingState())


@handlers.add
def stop_server(state: State, action: ahp.SessionMcpServerStopRequestedAction) -> State:
    return _with_server_state(state, action.id, ahp.McpServerStoppedState())


@handlers.add
def background_server(state: State, action: ahp.SessionMcpServerBackgroundRequestedAction) -> State:
    def change(server: McpServerCustomization) -> McpServerCustomization:
        if isinstance(server.state, ahp.McpServerStartingState) and server.state.blocking:
            return update(server, state=update(server.state, blocking=False))
        return server

    return _change_server(state, action.id, change)


def _with_server_state(
    state: State, server_id: str, server_state: ahp.McpServerState, channel: str | None = None
) -> State:
    return _change_server(
        state, server_id, lambda server: update(server, state=server_state, channel=channel)
    )


def _change_server(
    state: State, server_id: str, change: Callable[[McpServerCustomization], Entry]
) -> State:
    def change_if_server(entry: Entry) -> Entry:
        return change(entry) if isinstance(entry, McpServerCustomization) else entry

    return _change_siblings(
        state, server_id, lambda entries: edit(entries, id_of, server_id, change_if_server)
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


def _change_siblings(state: State, entry_id: str, change: SiblingsChange) -> State:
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
        # A malformed child is held as an unknown one, which `encode` would refuse.
        raw = [it.raw if isinstance(it, UnknownVariant) else ahp.encode(it) for it in children]
        return type(container)(container.raw | {"children": raw})
    assert not isinstance(container, McpServerCustomization)
    return update(container, children=children)
