"""What a chat has besides its conversation: flags, settings, and lists of what belongs to it."""

import ahp_types as ahp
from ahp_types import ChatConfigState, ChatState, SessionStatus

from ._handlers import Handlers
from ._lists import itself, remove, upsert
from ._models import id_of, update
from ._status import with_flag

handlers = Handlers(ChatState)


@handlers.add
def set_activity(state: ChatState, action: ahp.ChatActivityChangedAction) -> ChatState:
    return update(state, activity=action.activity)


@handlers.add
def set_draft(state: ChatState, action: ahp.ChatDraftChangedAction) -> ChatState:
    return update(state, draft=action.draft)


@handlers.add
def add_directory(state: ChatState, action: ahp.ChatWorkingDirectorySetAction) -> ChatState:
    listed = upsert(state.working_directories, itself, action.directory)
    return update(state, working_directories=listed)


@handlers.add
def remove_directory(state: ChatState, action: ahp.ChatWorkingDirectoryRemovedAction) -> ChatState:
    listed = state.working_directories
    return update(state, working_directories=listed and remove(listed, itself, action.directory))


@handlers.add
def mark_read(state: ChatState, action: ahp.ChatIsReadChangedAction) -> ChatState:
    return update(state, status=with_flag(state.status, SessionStatus.IS_READ, action.is_read))


@handlers.add
def mark_archived(state: ChatState, action: ahp.ChatIsArchivedChangedAction) -> ChatState:
    status = with_flag(state.status, SessionStatus.IS_ARCHIVED, action.is_archived)
    return update(state, status=status)


@handlers.add
def set_movable(state: ChatState, action: ahp.ChatMovableChangedAction) -> ChatState:
    return update(state, movable=action.movable)


@handlers.add
def set_changesets(state: ChatState, action: ahp.ChatChangesetsChangedAction) -> ChatState:
    return update(state, changesets=action.changesets)


@handlers.add
def set_canvases(state: ChatState, action: ahp.ChatCanvasesChangedAction) -> ChatState:
    return update(state, canvases=action.canvases)


@handlers.add
def set_work(state: ChatState, action: ahp.ChatBackgroundWorkSetAction) -> ChatState:
    return update(state, background_work=upsert(state.background_work, id_of, action.work))


@handlers.add
def remove_work(state: ChatState, action: ahp.ChatBackgroundWorkRemovedAction) -> ChatState:
    listed = state.background_work
    return update(state, background_work=listed and remove(listed, id_of, action.id))


@handlers.add
def configure(state: ChatState, action: ahp.ChatConfigChangedAction) -> ChatState:
    config = state.config or ChatConfigState(values={})
    values = action.config if action.replace else config.values | action.config
    return update(state, config=update(config, values=values))


@handlers.add
def move(state: ChatState, action: ahp.ChatMovedAction) -> ChatState:
    if state.config is not None or action.schema is not None:
        config = state.config or ChatConfigState(values={})
        state = update(state, config=update(config, schema=action.schema))
    return update(state, provider=action.provider)
