"""The client's copy of one channel: the host's state, and its own actions on top."""

import asyncio
import math
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ahp_client._feed import Feed, UpdateKind
from ahp_client._host_rules import HostRules
from ahp_client._log import log
from ahp_client._protocol import can_grant, grants, takes_effect
from ahp_client.errors import ActionRejectedError, ClosedError, ProtocolError
from ahp_client.events import BadFrame, UnknownAction
from ahp_types import (
    ActionEnvelope,
    StateAction,
    SubscribeParams,
    TerminalInputAction,
    UnknownSnapshotState,
    WireModel,
)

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


@dataclass(frozen=True, slots=True)
class Shared:
    """What all the replicas of one client have in common."""

    client_id: str
    buffer_size: int
    rules: HostRules
    warn: Callable[[BadFrame | UnknownAction], None]


class Replica:
    def __init__(self, params: SubscribeParams, state_type: Any, shared: Shared) -> None:
        self.params = params
        self.channel = params.channel
        self.state_type = state_type
        self._shared = shared

        self.confirmed: Any = None
        self.seq = 0
        self._longest_jump = 0, 0
        """The two successive numbers, since the snapshot, that lie furthest apart."""
        # Unlike a dict, it finds its first entry at once however many have been removed.
        self.pending: OrderedDict[int, Pending] = OrderedDict()
        self._on_top: OrderedDict[int, StateAction] = OrderedDict()
        """The pending actions that can change the state."""
        self._optimistic: Any = None
        """`None` until it is asked for. Redoing it after each action would be quadratic."""
        self.feeds: set[Feed] = set()
        self.has_state = False
        self.ready = asyncio.Event()
        """Set once there is a state or an error."""
        self.error: Exception | None = None

        self.is_stale = True
        """Only a snapshot can bring it up to date."""
        self.fetch: asyncio.Future[Any] | asyncio.TimerHandle | None = None
        """The request for a snapshot, or the pause before it."""
        self.next_fetch_time = 0.0
        self._held: deque[ActionEnvelope] | None = deque()
        self._lost_seq: float = -1

    @property
    def optimistic(self) -> Any:
        if self._optimistic is None:
            state = self.confirmed
            for action in self._on_top.values():
                state = self._shared.rules.advance(state, action)
            self._optimistic = state
        return self._optimistic

    def open_feed(self) -> Feed:
        feed = Feed(self.channel, self._shared.buffer_size, self._shared.rules)
        self.feeds.add(feed)
        if self.has_state:
            feed.put("snapshot", self.confirmed)
        return feed

    def receive(self, envelope: ActionEnvelope) -> None:
        if self._held is None:
            self._apply(envelope)
            return
        self._held.append(envelope)
        if len(self._held) > self._shared.buffer_size:
            dropped = self._held.popleft()
            self._take_verdict(dropped)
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
        self.confirmed = state
        self.seq = seq
        self.has_state = True
        self._optimistic = None
        self._longest_jump = (0, 0)
        self._shared.rules.learn_from(state)
        if isinstance(state, WireModel):
            self.state_type = type(state)
        self.is_stale = self._lost_seq > seq
        while self._held and self._held[0].server_seq <= seq:
            self._take_verdict(self._held.popleft())
        self._publish("snapshot")
        self.ready.set()
        self.resume([])

    def resume(self, missed: list[ActionEnvelope]) -> None:
        if self.is_stale:
            for envelope in missed:
                self._take_verdict(envelope)
            return
        held = self._held or ()
        self._held = None
        for envelope in (*missed, *held):
            self.receive(envelope)

    def propose(self, client_seq: int, pending: Pending) -> None:
        # Keystrokes come in the longest bursts, and never show until the process writes them back.
        if not isinstance(pending.action, TerminalInputAction):
            self._optimistic = self._shared.rules.advance(self._optimistic, pending.action)
            self._on_top[client_seq] = pending.action
        self.pending[client_seq] = pending

    def roll_back(
        self, client_seq: int, error: Exception, envelope: ActionEnvelope | None = None
    ) -> None:
        self._decide(client_seq, error)
        self._publish("rollback", envelope)

    def end(self, error: Exception | None) -> None:
        self.error = error or ClosedError(f"the subscription to {self.channel} is closed")
        if self.fetch:
            self.fetch.cancel()
        for client_seq in list(self.pending):
            self._decide(client_seq, self.error, quietly=error is None)
        for feed in self.feeds:
            feed.end(error)
        self.ready.set()

    def _apply(self, envelope: ActionEnvelope) -> None:
        seq = envelope.server_seq
        foreseen = self._optimistic if self._is_next_echo(envelope) else None
        self._take_verdict(envelope)
        before, after = self._longest_jump
        if seq <= self.seq:
            if before < seq < after:
                self._lose_order(seq)
            return
        if seq - self.seq > after - before:
            self._longest_jump = self.seq, seq
        self.seq = seq
        if takes_effect(envelope):
            self.confirmed = self._shared.rules.advance(self.confirmed, envelope.action)
            self._optimistic = foreseen if self._on_top else None
            self._publish("action", envelope)
            if envelope.action.type is None or isinstance(self.confirmed, UnknownSnapshotState):
                self._shared.warn(UnknownAction(self.channel, envelope.action))

    def _is_next_echo(self, envelope: ActionEnvelope) -> bool:
        """Whether it confirms the oldest action on top, which leaves `optimistic` as it is."""
        origin = envelope.origin
        if origin is None or origin.client_id != self._shared.client_id:
            return False
        return next(iter(self._on_top.items()), None) == (origin.client_seq, envelope.action)

    def _lose_order(self, seq: int) -> None:
        """This is no repeat, so the number that ran ahead would shut out all that is to come."""
        problem = f"serverSeq {seq} came after {self.seq} on {self.channel}"
        self._shared.warn(BadFrame(ProtocolError(problem)))
        self.lose(seq)

    def _take_verdict(self, envelope: ActionEnvelope) -> None:
        origin = envelope.origin
        if (
            origin
            and origin.client_id == self._shared.client_id
            and origin.client_seq in self.pending
        ):
            if envelope.rejection_reason is None:
                self._decide(origin.client_seq, None)
            else:
                refusal = ActionRejectedError(envelope.rejection_reason)
                self.roll_back(origin.client_seq, refusal, envelope)
        elif origin is None and can_grant(envelope):
            for client_seq, pending in self.pending.items():
                if pending.frame is None and grants(envelope, pending.action):
                    self._decide(client_seq, None)
                    break

    def _decide(self, client_seq: int, error: Exception | None, quietly: bool = False) -> None:
        pending = self.pending.pop(client_seq)
        if self._on_top.pop(client_seq, None) is not None:
            self._optimistic = None
        if pending.timer:
            pending.timer.cancel()
        if pending.verdict is None or pending.verdict.done():
            if error and not quietly:
                log.warning("%s was rolled back: %s", pending.action.type, error)
        elif error:
            pending.verdict.set_exception(error)
        else:
            pending.verdict.set_result(None)

    def _publish(self, kind: UpdateKind, envelope: ActionEnvelope | None = None) -> None:
        for feed in self.feeds:
            feed.put(kind, self.confirmed, envelope)
