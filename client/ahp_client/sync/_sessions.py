"""Sessions and their turns, blocking."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TypeVar

import ahp_types as ahp
from ahp_client import sessions
from ahp_client._loop_thread import LoopThread
from ahp_client.errors import ClosedError
from ahp_client.sessions import Attachment, Reply, TurnEvent
from ahp_client.sessions._turn import Reader, text_of
from ahp_client.sync._wrapper import ClosingWrapper, Wrapper, blocking

T = TypeVar("T")


class Turn(Wrapper[sessions.Turn]):
    """A prompt that is queued, running or over. Ctrl-C while waiting for your own cancels it."""

    def __init__(self, turn: sessions.Turn, thread: LoopThread) -> None:
        super().__init__(turn, thread)
        self.message = turn.message
        self.text_stream: Iterator[str] = self._stream(Reader(turn, text_of))
        """The answer, piece by piece. A second loop over it carries on where the first left off."""

    def __iter__(self) -> Iterator[TurnEvent]:
        return self._stream(Reader(self._inner, lambda event: event))

    @property
    def id(self) -> str:
        return self._inner.id

    @property
    def is_done(self) -> bool:
        return self._inner.is_done

    def result(self) -> Reply:
        """Wait for the reply. Without one, it raises a `TurnError`."""
        with self._cancelled_by_ctrl_c():
            if not self.is_done:
                self._thread.run(self._inner._wait)
        return self._inner._reply()

    def cancel(self) -> None:
        """Stop the turn and its tool calls, or take it off the queue, and wait until that is so."""

        async def cancel() -> None:
            await self._inner.cancel()

        with suppress(ClosedError):
            self._thread.run(cancel)

    def _stream(self, reader: Reader[T]) -> Iterator[T]:
        with self._cancelled_by_ctrl_c(), suppress(StopAsyncIteration):
            while True:
                if (item := reader.take()) is not None:
                    yield item
                elif not self.is_done:
                    self._thread.run(reader.wait)

    @contextmanager
    def _cancelled_by_ctrl_c(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            if self._inner._is_own:
                self.cancel()
            raise


class Session(ClosingWrapper[sessions.Session]):
    """A conversation with an agent. Open it with `with`.

    Closing it cancels the running turn, drops the queued prompts and withdraws the tools.
    """

    @property
    def uri(self) -> str:
        return self._inner.uri

    @property
    def state(self) -> ahp.SessionState:
        """The session's live state: its title, status, chats and settings."""
        return self._read(lambda: self._inner.state)

    @property
    def chat(self) -> ahp.ChatState:
        """The live state of the chat that prompts go to, with its turns so far."""
        return self._read(lambda: self._inner.chat)

    @property
    def refused_tools(self) -> dict[str, str]:
        """Why a tool is kept out of the session, by name."""
        return self._inner.refused_tools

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
        turn = self._thread.run(
            lambda: self._inner.prompt(text, attachments=attachments, model=model, timeout=timeout)
        )
        return Turn(turn, self._thread)

    def steer(
        self,
        text: str,
        *,
        attachments: Iterable[Attachment] | Attachment = (),
        timeout: float | None = None,
    ) -> Turn:
        """Give the agent a message in the middle of its turn, and follow the turn that takes it."""
        turn = self._thread.run(
            lambda: self._inner.steer(text, attachments=attachments, timeout=timeout)
        )
        return Turn(turn, self._thread)

    def follow(self) -> Iterator[Turn]:
        """The turns that others start, from the one running now until the session closes."""
        turns = self._thread.run(self._inner.follow)
        return (Turn(turn, self._thread) for turn in self._items(turns))

    dispose = blocking(sessions.Session.dispose)


class SessionList(ClosingWrapper[sessions.SessionList], Mapping[str, ahp.SessionSummary]):
    """The host's sessions by URI, the latest changed first. Open it with `with`."""

    def __getitem__(self, uri: str) -> ahp.SessionSummary:
        return self._inner[uri]

    def __iter__(self) -> Iterator[str]:
        return iter(self._inner)

    def __len__(self) -> int:
        return len(self._inner)

    def changes(self) -> Iterator[list[ahp.SessionSummary]]:
        """The summaries now, and after each change."""
        return self._items(self._inner.changes())

    def wait_for(self, condition: Callable[[Mapping[str, ahp.SessionSummary]], object]) -> None:
        """Return once the condition holds. It is tried now and after each change."""
        self._thread.run(lambda: self._inner.wait_for(condition))
