"""The commands that open a connection and follow channels."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ahp_client._protocol import release
from ahp_client.errors import InvalidParamsError, NotFoundError, UnsupportedProtocolVersionError
from ahp_client.testing.connection import HostConnection
from ahp_types import (
    ClientCapabilities,
    InitializeParams,
    InitializeResult,
    ReconnectParams,
    ReconnectReplayResult,
    ReconnectResult,
    ReconnectSnapshotResult,
    Snapshot,
    SubscribeParams,
    SubscribeResult,
    UnsupportedProtocolVersionErrorData,
)

if TYPE_CHECKING:
    from ahp_client.testing.host import ScriptedHost

_VERSION = re.compile(r"((0|[1-9][0-9]{0,8})\.){2}(0|[1-9][0-9]{0,8})")


class Handshakes:
    def __init__(self, host: ScriptedHost) -> None:
        self._host = host
        self.clients: dict[str, tuple[str, ClientCapabilities]] = {}
        host.commands |= {
            "initialize": self._initialize,
            "reconnect": self._reconnect,
            "subscribe": self._subscribe,
            "ping": lambda connection, params: None,
        }

    def _initialize(self, connection: HostConnection, params: InitializeParams) -> InitializeResult:
        host = self._host
        version = _negotiate(params.protocol_versions, host.protocol_versions)
        if version is None:
            data = UnsupportedProtocolVersionErrorData(supported_versions=[*host.protocol_versions])
            raise UnsupportedProtocolVersionError("no protocol version in common", data)
        self.clients[params.client_id] = version, params.capabilities or ClientCapabilities()
        self._admit(connection, params.client_id)
        snapshots = self._follow(connection, params.initial_subscriptions or [])
        canvases = host._canvases
        return replace(
            host.handshake,
            protocol_version=version,
            server_seq=host.server_seq,
            snapshots=snapshots,
            canvases=canvases.capability(connection) if canvases else host.handshake.canvases,
        )

    def _reconnect(self, connection: HostConnection, params: ReconnectParams) -> ReconnectResult:
        host, seen = self._host, params.last_seen_server_seq
        if params.client_id not in self.clients:
            raise NotFoundError(f"no client {params.client_id}")
        self._admit(connection, params.client_id)
        snapshots = self._follow(connection, params.subscriptions)
        if not 0 <= host.server_seq - seen <= len(host.history):
            return ReconnectSnapshotResult(snapshots=snapshots)
        followed = connection.subscriptions
        return ReconnectReplayResult(
            actions=[e for e in host.history if e.server_seq > seen and e.channel in followed],
            missing=[channel for channel in params.subscriptions if channel not in followed],
        )

    def _subscribe(self, connection: HostConnection, params: SubscribeParams) -> SubscribeResult:
        if params.channel not in self._host.channels:
            raise NotFoundError(f"no channel {params.channel}")
        snapshots = self._follow(connection, [params.channel])
        return SubscribeResult(snapshot=snapshots[0] if snapshots else None)

    def _admit(self, connection: HostConnection, client_id: str) -> None:
        connection.client_id = client_id
        connection.protocol_version, connection.capabilities = self.clients[client_id]

    def _follow(self, connection: HostConnection, channels: list[str]) -> list[Snapshot]:
        states = self._host.channels
        for channel in channels:
            self._host._rules.learn_from(states.get(channel))
        connection.subscriptions.update(channel for channel in channels if channel in states)
        return [
            Snapshot(resource=channel, state=state, from_seq=self._host.server_seq)
            for channel in channels
            if (state := states.get(channel)) is not None
        ]


def _negotiate(offered: Sequence[str], spoken: Sequence[str]) -> str | None:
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
    fixed = 1 if base[0] else 2 if base[1] else 3
    return version >= base and version[:fixed] == base[:fixed]
