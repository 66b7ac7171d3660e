"""Owning tasks, so that none outlives the object that started it."""

import abc
import asyncio
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

T = TypeVar("T")


class Closing(abc.ABC):
    """Closes at the end of an `async with` block."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()

    @abc.abstractmethod
    async def aclose(self) -> None: ...


class Tasks:
    """Unlike `asyncio.TaskGroup`, it can be closed by any task, and never cancels its owner."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, name="ahp_client")
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def aclose(self) -> None:
        """Cancel every task and wait for it. Cancelling the caller cuts their clean-up short."""
        try:
            while running := self._others():
                for task in running:
                    if not task.cancelling():
                        task.cancel()
                await asyncio.wait(running)
        finally:
            if running := self._others():
                for task in running:
                    task.cancel()
                await asyncio.wait(running)

    def _others(self) -> list[asyncio.Task[Any]]:
        me = asyncio.current_task()
        return [task for task in self._running if task is not me and not task.done()]
