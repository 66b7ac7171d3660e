"""Replies to what a chat is waiting for, once each time that it waits."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import aclosing
from typing import TypeAlias

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts, only_streams
from ahp_client._tasks import Tasks
from ahp_client.errors import ActionRejectedError
from ahp_client.reducers._parts import waiting_parts
from ahp_client.sessions._decisions import Ask, Decisions
from ahp_client.subscription import Subscription

_Key: TypeAlias = tuple[str, type, str]
"""The turn's id, the kind of ask, and the id of the call or the request."""


class Responder:
    """It goes by the host's state, not by actions, so a snapshot serves as well as a replay."""

    def __init__(
        self,
        chat: Subscription[ahp.ChatState],
        turn_id: str | None,
        decisions: Decisions,
        on_error: Callable[[Exception], None],
    ) -> None:
        """With no `turn_id`, it replies in every turn of the chat."""
        self._chat = chat
        self._turn_id = turn_id
        self._decisions = decisions
        self._on_error = on_error
        self._open: dict[_Key, tuple[object, asyncio.Task[None]]] = {}
        self._tasks = Tasks()

    async def run(self) -> None:
        async with self._chat, aclosing(self._tasks):
            async for update in self._chat:
                if not only_streams(update):
                    self._reconcile()

    def _reconcile(self) -> None:
        asks = dict(self._asks(self._chat.confirmed_state))
        for key, (subject, task) in list(self._open.items()):
            if key not in asks or _subject(asks[key]) != subject:
                del self._open[key]
                task.cancel()
        for key, ask in asks.items():
            if key not in self._open:
                self._open[key] = _subject(ask), self._tasks.spawn(self._reply(key, ask))

    def _asks(self, state: ahp.ChatState) -> Iterator[tuple[_Key, Ask]]:
        if (turn := state.active_turn) is None or self._turn_id not in (None, turn.id):
            return
        for _, part in waiting_parts(turn):
            if isinstance(part, ahp.InputRequestResponsePart):
                yield (turn.id, type(part), part.request.id), part.request
            elif isinstance(part, ahp.ToolCallResponsePart) and isinstance(part.tool_call, Ask):
                yield (turn.id, type(part.tool_call), part.tool_call.tool_call_id), part.tool_call

    async def _reply(self, key: _Key, ask: Ask) -> None:
        async def is_waiting() -> bool:
            """A verdict on one thing must never be taken for a verdict on another."""
            now = dict(self._asks(await caught_up(self._chat))).get(key)
            return now is not None and _subject(now) == _subject(ask)

        async def send(action: ahp.StateAction) -> None:
            try:
                if await is_waiting():
                    await self._chat.dispatch(action)
            except ActionRejectedError:
                # Unless another client was quicker, the agent would wait for ever.
                if await is_waiting():
                    raise

        try:
            if (reply := await self._decisions.reply_to(key[0], ask)) is None:
                return
            await despite_cuts(lambda: send(reply))
            await caught_up(self._chat)
        except Exception as error:  # noqa: BLE001 (the turn raises it)
            self._on_error(error)
        else:
            # The host has this reply, so if the call is waiting now, it is asking again.
            if key in self._open and self._open[key][1] is asyncio.current_task():
                del self._open[key]
                self._reconcile()


def _subject(ask: Ask) -> object:
    """What is being asked, without what may change meanwhile, such as a draft or a risk rating."""
    if isinstance(ask, ahp.ChatInputRequest):
        return ask.message, ask.url, ask.questions
    if isinstance(ask, ahp.ToolCallPendingConfirmationState):
        return ask.tool_input, ask.invocation_message, ask.confirmation_title, ask.edits
    return ask.auth if isinstance(ask, ahp.ToolCallAuthRequiredState) else ask.content
