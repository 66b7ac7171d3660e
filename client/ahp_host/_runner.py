"""Runs agents: one task for each active turn, and the next waiting message when that ends."""

import asyncio
import contextvars
import copy
import inspect
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Mapping

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client.reducers._parts import waiting_parts
from ahp_host import _settings as settings
from ahp_host._agent import Agent, chosen_model
from ahp_host._catalog import Catalog
from ahp_host._connection import Client
from ahp_host._errors import TurnError, first_failure, public_message
from ahp_host._hub import Hub
from ahp_host._log import log
from ahp_host._parts import running_client
from ahp_host._run import Run
from ahp_host._tool_calls import ending
from ahp_host._turn import Turn

_SECONDS_TO_STOP = 5
"""How long a cancelled agent's clean-up may hold up its chat's next turn, or the host's end."""
_TITLE_LENGTH = 60
_HOST_STOPPED = ahp.ErrorInfo(
    error_type="HostStopped", message="The host stopped while this turn was running."
)


class Runner:
    def __init__(self, hub: Hub, catalog: Catalog, agents: Mapping[str, Agent]) -> None:
        self._hub = hub
        self._catalog = catalog
        self._agents = agents
        self._runs: dict[str, Run] = {}
        """By chat."""
        self._tasks: dict[Run, asyncio.Task[None]] = {}
        self._stopping: dict[str, asyncio.Task[None]] = {}
        """By chat, the task of a turn that is over."""
        self._senders: dict[str, dict[str, Client]] = {}
        """By chat and id, who sent each waiting message."""
        self._context = contextvars.copy_context()
        """A queued turn is started by the one before it, whose variables it must not inherit."""
        self._is_closing = False

    def recover(self, chat: str) -> None:
        """Fail the turn that an earlier host left running, and go on with the queue."""
        with self._hub.transaction():
            if turn := self._state(chat).active_turn:
                self._hub.publish(chat, _failed(turn.id, 0, _HOST_STOPPED))
            self._start_waiting(chat)

    def follow(self, chat: str, action: ahp.StateAction, sender: Client) -> None:
        """Do what follows from a client's action on a chat, which has been applied."""
        if isinstance(action, ahp.ChatPendingMessageSetAction):
            self._senders.setdefault(chat, {})[action.id] = sender
        if isinstance(action, ahp.ChatTurnStartedAction):
            self._launch(chat, sender)
        elif self._state(chat).active_turn:
            self._runs[chat].wake()
        else:
            self._stop(chat)
            self._start_waiting(chat)

    def start(
        self, chat: str, message: ahp.Message, sender: Client | None, queued_id: str | None = None
    ) -> None:
        started = ahp.ChatTurnStartedAction(
            turn_id=str(uuid.uuid4()),
            started_at=timestamp(),
            message=message,
            queued_message_id=queued_id,
        )
        self._hub.publish(chat, started)
        self._launch(chat, sender)

    def discard(self, chat: str) -> None:
        """Cancel the turn of a chat that is about to be removed."""
        self._senders.pop(chat, None)
        if run := self._stop(chat):
            cancelled = ahp.ChatTurnCancelledAction(turn_id=run.turn_id, duration=run.milliseconds)
            self._hub.publish(chat, cancelled)

    def end_calls_of(self, client_id: str, session: str) -> None:
        """End the calls that wait for a client which has left the session."""
        for chat in self._catalog.session(session).chats:
            if (run := self._runs.get(chat.resource)) is None:
                continue
            turn = run.state.active_turn
            for _, part in waiting_parts(turn) if turn else ():
                call = part.tool_call if isinstance(part, ahp.ToolCallResponsePart) else None
                if running_client(call) == client_id and (
                    action := ending(run.turn_id, call, "The client that offers the tool has left.")
                ):
                    self._hub.publish(run.chat, action)
            run.wake()

    def stop_all(self) -> None:
        """Cancel every agent. Waiting messages stay for the next host."""
        self._is_closing = True
        with self._hub.transaction():
            for chat, run in list(self._runs.items()):
                self._stop(chat)
                self._hub.publish(chat, _failed(run.turn_id, run.milliseconds, _HOST_STOPPED))

    async def wait_stopped(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=_SECONDS_TO_STOP)
        for run, task in self._tasks.items():
            if task.cancel():
                log.warning("the agent of %s is still running after its cancellation", run.chat)
        await asyncio.sleep(0)

    def _state(self, chat: str) -> ahp.ChatState:
        return self._hub.state(chat, ahp.ChatState)

    def _launch(self, chat: str, sender: Client | None) -> None:
        uri = self._catalog.owner(chat)
        session = self._catalog.session(uri)
        active = self._state(chat).active_turn
        assert active is not None
        agent = self._agents[session.provider]
        if not session.title and (title := _title(active.message.text)):
            self._hub.publish(uri, ahp.SessionTitleChangedAction(title=title))
        values = settings.defaults(agent.settings)
        if session.config:
            values |= session.config.values
        run = self._runs[chat] = Run(self._hub, uri, chat, active.id, sender)
        model = chosen_model(agent, active.message)
        turn = Turn(run, active.message, model=model, settings=copy.deepcopy(values))
        work = self._serve(run, agent, turn, self._stopping.get(chat))
        task = asyncio.create_task(work, name=f"ahp_host {agent.id}", context=self._context.copy())
        self._tasks[run] = task
        task.add_done_callback(lambda _: self._on_done(run))

    async def _serve(
        self, run: Run, agent: Agent, turn: Turn, previous: asyncio.Task[None] | None
    ) -> None:
        if previous:
            await asyncio.wait([previous], timeout=_SECONDS_TO_STOP)
        try:
            await _call(agent, turn)
        except (Exception, SystemExit) as error:  # noqa: BLE001 (it fails the turn, not the host)
            if not isinstance(error, TurnError):
                log.exception("the agent %r failed", agent.id)
            self._finish(run, error)
        else:
            self._finish(run, None)

    def _on_done(self, run: Run) -> None:
        task = self._tasks.pop(run)
        if self._stopping.get(run.chat) is task:
            del self._stopping[run.chat]
        # An agent may raise `CancelledError` by itself, and its turn must still end.
        self._finish(run, asyncio.CancelledError() if task.cancelled() else task.exception())

    def _finish(self, run: Run, error: BaseException | None) -> None:
        if run.is_over:
            return
        run.end()
        del self._runs[run.chat]
        action: ahp.StateAction
        if error is None:
            action = ahp.ChatTurnCompleteAction(turn_id=run.turn_id, duration=run.milliseconds)
        else:
            info = ahp.ErrorInfo(
                error_type=type(first_failure(error)).__name__,
                message=public_message("The agent", error),
            )
            action = _failed(run.turn_id, run.milliseconds, info)
        with self._hub.transaction():
            self._hub.publish(run.chat, action)
            if self._catalog.session(run.session).status & ahp.SessionStatus.IS_READ:
                self._hub.publish(run.session, ahp.SessionIsReadChangedAction(is_read=False))
            self._start_waiting(run.chat)

    def _stop(self, chat: str) -> Run | None:
        if run := self._runs.pop(chat, None):
            run.end()
            self._tasks[run].cancel()
            # If an earlier task is still stopping, this one has only been waiting for it.
            self._stopping.setdefault(chat, self._tasks[run])
        return run

    def _start_waiting(self, chat: str) -> None:
        state = self._state(chat)
        provider = self._catalog.session(self._catalog.owner(chat)).provider
        if self._is_closing or provider not in self._agents:
            return
        if state.steering_message:
            kind = ahp.PendingMessageKind.STEERING
            pending = state.steering_message
        elif state.queued_messages:
            kind = ahp.PendingMessageKind.QUEUED
            pending = state.queued_messages[0]
        else:
            self._senders.pop(chat, None)
            return
        self._hub.publish(chat, ahp.ChatPendingMessageRemovedAction(kind=kind, id=pending.id))
        sender = self._senders.get(chat, {}).pop(pending.id, None)
        self.start(chat, pending.message, sender, pending.id)


async def _call(agent: Agent, turn: Turn) -> None:
    output = agent.function(turn)
    if isinstance(output, AsyncIterator):
        try:
            async for text in output:
                await turn.say(text)
        finally:
            # Here, so that the generator's clean-up runs in the turn's task and before the next.
            if isinstance(output, AsyncGenerator):
                await output.aclose()
    elif not inspect.isawaitable(output):
        raise TypeError(f"the agent {agent.id!r} must be an `async def`")
    elif (answer := await output) is not None:
        await turn.say(answer)


def _failed(turn_id: str, duration: int, error: ahp.ErrorInfo) -> ahp.ChatErrorAction:
    part = ahp.ErrorResponsePart(error=error)
    return ahp.ChatErrorAction(turn_id=turn_id, duration=duration, part=part)


def _title(prompt: str) -> str:
    line = prompt.lstrip().partition("\n")[0].rstrip()
    return line if len(line) <= _TITLE_LENGTH else f"{line[: _TITLE_LENGTH - 1].rstrip()}…"
