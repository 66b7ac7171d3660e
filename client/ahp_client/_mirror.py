"""The client's copy of one channel: the host's state, and its own actions on top. No I/O."""

import asyncio
import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from ahp_client._feed import Feed, UpdateKind, advance
from ahp_client._peer import log
from ahp_client._protocol import grants, takes_effect
from ahp_client.errors import ActionRejectedError, ClosedError
from ahp_types import ActionEnvelope, StateAction, SubscribeParams

UNKNOWN_SEQ = math.inf
"""The place in the sequence of an action whose frame could not be read at all."""


@dataclass(slots=True)
class Pending:
    """An action of ours that the host has not answered."""

    action: StateAction
    frame: str | None
    """What is still to be sent. It is sent once only."""
    verdict: asyncio.Future[None] | None
    timer: asyncio.TimerHandle | None = None


class Mirror:
    def __init__(self, params: SubscribeParams, state_type: Any, client_id: str, size: int) -> None:
        self.params = params
        self.channel = params.channel
        self.state_type = state_type
        self._client_id = client_id
        self._size = size

        self.confirmed: Any = None
        self.optimistic: Any = None
        self.seq = 0
        self.pending: dict[int, Pending] = {}
        self.feeds: set[Feed] = set()
        self.has_state = False
        self.settled = asyncio.Event()
        """Set once there is a state or an error."""
        self.error: Exception | None = None

        self.is_stale = True
        """Only a snapshot can bring it up to date."""
        self.fetch: asyncio.Future[Any] | asyncio.TimerHandle | None = None
        """The request for a snapshot, or the pause before it."""
        self.next_fetch_time = 0.0
        self._held: deque[ActionEnvelope] | None = deque()
        self._lost_seq: float = -1

    def open_feed(self) -> Feed:
        feed = Feed(self.channel, self._size)
        self.feeds.add(feed)
        if self.has_state:
            feed.put("snapshot", self.confirmed)
        return feed

    def receive(self, envelope: ActionEnvelope) -> None:
        if self._held is None:
            self._apply(envelope)
            return
        self._held.append(envelope)
        if len(self._held) > self._size:
            dropped = self._held.popleft()
            self._settle(dropped)
            self.lose(dropped.server_seq)

    def hold(self) -> None:
        """Keep actions back. They can overtake the snapshot or replay that they follow."""
        if self._held is None:
            self._held = deque()

    def lose(self, seq: float) -> None:
        """Note that the action with this number will never be applied."""
        self._lost_seq = max(self._lost_seq, seq)
        self.is_stale = True
        self.hold()

    def begin_fetch(self) -> None:
        """The snapshot that is now asked for covers all that has arrived so far."""
        self._lost_seq = -1

    def disconnect(self) -> None:
        # Their numbers mean nothing to a restarted host, and any other sends them again.
        self._held = deque()
        self._lost_seq = -1

    def load(self, state: Any, seq: int) -> None:
        self.confirmed, self.seq, self.has_state = state, seq, True
        if state is not None:
            self.state_type = type(state)
        self.is_stale = self._lost_seq > seq
        while self._held and self._held[0].server_seq <= seq:
            self._settle(self._held.popleft())
        self._rebase()
        self._publish("snapshot")
        self.settled.set()
        self.resume([])

    def resume(self, missed: list[ActionEnvelope]) -> None:
        if self.is_stale:
            for envelope in missed:
                self._settle(envelope)
            return
        held, self._held = self._held or (), None
        for envelope in (*missed, *held):
            self._apply(envelope)

    def propose(self, client_seq: int, pending: Pending) -> None:
        self.optimistic = advance(self.optimistic, pending.action)
        self.pending[client_seq] = pending

    def roll_back(
        self, client_seq: int, error: Exception, envelope: ActionEnvelope | None = None
    ) -> None:
        self._decide(client_seq, error)
        self._rebase()
        self._publish("rollback", envelope)

    def end(self, error: Exception | None) -> None:
        self.error = error or ClosedError(f"the subscription to {self.channel} is closed")
        if self.fetch:
            self.fetch.cancel()
        for client_seq in list(self.pending):
            self._decide(client_seq, self.error, quietly=error is None)
        self._rebase()
        for feed in self.feeds:
            feed.end(error)
        self.settled.set()

    def _apply(self, envelope: ActionEnvelope) -> None:
        oldest = next(iter(self.pending.values()), None)
        self._settle(envelope)
        is_as_foreseen = False
        if envelope.server_seq > self.seq:
            self.seq = envelope.server_seq
            if takes_effect(envelope):
                self.confirmed = advance(self.confirmed, envelope.action)
                self._publish("action", envelope)
                is_as_foreseen = self._was_echoed(oldest, envelope)
        # Redoing the rest after each echo would make a burst of dispatches quadratic.
        if not (is_as_foreseen and self.pending):
            self._rebase()

    def _was_echoed(self, oldest: Pending | None, envelope: ActionEnvelope) -> bool:
        is_settled = oldest is not next(iter(self.pending.values()), None)
        return oldest is not None and is_settled and oldest.action == envelope.action

    def _settle(self, envelope: ActionEnvelope) -> None:
        origin = envelope.origin
        if origin and origin.client_id == self._client_id and origin.client_seq in self.pending:
            if envelope.rejection_reason is None:
                self._decide(origin.client_seq, None)
            else:
                refusal = ActionRejectedError(envelope.rejection_reason)
                self.roll_back(origin.client_seq, refusal, envelope)
        elif origin is None:
            for client_seq, pending in self.pending.items():
                if pending.frame is None and grants(envelope, pending.action):
                    self._decide(client_seq, None)
                    break

    def _decide(self, client_seq: int, error: Exception | None, quietly: bool = False) -> None:
        pending = self.pending.pop(client_seq)
        if pending.timer:
            pending.timer.cancel()
        if pending.verdict is None or pending.verdict.done():
            if error and not quietly:
                log.warning("%s was rolled back: %s", pending.action.type, error)
        elif error:
            pending.verdict.set_exception(error)
        else:
            pending.verdict.set_result(None)

    def _rebase(self) -> None:
        state = self.confirmed
        for pending in self.pending.values():
            state = advance(state, pending.action)
        self.optimistic = state

    def _publish(self, kind: UpdateKind, envelope: ActionEnvelope | None = None) -> None:
        for feed in self.feeds:
            feed.put(kind, self.confirmed, envelope)
