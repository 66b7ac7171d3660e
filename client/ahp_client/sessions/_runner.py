"""Takes a chat's prompts through their turns, one at a time, and follows the turns of others."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client._following import caught_up, despite_cuts, only_streams
from ahp_client._log import log
from ahp_client._tasks import Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import ActionRejectedError, AhpClientError, ClosedError
from ahp_client.sessions._decisions import Decisions
from ahp_client.sessions._errors import TurnCancelledError, TurnFailedError
from ahp_client.sessions._lookup import find_turn, is_active, latest_id
from ahp_client.sessions._replies import Reply, reply_of
from ahp_client.sessions._responder import Responder
from ahp_client.sessions._steering import Steering
from ahp_client.sessions._transcript import Transcript
from ahp_client.sessions._turn import Turn
from ahp_client.subscription import Subscription


class Runner:
    def __init__(
        self,
        client: CoreClient,
        session: str,
        chat: Subscription[ahp.ChatState],
        own_turns: set[str],
        decisions: Decisions,
        prepare: Callable[[], Awaitable[list[str]]],
    ) -> None:
        self._client = client
        self._session = session
        self._chat = chat
        self._own_turns = own_turns
        self._decisions = decisions
        self._prepare = prepare
        self._lacking_tokens: list[str] = []
        self._queue = asyncio.Lock()
        self._steering = asyncio.Lock()
        """Held while a steering message waits, since the host may start a turn with it."""
        self._unstopped: dict[str, float] = {}
        """The turns that were given up and that the host may still run, with their start times."""
        self._attended: dict[str, asyncio.Future[ahp.Turn]] = {}

    async def prompt(self, turn: Turn) -> Reply:
        async with self._queue:
            await self._wait_until_free(turn.id)
            return await self._see_through(turn, lambda: self._start(turn))

    async def steer(self, turn: Turn) -> Reply:
        steering = Steering(self._client, self._chat, turn.id, turn.message)
        async with self._steering:
            try:
                taken_by = await steering.deliver()
            except asyncio.CancelledError:
                await self._take_back(steering)
                raise
        if taken_by is None:
            return await self.prompt(turn)
        turn.id = taken_by
        if taken_by == steering.steered_turn:
            turn._is_own = False
        else:
            self._own_turns.add(taken_by)
        return await self.follow(turn)

    async def follow(self, turn: Turn) -> Reply:
        """For a turn that the host has already."""
        return await self._see_through(turn, None)

    def reply_so_far(self, turn_id: str) -> Reply:
        found = find_turn(self._chat.confirmed_state, turn_id)
        return reply_of(found) if found else Reply()

    def on_subagent_error(self, turn_id: str, error: Exception) -> None:
        if (ended := self._attended.get(turn_id)) and not ended.done():
            ended.set_exception(error)
        else:
            log.warning("a subagent may be left waiting for a reply: %r", error)

    async def _take_back(self, steering: Steering) -> None:
        """Nobody would reply to what a turn asks that the host has started with the message."""
        try:
            async with asyncio.timeout(self._client._channels.timeout):
                started = await steering.take_back()
        except ClosedError:
            return
        except (AhpClientError, TimeoutError) as error:
            log.warning("the host may still have a cancelled steering message: %r", error)
            return
        if started:
            self._own_turns.add(started)
            await self._stop(started, time.monotonic())

    async def _see_through(self, turn: Turn, start: Callable[[], Awaitable[None]] | None) -> Reply:
        transcript = Transcript(turn.id, turn._add)
        began = time.monotonic()
        ended: ahp.Turn | ahp.ActiveTurn | None
        try:
            # From before the start, so that the turn's first pieces come one by one too.
            async with self._subscribe() as updates:
                if start:
                    await despite_cuts(start)
                ended = await self._attend(turn, lambda: _read(updates, turn.id, transcript))
        except asyncio.CancelledError:
            is_sent = turn.id in self._own_turns
            if not (is_sent if turn._is_own else turn._is_cancelled_here):
                raise
            await self._stop(turn.id, began)
            ended = find_turn(self._chat.confirmed_state, turn.id)
            if not isinstance(ended, ahp.Turn):
                reply = self.reply_so_far(turn.id)
                raise TurnCancelledError("the turn was cancelled", reply) from None
            transcript.catch_up(ended)
        except Exception:
            if turn._is_own and turn.id in self._own_turns:
                await self._stop(turn.id, began)
            raise
        return self._outcome(ended)

    async def _start(self, turn: Turn) -> None:
        self._lacking_tokens = await self._prepare()
        while not find_turn(idle := await self._wait_until_free(turn.id), turn.id):
            self._own_turns.add(turn.id)
            started = ahp.ChatTurnStartedAction(
                turn_id=turn.id, started_at=timestamp(), message=turn.message
            )
            try:
                await self._chat.dispatch(started)
            except ActionRejectedError:
                # Another client's turn may have got there first, and then this one waits again.
                if latest_id(await caught_up(self._chat)) == latest_id(idle):
                    raise
            else:
                await caught_up(self._chat)
                return

    async def _wait_until_free(self, turn_id: str) -> ahp.ChatState:
        """Starting would replace an active turn, which is another client's or was given up."""
        while not find_turn(state := await caught_up(self._chat), turn_id):
            if state.active_turn:
                await self._wait_until_over(state.active_turn.id)
            elif self._steering.locked():
                async with self._steering:
                    pass
            else:
                break
        return state

    async def _wait_until_over(self, turn_id: str) -> None:
        if turn_id in self._unstopped:
            await self._stop(turn_id, self._unstopped[turn_id])
        await self._chat.wait_for(lambda state: not is_active(state, turn_id))

    async def _stop(self, turn_id: str, began: float) -> None:
        async def attempt() -> None:
            await caught_up(self._chat)
            if is_active(self._chat.state, turn_id):
                duration = round((time.monotonic() - began) * 1000)
                stop = ahp.ChatTurnCancelledAction(turn_id=turn_id, duration=duration)
                try:
                    await self._chat.dispatch(stop)
                except ActionRejectedError:
                    if is_active(await caught_up(self._chat), turn_id):  # Else it ended meanwhile.
                        raise

        self._unstopped[turn_id] = began
        try:
            async with asyncio.timeout(self._client._channels.timeout):
                await despite_cuts(attempt)
        except ClosedError:
            pass
        except (AhpClientError, TimeoutError) as error:
            log.warning("the host may still be running a cancelled turn: %r", error)
        else:
            self._unstopped.pop(turn_id, None)

    async def _attend(self, turn: Turn, to_end: Callable[[], Awaitable[ahp.Turn]]) -> ahp.Turn:
        """Follow the turn to its end. If it is ours, reply meanwhile to what it asks."""
        ended: asyncio.Future[ahp.Turn] = asyncio.get_running_loop().create_future()

        def fail(error: Exception) -> None:
            if not ended.done():
                ended.set_exception(error)

        async def guarded(work: Callable[[], Awaitable[None]]) -> None:
            try:
                await work()
            except Exception as error:  # noqa: BLE001 (the turn raises it)
                fail(error)

        async def read() -> None:
            last = await to_end()
            if not ended.done():
                ended.set_result(last)

        async with aclosing(Tasks()) as tasks:
            tasks.spawn(guarded(read))
            tasks.spawn(guarded(self._raise_if_session_fails))
            if not turn._is_own:
                return await ended
            tasks.spawn(guarded(Responder(self._subscribe(), turn.id, self._decisions, fail).run))
            self._attended[turn.id] = ended
            try:
                return await ended
            finally:
                del self._attended[turn.id]

    async def _raise_if_session_fails(self) -> None:
        async with self._client.subscribe(self._session, ahp.SessionState) as session:
            async for update in session:
                if update.state.lifecycle == ahp.SessionLifecycle.FAILED:
                    raise TurnFailedError(self._masked(creation_failure(update.state)))

    def _outcome(self, turn: ahp.Turn) -> Reply:
        reply = reply_of(turn)
        if turn.state == ahp.TurnState.CANCELLED:
            raise TurnCancelledError("the turn was cancelled", reply)
        if turn.state == ahp.TurnState.ERROR:
            failure = TurnFailedError("the turn failed", reply)
            message = self._masked(failure.error.message) if failure.error else str(failure)
            if turn.id in self._own_turns and (lacking := ", ".join(self._lacking_tokens)):
                message += f" (`AhpClient(authenticate=...)` gave no token for {lacking})"
            failure.args = (message,)
            raise failure
        return reply

    def _masked(self, text: str) -> str:
        return str(self._client._secrets.mask(text))

    def _subscribe(self) -> Subscription[ahp.ChatState]:
        return self._client.subscribe(self._chat.channel, ahp.ChatState)


async def _read(
    chat: Subscription[ahp.ChatState], turn_id: str, transcript: Transcript
) -> ahp.Turn:
    seen: ahp.Turn | ahp.ActiveTurn | None = None
    async for update in chat:
        if transcript.take_text(update.action) or only_streams(update):
            continue
        if turn := find_turn(update.state, turn_id):
            seen = turn
            transcript.catch_up(turn, update.action)
            if isinstance(turn, ahp.Turn):
                return turn
        elif not find_turn(chat.confirmed_state, turn_id):  # Else it is from before the start.
            raise TurnFailedError(
                "the host no longer has the turn", reply_of(seen) if seen else None
            )
    raise ClosedError("the client closed before the turn was over")


def creation_failure(state: ahp.SessionState) -> str:
    reason = state.creation_error.message if state.creation_error else "the host gave no reason"
    return f"the session could not start: {reason}"
