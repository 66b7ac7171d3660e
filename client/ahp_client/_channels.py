"""Keeps every mirror of one client in step with the host, across connections."""

import asyncio
import itertools
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ahp_client._feed import Feed
from ahp_client._host_rules import HostRules
from ahp_client._mirror import UNKNOWN_SEQ, Mirror, Pending, Shared
from ahp_client._peer import Peer, log, no_answer
from ahp_client._protocol import (
    LIST_CHANGES,
    ROOT,
    SESSION_PARTS,
    check_dispatchable,
    listed_channels,
)
from ahp_client.errors import (
    AhpClientError,
    ChannelGoneError,
    ClosedError,
    ConnectionLostError,
    NotFoundError,
    ProtocolError,
    RequestTimeoutError,
    SessionNotFoundError,
)
from ahp_client.events import BadFrame, Event, UnknownAction
from ahp_types import (
    ActionEnvelope,
    DecodeError,
    DispatchActionParams,
    RootState,
    SessionState,
    Snapshot,
    StateAction,
    SubscribeParams,
    UnknownSnapshotState,
    UnsubscribeParams,
    decode,
)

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
        self._mirrors: dict[str, Mirror] = {}
        self._client_seqs = itertools.count(1)
        self._last_seen = 0
        self._peer: Peer | None = None
        """The latest connection. It is usable while `_is_online`."""
        self._is_online = False
        self._version = ""
        self._error: Exception | None = None
        self.root = self._add(SubscribeParams(channel=ROOT), RootState)

    def attach(self, params: SubscribeParams, state_type: Any) -> tuple[Mirror, Feed]:
        if self._error or not self._peer:
            raise self._error or ClosedError("the client is not open; use it in `async with`")
        mirror = self._mirrors.get(params.channel) or self._add(params, state_type)
        self._refresh(mirror)
        return mirror, mirror.open_feed()

    async def wait_ready(self, mirror: Mirror) -> None:
        try:
            async with asyncio.timeout(self.timeout):
                await mirror.ready.wait()
        except TimeoutError:
            raise no_answer("subscribe", self.timeout) from None

    def detach(self, mirror: Mirror, feed: Feed) -> None:
        feed.end(None)
        mirror.feeds.discard(feed)
        if not mirror.feeds and mirror is not self.root:
            self._remove(mirror, None)

    def dispatch(
        self, mirror: Mirror, action: StateAction, verdict: asyncio.Future[None] | None
    ) -> None:
        if mirror.error or not self._peer:
            raise mirror.error or ClosedError("the client is not open")
        check_dispatchable(action, self._version)
        number = next(self._client_seqs)
        params = DispatchActionParams(channel=mirror.channel, client_seq=number, action=action)
        pending = Pending(action, self._peer.frame("dispatchAction", params), verdict)
        mirror.propose(number, pending)
        if self.timeout is not None:
            late = no_answer(action.type or "the action", self.timeout)
            loop = asyncio.get_running_loop()
            pending.timer = loop.call_later(self.timeout, mirror.roll_back, number, late)
        self._send(pending)

    def receive(self, params: Any) -> None:
        envelope = decode(ActionEnvelope, params)
        if self._is_online:
            # Not the highest: one wrong number would keep every later action out of a replay.
            self._last_seen = envelope.server_seq
        if mirror := self._mirrors.get(envelope.channel):
            before = mirror.confirmed
            mirror.receive(envelope)
            self._refresh(mirror)
            if isinstance(envelope.action, LIST_CHANGES):
                self._ask_after(listed_channels(before) - listed_channels(mirror.confirmed))

    def end_session(self, session: str) -> None:
        """A host says only that the session is gone, and nothing of the channels that went too."""
        loaded = {uri: mirror for uri, mirror in self._mirrors.items() if mirror.has_state}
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
        channel, seq = fields.get("channel"), fields.get("serverSeq")
        for mirror in list(self._mirrors.values()):
            if mirror.channel == channel or not isinstance(channel, str):
                mirror.lose(seq if type(seq) is int else UNKNOWN_SEQ)
                self._refresh(mirror)

    def resumable(self) -> tuple[list[Mirror], int]:
        """The channels to name in `reconnect`, and the point to replay from."""
        mirrors = [mirror for mirror in self._mirrors.values() if mirror.has_state]
        # Where the host may hold actions back, a later one elsewhere proves nothing.
        delayed = [m.seq for m in mirrors if m.params.delivery and m.params.delivery.max_latency_ms]
        return mirrors, min([self._last_seen, *delayed])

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
        for mirror in list(self._mirrors.values()):
            if mirror.confirmed is None:
                # A channel without state has nothing to replay, and a host does not resume it.
                mirror.is_stale = True
            elif mirror.channel in missing:
                self._remove(mirror, _gone(mirror))
            else:
                mirror.resume(missed.get(mirror.channel, []))

    def restart(self, snapshots: list[Any], server_seq: int | None = None) -> None:
        """Start from snapshots. A channel without one may well be alive, so it is fetched."""
        given = {str(raw.get("resource")): raw for raw in snapshots if isinstance(raw, dict)}
        loaded = []
        if server_seq is not None:
            self._shared.rules.forget()
        for mirror in list(self._mirrors.values()):
            mirror.is_stale = True
            if mirror.channel in given:
                self._load(mirror, given[mirror.channel])
                loaded.append(mirror.seq)
        self._last_seen = min(loaded, default=0) if server_seq is None else server_seq

    def go_online(self, peer: Peer, version: str, resumed: list[Mirror]) -> None:
        self._peer, self._version, self._is_online = peer, version, True
        for mirror in resumed:
            if mirror.channel not in self._mirrors:
                peer.notify("unsubscribe", UnsubscribeParams(channel=mirror.channel))
        if ROOT not in self._mirrors:
            self._add(self.root.params, RootState)
        waiting: dict[int, Pending] = {}
        for mirror in self._mirrors.values():
            self._refresh(mirror)
            for number, pending in list(mirror.pending.items()):
                if pending.frame is None:
                    message = f"the connection ended before {pending.action.type} was answered"
                    mirror.roll_back(number, ConnectionLostError(message))
            waiting |= mirror.pending
        for number in sorted(waiting):
            self._send(waiting[number])

    def go_offline(self) -> None:
        self._is_online = False
        for mirror in self._mirrors.values():
            if mirror.fetch:
                mirror.fetch.cancel()
                mirror.fetch = None
            mirror.disconnect()

    def close(self, error: Exception | None) -> None:
        self._error = error or ClosedError("the client is closed")
        self._is_online = False
        for mirror in list(self._mirrors.values()):
            self._remove(mirror, error)

    def _add(self, params: SubscribeParams, state_type: Any) -> Mirror:
        mirror = Mirror(params, state_type, self._shared)
        self._mirrors[params.channel] = mirror
        if params.channel == ROOT:
            self.root = mirror
        return mirror

    def _remove(self, mirror: Mirror, error: Exception | None) -> None:
        if self._mirrors.get(mirror.channel) is mirror:
            del self._mirrors[mirror.channel]
            mirror.end(error)
            if self._peer and self._is_online:
                self._peer.notify("unsubscribe", UnsubscribeParams(channel=mirror.channel))

    def _send(self, pending: Pending) -> None:
        if self._peer and self._is_online and not self._peer.error and pending.frame:
            self._peer.send(pending.frame)
            pending.frame = None

    def _refresh(self, mirror: Mirror) -> None:
        if not (mirror.is_stale and self._peer and self._is_online) or mirror.fetch or mirror.error:
            return
        loop = asyncio.get_running_loop()
        if loop.time() < mirror.next_fetch_time:
            mirror.fetch = loop.call_at(mirror.next_fetch_time, self._fetch, mirror, self._peer)
        else:
            self._fetch(mirror, self._peer)

    def _fetch(self, mirror: Mirror, peer: Peer) -> None:
        if mirror.has_state:
            mirror.next_fetch_time = asyncio.get_running_loop().time() + _SECONDS_BETWEEN_FETCHES
        mirror.begin_fetch()
        mirror.fetch = answer = peer.call("subscribe", mirror.params, self.timeout)
        answer.add_done_callback(partial(self._fetched, mirror))

    def _fetched(self, mirror: Mirror, answer: asyncio.Future[Any]) -> None:
        if answer.cancelled():
            return
        error = answer.exception()
        if mirror.fetch is not answer or mirror.error or isinstance(error, ConnectionLostError):
            return
        mirror.fetch = None
        if error is None:
            result = answer.result()
            self._load(mirror, result.get("snapshot") if isinstance(result, dict) else result)
        elif mirror.has_state and isinstance(error, NotFoundError | SessionNotFoundError):
            self._remove(mirror, _gone(mirror))
        elif isinstance(error, AhpClientError) and not isinstance(error, RequestTimeoutError):
            self._remove(mirror, error)
        self._refresh(mirror)

    def _ask_after(self, channels: Iterable[str]) -> None:
        """End those that the host no longer has. Subscribing again does the others no harm."""
        for mirror in map(self._mirrors.get, channels):
            if mirror and not mirror.is_stale and self._peer and self._is_online:
                answer = self._peer.call("subscribe", mirror.params, self.timeout)
                answer.add_done_callback(partial(self._end_if_gone, mirror))

    def _end_if_gone(self, mirror: Mirror, answer: asyncio.Future[Any]) -> None:
        if isinstance(answer.exception(), NotFoundError | SessionNotFoundError):
            self._remove(mirror, _gone(mirror))

    def _load(self, mirror: Mirror, raw: Any) -> None:
        if raw is None and mirror.state_type is None:
            mirror.load(None, -1)
            return
        try:
            state, seq = _read_snapshot(raw, mirror.state_type)
        except DecodeError as cause:
            error = ProtocolError(f"bad snapshot of {mirror.channel}: {cause}")
            self.warn(BadFrame(error))
            self._remove(mirror, error)
        else:
            mirror.load(state, seq)


def _read_snapshot(raw: Any, state_type: Any) -> tuple[Any, int]:
    if state_type is None:
        snapshot = decode(Snapshot, raw)
        is_empty = isinstance(snapshot.state, UnknownSnapshotState) and not snapshot.state.raw
        return None if is_empty else snapshot.state, snapshot.from_seq
    # A state has no tag, so its known type beats the best fit, and gives the clearer error.
    fields = decode(dict[str, Any], raw)
    return decode(state_type, fields.get("state")), decode(int, fields.get("fromSeq"))


def _gone(mirror: Mirror) -> ChannelGoneError:
    return ChannelGoneError(f"the host no longer has {mirror.channel}")
