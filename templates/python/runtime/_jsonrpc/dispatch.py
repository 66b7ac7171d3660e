"""From a message's method to the `on_…` method that handles it."""

import logging
import warnings
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from .._runtime import WireMethod
from .._wire import encode_as
from .errors import InvalidParamsError, ProtocolError, RpcError
from .methods import decode_params
from .state import Message

F = TypeVar("F", bound=Callable[..., Any])

Absence: TypeAlias = Literal["refused", "empty", "none"]
"""What becomes of a message without params: they are read as null, as `{}`, or not at all."""

_MARK = "_receives"


class _Declared(NamedTuple):
    attribute: str
    method: WireMethod
    absent: Absence
    positions: tuple[str, ...]

    def arguments(self, params: Any) -> tuple[Any, ...]:
        if self.method.params is None:
            return ()
        if params is None and self.absent == "none":
            return (None,)
        if params is None and self.absent == "empty":
            params = {}
        elif self.positions and type(params) is list:
            if len(params) > len(self.positions):
                most = len(self.positions)
                raise InvalidParamsError(f"$: expected at most {most} items")
            params = dict(zip(self.positions, params, strict=False))
        return (decode_params(self.method, params),)


Handlers: TypeAlias = dict[tuple[str, bool], _Declared]
"""By a wire name and whether it is a notification."""


def receives(
    method: WireMethod, *, absent: Absence = "refused", positions: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Declare a handler that subclasses may override.

    `positions` has the keys of params that may also come as a list.
    """

    def declare(handler: F) -> F:
        setattr(handler, _MARK, _Declared(handler.__name__, method, absent, positions))
        return handler

    return declare


def collect_handlers(endpoint: type) -> Handlers:
    handlers: Handlers = {}
    for base in reversed(endpoint.__mro__):
        for member in vars(base).values():
            if isinstance(found := getattr(member, _MARK, None), _Declared):
                handlers[found.method.name, found.method.is_notification] = found
    # The class that declares the handlers may also send a method such as `onChange`.
    if not any(hasattr(member, _MARK) for member in vars(endpoint).values()):
        _warn_of_misspellings(endpoint, {each.attribute for each in handlers.values()})
    return handlers


def _warn_of_misspellings(endpoint: type, declared: set[str]) -> None:
    for name in vars(endpoint).keys() - declared - {"on_request", "on_notification"}:
        if name.startswith("on_"):
            from difflib import get_close_matches

            for meant in get_close_matches(name, declared, 1, cutoff=0.85):
                problem = f"{endpoint.__name__}.{name} handles no method"
                warnings.warn(f"{problem}; did you mean {meant}?", stacklevel=4)


class Dispatcher:
    """The `Receiver` of an endpoint. Its results are JSON data."""

    def __init__(self, endpoint: Any, handlers: Handlers, log: logging.Logger) -> None:
        self._endpoint = endpoint
        self._handlers = handlers
        self._log = log

    async def on_request(self, name: str, params: Any, /) -> Any:
        try:
            return await self._answer(name, params)
        except RpcError as error:
            if error.was_received:
                # Its code and its data are about another request, perhaps to another peer.
                raise RuntimeError("a call that the handler made failed") from error
            raise

    async def _answer(self, name: str, params: Any) -> Any:
        found = self._find(name, is_notification=False)
        if found is None:
            return encode_as(Any, await _run(self._endpoint.on_request, (name, params)))
        handler, declared = found
        result = await _run(handler, declared.arguments(params))
        return encode_as(declared.method.result, result)

    def on_notification(self, name: str, params: Any, /) -> Awaitable[None]:
        found = self._find(name, is_notification=True)
        if found is None:
            return _run(self._endpoint.on_notification, (name, params))
        handler, declared = found
        try:
            return _run(handler, declared.arguments(params))
        except InvalidParamsError as error:
            raise ProtocolError(f"the params of {name}: {error.message}") from None

    def on_bad_frame(self, error: ProtocolError, message: Message | None, /) -> None:
        self._log.warning("%s", error)

    def _find(
        self, name: str, *, is_notification: bool
    ) -> tuple[Any, _Declared] | None:
        """The handler, if it is overridden."""
        declared = self._handlers.get((name, is_notification))
        if declared is None:
            return None
        handler = getattr(self._endpoint, declared.attribute)
        if getattr(handler, _MARK, None) is declared:
            return None
        return handler, declared


async def _run(handler: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    result = handler(*arguments)
    return await result if isawaitable(result) else result
