"""Takes a chat's prompts through their turns, one at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client._following import caught_up, despite_cuts, only_streams
from ahp_client._log import log
from ahp_client._tasks import Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import AhpClientError, ClosedError
from ahp_client.sessions._decisions import Decisions
from ahp_client.sessions._errors import TurnCancelledError, TurnFailedError
from ahp_client.sessions._replies import Reply, TurnEvent, reply_of
from ahp_client.sessions._responder import Responder
from ahp_client.sessions._transcript import Transcript
from ahp_client.subscription import Subscription


class Runner:
    def __init__(
        self,
        client: CoreClient,
        session: str,
        chat: Subscription[ahp.ChatState],
        decisions: Decisions,
        prepare: Callable[[], Awaitable[list[str]]],
    ) -> None:
        self._client = client
        self._session = session
        self._chat = chat
        self._decisions = decisions
        self._prepare = prepare
        self._lacking_tokens: list[str] = []
        self._queue = asyncio.Lock()
        self._sent: dict[str, float] = {}
        """When each turn of ours that the host may still be running was sent."""

    async def run(
        self, turn_id: str, message: ahp.Message, emit: Callable[[TurnEvent], None]
    ) -> Reply:
        async with self._queue:
            transcript = Transcript(turn_id, emit)
            turn: ahp.Turn | ahp.ActiveTurn | None
            try:
                await self._wait_until_free(turn_id)
                # From before the start, so that the turn's first pieces come one by one too.
                async with self._subscribe(self._chat.channel) as updates:
                    await despite_cuts(lambda: self._start(turn_id, message))
                    turn = await self._attend(
                        turn_id, lambda: _follow(updates, turn_id, transcript)
                    )
            except asyncio.CancelledError:
                if turn_id not in self._sent:
                    raise
                await self._stop(turn_id)
                turn = _find(self._chat.confirmed_state, turn_id)
                if not isinstance(turn, ahp.Turn):
                    reply = reply_of(turn) if turn else None
                    raise TurnCancelledError("the turn was cancelled", reply) from None
                transcript.catch_up(turn)
            except Exception:
                await self._stop(turn_id)
                raise
            self._sent.pop(turn_id, None)
            return self._outcome(turn)

    async def _start(self, turn_id: str, message: ahp.Message) -> None:
        self._lacking_tokens = await self._prepare()
        if not _find(await self._wait_until_free(turn_id), turn_id):
            self._sent[turn_id] = time.monotonic()
            await self._chat.dispatch(
                ahp.ChatTurnStartedAction(turn_id=turn_id, started_at=timestamp(), message=message)
            )
            await caught_up(self._chat)

    async def _wait_until_free(self, turn_id: str) -> ahp.ChatState:
        """Starting would replace an active turn, which is another client's or was given up."""
        while (state := await caught_up(self._chat)).active_turn and not _find(state, turn_id):
            other = state.active_turn.id
            await self._stop(other)
            async with self._subscribe(self._chat.channel) as chat:
                async for update in chat:
                    if not (only_streams(update) or _is_active(update.state, other)):
                        break
        return state

    async def _stop(self, turn_id: str) -> None:
        async def attempt() -> None:
            await caught_up(self._chat)
            if _is_active(self._chat.state, turn_id):
                duration = round((time.monotonic() - self._sent[turn_id]) * 1000)
                stop = ahp.ChatTurnCancelledAction(turn_id=turn_id, duration=duration)
                await self._chat.dispatch(stop)

        if turn_id in self._sent:
            try:
                async with asyncio.timeout(self._client._channels.timeout):
                    await despite_cuts(attempt)
            except ClosedError:
                pass
            except (AhpClientError, TimeoutError) as error:
                log.warning("the host may still be running a cancelled turn: %r", error)
            else:
                del self._sent[turn_id]

    async def _attend(self, turn_id: str, to_end: Callable[[], Awaitable[ahp.Turn]]) -> ahp.Turn:
        """Follow the turn to its end, and meanwhile reply to what it and its subagents ask."""
        ended: asyncio.Future[ahp.Turn] = asyncio.get_running_loop().create_future()

        def fail(error: Exception) -> None:
            if not ended.done():
                ended.set_exception(error)

        def start(work: Callable[[], Awaitable[None]]) -> None:
            async def guarded() -> None:
                try:
                    await work()
                except Exception as error:  # noqa: BLE001 (the turn raises it)
                    fail(error)

            tasks.spawn(guarded())

        async def follow() -> None:
            turn = await to_end()
            if not ended.done():
                ended.set_result(turn)

        async def respond(chat: str, only: str | None) -> None:
            with suppress(ClosedError):  # A subagent's chat may go. For ours, `follow` says so.
                await Responder(self._subscribe(chat), only, self._decisions, fail).run()

        async with aclosing(Tasks()) as tasks:
            start(follow)
            start(lambda: respond(self._chat.channel, turn_id))
            start(lambda: self._watch_session(lambda chat: start(lambda: respond(chat, None))))
            return await ended

    async def _watch_session(self, on_subagent: Callable[[str], None]) -> None:
        ours = {self._chat.channel}
        attended = set(ours)
        async with self._client.subscribe(self._session, ahp.SessionState) as session:
            async for update in session:
                state = update.state
                if state.lifecycle == ahp.SessionLifecycle.FAILED:
                    raise TurnFailedError(self._masked(creation_failure(state)))
                waiting = {getattr(each, "chat", None) for each in state.input_needed or ()}
                for chat in state.chats:
                    origin = chat.origin
                    if isinstance(origin, ahp.ChatOriginTool) and origin.chat in ours:
                        ours.add(chat.resource)
                        is_busy = chat.status & ahp.SessionStatus.IN_PROGRESS
                        if chat.resource not in attended and (is_busy or chat.resource in waiting):
                            attended.add(chat.resource)
                            on_subagent(chat.resource)

    def _outcome(self, turn: ahp.Turn) -> Reply:
        reply = reply_of(turn)
        if turn.state == ahp.TurnState.CANCELLED:
            raise TurnCancelledError("the turn was cancelled", reply)
        if turn.state == ahp.TurnState.ERROR:
            failure = TurnFailedError("the turn failed", reply)
            message = self._masked(failure.error.message) if failure.error else str(failure)
            if lacking := ", ".join(self._lacking_tokens):
                message += f" (`AhpClient(authenticate=...)` gave no token for {lacking})"
            failure.args = (message,)
            raise failure
        return reply

    def _masked(self, text: str) -> str:
        return str(self._client._secrets.mask(text))

    def _subscribe(self, chat: str) -> Subscription[ahp.ChatState]:
        return self._client.subscribe(chat, ahp.ChatState)


async def _follow(
    chat: Subscription[ahp.ChatState], turn_id: str, transcript: Transcript
) -> ahp.Turn:
    seen: ahp.Turn | ahp.ActiveTurn | None = None
    async for update in chat:
        if transcript.take_text(update.action) or only_streams(update):
            continue
        if turn := _find(update.state, turn_id):
            seen = turn
            transcript.catch_up(turn, update.action)
            if isinstance(turn, ahp.Turn):
                return turn
        elif not _find(chat.confirmed_state, turn_id):  # Else the update is from before its start.
            raise TurnFailedError(
                "the host no longer has the turn", reply_of(seen) if seen else None
            )
    raise ClosedError("the client closed before the turn was over")


def creation_failure(state: ahp.SessionState) -> str:
    reason = state.creation_error.message if state.creation_error else "the host gave no reason"
    return f"the session could not start: {reason}"


def _find(state: ahp.ChatState, turn_id: str) -> ahp.Turn | ahp.ActiveTurn | None:
    if _is_active(state, turn_id):
        return state.active_turn
    return next((turn for turn in reversed(state.turns) if turn.id == turn_id), None)


def _is_active(state: ahp.ChatState, turn_id: str) -> bool:
    return state.active_turn is not None and state.active_turn.id == turn_id
