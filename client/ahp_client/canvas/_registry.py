"""Which canvases are open, and what runs them.

Nothing here suspends between a check and the change that it allows, so no lock is needed to keep
one canvas to an identity.
"""

import asyncio
import copy
import re
from dataclasses import dataclass
from typing import Any

import ahp_types as ahp
from ahp_client._tasks import Tasks
from ahp_client.canvas._faults import Report
from ahp_client.canvas._identity import AnyIdentity, Key, key_of, new_incarnation
from ahp_client.canvas._interfaces import CanvasChannels, CanvasPolicy
from ahp_client.canvas._limits import check_identity
from ahp_client.canvas._listing import Listing
from ahp_client.canvas._offers import Offer, Offers
from ahp_client.canvas._run import Run
from ahp_client.errors import (
    ConflictError,
    InvalidParamsError,
    NotFoundError,
    SessionNotFoundError,
)

_CANVAS_URI = re.compile(r"ahp-canvas:/[^/?#\s][^?#\s]*")


@dataclass(eq=False, slots=True)
class Member:
    key: Key
    listing: Listing
    run: Run | None = None
    input: Any = None
    """What it was opened with, for the next incarnation."""


class Registry:
    def __init__(
        self, host: CanvasChannels, offers: Offers, policy: CanvasPolicy, report: Report
    ) -> None:
        self._host = host
        self._offers = offers
        self._policy = policy
        self._report = report
        self.by_resource: dict[str, Member] = {}
        self._by_key: dict[Key, Member] = {}
        self._stopping: dict[Key, asyncio.Task[None]] = {}
        self._tasks = Tasks()
        self._first_revision = 1
        """Above every closed canvas's, so that a late close cannot hit a URI's next owner."""
        self._is_closed = False

    def get(self, resource: str) -> Member:
        if member := self.by_resource.get(resource):
            return member
        raise NotFoundError(f"no open canvas {resource}")

    def match(self, session: str, identity: AnyIdentity) -> tuple[Offer, Member | None]:
        """Who provides this identity, and its canvas if that is open."""
        if self._is_closed:
            raise NotFoundError("the host no longer serves canvases")
        check_identity(identity)
        state = self._host.channels.get(session)
        if not isinstance(state, ahp.SessionState):
            raise SessionNotFoundError(f"no session {session}")
        if all(chat.resource != identity.chat for chat in state.chats):
            raise InvalidParamsError(f"{identity.chat} is not a chat of {session}")
        return self._offers.find(identity), self._by_key.get(key_of(identity))

    def admit(
        self, session: str, resource: str, key: Key, offer: Offer, title: str, icon: ahp.Icon | None
    ) -> Member:
        self._check_free(session, resource, key)
        identity = ahp.CanvasIdentity(
            chat=key.chat,
            # The name and version that a client claims for the source must not sway the policy.
            source=copy.deepcopy(offer.declaration.source),
            canvas_type=key.type.canvas_type,
            instance_id=key.instance_id,
            incarnation=new_incarnation(),
        )
        state = ahp.CanvasState(
            resource=resource,
            identity=identity,
            title=title,
            icon=copy.deepcopy(icon),
            trust=self._policy.admit(identity),
            availability=ahp.CanvasNotLoadedAvailabilityState(),
            revision=self._first_revision,
        )
        member = self._add(key, session, resource)
        member.listing.add(state)
        return member

    def begin(self, member: Member) -> Run:
        member.run = Run(member.listing, self._stopping.get(member.key), self._report)
        return member.run

    def retire(self, member: Member) -> asyncio.Task[None] | None:
        """Returns the task that closes the endpoint, if there was a run."""
        run = member.run
        member.run = None
        key = member.key
        if run is None:
            return None
        task = self._stopping[key] = self._tasks.spawn(run.retire())
        task.add_done_callback(lambda _: self._forget_stop(key, task))
        return task

    def remove(self, member: Member) -> asyncio.Task[None] | None:
        stopping = self.retire(member)
        del self.by_resource[member.listing.resource], self._by_key[member.key]
        self._first_revision = max(self._first_revision, member.listing.remove() + 1)
        return stopping

    def reset(self) -> None:
        self._drop_all()
        for session, state in list(self._host.channels.items()):
            if not isinstance(state, ahp.SessionState):
                continue
            for entry in state.canvases or ():
                listing = self._add(key_of(entry.identity), session, entry.resource).listing
                listing.restore(entry)
                listing.set_availability(ahp.CanvasNotLoadedAvailabilityState())
                listing.renew_incarnation()

    async def aclose(self) -> None:
        self._is_closed = True
        self._drop_all()
        try:
            if self._stopping:
                await asyncio.wait(self._stopping.values())
        finally:
            await self._tasks.aclose()

    def _check_free(self, session: str, resource: str, key: Key) -> None:
        if not _CANVAS_URI.fullmatch(resource):
            raise InvalidParamsError("canvas must be a URI of the form ahp-canvas:/PATH")
        if resource in self._host.channels:
            raise ConflictError(f"{resource} belongs to another canvas")
        if self._policy.session_wide_instance_ids and any(
            other.listing.session == session and other.key.instance_id == key.instance_id
            for other in self._by_key.values()
        ):
            raise ConflictError(f"another canvas of {session} has the id {key.instance_id!r}")

    def _add(self, key: Key, session: str, resource: str) -> Member:
        if key in self._by_key or resource in self.by_resource:
            raise ValueError(f"{session} lists {resource}, whose URI or identity is listed twice")
        member = Member(key, Listing(self._host, session, resource))
        self.by_resource[resource] = self._by_key[key] = member
        return member

    def _drop_all(self) -> None:
        for member in self.by_resource.values():
            self.retire(member)
        self.by_resource.clear()
        self._by_key.clear()

    def _forget_stop(self, key: Key, task: asyncio.Task[None]) -> None:
        if self._stopping.get(key) is task:
            del self._stopping[key]
