"""What the layers share that act on a channel's state, and must get an action through."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import ahp_types as ahp
from ahp_client._feed import Update
from ahp_client.errors import ConnectionLostError
from ahp_client.subscription import Subscription

T = TypeVar("T")

# A host that hangs up on some frame would otherwise be sent it for ever.
_ATTEMPTS = 10
_STREAMED = (
    ahp.ChatDeltaAction,
    ahp.ChatReasoningAction,
    ahp.ChatToolCallDeltaAction,
    ahp.ChatToolCallContentChangedAction,
)


def only_streams(update: Update[Any]) -> bool:
    """Whether it just adds output. That is most updates, and none calls for a reply."""
    return isinstance(update.action, _STREAMED)


async def caught_up(subscription: Subscription[T]) -> T:
    """The host's state, once any snapshot that a reconnect has made necessary is in."""
    replica = subscription._live_replica()
    if replica.is_stale:
        await subscription.wait_for(lambda _: not replica.is_stale)
    return subscription.confirmed_state


async def despite_cuts(attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeat what a lost connection cut short. It must first look whether it took effect."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return await attempt()
        except ConnectionLostError:
            continue
    return await attempt()
