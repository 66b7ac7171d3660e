"""Calling the application's functions, which may be plain or async."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

T = TypeVar("T")


async def call(function: Callable[..., T | Awaitable[T]], /, *args: Any, **kwargs: Any) -> T:
    """A plain function gets a thread, so that it may block without stalling the connection."""
    result: object
    if inspect.iscoroutinefunction(function):
        result = function(*args, **kwargs)
    else:
        result = await asyncio.wrap_future(start_thread(lambda: function(*args, **kwargs)))
    return cast(T, await result if inspect.isawaitable(result) else result)


def start_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike with `asyncio.to_thread`, a call that was given up on does not hold up the exit."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except (StopIteration, SystemExit) as error:
                # A future cannot carry the first, and the second would stop the event loop.
                outcome.set_exception(RuntimeError(f"the function raised {error!r}"))
            except BaseException as error:  # noqa: BLE001 (raised where it is awaited)
                outcome.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=[run], name="ahp_client call", daemon=True).start()
    return outcome
