"""Keeps every replica of one client in step with the host, across connections."""

import asyncio
import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from ahp_client._feed import Feed
from ahp_client._host_rules import HostRules
from ahp_client._log import log
from ahp_client._protocol import (
    LIST_CHANGES,
    ROOT,
    SESSION_PARTS,
    check_dispatchable,
    listed_channels,
)
from ahp_client._replica import UNKNOWN_SEQ, Pending, Replica, Shared
from ahp_client.errors import (
    AhpClientError,
    ChannelGoneError,
    ClosedError,
    ConnectionLostError,
    NotFoundError,
    ProtocolError,
    RequestTimeoutError,
    SessionNotFoundError,
    no_answer,
)
from ahp_client.events import BadFrame, Event, UnknownAction
from ahp_client.reducers import shows_one_queue
from ahp_types import (
    ActionEnvelope,
    ChatPendingMessageSetAction,
    ChatState,
    DecodeError,
    DispatchActionParams,
    PendingMessageKind,
    RootState,
    SessionState,
    Snapshot,
    StateAction,
    SubscribeParams,
    UnknownSnapshotState,
    UnsubscribeParams,
    decode,
)
from ahp_types._jsonrpc import Peer

# A host that sends a bad frame with every answer must not set off a busy loop.
_SECONDS_BETWEEN_FETCHES = 0.25
_MOST_LOGGED_TYPES = 100


class Channels:
    """Snapshots and replays come in raw, so that a bad part costs only its own channel."""

    def __init__(
        self,
        client_id: str,
        timeout: float | None,
        buffer_size: int,
        publish: Callable[[Event], None],
    ) -> None:
        self.timeout = timeout
        self._publish = publish
        self._shared = Shared(client_id, buffer_size, HostRules(), self.warn)
        self._logged_types: set[str] = set()
        self._replicas: dict[str, Replica] = {}
        self._client_seqs = itertools.count(1)
        self._last_seen = 0
        self._peer: Peer | None = None
        """The latest connection. It is usable while `_is_online`."""
        self._is_online = False
        self._version = ""
        self._error: Exception | None = None
        self.root = self._add(SubscribeParams(channel=ROOT), RootState)

    def attach(self, params: SubscribeParams, state_type: Any) -> tuple[Replica, Feed]:
        if self._error or not self._peer:
            raise self._error or ClosedError("the client is not open; use it in `async with`")
        replica = self._replicas.get(params.channel) or self._add(params, state_type)
        self._refresh(replica)
        return replica, replica.open_feed()

    async def wait_ready(self, replica: Replica) -> None:
        try:
            async with asyncio.timeout(self.timeout):
                await replica.ready.wait()
        except TimeoutError:
            raise no_answer("subscribe", self.timeout) from None

    def detach(self, replica: Replica, feed: Feed) -> None:
        feed.end(None)
        replica.feeds.discard(feed)
        if not replica.feeds and replica is not self.root:
            self._remove(replica, None)

    def dispatch(
        self, replica: Replica, action: StateAction, verdict: asyncio.Future[None] | None
    ) -> None:
        if replica.error or not self._peer:
            raise replica.error or ClosedError("the client is not open")
        check_dispatchable(action, self._version)
        number = next(self._client_seqs)
        params = DispatchActionParams(channel=replica.channel, client_seq=number, action=action)
        pending = Pending(action, self._peer.frame("dispatchAction", params), verdict)
        replica.propose(number, pending)
        if self.timeout is not None:
            late = no_answer(action.type or "the action", self.timeout)
            loop = asyncio.get_running_loop()
            pending.timer = loop.call_later(self.timeout, replica.roll_back, number, late)
        self._send(pending)

    def receive(self, params: Any) -> None:
        envelope = decode(ActionEnvelope, params)
        if self._is_online:
            # Not the highest: one wrong number would keep every later action out of a replay.
            self._last_seen = envelope.server_seq
        if replica := self._replicas.get(envelope.channel):
            before = replica.confirmed
            replica.receive(envelope)
            self._refresh(replica)
            if _steers(envelope.action) and not self._shared.rules.are_known:
                self._ask_for_rules(replica)
            if isinstance(envelope.action, LIST_CHANGES):
                self._ask_after(listed_channels(before) - listed_channels(replica.confirmed))

    def end_session(self, session: str) -> None:
        """A host says only that the session is gone, and nothing of the channels that went too."""
        loaded = {uri: replica for uri, replica in self._replicas.items() if replica.has_state}
        if session in loaded and session != ROOT:
            for uri in loaded.keys() & {session, *listed_channels(loaded[session].confirmed)}:
                self._remove(loaded[uri], _gone(loaded.pop(uri)))
        parts = {uri for uri, each in loaded.items() if isinstance(each.confirmed, SESSION_PARTS)}
        sessions = (each for each in loaded.values() if isinstance(each.confirmed, SessionState))
        self._ask_after(parts.difference(*(listed_channels(each.confirmed) for each in sessions)))

    def warn(self, event: BadFrame | UnknownAction) -> None:
        if isinstance(event, BadFrame):
            log.warning("%s", event.error)
        elif event.type not in self._logged_types and len(self._logged_types) < _MOST_LOGGED_TYPES:
            self._logged_types.add(event.type)
            log.warning("the action %r is unknown, so states may be out of date", event.type)
        self._publish(event)

    def lose(self, params: Any) -> None:
        """Fetch again whichever channels an unreadable action may have been for."""
        fields = params if isinstance(params, dict) else {}
        channel = fields.get("channel")
        seq = fields.get("serverSeq")
        for replica in list(self._replicas.values()):
            if replica.channel == channel or not isinstance(channel, str):
                replica.lose(seq if type(seq) is int else UNKNOWN_SEQ)
                self._refresh(replica)

    def resumable(self) -> tuple[list[Replica], int]:
        """The channels to name in `reconnect`, and the point to replay from."""
        replicas = [replica for replica in self._replicas.values() if replica.has_state]
        # Where the host may hold actions back, a later one elsewhere proves nothing.
        delayed = [
            m.seq for m in replicas if m.params.delivery and m.params.delivery.max_latency_ms
        ]
        return replicas, min([self._last_seen, *delayed])

    def replay(self, actions: list[Any], missing: list[str]) -> None:
        missed: dict[str, list[ActionEnvelope]] = {}
        for raw in actions:
            try:
                envelope = decode(ActionEnvelope, raw)
            except DecodeError as error:
                self.warn(BadFrame(ProtocolError(f"bad action in a replay: {error}")))
                self.lose(raw)
            else:
                missed.setdefault(envelope.channel, []).append(envelope)
                self._last_seen = envelope.server_seq
        for replica in list(self._replicas.values()):
            if replica.confirmed is None:
                # A channel without state has nothing to replay, and a host does not resume it.
                replica.is_stale = True
            elif replica.channel in missing:
                self._remove(replica, _gone(replica))
            else:
                replica.resume(missed.get(replica.channel, []))

    def restart(self, snapshots: list[Any], server_seq: int | None = None) -> None:
        """Start from snapshots. A channel without one may well be alive, so it is fetched."""
        given = {str(raw.get("resource")): raw for raw in snapshots if isinstance(raw, dict)}
        loaded = []
        if server_seq is not None:
            self._shared.rules.forget()
        for replica in list(self._replicas.values()):
            replica.is_stale = True
            if replica.channel in given:
                self._load(replica, given[replica.channel])
                loaded.append(replica.seq)
        self._last_seen = min(loaded, default=0) if server_seq is None else server_seq

    def go_online(self, peer: Peer, version: str, resumed: list[Replica]) -> None:
        self._peer = peer
        self._version = version
        self._is_online = True
        for replica in resumed:
            if replica.channel not in self._replicas:
                peer.notify("unsubscribe", UnsubscribeParams(channel=replica.channel))
        if ROOT not in self._replicas:
            self._add(self.root.params, RootState)
        waiting: dict[int, Pending] = {}
        for replica in self._replicas.values():
            self._refresh(replica)
            for number, pending in list(replica.pending.items()):
                if pending.frame is None:
                    message = f"the connection ended before {pending.action.type} was answered"
                    replica.roll_back(number, ConnectionLostError(message))
            waiting |= replica.pending
        for number in sorted(waiting):
            self._send(waiting[number])

    def go_offline(self) -> None:
        self._is_online = False
        for replica in self._replicas.values():
            if replica.fetch:
                replica.fetch.cancel()
                replica.fetch = None
            replica.disconnect()

    def close(self, error: Exception | None) -> None:
        self._error = error or ClosedError("the client is closed")
        self._is_online = False
        for replica in list(self._replicas.values()):
            self._remove(replica, error)

    def _add(self, params: SubscribeParams, state_type: Any) -> Replica:
        replica = Replica(params, state_type, self._shared)
        self._replicas[params.channel] = replica
        if params.channel == ROOT:
            self.root = replica
        return replica

    def _remove(self, replica: Replica, error: Exception | None) -> None:
        if self._replicas.get(replica.channel) is replica:
            del self._replicas[replica.channel]
            replica.end(error)
            if self._peer and self._is_online:
                self._peer.notify("unsubscribe", UnsubscribeParams(channel=replica.channel))

    def _send(self, pending: Pending) -> None:
        if self._peer and self._is_online and not self._peer.error and pending.frame:
            self._peer.send(pending.frame)
            pending.frame = None

    def _refresh(self, replica: Replica) -> None:
        if (
            not (replica.is_stale and self._peer and self._is_online)
            or replica.fetch
            or replica.error
        ):
            return
        loop = asyncio.get_running_loop()
        if loop.time() < replica.next_fetch_time:
            replica.fetch = loop.call_at(replica.next_fetch_time, self._fetch, replica, self._peer)
        else:
            self._fetch(replica, self._peer)

    def _fetch(self, replica: Replica, peer: Peer) -> None:
        if replica.has_state:
            replica.next_fetch_time = asyncio.get_running_loop().time() + _SECONDS_BETWEEN_FETCHES
        replica.begin_fetch()
        replica.fetch = answer = peer.call("subscribe", replica.params, self.timeout)
        answer.add_done_callback(partial(self._fetched, replica))

    def _fetched(self, replica: Replica, answer: asyncio.Future[Any]) -> None:
        if answer.cancelled():
            return
        error = answer.exception()
        if replica.fetch is not answer or replica.error or isinstance(error, ConnectionLostError):
            return
        replica.fetch = None
        if error is None:
            result = answer.result()
            self._load(replica, result.get("snapshot") if isinstance(result, dict) else result)
        elif replica.has_state and isinstance(error, NotFoundError | SessionNotFoundError):
            self._remove(replica, _gone(replica))
        elif isinstance(error, AhpClientError) and not isinstance(error, RequestTimeoutError):
            self._remove(replica, error)
        self._refresh(replica)

    def _ask_after(self, channels: Iterable[str]) -> None:
        """End those that the host no longer has. Subscribing again does the others no harm."""
        for replica in map(self._replicas.get, channels):
            if replica and not replica.is_stale and self._peer and self._is_online:
                answer = self._peer.call("subscribe", replica.params, self.timeout)
                answer.add_done_callback(partial(self._end_if_gone, replica))

    def _end_if_gone(self, replica: Replica, answer: asyncio.Future[Any]) -> None:
        if isinstance(answer.exception(), NotFoundError | SessionNotFoundError):
            self._remove(replica, _gone(replica))

    def _ask_for_rules(self, replica: Replica) -> None:
        """Only a snapshot shows where this host keeps a steering message."""
        if self._peer and self._is_online and not replica.is_stale:
            answer = self._peer.call("subscribe", replica.params, self.timeout)
            answer.add_done_callback(partial(self._learn_rules, replica))

    def _learn_rules(self, replica: Replica, answer: asyncio.Future[Any]) -> None:
        if answer.cancelled() or answer.exception() or replica.error:
            return
        with suppress(DecodeError):
            raw = decode(dict[str, Any], answer.result()).get("snapshot")
            state, _ = _read_snapshot(raw, ChatState)
            self._shared.rules.learn_from(state)
            if shows_one_queue(state):
                replica.lose(replica.seq)
                self._refresh(replica)

    def _load(self, replica: Replica, raw: Any) -> None:
        if raw is None and replica.state_type is None:
            replica.load(None, -1)
            return
        try:
            state, seq = _read_snapshot(raw, replica.state_type)
        except DecodeError as cause:
            error = ProtocolError(f"bad snapshot of {replica.channel}: {cause}")
            self.warn(BadFrame(error))
            self._remove(replica, error)
        else:
            replica.load(state, seq)


def _read_snapshot(raw: Any, state_type: Any) -> tuple[Any, int]:
    if state_type is None:
        snapshot = decode(Snapshot, raw)
        is_empty = isinstance(snapshot.state, UnknownSnapshotState) and not snapshot.state.raw
        return None if is_empty else snapshot.state, snapshot.from_seq
    # A state has no tag, so its known type beats the best fit, and gives the clearer error.
    fields = decode(dict[str, Any], raw)
    return decode(state_type, fields.get("state")), decode(int, fields.get("fromSeq"))


def _steers(action: StateAction) -> bool:
    return (
        isinstance(action, ChatPendingMessageSetAction)
        and action.kind == PendingMessageKind.STEERING
    )


def _gone(replica: Replica) -> ChannelGoneError:
    return ChannelGoneError(f"the host no longer has {replica.channel}")
