"""The application's hold on one prompt."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator
from typing import Any, Generic, Self, TypeVar

from ahp_client.errors import ClosedError
from ahp_client.sessions._errors import TurnCancelledError
from ahp_client.sessions._replies import Reply, TextEvent, TurnEvent

T = TypeVar("T")


class Turn:
    """A prompt that is queued, running or over. It runs whether or not anything waits for it.

    `await` gives the `Reply`, and `async for` the events from the first on. Both raise
    `TurnFailedError` if it fails. As with a task, cancelling the `await` cancels the turn.
    """

    def __init__(
        self, turn_id: str, run: Callable[[Callable[[TurnEvent], None]], Coroutine[Any, Any, Reply]]
    ) -> None:
        self.id = turn_id
        self.text_stream: AsyncIterator[str] = Reader(self, text_of)
        """The answer, piece by piece. A second loop over it carries on where the first left off."""
        self._events: list[TurnEvent] = []
        self._outcome: Reply | BaseException | None = None
        self._is_outcome_seen = False
        self._is_cancelled_here = False
        self._is_dropped = False
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(run(self._add), name="ahp_client")
        self._task.add_done_callback(self._finish)

    def __repr__(self) -> str:
        return f"<Turn {self.id}>"

    @property
    def is_done(self) -> bool:
        return self._outcome is not None

    def cancel(self) -> Awaitable[None]:
        """Stop the turn and its tool calls, or take it off the queue.

        It acts at once. To wait until the host has stopped too, await what it returns.
        """
        if not (self._task.done() or self._task.cancelling()):
            self._is_cancelled_here = True
            self._task.cancel()
        return _Ending(self)

    def __await__(self) -> Generator[Any, None, Reply]:
        try:
            yield from _Ending(self).__await__()
        except asyncio.CancelledError:
            self.cancel()
            raise
        return self._reply()

    def __aiter__(self) -> AsyncIterator[TurnEvent]:
        return Reader(self, lambda event: event)

    def _reply(self) -> Reply:
        self._is_outcome_seen = True
        if isinstance(self._outcome, Reply):
            return self._outcome
        raise self._outcome or asyncio.InvalidStateError("the turn is not over")

    def _drop(self) -> None:
        """The session is closing."""
        if not self._task.cancelling():
            self._is_dropped = self._task.cancel()

    def _add(self, event: TurnEvent) -> None:
        self._events.append(event)
        self._changed.set()

    def _finish(self, task: asyncio.Task[Reply]) -> None:
        if not task.cancelled():
            self._outcome = task.exception() or task.result()
        elif self._is_dropped:
            self._outcome = ClosedError("the session closed before the prompt was answered")
        else:
            self._outcome = TurnCancelledError("the prompt was cancelled")
        self._changed.set()

    async def _wait(self, events_read: float = float("inf")) -> None:
        """Until there are more events than that, or the turn is over."""
        while len(self._events) <= events_read and not self.is_done:
            self._changed.clear()
            await self._changed.wait()


class _Ending:
    """Unlike a coroutine, it need not be awaited."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn

    def __await__(self) -> Generator[Any, None, None]:
        return self._turn._wait().__await__()


class Reader(Generic[T]):
    """A place in a turn's events, which gives those that `pick` makes something of."""

    def __init__(self, turn: Turn, pick: Callable[[TurnEvent], T | None]) -> None:
        self._turn = turn
        self._pick = pick
        self._place = 0

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        while (item := self.take()) is None:
            await self.wait()
        return item

    def take(self) -> T | None:
        """The next item, or `None` if it has yet to come. Safe to call from another thread."""
        turn = self._turn
        was_done = turn.is_done
        while self._place < len(turn._events):
            self._place += 1
            if (item := self._pick(turn._events[self._place - 1])) is not None:
                return item
        if not was_done:
            return None
        # Whoever cancelled the turn knows why the stream ends.
        if not (turn._is_cancelled_here and isinstance(turn._outcome, TurnCancelledError)):
            turn._reply()
        raise StopAsyncIteration

    async def wait(self) -> None:
        await self._turn._wait(self._place)


def text_of(event: TurnEvent) -> str | None:
    return event.text if isinstance(event, TextEvent) else None
