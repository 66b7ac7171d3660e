"""The application's hold on one prompt."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator
from contextlib import suppress
from typing import Any, Generic, Self, TypeVar

import ahp_types as ahp
from ahp_client.errors import ClosedError
from ahp_client.sessions._errors import TurnCancelledError, TurnTimeoutError
from ahp_client.sessions._replies import Reply, TextEvent, TurnEvent

T = TypeVar("T")

# A timeout waits this long for the host to confirm the cancellation, and no longer.
_SECONDS_TO_STOP = 1


class Turn:
    """A prompt that is queued, running or over. It runs whether or not anything waits for it.

    `await` gives the `Reply`, and `async for` the events from the first on. Both raise
    `TurnFailedError` if it fails. Cancelling the task that awaits or loops over a turn of your
    own, as a timeout does, cancels the turn.
    """

    def __init__(
        self,
        turn_id: str,
        message: ahp.Message,
        run: Callable[["Turn"], Coroutine[Any, Any, Reply]],
        *,
        is_own: bool = True,
    ) -> None:
        self.id = turn_id
        """That of a steering message changes to the id of the turn that takes it up."""
        self.message = message
        """The prompt."""
        self.text_stream: AsyncIterator[str] = Reader(self, text_of)
        """The answer, piece by piece. A second loop over it carries on where the first left off."""
        self._events: list[TurnEvent] = []
        self._outcome: Reply | BaseException | None = None
        self._is_outcome_seen = False
        self._is_cancelled_here = False
        self._is_dropped = False
        self._is_own = is_own
        self._timer: asyncio.TimerHandle | None = None
        self._expiry: TurnTimeoutError | None = None
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(run(self), name="ahp_client")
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
            self._give_up()
            raise
        return self._reply()

    def __aiter__(self) -> AsyncIterator[TurnEvent]:
        return aiter(Reader(self, lambda event: event))

    def _reply(self) -> Reply:
        self._is_outcome_seen = True
        if isinstance(self._outcome, Reply):
            return self._outcome
        raise self._outcome or asyncio.InvalidStateError("the turn is not over")

    def _give_up(self) -> None:
        """Whoever was waiting has been cancelled. Another client's turn is not theirs to stop."""
        if self._is_own:
            self.cancel()

    def _drop(self) -> None:
        """The session is closing."""
        if not self._task.cancelling():
            self._is_dropped = self._task.cancel()

    def _limit(self, seconds: float, reply_so_far: Callable[[str], Reply]) -> None:
        loop = asyncio.get_running_loop()

        def expire() -> None:
            if not self._task.cancelling() and self._task.cancel():
                message = f"the turn did not end within {seconds:g} s"
                self._expiry = TurnTimeoutError(message, reply_so_far(self.id))
                self._timer = loop.call_later(_SECONDS_TO_STOP, self._settle, self._expiry)

        self._timer = loop.call_later(seconds, expire)

    def _add(self, event: TurnEvent) -> None:
        if not self.is_done:
            self._events.append(event)
            self._changed.set()

    def _finish(self, task: asyncio.Task[Reply]) -> None:
        if self._timer:
            self._timer.cancel()
        outcome: Reply | BaseException
        if not task.cancelled():
            outcome = task.exception() or task.result()
        elif self._is_dropped:
            outcome = ClosedError("the session closed before the prompt was answered")
        else:
            outcome = TurnCancelledError("the prompt was cancelled")
        if self._expiry and isinstance(outcome, TurnCancelledError):
            if outcome.reply.parts:
                self._expiry.reply = outcome.reply
            outcome = self._expiry
        self._settle(outcome)

    def _settle(self, outcome: Reply | BaseException) -> None:
        if not self.is_done:
            self._outcome = outcome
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

    def __aiter__(self) -> AsyncIterator[T]:
        return _Loop(self, self._turn)

    async def __anext__(self) -> T:
        try:
            while (item := self.take()) is None:
                await self.wait()
        except asyncio.CancelledError:
            self._turn._give_up()
            raise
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


class _Loop(Generic[T]):
    """One `async for` over a turn. It notices a cancellation that lands in the loop's body.

    Python tells an iterator nothing of that. It only drops it, while the task is still cancelling.
    """

    def __init__(self, reader: Reader[T], turn: Turn) -> None:
        self._reader = reader
        self._turn = turn
        self._task: asyncio.Task[Any] | None = None
        self._cancellations = 0

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        self._task = asyncio.current_task()
        self._cancellations = self._task.cancelling() if self._task else 0
        return await anext(self._reader)

    def __del__(self) -> None:
        if self._task and self._task.cancelling() > self._cancellations:
            with suppress(RuntimeError):  # The event loop is closed.
                self._task.get_loop().call_soon_threadsafe(self._turn._give_up)


def text_of(event: TurnEvent) -> str | None:
    return event.text if isinstance(event, TextEvent) else None
