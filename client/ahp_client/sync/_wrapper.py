"""What the blocking classes share: each wraps an async object that lives on the loop's thread."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from ahp_client._loop_thread import LoopThread
from ahp_client._tasks import Closing

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")
C = TypeVar("C", bound=Closing)


class Wrapper(Generic[T]):
    def __init__(self, inner: T, thread: LoopThread) -> None:
        self._inner = inner
        self._thread = thread

    def __repr__(self) -> str:
        return repr(self._inner)

    def _read(self, get: Callable[[], R]) -> R:
        """On the loop, since reading a state can compute it."""
        return self._thread.run(get) if self._thread.is_running else get()

    def _items(self, items: AsyncIterator[R]) -> Iterator[R]:
        async def advance() -> list[R]:
            try:
                return [await anext(items)]
            except StopAsyncIteration:
                return []

        while self._thread.is_running and (step := self._thread.run(advance)):
            yield step[0]


class ClosingWrapper(Wrapper[C]):
    def __enter__(self) -> Self:
        self._thread.run(self._inner.__aenter__)
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._thread.is_running:
            self._thread.run(self._inner.aclose)

    def open(self) -> Self:
        """For where `with` does not fit, as across the cells of a notebook."""
        return self.__enter__()

    def close(self) -> None:
        """Do what the end of `with` does."""
        self.__exit__()

    def aclose(self) -> None:
        """Do what the end of `with` does. It blocks, as every method here does."""
        self.__exit__()


def blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]],
) -> Callable[Concatenate[Any, P], R]:
    """An async method as a method of its wrapper, with the same parameters and result."""

    def call(self: Wrapper[Any], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._thread.run(lambda: method(self._inner, *args, **kwargs))

    wraps(method)(call)
    return call
