"""Puts one question at a time to whoever answers, so that no answer goes to another question."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from ahp_client._callbacks import start_thread


@dataclass(frozen=True, eq=False)
class _Question:
    function: Callable[[Any], object]
    session: object
    client: object
    over: Future[None]

    @property
    def is_blocking(self) -> bool:
        return not inspect.iscoroutinefunction(self.function)

    def rivals(self, other: "_Question") -> bool:
        """Whether both may reach one person. Plain functions tend to share the terminal."""
        return (
            self.session is other.session
            or self.function == other.function
            or (self.client is other.client and self.is_blocking and other.is_blocking)
        )


# One queue for the process, since each blocking client has an event loop of its own.
_lock = threading.Lock()
_queue: list[_Question] = []


async def ask_in_turn(
    function: Callable[[Any], object], subject: object, *, session: object, client: object
) -> object:
    """Call the function once the questions before it are over.

    A plain function cannot be interrupted. If its question is withdrawn, it keeps its place until
    it returns, and what it returns is dropped.
    """
    question = _Question(function, session, client, Future())
    question.over.set_running_or_notify_cancel()  # So that no waiter can cancel it.
    with _lock:
        earlier = [each.over for each in _queue if each.rivals(question)]
        _queue.append(question)
    thread: Future[object] | None = None
    try:
        for each in earlier:
            await asyncio.wrap_future(each)
        if question.is_blocking:
            thread = start_thread(partial(function, subject))
            result = await asyncio.wrap_future(thread)
        else:
            result = function(subject)
        return await result if inspect.isawaitable(result) else result
    finally:
        if thread is None:
            _leave(question)
        else:
            thread.add_done_callback(lambda _: _leave(question))


def _leave(question: _Question) -> None:
    with _lock:
        _queue.remove(question)
    question.over.set_result(None)
