"""The session channel: lifecycle, chats, canvases, clients, directories and requests for input."""

from operator import attrgetter

import ahp_types as ahp
from ahp_types import SessionState as State
from ahp_types import SessionStatus

from ._handlers import Handlers
from ._lists import edit, itself, remove, upsert
from ._models import id_of, overlay, replace, update
from ._status import with_activity, with_flag

handlers = Handlers(State)
_resource = attrgetter("resource")
_client_id = attrgetter("client_id")

# `INPUT_NEEDED` includes `IN_PROGRESS`, which outlasts the wait.
_WAITING_BIT = SessionStatus.INPUT_NEEDED ^ SessionStatus.IN_PROGRESS


@handlers.add
def mark_ready(state: State, action: ahp.SessionReadyAction) -> State:
    return update(state, lifecycle=ahp.SessionLifecycle.READY)


@handlers.add
def mark_failed(state: State, action: ahp.SessionCreationFailedAction) -> State:
    return update(state, lifecycle=ahp.SessionLifecycle.FAILED, creation_error=action.error)


@handlers.add
def mark_read(state: State, action: ahp.SessionIsReadChangedAction) -> State:
    return update(state, status=with_flag(state.status, SessionStatus.IS_READ, action.is_read))


@handlers.add
def mark_archived(state: State, action: ahp.SessionIsArchivedChangedAction) -> State:
    status = with_flag(state.status, SessionStatus.IS_ARCHIVED, action.is_archived)
    return update(state, status=status)


@handlers.add
def set_title(state: State, action: ahp.SessionTitleChangedAction) -> State:
    return update(state, title=action.title)


@handlers.add
def set_activity(state: State, action: ahp.SessionActivityChangedAction) -> State:
    return update(state, activity=action.activity)


@handlers.add
def set_changesets(state: State, action: ahp.SessionChangesetsChangedAction) -> State:
    return update(state, changesets=action.changesets)


@handlers.add
def set_meta(state: State, action: ahp.SessionMetaChangedAction) -> State:
    return update(state, meta=action.meta)


@handlers.add
def set_server_tools(state: State, action: ahp.SessionServerToolsChangedAction) -> State:
    return update(state, server_tools=action.tools)


@handlers.add
def configure(state: State, action: ahp.SessionConfigChangedAction) -> State:
    if state.config is None:
        return state
    values = action.config if action.replace else state.config.values | action.config
    return update(state, config=update(state.config, values=values))


@handlers.add
def add_chat(state: State, action: ahp.SessionChatAddedAction) -> State:
    return update(state, chats=upsert(state.chats, _resource, action.summary))


@handlers.add
def remove_chat(state: State, action: ahp.SessionChatRemovedAction) -> State:
    chats = remove(state.chats, _resource, action.chat)
    if chats is state.chats:
        return state
    if state.default_chat == action.chat:
        state = replace(state, default_chat=None)
    return replace(state, chats=chats)


@handlers.add
def update_chat(state: State, action: ahp.SessionChatUpdatedAction) -> State:
    # The resource is the chat's identity, and its agent is fixed, so no update can change them.
    changes = ahp.encode(action.changes) | {"resource": action.chat}
    changes.pop("provider", None)
    chats = edit(state.chats, _resource, action.chat, lambda chat: overlay(chat, changes))
    return update(state, chats=chats)


@handlers.add
def reorder_chats(state: State, action: ahp.SessionChatsReorderedAction) -> State:
    """An order that does not name each chat exactly once is ignored."""
    by_uri = {chat.resource: chat for chat in state.chats}
    if not len(action.chats) == len(state.chats) == len(by_uri.keys() & action.chats):
        return state
    return update(state, chats=[by_uri[uri] for uri in action.chats])


@handlers.add
def set_default_chat(state: State, action: ahp.SessionDefaultChatChangedAction) -> State:
    return update(state, default_chat=action.default_chat)


@handlers.add
def set_canvas(state: State, action: ahp.SessionCanvasSetAction) -> State:
    new = action.canvas
    listed = next((each for each in state.canvases or () if each.resource == new.resource), None)
    if listed is not None and new.revision <= listed.revision:
        return state
    return replace(state, canvases=upsert(state.canvases, _resource, new))


@handlers.add
def remove_canvas(state: State, action: ahp.SessionCanvasRemovedAction) -> State:
    if state.canvases is None:
        return state
    return update(state, canvases=remove(state.canvases, _resource, action.resource))


@handlers.add
def set_client(state: State, action: ahp.SessionActiveClientSetAction) -> State:
    clients = upsert(state.active_clients, _client_id, action.active_client)
    return update(state, active_clients=clients)


@handlers.add
def remove_client(state: State, action: ahp.SessionActiveClientRemovedAction) -> State:
    return update(state, active_clients=remove(state.active_clients, _client_id, action.client_id))


@handlers.add
def add_directory(state: State, action: ahp.SessionWorkingDirectorySetAction) -> State:
    directories = upsert(state.working_directories, itself, action.directory)
    return update(state, working_directories=directories)


@handlers.add
def remove_directory(state: State, action: ahp.SessionWorkingDirectoryRemovedAction) -> State:
    directories = state.working_directories
    if directories is None:
        return state
    return update(state, working_directories=remove(directories, itself, action.directory))


@handlers.add
def replace_directory(state: State, action: ahp.SessionWorkingDirectoryReplacedAction) -> State:
    """If the replacement is listed already, it ends up in the earlier of the two places."""
    directories = state.working_directories or []
    if action.directory not in directories:
        return state
    index = directories.index(action.directory)
    before = directories[:index]
    after = directories[index + 1 :]
    if action.replacement not in before:
        after = [action.replacement, *(each for each in after if each != action.replacement)]
    return update(state, working_directories=before + after)


@handlers.add
def set_request(state: State, action: ahp.SessionInputNeededSetAction) -> State:
    return _with_requests(state, upsert(state.input_needed, id_of, action.request))


@handlers.add
def remove_request(state: State, action: ahp.SessionInputNeededRemovedAction) -> State:
    requests = state.input_needed or []
    remaining = remove(requests, id_of, action.id)
    return state if remaining is requests else _with_requests(state, remaining)


def _with_requests(state: State, requests: list[ahp.SessionInputRequest]) -> State:
    # A tool that a client runs needs no person. Every other request does, unknown kinds too.
    if all(isinstance(each, ahp.SessionToolClientExecutionRequest) for each in requests):
        status = with_flag(state.status, _WAITING_BIT, False)
    else:
        status = with_activity(state.status, SessionStatus.INPUT_NEEDED)
    return update(state, input_needed=requests or None, status=status)
