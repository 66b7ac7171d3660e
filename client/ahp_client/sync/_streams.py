"""Subscriptions and events, blocking."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ahp_client import events, subscription
from ahp_client._feed import Update
from ahp_client.sync._wrapper import ClosingWrapper
from ahp_types import StateAction

S = TypeVar("S")


class Subscription(ClosingWrapper[subscription.Subscription[S]]):
    """A channel's live state, and an iterator over its updates. Open it with `with`."""

    @property
    def channel(self) -> str:
        return self._inner.channel

    @property
    def state(self) -> S:
        """The host's state, with this client's unanswered actions applied on top."""
        return self._read(lambda: self._inner.state)

    @property
    def confirmed_state(self) -> S:
        """The host's state, as far as it has arrived."""
        return self._read(lambda: self._inner.confirmed_state)

    def dispatch(self, action: StateAction, *, wait: bool = True) -> None:
        """Apply an action to `state` at once, send it, and wait for the host to accept it."""
        self._thread.run(lambda: self._inner.dispatch(action, wait=wait))

    def wait_for(self, condition: Callable[[S], object]) -> S:
        """The first confirmed state, from the present one on, that meets the condition."""
        return self._thread.run(lambda: self._inner.wait_for(condition))

    def __iter__(self) -> Iterator[Update[S]]:
        return self._items(self._inner)


class EventStream(ClosingWrapper[events.EventStream[events.Event]]):
    """An iterator over the events since it was made. Use it in `with`."""

    def __iter__(self) -> Iterator[events.Event]:
        return self._items(self._inner)
