"""Owning tasks, so that none outlives the object that started it."""

import abc
from typing import Self

from ahp_types._jsonrpc.tasks import Tasks

__all__ = ["Closing", "Tasks"]


class Closing(abc.ABC):
    """Closes at the end of an `async with` block."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()

    @abc.abstractmethod
    async def aclose(self) -> None: ...
