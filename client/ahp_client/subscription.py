"""Following one channel."""

import asyncio
from collections.abc import Callable, Generator
from typing import Any, Generic, Self, TypeVar, cast

from ahp_client._channels import Channels
from ahp_client._feed import Feed, Update
from ahp_client._replica import Replica
from ahp_client._tasks import Closing
from ahp_client.errors import ClosedError
from ahp_types import StateAction, SubscribeParams

S = TypeVar("S")


class Subscription(Closing, Generic[S]):
    """A channel's live state, and an async iterator over its updates.

    Open it with `async with`, or `await` it and call `aclose` later. The state stays current
    whether or not anything iterates. States are shared, so treat them as read-only.
    """

    def __init__(self, channels: Channels, params: SubscribeParams, state_type: Any) -> None:
        self.channel = params.channel
        self._channels = channels
        self._params = params
        self._state_type = state_type
        self._link: tuple[Replica, Feed] | None = None
        self._searches: set[Feed] = set()
        self._is_closed = False

    def __repr__(self) -> str:
        return f"<Subscription {self.channel}>"

    @property
    def state(self) -> S:
        """The host's state, with this client's unanswered actions applied on top."""
        return cast(S, self._opened()[0].optimistic)

    @property
    def confirmed_state(self) -> S:
        """The host's state, as far as it has arrived."""
        return cast(S, self._opened()[0].confirmed)

    async def dispatch(self, action: StateAction, *, wait: bool = True) -> None:
        """Apply an action to `state` at once, send it, and wait for the host to accept it.

        If it raises `ActionRejectedError`, `RequestTimeoutError` or `ConnectionLostError`, the
        action has been rolled back. With `wait=False`, that shows as a `rollback` update.
        Cancelling the call ends the wait, not the action.
        """
        verdict = asyncio.get_running_loop().create_future() if wait else None
        self._channels.dispatch(self._live_replica(), action, verdict)
        if verdict:
            await verdict

    async def wait_for(self, condition: Callable[[S], object]) -> S:
        """The first confirmed state, from the present one on, that meets the condition.

        It takes no updates from the iterator, and has no time limit of its own.
        """
        replica = self._live_replica()
        feed = replica.open_feed()
        self._searches.add(feed)
        try:
            while update := await feed.get():
                if condition(update.state):
                    return cast(S, update.state)
            raise self._closed()
        finally:
            self._searches.discard(feed)
            self._channels.detach(replica, feed)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update[S]:
        if update := await self._opened()[1].get():
            return update
        raise StopAsyncIteration

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        if self._is_closed:
            raise self._closed()
        self._link = self._link or self._channels.attach(self._params, self._state_type)
        try:
            await self._wait_for_state(self._link[0])
        except BaseException:
            await self.aclose()
            raise
        return self

    async def aclose(self) -> None:
        """Stop following. The host is told when the channel's last subscription closes."""
        self._is_closed = True
        if self._link:
            replica, feed = self._link
            for each in (feed, *self._searches):
                self._channels.detach(replica, each)

    async def _wait_for_state(self, replica: Replica) -> None:
        await self._channels.wait_ready(replica)
        if replica.error:
            raise replica.error
        if self._state_type and not isinstance(replica.confirmed, self._state_type):
            found = type(replica.confirmed).__name__
            wanted = self._state_type.__name__
            raise TypeError(f"{self.channel} holds a {found}, not a {wanted}")

    def _opened(self) -> tuple[Replica, Feed]:
        if self._link is None:
            raise ClosedError("the subscription is not open; use `async with` or `await` on it")
        return self._link

    def _live_replica(self) -> Replica:
        replica = self._opened()[0]
        if self._is_closed or replica.error:
            raise replica.error or self._closed()
        return replica

    def _closed(self) -> ClosedError:
        return ClosedError(f"the subscription to {self.channel} is closed")
