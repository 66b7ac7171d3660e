"""The state of every channel, and the one path by which it changes: reduce, store, send."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import ahp_types as ahp
from ahp_client._host_rules import HostRules
from ahp_client.reducers import ChannelState
from ahp_host._connection import Client, Followers, HostConnection
from ahp_host._errors import StoreError
from ahp_host._history import History
from ahp_host._limits import Limits
from ahp_host._store import Store, StoredState

S = TypeVar("S", bound=ChannelState)

Observer: TypeAlias = Callable[[str, Any, ahp.StateAction], None]
"""Takes a channel, its state before an action, and the action. It may publish more."""


class Hub:
    """Nothing here suspends, so no other task sees a change that is half made."""

    def __init__(
        self, limits: Limits, *, checks_models: bool, on_failure: Callable[[StoreError], None]
    ) -> None:
        self.channels: dict[str, ChannelState | None] = {}
        self.followers: Followers = {}
        self.seq = 0
        self.history = History(limits)
        self.observers: list[Observer] = []
        self.store: Store | None = None
        self._checks_models = checks_models
        self._on_failure = on_failure
        self._has_failed = False
        self._rules = HostRules()
        self._depth = 0
        self._outbox: dict[HostConnection, list[str]] = {}

    def state(self, channel: str, state_type: type[S]) -> S:
        state = self.channels[channel]
        if not isinstance(state, state_type):
            found = type(state).__name__
            raise TypeError(f"{channel} holds a {found}, not a {state_type.__name__}")
        return state

    def snapshot(self, channel: str) -> ahp.Snapshot | None:
        if (state := self.channels[channel]) is None:
            return None
        self._rules.learn_from(state)
        return ahp.Snapshot(resource=channel, state=state, from_seq=self.seq)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store the block's changes together, and only then send them. It must not suspend."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                self._commit()

    def add(self, channel: str, state: StoredState) -> None:
        with self.transaction():
            if self.store:
                self.store.put(channel, state)
            self.channels[channel] = state

    def remove(self, channel: str) -> None:
        with self.transaction():
            if self.store:
                self.store.remove(channel)
            self.channels.pop(channel, None)
            self.history.note_removal(channel, self.seq)
            for connection in list(self.followers.get(channel, ())):
                connection.subscriptions.discard(channel)

    def publish(
        self, channel: str, action: ahp.StateAction, origin: ahp.ActionOrigin | None = None
    ) -> None:
        """Apply an action and send it to the channel's subscribers."""
        before = self.channels[channel]
        envelope = ahp.ActionEnvelope(
            channel=channel, action=action, server_seq=self.seq + 1, origin=origin
        )
        # First, so that an action that cannot be sent changes nothing.
        params = ahp.encode(envelope, check=self._checks_models)
        frame = _frame("action", params)
        self._rules.learn_from(before)
        after = self._rules.advance(before, action)
        with self.transaction():
            if self.store and isinstance(after, StoredState):
                self.store.append(channel, envelope.server_seq, params["action"], after)
            self.channels[channel] = after
            self._record(envelope, frame, None)
            self._queue(frame, self.followers.get(channel, ()))
            for observer in self.observers:
                observer(channel, before, action)

    def tell(
        self,
        client: Client,
        channel: str,
        action: ahp.StateAction,
        origin: ahp.ActionOrigin | None = None,
        rejection: str | None = None,
    ) -> None:
        """Send one client an action that leaves the host's state as it is."""
        envelope = ahp.ActionEnvelope(
            channel=channel,
            action=action,
            server_seq=self.seq + 1,
            origin=origin,
            rejection_reason=rejection,
        )
        frame = _frame("action", ahp.encode(envelope))
        with self.transaction():
            self._record(envelope, frame, client.id)
            self._queue(frame, client.connections)

    def announce(self, channel: str, method: str, params: object) -> None:
        """Send a notification to a channel's subscribers. It is not replayed."""
        with self.transaction():
            self._queue(_frame(method, ahp.encode(params)), self.followers.get(channel, ()))

    def _record(self, envelope: ahp.ActionEnvelope, frame: str, only_for: str | None) -> None:
        self.seq = envelope.server_seq
        self.history.add(envelope, len(frame), only_for)

    def _queue(self, frame: str, connections: Iterable[HostConnection]) -> None:
        for connection in connections:
            self._outbox.setdefault(connection, []).append(frame)

    def _commit(self) -> None:
        outbox = self._outbox
        self._outbox = {}
        if self._has_failed:
            return
        try:
            if self.store:
                self.store.commit(self.seq)
        except StoreError as error:
            # Memory is now ahead of the store, so nothing more may be seen of it.
            self._has_failed = True
            self._on_failure(error)
            return
        for connection, frames in outbox.items():
            connection.deliver(frames)


def _frame(method: str, params: object) -> str:
    return ahp.dumps({"jsonrpc": "2.0", "method": method, "params": params})
