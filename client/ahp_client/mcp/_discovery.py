"""Finding out which tools a server has, once for each config."""

import asyncio
from collections.abc import Hashable
from typing import NamedTuple

from mcp_types import Tool

from ahp_client._tasks import Closing, Tasks
from ahp_client.errors import ClosedError
from ahp_client.mcp._config import Address, Program
from ahp_client.mcp._connection import Connection
from ahp_client.mcp._errors import Failure
from ahp_client.mcp._redaction import Redactor

FAILURE_SECONDS = 60


class Listing(NamedTuple):
    tools: list[Tool]
    is_old: bool


class _Outcome(NamedTuple):
    listing: Listing | None
    failure: str = ""
    expires: float | None = None


class Discovery(Closing):
    """The tools of each server config. Give one to several `McpServers`, and they share it.

    A server is started briefly to list its tools. The list is kept until this closes, and a
    failure for 60 seconds. Configs are the same if their command, arguments, folder and
    environment are, or their URL, transport and headers, and their start-up timeout.
    """

    def __init__(self) -> None:
        self._outcomes: dict[Hashable, asyncio.Task[_Outcome]] = {}
        self._probes: set[Connection] = set()
        self._tasks = Tasks()
        self._is_closed = False

    async def aclose(self) -> None:
        """Stop the servers that were started to list their tools."""
        self._is_closed = True
        try:
            await asyncio.gather(*(probe.aclose() for probe in self._probes))
        finally:
            await self._tasks.aclose()

    async def _list(
        self, name: str, endpoint: Program | Address, timeout: float, redactor: Redactor
    ) -> Listing:
        """A caller that gives up does not spoil the search for the others."""
        if self._is_closed:
            raise ClosedError("the discovery is closed")
        key = (endpoint, timeout)
        search = self._outcomes.get(key)
        if search is None or _has_expired(search):
            self._probes = {probe for probe in self._probes if not probe.has_ended}
            self._probes.add(probe := Connection(name, endpoint, timeout, redactor))
            search = self._outcomes[key] = self._tasks.spawn(_ask(probe))
        await asyncio.wait([search])
        outcome = _Outcome(None, "was stopped") if search.cancelled() else search.result()
        if outcome.listing is None:
            raise Failure("unavailable", outcome.failure)
        return outcome.listing


async def _ask(probe: Connection) -> _Outcome:
    try:
        return _Outcome(Listing(await probe.started(), probe.is_old))
    except Failure as failure:
        return _Outcome(None, str(failure), asyncio.get_running_loop().time() + FAILURE_SECONDS)
    finally:
        # The tools need not wait for a server that is slow to go.
        probe.stop()


def _has_expired(search: asyncio.Task[_Outcome]) -> bool:
    expires = search.result().expires if search.done() else None
    return expires is not None and expires <= asyncio.get_running_loop().time()
