"""What happens on a connection, apart from the changes to a channel's state."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeAlias, TypeVar

from ahp_client._tasks import Closing
from ahp_client.errors import ProtocolError
from ahp_types import StateAction

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Notification:
    """A message from the host. `params` is a model, or raw JSON if the method is unknown."""

    method: str
    params: Any = field(repr=False)


@dataclass(frozen=True, slots=True)
class Connected:
    """A handshake has finished. Notifications sent while the client was away are lost."""

    resumed: bool
    """The host remembered this client. If it did not, it needs its tokens again."""


@dataclass(frozen=True, slots=True)
class Disconnected:
    """The connection ended, or an attempt to restore it failed."""

    error: Exception
    retry_in: float | None
    """Seconds until the next attempt, or `None` if the client has given up."""


@dataclass(frozen=True, slots=True)
class BadFrame:
    """A frame could not be read. Any channel that it may have changed is fetched again."""

    error: ProtocolError


@dataclass(frozen=True, slots=True)
class UnknownAction:
    """An action, or its channel, is newer than the reducers, so a state may be out of date."""

    channel: str
    action: StateAction = field(repr=False)

    @property
    def type(self) -> str:
        """The action's tag, such as `chat/somethingNew`."""
        return str(self.action.raw_tag if self.action.type is None else self.action.type)


@dataclass(frozen=True, slots=True)
class Lagged:
    """The consumer fell behind, and this many events were dropped at this point."""

    skipped: int


Event: TypeAlias = Notification | Connected | Disconnected | BadFrame | UnknownAction | Lagged


class EventStream(Closing, Generic[T]):
    """An async iterator over the events since it was made. Use it in `async with`."""

    def __init__(self, size: int, on_close: Callable[["EventStream[T]"], None]) -> None:
        self._events: deque[T] = deque(maxlen=size)
        self._on_close = on_close
        self._skipped = 0
        self._ended = False
        self._changed = asyncio.Event()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T | Lagged:
        while not self._events:
            if self._ended:
                raise StopAsyncIteration
            self._changed.clear()
            await self._changed.wait()
        if self._skipped:
            skipped = self._skipped
            self._skipped = 0
            return Lagged(skipped)
        return self._events.popleft()

    async def aclose(self) -> None:
        self._on_close(self)
        self._end()

    def _put(self, event: T) -> None:
        if len(self._events) == self._events.maxlen:
            self._skipped += 1
        self._events.append(event)
        self._changed.set()

    def _end(self) -> None:
        self._ended = True
        self._changed.set()


class Broadcast(Generic[T]):
    """The sending side of any number of streams."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._streams: set[EventStream[T]] = set()
        self._ended = False

    def stream(self) -> EventStream[T]:
        stream = EventStream[T](self._size, self._streams.discard)
        self._streams.add(stream)
        if self._ended:
            self.end()
        return stream

    def publish(self, event: T) -> None:
        for stream in self._streams:
            stream._put(event)

    def end(self) -> None:
        self._ended = True
        while self._streams:
            self._streams.pop()._end()
