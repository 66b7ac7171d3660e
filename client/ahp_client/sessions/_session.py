"""A session with an agent, made or joined."""

import asyncio
import os
import uuid
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypedDict, TypeVar

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts
from ahp_client._log import log
from ahp_client._tasks import Closing, Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import (
    ClosedError,
    ProviderNotFoundError,
    SessionAlreadyExistsError,
)
from ahp_client.reducers import ChannelState
from ahp_client.sessions._attachments import Attachment, Attachments
from ahp_client.sessions._decisions import Answer, Approve, Decisions
from ahp_client.sessions._default_chat import find_or_create_chat
from ahp_client.sessions._errors import TurnCancelledError
from ahp_client.sessions._other_turns import OtherTurns
from ahp_client.sessions._replies import Reply
from ahp_client.sessions._runner import Runner
from ahp_client.sessions._subagents import Subagents
from ahp_client.sessions._turn import Turn
from ahp_client.subscription import Subscription
from ahp_client.tools import Tools
from ahp_client.tools._publisher import ToolPublisher
from ahp_client.tools._toolbox import Toolbox

S = TypeVar("S", bound=ChannelState)

_SECONDS_TO_STOP_A_TURN = 5


class SessionOptions(TypedDict, total=False):
    """The keywords of `AhpClient.session`."""

    agent: str | None
    """The `provider` of one of `client.root.agents`. The default is the first."""
    model: str | ahp.ModelSelection | None
    """The model for each prompt. The default is the host's."""
    title: str | None
    working_directory: str | os.PathLike[str] | None
    """Where the agent works: a path, or a URI if the host is on another machine."""
    config: dict[str, Any] | None
    """The agent's settings, as `resolve_session_config` describes them."""
    tools: Tools
    """Functions and `McpServers` for the agent to call."""
    approve: Approve | None
    """Decides on each tool call that needs approval. Without it, they are denied."""
    answer: Answer | None
    """Answers the agent's questions. Without it, they are declined."""


@dataclass(frozen=True)
class _Open:
    session: Subscription[ahp.SessionState]
    chat: Subscription[ahp.ChatState]
    runner: Runner
    own_turns: set[str]


@dataclass(frozen=True)
class SessionRegistry:
    """What the sessions of one client know of each other."""

    open: set["Session"] = field(default_factory=set)
    """The client closes these before itself."""
    earlier_turns: dict[str, set[str]] = field(default_factory=dict)
    """The turns that closed sessions sent, by URI. Joining again takes over their subagents."""


class Session(Closing):
    """A conversation with an agent. Open it with `async with`.

    Closing it cancels the running turn, drops the queued prompts and withdraws the tools. The
    session stays on the host, to be joined again by its `uri`, unless `dispose` is called.
    """

    def __init__(
        self,
        client: CoreClient,
        uri: str | None,
        options: SessionOptions,
        registry: SessionRegistry,
    ) -> None:
        if unknown := options.keys() - SessionOptions.__annotations__.keys():
            raise TypeError(f"session() got an unexpected keyword argument {unknown.pop()!r}")
        for name in ("agent", "working_directory", "config"):
            if uri is not None and options.get(name) is not None:
                raise ValueError(f"`{name}` is for a new session, and {uri} is to be joined")
        for name in ("approve", "answer"):
            if not (options.get(name) is None or callable(options.get(name))):
                raise TypeError(f"`{name}` must be a function")
        self.uri = f"ahp-session:/{uuid.uuid4()}" if uri is None else uri
        self._is_new = uri is None
        self._client = client
        self._registry = registry
        self._options = options
        self._toolbox = Toolbox(options.get("tools") or ())
        self._publisher: ToolPublisher | None = None
        self._attachments = Attachments(client.handlers)
        self._turns: list[Turn] = []
        self._stack = AsyncExitStack()
        self._open: _Open | None = None
        self._is_started = False
        self._is_closed = False

    def __repr__(self) -> str:
        return f"<Session {self.uri}>"

    @property
    def state(self) -> ahp.SessionState:
        """The session's live state: its title, status, chats and settings."""
        return self._opened().session.state

    @property
    def chat(self) -> ahp.ChatState:
        """The live state of the chat that prompts go to, with its turns so far."""
        return self._opened().chat.state

    @property
    def refused_tools(self) -> dict[str, str]:
        """Why a tool is kept out of the session, by name."""
        return self._publisher.refused_tools if self._publisher else {}

    def prompt(
        self,
        text: str,
        *,
        attachments: Iterable[Attachment] | Attachment = (),
        model: str | ahp.ModelSelection | None = None,
        timeout: float | None = None,
    ) -> Turn:
        """Queue a message. It is sent once the turns before it are over.

        After `timeout` seconds from now, the turn is cancelled and raises `TurnTimeoutError`.
        """
        run = self._opened().runner.prompt
        return self._send(run, text, attachments, model, timeout)

    def steer(
        self,
        text: str,
        *,
        attachments: Iterable[Attachment] | Attachment = (),
        timeout: float | None = None,
    ) -> Turn:
        """Give the agent a message in the middle of its turn, and follow the turn that takes it.

        That is the running turn, or a new one if the host ends the running turn for it. With no
        turn there to take it, the message is queued as a prompt.
        """
        run = self._opened().runner.steer
        return self._send(run, text, attachments, None, timeout)

    def follow(self) -> AsyncIterator[Turn]:
        """The turns that others start, from the one running now until the session closes.

        Their tool calls and questions are left to the client that started them.
        """
        opened = self._opened()

        def follow(turn_id: str, message: ahp.Message) -> Turn:
            self._require_not_closed()
            return self._keep(Turn(turn_id, message, opened.runner.follow, is_own=False))

        return OtherTurns(opened.chat, opened.own_turns, follow)

    async def dispose(self) -> None:
        """Close the session, and delete it from the host."""
        await self.aclose()
        await self._client.dispose_session(channel=self.uri)
        self._registry.earlier_turns.pop(self.uri, None)

    async def __aenter__(self) -> Self:
        if self._is_started or self._is_closed:
            raise ClosedError("a session can be opened only once; join it again by its `uri`")
        siblings = self._registry.open
        if self._toolbox and any(each.uri == self.uri and each._toolbox for each in siblings):
            # Both would take a call to this client for their own.
            raise ValueError(f"this client has {self.uri} open with tools already")
        self._is_started = True
        siblings.add(self)
        self._stack.callback(siblings.discard, self)
        try:
            await self._toolbox.open_servers(self._stack)
            if self._is_new:
                await self._create()
            await self._join()
        except BaseException:
            await self.aclose()
            raise
        return self

    async def aclose(self) -> None:
        self._is_closed = True
        async with self._stack:
            self._stack.callback(self._attachments.close)
            await self._end_turns()

    def _send(
        self,
        run: Callable[[Turn], Coroutine[Any, Any, Reply]],
        text: str,
        attachments: Iterable[Attachment] | Attachment,
        model: str | ahp.ModelSelection | None,
        timeout: float | None,
    ) -> Turn:
        self._require_not_closed()
        if not isinstance(text, str):
            raise TypeError(f"a prompt must be a str, not {type(text).__name__}")
        if timeout is not None and not timeout >= 0:
            raise ValueError("`timeout` must be a number of seconds, or None")
        model = model or self._options.get("model")
        message = ahp.Message(
            text=text,
            origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER),
            attachments=self._attachments.read(attachments) or None,
            model=ahp.ModelSelection(id=model) if isinstance(model, str) else model,
        )
        turn = self._keep(Turn(str(uuid.uuid4()), message, run))
        if timeout is not None:
            turn._limit(timeout, self._opened().runner.reply_so_far)
        return turn

    def _keep(self, turn: Turn) -> Turn:
        turn._task.add_done_callback(lambda _: self._forget(turn))
        self._turns.append(turn)
        return turn

    def _require_not_closed(self) -> None:
        if self._is_closed:
            raise ClosedError("the session is closed")

    async def _create(self) -> None:
        agent = self._agent()
        await self._sign_in(agent.provider)
        folder = self._options.get("working_directory")
        attempts = 0

        async def attempt() -> None:
            nonlocal attempts
            attempts += 1
            try:
                await self._client.create_session(
                    channel=self.uri,
                    provider=agent.provider,
                    working_directories=None if folder is None else [_uri(folder)],
                    config=self._options.get("config"),
                )
            except SessionAlreadyExistsError:
                if attempts == 1:  # Otherwise only the answer to an earlier attempt was lost.
                    raise

        await despite_cuts(attempt)

    def _agent(self) -> ahp.AgentInfo:
        agents = self._client.root.agents
        wanted = self._options.get("agent")
        if found := next((each for each in agents if wanted in (None, each.provider)), None):
            return found
        offered = ", ".join(repr(each.provider) for each in agents) or "none"
        subject = "no agent" if wanted is None else f"no agent {wanted!r}"
        raise ProviderNotFoundError(f"the host has {subject}; it offers {offered}")

    async def _join(self) -> None:
        client = self._client
        session = await self._subscribe(self.uri, ahp.SessionState)
        chat = await self._subscribe(await find_or_create_chat(client, session), ahp.ChatState)
        if (title := self._options.get("title")) is not None:
            await despite_cuts(lambda: session.dispatch(ahp.SessionTitleChangedAction(title=title)))
        if self._toolbox:
            publisher = ToolPublisher(self._toolbox, client, self.uri, log)
            self._publisher = await self._stack.enter_async_context(publisher)
        own_turns = self._registry.earlier_turns.pop(self.uri, set())
        self._stack.callback(self._hand_over, own_turns)
        decisions = Decisions(self._options.get("approve"), self._options.get("answer"), client)
        runner = Runner(client, self.uri, chat, own_turns, decisions, self._prepare)
        subagents = Subagents(client, chat, own_turns, decisions, runner.on_subagent_error)
        tasks = await self._stack.enter_async_context(aclosing(Tasks()))
        tasks.spawn(subagents.run(session))
        self._open = _Open(session, chat, runner, own_turns)

    def _hand_over(self, own_turns: set[str]) -> None:
        if own_turns:
            self._registry.earlier_turns.setdefault(self.uri, set()).update(own_turns)

    async def _subscribe(self, uri: str, state_type: type[S]) -> Subscription[S]:
        return await self._client._tokens.retrying(
            lambda: self._stack.enter_async_context(self._client.subscribe(uri, state_type))
        )

    async def _prepare(self) -> list[str]:
        """Before each turn, since a restart loses tokens and tools. Returns as `_sign_in` does."""
        if not self._client.is_connected:
            await self._client.ping()
        lacking = await self._sign_in((await caught_up(self._opened().session)).provider)
        if self._publisher:
            await self._publisher.ensure_published()
        return lacking

    async def _sign_in(self, provider: str) -> list[str]:
        """Returns the resources that the agent needs and `authenticate` gave no token for."""
        agents = [each for each in self._client.root.agents if each.provider == provider]
        return [
            resource.resource
            for agent in agents
            for resource in agent.protected_resources or ()
            if resource.required is not False and not await self._client._tokens.require(resource)
        ]

    async def _end_turns(self) -> None:
        tasks = [turn._task for turn in self._turns]
        for turn in self._turns:
            turn._drop()
        try:
            if tasks and self._client.is_connected:
                await asyncio.wait(tasks, timeout=_SECONDS_TO_STOP_A_TURN)
        finally:
            while tasks := [task for task in tasks if task.cancel()]:
                await asyncio.wait(tasks, timeout=0.1)
        turns = self._turns
        self._turns = []
        for turn in turns:
            if _is_unseen_failure(turn):
                log.warning("a turn failed, and nothing waited for it: %s", turn._outcome)

    def _forget(self, ended: Turn) -> None:
        if not _is_unseen_failure(ended) and ended in self._turns:
            self._turns.remove(ended)

    def _opened(self) -> _Open:
        if self._open is None:
            raise ClosedError("the session is not open; use it in `async with`")
        return self._open


def _is_unseen_failure(turn: Turn) -> bool:
    is_expected = isinstance(turn._outcome, TurnCancelledError | ClosedError) or not turn._is_own
    return isinstance(turn._outcome, Exception) and not (is_expected or turn._is_outcome_seen)


def _uri(folder: str | os.PathLike[str]) -> str:
    is_uri = isinstance(folder, str) and "://" in folder
    return str(folder) if is_uri else Path(folder).expanduser().resolve().as_uri()
