"""The changeset channel: changed files, and the operations offered on them."""

import ahp_types as ahp
from ahp_types import ChangesetState as State

from ._handlers import Handlers
from ._lists import edit, remove, upsert
from ._models import id_of, update

handlers = Handlers(State)


@handlers.add
def set_status(state: State, action: ahp.ChangesetStatusChangedAction) -> State:
    failed = action.status == ahp.ChangesetStatus.ERROR
    return update(state, status=action.status, error=action.error if failed else None)


@handlers.add
def set_file(state: State, action: ahp.ChangesetFileSetAction) -> State:
    return update(state, files=upsert(state.files, id_of, action.file))


@handlers.add
def remove_file(state: State, action: ahp.ChangesetFileRemovedAction) -> State:
    return update(state, files=remove(state.files, id_of, action.file_id))


@handlers.add
def review_files(state: State, action: ahp.ChangesetFilesReviewChangedAction) -> State:
    ids = set(action.files)
    files = [
        update(file, reviewed=action.reviewed) if file.id in ids else file for file in state.files
    ]
    return update(state, files=files)


@handlers.add
def set_content(state: State, action: ahp.ChangesetContentChangedAction) -> State:
    if action.operations is not None:
        state = update(state, operations=action.operations)
    return update(state, files=action.files)


@handlers.add
def clear_files(state: State, action: ahp.ChangesetClearedAction) -> State:
    return update(state, files=[])


@handlers.add
def set_operations(state: State, action: ahp.ChangesetOperationsChangedAction) -> State:
    return update(state, operations=action.operations)


@handlers.add
def set_operation_status(state: State, action: ahp.ChangesetOperationStatusChangedAction) -> State:
    if state.operations is None:
        return state
    error = action.error if action.status == ahp.ChangesetOperationStatus.ERROR else None

    def change(old: ahp.ChangesetOperation) -> ahp.ChangesetOperation:
        return update(old, status=action.status, error=error)

    return update(state, operations=edit(state.operations, id_of, action.operation_id, change))
