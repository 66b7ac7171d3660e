"""Takes a client out of a session's active clients once it has gone."""

import asyncio
from collections.abc import Callable

import ahp_types as ahp
from ahp_host._connection import Client
from ahp_host._hub import Hub


class Presence:
    def __init__(
        self, hub: Hub, grace_seconds: float, on_removed: Callable[[str, str], None]
    ) -> None:
        self._hub = hub
        self._grace_seconds = grace_seconds
        self._on_removed = on_removed
        """Takes the id of the client and the URI of the session."""
        self._sessions: dict[str, set[str]] = {}
        """By client id, those in which it is active."""
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def joined(self, client_id: str, session: str) -> None:
        self._sessions.setdefault(client_id, set()).add(session)

    def left(self, client_id: str, session: str) -> None:
        """The session no longer lists the client."""
        sessions = self._sessions.get(client_id, set())
        sessions.discard(session)
        if not sessions:
            self._sessions.pop(client_id, None)
        self._on_removed(client_id, session)

    def arrived(self, client: Client) -> None:
        if timer := self._timers.pop(client.id, None):
            timer.cancel()
        for session in list(self._sessions.get(client.id, ())):
            self.remove_unless_following(client, session)

    def remove_unless_following(self, client: Client, session: str) -> None:
        is_following = any(session in each.subscriptions for each in client.connections)
        if not is_following and session in self._sessions.get(client.id, ()):
            self._remove(client.id, session)

    def await_return(self, client_id: str) -> None:
        if client_id in self._sessions and client_id not in self._timers:
            loop = asyncio.get_running_loop()
            self._timers[client_id] = loop.call_later(self._grace_seconds, self._expire, client_id)

    def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        self._timers.clear()
        self._sessions.clear()

    def _expire(self, client_id: str) -> None:
        del self._timers[client_id]
        for session in list(self._sessions.get(client_id, ())):
            self._remove(client_id, session)

    def _remove(self, client_id: str, session: str) -> None:
        with self._hub.transaction():
            self._hub.publish(session, ahp.SessionActiveClientRemovedAction(client_id=client_id))
            self.left(client_id, session)
