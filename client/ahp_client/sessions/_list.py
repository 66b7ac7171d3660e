"""A host's sessions, kept current."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from typing import Self

import ahp_types as ahp
from ahp_client._log import log
from ahp_client._tasks import Closing, Tasks
from ahp_client.backoff import Backoff
from ahp_client.core import CoreClient
from ahp_client.errors import ClosedError, ProtocolError, RequestTimeoutError, RpcError
from ahp_client.events import BadFrame, Connected, Event, EventStream, Lagged, Notification
from ahp_client.reducers._models import overlay


class SessionList(Closing, Mapping[str, ahp.SessionSummary]):
    """The host's sessions by URI, the latest changed first. Open it with `async with`."""

    def __init__(self, client: CoreClient) -> None:
        self._client = client
        self._summaries: dict[str, ahp.SessionSummary] = {}
        """Replaced and never changed, so that it can be read from another thread."""
        self._changed = asyncio.Event()
        self._tasks = Tasks()
        self._is_started = self._is_open = False
        self._error: Exception | None = None

    def __getitem__(self, uri: str) -> ahp.SessionSummary:
        return self._summaries[uri]

    def __iter__(self) -> Iterator[str]:
        return (each.resource for each in self._latest_first())

    def __len__(self) -> int:
        return len(self._summaries)

    async def changes(self) -> AsyncIterator[list[ahp.SessionSummary]]:
        """The summaries now, and after each change. A slow loop skips to the latest."""
        if not self._is_started:
            raise ClosedError("the list is not open; use it in `async with`")
        while self._is_open:
            changed = self._changed
            yield self._latest_first()
            await changed.wait()
        if self._error:
            raise self._error

    async def wait_for(self, condition: Callable[[Self], object]) -> None:
        """Return once the condition holds. It is tried now and after each change."""
        while not condition(self):
            if not self._is_open:
                raise self._error or ClosedError("the list is not open")
            await self._changed.wait()

    async def __aenter__(self) -> Self:
        if self._is_started:
            raise ClosedError("a list can be opened only once")
        self._is_started = True
        events = self._client.events()  # First, so that nothing falls between the two.
        try:
            await self._fetch()
        except BaseException:
            await events.aclose()
            raise
        self._is_open = True
        self._events = events
        self._tasks.spawn(self._follow(events))
        return self

    async def aclose(self) -> None:
        if self._is_open:
            self._end()
            await self._events.aclose()
        await self._tasks.aclose()

    async def _follow(self, events: EventStream[Event]) -> None:
        try:
            async for event in events:
                if isinstance(event, Notification):
                    self._apply(event.params)
                elif isinstance(event, Connected | Lagged | BadFrame):
                    # Each of these may stand for notifications, which are never sent again.
                    await self._fetch_until_done()
            await self._client.ping()  # It raises whatever has ended the client.
        except ClosedError:
            pass
        except Exception as error:  # noqa: BLE001 (whoever follows the list gets it)
            self._error = error
        self._end()

    async def _fetch_until_done(self) -> None:
        for delay in Backoff().delays():
            try:
                return await self._fetch()
            except (ProtocolError, RequestTimeoutError, RpcError) as error:
                log.warning("the list of sessions is out of date: %s", error)
                await asyncio.sleep(delay)

    async def _fetch(self) -> None:
        self._set({each.resource: each for each in await self._client.all_sessions()})

    def _apply(self, params: object) -> None:
        summaries = self._summaries
        if isinstance(params, ahp.SessionAddedParams):
            self._set(summaries | {params.summary.resource: params.summary})
        elif isinstance(params, ahp.SessionRemovedParams):
            self._set({uri: each for uri, each in summaries.items() if uri != params.session})
        elif isinstance(params, ahp.SessionSummaryChangedParams) and params.session in summaries:
            changed = overlay(summaries[params.session], ahp.encode(params.changes))
            self._set(summaries | {params.session: changed})

    def _set(self, summaries: dict[str, ahp.SessionSummary]) -> None:
        if summaries != self._summaries:
            self._summaries = summaries
            self._wake()

    def _end(self) -> None:
        self._is_open = False
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _latest_first(self) -> list[ahp.SessionSummary]:
        return sorted(self._summaries.values(), key=lambda each: each.modified_at, reverse=True)
