"""The blocking twin of the client: `with` and `for`, and `.result()` in place of `await`.

The connection lives on a thread of its own, so this also works where a loop is already running.
"""

import inspect
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Generic, Self, TypeVar, Unpack

import ahp_types as ahp
from ahp_client import client, sessions
from ahp_client._loop_thread import LoopThread
from ahp_client._tasks import Closing
from ahp_client.errors import ClosedError
from ahp_client.hosts import ClientOptions
from ahp_client.sessions import Attachment, Reply, SessionOptions, TurnEvent
from ahp_client.sessions._turn import Reader, text_of
from ahp_client.transports import Connector

__all__ = ["AhpClient", "Session", "SessionList", "Turn"]

T = TypeVar("T")
C = TypeVar("C", bound=Closing)


class _Twin(Generic[T]):
    """Has each public member of an async object. Its methods block until they are done."""

    def __init__(self, inner: T, thread: LoopThread) -> None:
        self._inner = inner
        self._thread = thread

    def __repr__(self) -> str:
        return repr(self._inner)

    def __dir__(self) -> list[str]:
        shared = (name for name in dir(self._inner) if not name.startswith("_"))
        return sorted({*super().__dir__(), *shared})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        member = self._read(lambda: getattr(self._inner, name))
        if not inspect.ismethod(member):
            return member

        def blocking(*args: Any, **kwargs: Any) -> Any:
            result = self._thread.run(lambda: member(*args, **kwargs))
            return _Stream(result, self._thread) if isinstance(result, Closing) else result

        blocking.__name__, blocking.__doc__ = name, member.__doc__
        return blocking

    def _read(self, get: Callable[[], Any]) -> Any:
        return self._thread.run(get) if self._thread.is_running else get()


class _Opened(_Twin[C]):
    def __enter__(self) -> Self:
        self._thread.run(self._inner.__aenter__)
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._thread.is_running:
            self._thread.run(self._inner.aclose)

    def open(self) -> Self:
        """For where `with` does not fit, as across the cells of a notebook."""
        return self.__enter__()

    def _items(self, items: AsyncIterator[T]) -> Iterator[T]:
        async def advance() -> list[T]:
            try:
                return [await anext(items)]
            except StopAsyncIteration:
                return []

        while self._thread.is_running and (step := self._thread.run(advance)):
            yield step[0]


class _Stream(_Opened[Any]):
    """A subscription, a canvas or a stream of events."""

    def __iter__(self) -> Iterator[Any]:
        return self._items(self._inner)


class Turn:
    """A prompt that is queued, running or over. Ctrl-C cancels it, if it is being waited for."""

    def __init__(self, turn: sessions.Turn, thread: LoopThread) -> None:
        self.id = turn.id
        self._turn = turn
        self._thread = thread
        self.text_stream: Iterator[str] = self._read(Reader(turn, text_of))
        """The answer, piece by piece. A second loop over it carries on where the first left off."""

    def __repr__(self) -> str:
        return repr(self._turn)

    def __iter__(self) -> Iterator[TurnEvent]:
        return self._read(Reader(self._turn, lambda event: event))

    @property
    def is_done(self) -> bool:
        return self._turn.is_done

    def result(self) -> Reply:
        """Wait for the reply. It raises `TurnFailedError` or `TurnCancelledError` without one."""
        with self._cancelled_by_ctrl_c():
            if not self.is_done:
                self._thread.run(self._turn._wait)
        return self._turn._reply()

    def cancel(self) -> None:
        """Stop the turn and its tool calls, or take it off the queue, and wait until that is so."""

        async def cancel() -> None:
            await self._turn.cancel()

        with suppress(ClosedError):
            self._thread.run(cancel)

    def _read(self, reader: Reader[T]) -> Iterator[T]:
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
            self.cancel()
            raise


class Session(_Opened[sessions.Session]):
    """A conversation with an agent. It has the members of the async `Session`."""

    def prompt(
        self,
        text: str,
        *,
        attachments: Iterable[Attachment] | Attachment = (),
        model: str | ahp.ModelSelection | None = None,
    ) -> Turn:
        """Queue a message. It is sent once the turns before it are over."""

        def queue() -> Turn:
            turn = self._inner.prompt(text, attachments=attachments, model=model)
            return Turn(turn, self._thread)

        return self._thread.run(queue)

    def close(self) -> None:
        """Cancel the running turn, drop the queued prompts and withdraw the tools."""
        self.__exit__()


class SessionList(_Opened[sessions.SessionList], Mapping[str, ahp.SessionSummary]):
    """The host's sessions by URI, the latest changed first."""

    def __getitem__(self, uri: str) -> ahp.SessionSummary:
        return self._inner[uri]

    def __iter__(self) -> Iterator[str]:
        return iter(self._inner)

    def __len__(self) -> int:
        return len(self._inner)

    def changes(self) -> Iterator[list[ahp.SessionSummary]]:
        """The summaries now, and after each change."""
        return self._items(self._inner.changes())

    def close(self) -> None:
        self.__exit__()


class AhpClient(_Opened[client.AhpClient]):
    """A connection to an agent host, with the options and members of the async `AhpClient`."""

    def __init__(self, host: str | Connector, **options: Unpack[ClientOptions]) -> None:
        super().__init__(client.AhpClient(host, **options), LoopThread())

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            return super().__enter__()
        except BaseException:
            self._thread.stop()
            raise

    def __exit__(self, *exc_info: object) -> None:
        try:
            super().__exit__()
        finally:
            self._thread.stop()

    def close(self) -> None:
        """Close its sessions, disconnect, and end its thread."""
        self.__exit__()

    def session(self, uri: str | None = None, **options: Unpack[SessionOptions]) -> Session:
        """A new session, or the one at `uri`: `with client.session() as session`."""
        return Session(self._inner.session(uri, **options), self._thread)

    def watch_sessions(self) -> SessionList:
        """The host's sessions, kept current: `with client.watch_sessions() as sessions`."""
        return SessionList(self._inner.watch_sessions(), self._thread)

    @property
    def canvases(self) -> Any:
        """The draft canvas channel."""
        return _Twin(self._inner.canvases, self._thread)
