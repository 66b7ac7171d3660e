"""A session with an agent, made or joined."""

import asyncio
import os
import uuid
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self, TypedDict, TypeVar

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts
from ahp_client._log import log
from ahp_client._tasks import Closing
from ahp_client.core import CoreClient
from ahp_client.errors import (
    AhpClientError,
    ClosedError,
    ProviderNotFoundError,
    SessionAlreadyExistsError,
    no_answer,
)
from ahp_client.reducers import ChannelState
from ahp_client.sessions._attachments import Attachment, Attachments
from ahp_client.sessions._decisions import Answer, Approve, Decisions
from ahp_client.sessions._errors import TurnCancelledError
from ahp_client.sessions._runner import Runner, creation_failure
from ahp_client.sessions._turn import Turn
from ahp_client.subscription import Subscription
from ahp_client.tools import Tools
from ahp_client.tools._lender import Lender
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


class Session(Closing):
    """A conversation with an agent. Open it with `async with`.

    Closing it cancels the running turn, drops the queued prompts and withdraws the tools. The
    session stays on the host, to be joined again by its `uri`, unless `dispose` is called.
    """

    def __init__(
        self, client: CoreClient, uri: str | None, options: SessionOptions, owner: set[Self]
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
        self._owner = owner
        """The open sessions, which the client closes before itself."""
        self._options = options
        self._toolbox = Toolbox(options.get("tools") or ())
        self._lender: Lender | None = None
        self._attachments = Attachments(client.handlers)
        self._turns: list[Turn] = []
        self._stack = AsyncExitStack()
        self._open: _Open | None = None
        self._is_started = self._is_closed = False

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
        return self._lender.refused_tools if self._lender else {}

    def prompt(
        self,
        text: str,
        *,
        attachments: Iterable[Attachment] | Attachment = (),
        model: str | ahp.ModelSelection | None = None,
    ) -> Turn:
        """Queue a message. It is sent once the turns before it are over."""
        runner = self._opened().runner
        if self._is_closed:
            raise ClosedError("the session is closed")
        if not isinstance(text, str):
            raise TypeError(f"a prompt must be a str, not {type(text).__name__}")
        model = model or self._options.get("model")
        message = ahp.Message(
            text=text,
            origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER),
            attachments=self._attachments.read(attachments) or None,
            model=ahp.ModelSelection(id=model) if isinstance(model, str) else model,
        )
        turn_id = str(uuid.uuid4())
        turn = Turn(turn_id, partial(runner.run, turn_id, message))
        turn._task.add_done_callback(lambda _: self._forget(turn))
        self._turns.append(turn)
        return turn

    async def dispose(self) -> None:
        """Close the session, and delete it from the host."""
        await self.aclose()
        await self._client.dispose_session(channel=self.uri)

    async def __aenter__(self) -> Self:
        if self._is_started or self._is_closed:
            raise ClosedError("a session can be opened only once; join it again by its `uri`")
        if self._toolbox and any(each.uri == self.uri and each._toolbox for each in self._owner):
            # Both would take a call to this client for their own.
            raise ValueError(f"this client has {self.uri} open with tools already")
        self._is_started = True
        self._owner.add(self)
        self._stack.callback(self._owner.discard, self)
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
        agents, wanted = self._client.root.agents, self._options.get("agent")
        if found := next((each for each in agents if wanted in (None, each.provider)), None):
            return found
        offered = ", ".join(repr(each.provider) for each in agents) or "none"
        subject = "no agent" if wanted is None else f"no agent {wanted!r}"
        raise ProviderNotFoundError(f"the host has {subject}; it offers {offered}")

    async def _join(self) -> None:
        client, options = self._client, self._options
        session = await self._follow(self.uri, ahp.SessionState)
        chat = await self._follow(await self._find_chat(session), ahp.ChatState)
        if (title := options.get("title")) is not None:
            await despite_cuts(lambda: session.dispatch(ahp.SessionTitleChangedAction(title=title)))
        if self._toolbox:
            lender = Lender(self._toolbox, client, self.uri, log)
            self._lender = await self._stack.enter_async_context(lender)
        decisions = Decisions(options.get("approve"), options.get("answer"), client._tokens)
        self._open = _Open(session, chat, Runner(client, self.uri, chat, decisions, self._prepare))

    async def _follow(self, uri: str, state_type: type[S]) -> Subscription[S]:
        return await self._client._tokens.retrying(
            lambda: self._stack.enter_async_context(self._client.subscribe(uri, state_type))
        )

    async def _find_chat(self, session: Subscription[ahp.SessionState]) -> str:
        """It does not wait for `ready`, which VS Code's host says only after the first turn."""
        failed, limit = ahp.SessionLifecycle.FAILED, self._client._channels.timeout
        with suppress(TimeoutError):
            async with asyncio.timeout(limit):
                state = await session.wait_for(
                    lambda state: state.default_chat or state.chats or state.lifecycle == failed
                )
            if state.lifecycle == failed:
                raise AhpClientError(self._client._secrets.mask(creation_failure(state)))
            return state.default_chat or state.chats[0].resource
        raise no_answer(f"the wait for a chat in {self.uri}", limit)

    async def _prepare(self) -> list[str]:
        """Before each turn, since a restart loses tokens and tools. Returns as `_sign_in` does."""
        if not self._client.is_connected:
            await self._client.ping()
        lacking = await self._sign_in((await caught_up(self._opened().session)).provider)
        if self._lender:
            await self._lender.ensure_published()
        return lacking

    async def _sign_in(self, provider: str) -> list[str]:
        """Returns the resources that the agent needs and `authenticate` gave no token for."""
        agents = [each for each in self._client.root.agents if each.provider == provider]
        return [
            resource.resource
            for agent in agents
            for resource in agent.protected_resources or ()
            if resource.required is not False and not await self._client._tokens.supply(resource)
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
        turns, self._turns = self._turns, []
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
    is_expected = isinstance(turn._outcome, TurnCancelledError | ClosedError)
    return isinstance(turn._outcome, Exception) and not (is_expected or turn._is_outcome_seen)


def _uri(folder: str | os.PathLike[str]) -> str:
    is_uri = isinstance(folder, str) and "://" in folder
    return str(folder) if is_uri else Path(folder).expanduser().resolve().as_uri()
