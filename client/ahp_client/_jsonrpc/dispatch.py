"""From a message's method to the `on_…` method that handles it."""

import logging
import warnings
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any, TypeAlias, TypeVar

from .errors import InvalidParamsError, ProtocolError
from .methods import check_result, decode_params
from .models import WireMethod
from .state import Message

F = TypeVar("F", bound=Callable[..., Any])

Handlers: TypeAlias = dict[tuple[str, bool], tuple[str, WireMethod]]
"""For a wire name and whether it is a notification: the handler's name and the method."""

_MARK = "_receives"


def receives(method: WireMethod) -> Callable[[F], F]:
    """Declare a handler that subclasses may override. The declaration itself is never called."""

    def declare(handler: F) -> F:
        setattr(handler, _MARK, method)
        return handler

    return declare


def collect_handlers(endpoint: type) -> Handlers:
    handlers: Handlers = {}
    for base in reversed(endpoint.__mro__):
        for name, member in vars(base).items():
            if name.startswith("on_") and isinstance(
                method := getattr(member, _MARK, None), WireMethod
            ):
                handlers[method.name, method.is_notification] = name, method
    _warn_of_misspellings(endpoint, {name for name, _ in handlers.values()})
    return handlers


def _warn_of_misspellings(endpoint: type, declared: set[str]) -> None:
    for name in vars(endpoint).keys() - declared - {"on_request", "on_notification"}:
        if name.startswith("on_"):
            from difflib import get_close_matches

            for meant in get_close_matches(name, declared, 1, cutoff=0.85):
                message = f"{endpoint.__name__}.{name} handles no method; did you mean {meant}?"
                warnings.warn(message, stacklevel=4)


class Dispatcher:
    """The `Receiver` of an endpoint."""

    def __init__(self, endpoint: Any, handlers: Handlers, log: logging.Logger) -> None:
        self._endpoint = endpoint
        self._handlers = handlers
        self._log = log

    async def on_request(self, name: str, params: Any, /) -> Any:
        found = self._find(name, is_notification=False)
        if found is None:
            return await self._endpoint.on_request(name, params)
        handler, method = found
        return check_result(method, await _run(handler, _arguments(method, params)))

    def on_notification(self, name: str, params: Any, /) -> Awaitable[None]:
        found = self._find(name, is_notification=True)
        if found is None:
            return _run(self._endpoint.on_notification, (name, params))
        handler, method = found
        try:
            return _run(handler, _arguments(method, params))
        except InvalidParamsError as error:
            raise ProtocolError(f"the params of {name}: {error.message}") from None

    def on_bad_frame(self, error: ProtocolError, message: Message | None, /) -> None:
        self._log.warning("%s", error)

    def _find(self, name: str, *, is_notification: bool) -> tuple[Any, WireMethod] | None:
        declared = self._handlers.get((name, is_notification))
        if declared is None:
            return None
        attribute, method = declared
        handler = getattr(self._endpoint, attribute)
        return None if getattr(handler, _MARK, None) is method else (handler, method)


def _arguments(method: WireMethod, params: Any) -> tuple[Any, ...]:
    return () if method.params is None else (decode_params(method, params),)


async def _run(handler: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    result = handler(*arguments)
    return await result if isawaitable(result) else result
