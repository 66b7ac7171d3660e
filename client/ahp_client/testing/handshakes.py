"""The commands that open a connection and follow channels."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ahp_client.errors import NotFoundError, UnsupportedProtocolVersionError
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
        version = next((v for v in params.protocol_versions if v in host.protocol_versions), None)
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
        connection.subscriptions.update(channel for channel in channels if channel in states)
        return [
            Snapshot(resource=channel, state=state, from_seq=self._host.server_seq)
            for channel in channels
            if (state := states.get(channel)) is not None
        ]
