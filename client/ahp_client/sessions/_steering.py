"""Handing a message to the agent while its turn runs."""

import asyncio
from contextlib import suppress
from itertools import takewhile

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts
from ahp_client.core import CoreClient
from ahp_client.errors import ActionRejectedError, AhpClientError, ConnectionLostError
from ahp_client.reducers import shows_one_queue
from ahp_client.sessions._errors import TurnCancelledError
from ahp_client.sessions._lookup import find_turn, is_active, latest_first
from ahp_client.subscription import Subscription

_STEERING = ahp.PendingMessageKind.STEERING
# A host may end one turn before it starts the next with the message.
_SECONDS_AFTER_THE_TURN = 2


class Steering:
    """One steering message, from being sent until the agent takes it up or it is withdrawn."""

    def __init__(
        self,
        client: CoreClient,
        chat: Subscription[ahp.ChatState],
        message_id: str,
        message: ahp.Message,
    ) -> None:
        self.steered_turn = ""
        """The id of the turn that was running when the message arrived."""
        self._client = client
        self._chat = chat
        self._id = message_id
        self._message = message

    async def deliver(self) -> str | None:
        """The id of the turn that has the message, or `None` if no turn was there to take it."""
        await caught_up(self._chat)
        # A host may keep only one, and a second would then displace the first.
        await self._chat.wait_for(lambda state: not (state.active_turn and state.steering_message))
        if (running := self._chat.confirmed_state.active_turn) is None:
            return None
        self.steered_turn = running.id
        try:
            await self._send()
            is_displaced = _is_displacing(await self._wait_until_gone())
        except Exception:
            with suppress(AhpClientError):
                await self._withdraw(wait=False)
            raise
        if await despite_cuts(self._withdraw):
            steered = find_turn(self._chat.confirmed_state, self.steered_turn)
            if isinstance(steered, ahp.Turn) and steered.state == ahp.TurnState.CANCELLED:
                raise TurnCancelledError("the turn was cancelled before it took the message")
            return None
        taken_by = await self._find_taking_turn()
        return None if is_displaced and taken_by == self.steered_turn else taken_by

    async def take_back(self) -> str | None:
        """After a cancellation. Gives the id of a turn that the host has started with it anyway."""
        if not self.steered_turn or await despite_cuts(self._withdraw):
            return None
        taken_by = await self._find_taking_turn()
        return None if taken_by == self.steered_turn else taken_by

    async def _find_taking_turn(self) -> str:
        await self._client.ping()  # A turn that the host starts with it has arrived after this.
        return self._taking_turn(await caught_up(self._chat))

    async def _send(self) -> None:
        """Only once: after a lost connection, one that is missing may have been taken up."""
        action = ahp.ChatPendingMessageSetAction(kind=_STEERING, id=self._id, message=self._message)
        try:
            await self._chat.dispatch(action)
        except ConnectionLostError:
            state = await caught_up(self._chat)
            if not self._is_waiting(state) and self._taking_turn(state) == self.steered_turn:
                raise
        state = await caught_up(self._chat)
        if state.active_turn and self._is_waiting(state):
            self.steered_turn = state.active_turn.id  # Another may have started in the meantime.

    async def _wait_until_gone(self) -> ahp.ChatState | None:
        """The first state without the message, or `None` if it outlasts the turn."""
        state = await self._chat.wait_for(
            lambda state: not (self._is_waiting(state) and is_active(state, self.steered_turn))
        )
        if not self._is_waiting(state):
            return state
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_AFTER_THE_TURN):
                return await self._chat.wait_for(lambda state: not self._is_waiting(state))
        return None

    async def _withdraw(self, *, wait: bool = True) -> bool:
        """False if the agent has taken it up."""
        if wait:
            await caught_up(self._chat)
        if not self._is_waiting(self._chat.state):
            return False
        removal = ahp.ChatPendingMessageRemovedAction(kind=_STEERING, id=self._id)
        try:
            await self._chat.dispatch(removal, wait=wait)
        except ActionRejectedError:
            return False
        return self._taking_turn(self._chat.confirmed_state) == self.steered_turn

    def _is_waiting(self, state: ahp.ChatState) -> bool:
        pending = [state.steering_message, *(state.queued_messages or ())]
        return any(each is not None and each.id == self._id for each in pending)

    def _taking_turn(self, state: ahp.ChatState) -> str:
        """VS Code's host ends the turn and starts another with the message. Others carry on."""
        later = takewhile(lambda turn: turn.id != self.steered_turn, latest_first(state))
        started = (turn.id for turn in later if turn.message.text == self._message.text)
        return next(started, self.steered_turn)


def _is_displacing(state: ahp.ChatState | None) -> bool:
    """Whether another client's message has the only place that this host keeps for one."""
    return state is not None and state.steering_message is not None and not shows_one_queue(state)
