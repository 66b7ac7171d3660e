"""One configured server: up while it is in use, and started again after it has ended."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from mcp_types import CallToolResult, Tool

from ahp_client._tasks import Closing, Tasks
from ahp_client.errors import ClosedError
from ahp_client.mcp._config import Entry, Limits
from ahp_client.mcp._connection import Connection, SessionExpired, log
from ahp_client.mcp._discovery import FAILURE_SECONDS, Discovery
from ahp_client.mcp._errors import Failure
from ahp_client.mcp._redaction import Redactor

_LONGEST_RETRY_SECONDS = 16 * 60


class Server(Closing):
    def __init__(
        self,
        name: str,
        entry: Entry,
        limits: Limits,
        redactor: Redactor,
        discovery: Discovery,
        on_change: Callable[[], None],
    ) -> None:
        self.name = name
        self.entry = entry
        self.tools: list[Tool] | None = None
        self.error: str | None = None
        self._limits = limits
        self._redactor = redactor
        self._on_change = on_change
        self._connection: Connection | None = None
        self._stderr: tuple[str, ...] = ()
        self._calls = 0
        self._stops = 0
        self._is_old = False
        self._is_closed = False
        self._idle_timer: asyncio.TimerHandle | None = None
        self._tasks = Tasks()
        self._tasks.spawn(self._discover(discovery))

    @property
    def state(self) -> Literal["discovering", "stopped", "starting", "running", "failed"]:
        if self._connection:
            return "starting" if self._connection.tools is None else "running"
        if self.error:
            return "failed"
        return "discovering" if self.tools is None and not self._is_closed else "stopped"

    @property
    def stderr(self) -> tuple[str, ...]:
        return tuple(self._connection.stderr) if self._connection else self._stderr

    async def call(self, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        self._calls += 1
        self._cancel_idle_timer()
        try:
            with suppress(SessionExpired):
                return await (await self._connected()).call(tool, arguments, self._limits.call)
            return await (await self._connected()).call(tool, arguments, self._limits.call)
        finally:
            self._calls -= 1
            if self._connection and not self._calls:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(self._limits.idle, self._connection.stop)

    async def stop(self) -> None:
        self._stops += 1
        if self._connection:
            await self._connection.aclose()
        if self.tools is not None:
            self.error = None
        self._on_change()

    async def aclose(self) -> None:
        self._is_closed = True
        try:
            await self.stop()
        finally:
            await self._tasks.aclose()

    async def _connected(self) -> Connection:
        stops = self._stops
        # Two at once could fight over a port or a lock file.
        while self._connection and self._connection.is_ending:
            await self._connection.wait_ended()
        if self._is_closed or stops != self._stops:
            raise Failure("unavailable", "was stopped")
        if self._connection is None:
            self._connection = Connection(
                self.name,
                self.entry.endpoint,
                self._limits.startup,
                self._redactor,
                self._on_connection_change,
                is_old=self._is_old,
            )
            self.error = None
            self._on_change()
        connection = self._connection
        await connection.started()
        return connection

    def _on_connection_change(self) -> None:
        assert self._connection
        if self._connection.tools is not None:
            self.tools = self._connection.tools
        if self._connection.has_ended:
            self._cancel_idle_timer()
            self._set_error(self._connection.failure)
            # One that did not start may have been upgraded since, so it is probed again.
            self._is_old = self._connection.is_old and self._connection.tools is not None
            self._stderr = self.stderr
            self._connection = None
        self._on_change()

    async def _discover(self, discovery: Discovery) -> None:
        wait = FAILURE_SECONDS
        while self.tools is None:
            try:
                self.tools, self._is_old = await discovery._list(
                    self.name, self.entry.endpoint, self._limits.startup, self._redactor
                )
            except (Failure, ClosedError) as failure:
                self._set_error(str(failure))
                self._on_change()
                await asyncio.sleep(wait)
                wait = min(2 * wait, _LONGEST_RETRY_SECONDS)
        self.error = None
        self._on_change()

    def _set_error(self, failure: str | None) -> None:
        error = failure and self._redactor.text(f"The MCP server {self.name} {failure}")
        if error and error != self.error:
            log.warning("%s", error)
        self.error = error

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
