"""The commands that open a connection and follow channels."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence

import ahp_types as ahp
from ahp_client._protocol import release
from ahp_client.errors import (
    InvalidParamsError,
    InvalidRequestError,
    NotFoundError,
    UnsupportedProtocolVersionError,
)
from ahp_host._connection import Client, HostConnection
from ahp_host._hub import Hub

_VERSION = re.compile(r"((0|[1-9][0-9]{0,8})\.){2}(0|[1-9][0-9]{0,8})")
_MOST_ABSENT_CLIENTS = 10_000
"""One that has been forgotten is told so, and starts again with `initialize`."""


class Handshakes:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self.clients: dict[str, Client] = {}
        self._absent: OrderedDict[str, None] = OrderedDict()

    def initialize(
        self, connection: HostConnection, params: ahp.InitializeParams, versions: Sequence[str]
    ) -> list[ahp.Snapshot]:
        _check_first(connection)
        if not params.client_id:
            raise InvalidParamsError("`clientId` is empty")
        version = negotiate(params.protocol_versions, versions)
        if version is None:
            data = ahp.UnsupportedProtocolVersionErrorData(supported_versions=[*versions])
            raise UnsupportedProtocolVersionError("no protocol version in common", data)
        client = self.clients.setdefault(params.client_id, Client(params.client_id))
        client.protocol_version = version
        client.capabilities = params.capabilities or ahp.ClientCapabilities()
        self._admit(connection, client, params.initial_subscriptions or ())
        return self._snapshots(client, params.initial_subscriptions or ())

    def reconnect(
        self, connection: HostConnection, params: ahp.ReconnectParams
    ) -> ahp.ReconnectResult:
        _check_first(connection)
        if (client := self.clients.get(params.client_id)) is None:
            # The only code on which VS Code falls back to `initialize`.
            raise NotFoundError(f"no client {params.client_id}")
        self._admit(connection, client, params.subscriptions)
        seen = params.last_seen_server_seq
        followed = connection.subscriptions
        missed = self._hub.history.after(seen, followed, client.id)
        if missed is None or seen > self._hub.seq:
            snapshots = self._snapshots(client, params.subscriptions)
            return ahp.ReconnectSnapshotResult(snapshots=snapshots)
        missing = [channel for channel in params.subscriptions if channel not in followed]
        return ahp.ReconnectReplayResult(actions=missed, missing=missing)

    def subscribe(
        self, connection: HostConnection, params: ahp.SubscribeParams
    ) -> ahp.SubscribeResult:
        if params.channel not in self._hub.channels:
            raise NotFoundError(f"no channel {params.channel}")
        connection.subscriptions.add(params.channel)
        snapshots = self._snapshots(connection.client, [params.channel])
        return ahp.SubscribeResult(snapshot=snapshots[0] if snapshots else None)

    def leave(self, connection: HostConnection) -> None:
        client = connection.client
        connection.subscriptions.clear()
        if connection in client.connections:
            client.connections.remove(connection)
        if not client.connections and self.clients.get(client.id) is client:
            self._absent[client.id] = None
            if len(self._absent) > _MOST_ABSENT_CLIENTS:
                del self.clients[self._absent.popitem(last=False)[0]]

    def forget_all(self) -> None:
        self.clients.clear()
        self._absent.clear()

    def _admit(self, connection: HostConnection, client: Client, channels: Iterable[str]) -> None:
        self._absent.pop(client.id, None)
        connection.client = client
        client.connections.append(connection)
        for channel in channels:
            if channel in self._hub.channels:
                connection.subscriptions.add(channel)

    def _snapshots(self, client: Client, channels: Iterable[str]) -> list[ahp.Snapshot]:
        snapshots = []
        for channel in dict.fromkeys(channels):
            client.unloaded_turns.pop(channel, None)
            if channel in self._hub.channels and (snapshot := self._hub.snapshot(channel)):
                snapshots.append(snapshot)
        return snapshots


def _check_first(connection: HostConnection) -> None:
    if connection.client_id:
        raise InvalidRequestError("this connection has had its handshake")


def negotiate(offered: Sequence[str], spoken: Sequence[str]) -> str | None:
    """The highest offer that one of the host's versions covers, whatever the order."""
    for version in offered:
        if not _VERSION.fullmatch(version):
            if version in spoken:
                return version
            raise InvalidParamsError(f"{version!r} is not a version of the form MAJOR.MINOR.PATCH")
    baselines = [release(version) for version in spoken if _VERSION.fullmatch(version)]
    covered = [each for each in offered if any(_covers(base, release(each)) for base in baselines)]
    return max(covered, key=release, default=None)


def _covers(base: list[int], version: list[int]) -> bool:
    """The caret range of SemVer: no lower, and the same up to the first part that is not 0."""
    fixed = next((index + 1 for index, part in enumerate(base) if part), len(base))
    return version >= base and version[:fixed] == base[:fixed]
