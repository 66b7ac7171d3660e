"""The turns of a chat that others start."""

import asyncio
from collections import deque
from collections.abc import Callable, Container
from itertools import takewhile
from typing import Self

import ahp_types as ahp
from ahp_client.errors import ChannelGoneError, ClosedError
from ahp_client.sessions._lookup import latest_first
from ahp_client.sessions._turn import Turn
from ahp_client.subscription import Subscription


class OtherTurns:
    """It goes by the chat's state, so a slow loop or a reconnect skips no turn."""

    def __init__(
        self,
        chat: Subscription[ahp.ChatState],
        own_turns: Container[str],
        follow: Callable[[str, ahp.Message], Turn],
    ) -> None:
        self._chat = chat
        self._own_turns = own_turns
        self._follow = follow
        self._seen = {turn.id for turn in chat.confirmed_state.turns}
        self._found: deque[Turn] = deque()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Turn:
        try:
            while not self._found:
                await self._chat.wait_for(self._unseen)
                for turn in reversed(self._unseen(self._chat.confirmed_state)):
                    self._seen.add(turn.id)
                    if turn.id not in self._own_turns:
                        self._found.append(self._follow(turn.id, turn.message))
        except ChannelGoneError:
            raise
        except ClosedError:
            raise StopAsyncIteration from None
        await asyncio.sleep(0)  # Until its task has started, a turn could not be stopped.
        return self._found.popleft()

    def _unseen(self, state: ahp.ChatState) -> list[ahp.Turn | ahp.ActiveTurn]:
        return list(takewhile(lambda turn: turn.id not in self._seen, latest_first(state)))
