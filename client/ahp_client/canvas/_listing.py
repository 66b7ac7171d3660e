"""One open canvas in the host's state, where its channel and its session's entry must agree."""

import copy
from typing import Any, cast

import ahp_types as ahp
from ahp_client.canvas._identity import new_incarnation
from ahp_client.canvas._interfaces import CanvasChannels
from ahp_client.reducers._models import same


class Listing:
    def __init__(self, host: CanvasChannels, session: str, resource: str) -> None:
        self._host = host
        self.session = session
        self.resource = resource

    @property
    def state(self) -> ahp.CanvasState:
        return cast(ahp.CanvasState, self._host.channels[self.resource])

    @property
    def entry(self) -> ahp.CanvasEntry:
        fields = ahp.encode(self.state)
        fields["availability"] = fields["availability"]["status"]
        return ahp.decode(ahp.CanvasEntry, fields)

    def add(self, state: ahp.CanvasState) -> None:
        self._host.channels[self.resource] = state
        self._tell_session(ahp.SessionCanvasSetAction(canvas=self.entry))

    def restore(self, entry: ahp.CanvasEntry) -> None:
        """Make the channel from its entry, unless the host has kept one that is as recent."""
        kept = self._host.channels.get(self.resource)
        if not isinstance(kept, ahp.CanvasState) or kept.revision < entry.revision:
            fields = ahp.encode(entry) | {"availability": {"status": "notLoaded"}}
            self._host.channels[self.resource] = ahp.decode(ahp.CanvasState, fields)

    def remove(self) -> int:
        """Returns its last revision."""
        # Nothing else tells those who follow only the canvas that their view is dead.
        revision = self.state.revision + 1
        gone = ahp.CanvasNotLoadedAvailabilityState()
        self._host.emit(
            self.resource, ahp.CanvasAvailabilityChangedAction(availability=gone, revision=revision)
        )
        del self._host.channels[self.resource]
        self._tell_session(ahp.SessionCanvasRemovedAction(resource=self.resource))
        return revision

    def set_availability(self, availability: ahp.CanvasAvailabilityState) -> None:
        self._set(ahp.CanvasAvailabilityChangedAction, "availability", availability)

    def set_trust(self, trust: ahp.CanvasTrustState) -> None:
        self._set(ahp.CanvasTrustChangedAction, "trust", trust)

    def set_title(self, title: str) -> None:
        self._set(ahp.CanvasTitleChangedAction, "title", title)

    def set_icon(self, icon: ahp.Icon | None) -> None:
        self._set(ahp.CanvasIconChangedAction, "icon", icon)

    def renew_incarnation(self) -> None:
        self._emit(ahp.CanvasIncarnationChangedAction, incarnation=new_incarnation())

    def _set(self, action_type: Any, field: str, value: object) -> None:
        if not same(getattr(self.state, field), value):
            self._emit(action_type, **{field: copy.deepcopy(value)})

    def _emit(self, action_type: Any, **change: object) -> None:
        self._host.emit(self.resource, action_type(**change, revision=self.state.revision + 1))
        self._tell_session(ahp.SessionCanvasSetAction(canvas=self.entry))

    def _tell_session(self, action: ahp.StateAction) -> None:
        if self.session in self._host.channels:
            self._host.emit(self.session, action)
