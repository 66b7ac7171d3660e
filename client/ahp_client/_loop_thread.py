"""An event loop in a thread of its own, for callers that block."""

import asyncio
import concurrent.futures
import inspect
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, overload

from ahp_client.errors import ClosedError

T = TypeVar("T")

# A wait without a limit misses Ctrl-C on Windows, and a notebook's interrupt.
_SECONDS_BETWEEN_LOOKS = 0.1


class LoopThread:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread = threading.Thread(target=self._serve, name="ahp_client", daemon=True)
        self._started = threading.Event()
        self._stopping = asyncio.Event()
        self._lock = threading.Lock()

    @property
    def is_running(self) -> bool:
        return self._loop is not None

    def start(self) -> None:
        if self._started.is_set():
            raise ClosedError("a client can be opened only once")
        self._thread.start()
        self._started.wait()

    def stop(self) -> None:
        with self._lock:
            loop = self._loop
            self._loop = None
        if loop:
            loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    @overload
    def run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T: ...
    @overload
    def run(self, work: Callable[[], T]) -> T: ...
    def run(self, work: Callable[[], object]) -> object:
        """Call it on the loop, and await it if it gives a coroutine. Ctrl-C cancels it."""

        async def on_loop() -> object:
            result = work()
            return await result if inspect.iscoroutine(result) else result

        if threading.current_thread() is self._thread:
            raise RuntimeError("an async callback cannot use the blocking client; make it plain")
        caller = _current_task()
        cancellations = caller.cancelling() if caller else 0
        with self._lock:
            if self._loop is None:
                raise ClosedError("the client is not open; use it in `with`")
            future = asyncio.run_coroutine_threadsafe(on_loop(), self._loop)
        try:
            while not future.done():
                concurrent.futures.wait([future], _SECONDS_BETWEEN_LOOKS)
                if caller and caller.cancelling() > cancellations:
                    # This is all that Ctrl-C does under `asyncio.run`, whose loop is blocked here.
                    raise KeyboardInterrupt
            return future.result()
        except concurrent.futures.CancelledError:
            raise ClosedError("the client was closed") from None
        finally:
            future.cancel()

    def _serve(self) -> None:
        async def serve() -> None:
            self._loop = asyncio.get_running_loop()
            self._started.set()
            await self._stopping.wait()

        asyncio.run(serve())


def _current_task() -> asyncio.Task[Any] | None:
    try:
        return asyncio.current_task()
    except RuntimeError:
        return None
