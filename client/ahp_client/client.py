"""The client of one host: the core, and the way in to each layer above it."""

from __future__ import annotations

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from ahp_client.core import CoreClient
from ahp_client.sessions import Session, SessionList, SessionOptions
from ahp_client.sessions._session import SessionRegistry

if TYPE_CHECKING:
    from ahp_client.canvas import Canvases


class AhpClient(CoreClient):
    """A connection to an agent host that restores itself. Open it with `async with`.

    Each command is a method, such as `resource_read`. The client itself sends `initialize` and
    `reconnect`.
    """

    def session(self, uri: str | None = None, **options: Unpack[SessionOptions]) -> Session:
        """A new session, or the one at `uri`: `async with client.session() as session`."""
        return Session(self, uri, options, self._sessions)

    def watch_sessions(self) -> SessionList:
        """The host's sessions, kept current: `async with client.watch_sessions() as sessions`."""
        return SessionList(self)

    async def aclose(self) -> None:
        """Close the sessions, send what is queued, disconnect, and end every stream."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(super().aclose)
            for session in self._sessions.open:
                stack.push_async_exit(session)

    @cached_property
    def _sessions(self) -> SessionRegistry:
        return SessionRegistry()

    @cached_property
    def canvases(self) -> Canvases:
        """The draft canvas channel."""
        from ahp_client.canvas import Canvases

        return Canvases(self, self._channels)
