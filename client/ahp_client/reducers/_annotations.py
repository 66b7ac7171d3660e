"""The annotations channel: threads of entries, each anchored to a resource."""

from collections.abc import Callable

import ahp_types as ahp
from ahp_types import Annotation
from ahp_types import AnnotationsState as State

from ._handlers import Handlers
from ._lists import edit, remove, upsert
from ._models import id_of, update

handlers = Handlers(State)


@handlers.add
def set_annotation(state: State, action: ahp.AnnotationsSetAction) -> State:
    return update(state, annotations=upsert(state.annotations, id_of, action.annotation))


@handlers.add
def remove_annotation(state: State, action: ahp.AnnotationsRemovedAction) -> State:
    return update(state, annotations=remove(state.annotations, id_of, action.annotation_id))


@handlers.add
def update_annotation(state: State, action: ahp.AnnotationsUpdatedAction) -> State:
    range_is_null = "range" in (action.extra_fields or ())

    def change(old: Annotation) -> Annotation:
        return update(
            old,
            origin=action.origin or old.origin,
            resource=old.resource if action.resource is None else action.resource,
            range=action.range or (None if range_is_null else old.range),
            resolved=old.resolved if action.resolved is None else action.resolved,
        )

    return _edit(state, action.annotation_id, change)


@handlers.add
def set_entry(state: State, action: ahp.AnnotationsEntrySetAction) -> State:
    def change(old: Annotation) -> Annotation:
        return update(old, entries=upsert(old.entries, id_of, action.entry))

    return _edit(state, action.annotation_id, change)


@handlers.add
def remove_entry(state: State, action: ahp.AnnotationsEntryRemovedAction) -> State:
    def change(old: Annotation) -> Annotation:
        return update(old, entries=remove(old.entries, id_of, action.entry_id))

    return _edit(state, action.annotation_id, change)


def _edit(state: State, annotation_id: str, change: Callable[[Annotation], Annotation]) -> State:
    return update(state, annotations=edit(state.annotations, id_of, annotation_id, change))
