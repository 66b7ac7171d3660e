"""Owning tasks, so that none outlives the object that started it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Tasks:
    """Unlike `asyncio.TaskGroup`, it can be closed by any task, and never cancels its owner."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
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
