"""One incarnation of a canvas: its endpoint, and the calls that are under way on it."""

import asyncio
import copy
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import ahp_types as ahp
from ahp_client._tasks import Tasks
from ahp_client.canvas._faults import Report, for_client
from ahp_client.canvas._interfaces import CanvasEndpoint, CanvasProvider
from ahp_client.canvas._limits import check_actions
from ahp_client.canvas._listing import Listing
from ahp_client.errors import ConflictError

T = TypeVar("T")

_HOSTS_OWN = ahp.CanvasNotLoadedAvailabilityState | ahp.CanvasUnsupportedAvailabilityState


class Run:
    """A provider sees it as a `CanvasContext`."""

    def __init__(
        self, listing: Listing, previous: asyncio.Task[None] | None, report: Report
    ) -> None:
        self.resource = listing.resource
        self.identity = copy.deepcopy(listing.state.identity)
        self.endpoint: CanvasEndpoint | None = None
        self.is_opening = False
        """The provider's `open` has been called, and has not returned."""
        self._listing = listing
        self._previous = previous
        self._report = report
        self._tasks = Tasks()
        self._retired: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._loading: asyncio.Task[None] | None = None
        self._once_open: ahp.CanvasAvailabilityState = ahp.CanvasEmptyAvailabilityState()

    @property
    def is_retired(self) -> bool:
        return self._retired.done()

    def set_availability(self, availability: ahp.CanvasAvailabilityState) -> None:
        if isinstance(availability, _HOSTS_OWN):
            raise ValueError(f"only the host may make a canvas {availability.status}")  # noqa: TRY004
        if isinstance(availability, ahp.CanvasReadyAvailabilityState):
            check_actions(availability.actions)
        if self.endpoint is None:
            self._once_open = copy.deepcopy(availability)
        elif not self.is_retired:
            self._listing.set_availability(availability)

    def set_title(self, title: str) -> None:
        if not self.is_retired:
            self._listing.set_title(title)

    def set_icon(self, icon: ahp.Icon | None) -> None:
        if not self.is_retired:
            self._listing.set_icon(icon)

    def start(self, provider: CanvasProvider, input: Any) -> None:
        self._loading = self._tasks.spawn(self._load(provider, copy.deepcopy(input)))

    def attach(self, endpoint: CanvasEndpoint) -> None:
        self.endpoint = endpoint
        self.set_availability(self._once_open)

    async def wait_loaded(self) -> None:
        if self._loading:
            await self._wait(self._loading)

    async def call(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Retirement ends the wait at once, and whatever the endpoint then answers is dropped."""
        task = self._tasks.spawn(work())
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        await self._wait(task)
        if self.is_retired:
            raise ConflictError(
                f"{self.resource} was restarted or closed during the call, which may have acted"
            )
        if task.cancelled():
            raise RuntimeError(f"the endpoint of {self.resource} cancelled its own call")
        return task.result()

    def retire(self) -> Coroutine[Any, Any, None]:
        """Takes effect now. Returns the clean-up, which the caller must run."""
        self._retired.set_result(None)
        return self._stop()

    async def _wait(self, task: asyncio.Task[Any]) -> None:
        await asyncio.wait([task, self._retired], return_when=asyncio.FIRST_COMPLETED)

    async def _load(self, provider: CanvasProvider, input: Any) -> None:
        await self._wait_for_previous()
        if self.is_retired:
            return
        self.is_opening = True
        try:
            self.attach(await _open(provider, self, input))
        except Exception as cause:  # noqa: BLE001 (a provider may raise anything)
            error = for_client(cause, self._report)
            if not self.is_retired:
                info = ahp.ErrorInfo(error_type=type(error).__name__, message=error.message)
                self._listing.set_availability(ahp.CanvasFailedAvailabilityState(error=info))
        finally:
            self.is_opening = False

    async def _stop(self) -> None:
        await self._tasks.aclose()
        await self._wait_for_previous()
        if self.endpoint is not None:
            try:
                await self.endpoint.aclose()
            except Exception as error:  # noqa: BLE001 (a provider may raise anything)
                self._report(error)

    async def _wait_for_previous(self) -> None:
        """Two incarnations never overlap, since they may need the same port or file."""
        if self._previous:
            await asyncio.wait([self._previous])
            self._previous = None


async def _open(provider: CanvasProvider, run: Run, input: Any) -> CanvasEndpoint:
    """Turns the two mistakes that would leave a canvas loading for ever into errors."""
    try:
        endpoint: CanvasEndpoint | None = await provider.open(run, input)
    except asyncio.CancelledError as error:
        if run.is_retired:
            raise
        raise RuntimeError(f"the provider of {run.resource} cancelled its own `open`") from error
    if endpoint is None:
        raise TypeError(f"the provider of {run.resource} returned no endpoint from `open`")
    return endpoint
