"""JSON-RPC over one transport. The client and the testing host each use one end."""

import asyncio
import itertools
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any, Protocol

from ahp_client._tasks import Tasks
from ahp_client.errors import (
    ConnectionLostError,
    InternalError,
    InvalidParamsError,
    InvalidRequestError,
    ProtocolError,
    RequestTimeoutError,
    RpcError,
    TransportError,
    rpc_error,
)
from ahp_client.transports import Transport
from ahp_types import DecodeError, JsonRpcErrorResponse, WireMethod, decode, dumps, encode, loads

log = logging.getLogger("ahp_client")

Message = dict[str, Any]
Check = Callable[[Message], None]

_MOST_OPEN_REQUESTS = 256
_FLUSH_SECONDS = 2


class Receiver(Protocol):
    def on_request(self, method: str, params: Any) -> Awaitable[Any]: ...

    def on_notification(self, method: str, params: Any) -> None:
        """May raise `DecodeError`."""

    def on_bad_frame(self, error: ProtocolError, message: Message | None) -> None: ...


class Secrets:
    """The latest tokens sent, since the other end may quote one in an error."""

    def __init__(self) -> None:
        self._tokens: deque[str] = deque(maxlen=32)

    def collect(self, params: Any) -> None:
        token = params.get("token") if isinstance(params, dict) else None
        if token and isinstance(token, str) and token not in self._tokens:
            self._tokens.append(token)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tokens)

    def mask(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, dict):
            return {key: self.mask(item) for key, item in value.items()}
        if isinstance(value, str):
            for token in sorted(self._tokens, key=len, reverse=True):
                value = value.replace(token, "***")
        return value


class Peer:
    """Sending only queues a frame, so frames keep their order and no cancellation can cut one."""

    def __init__(
        self,
        transport: Transport,
        receiver: Receiver,
        handlers: Tasks,
        *,
        check: Check | None = None,
        secrets: Secrets | None = None,
        checks_models: bool = True,
    ) -> None:
        self._transport = transport
        self._receiver = receiver
        self._handlers = handlers
        self._check = check
        self._checks_models = checks_models
        self._secrets = secrets or Secrets()
        self._ids = itertools.count(1)
        self._calls: dict[int, tuple[str, asyncio.Future[Any]]] = {}
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._ended = asyncio.Event()
        self.error: TransportError | None = None
        """Why the connection ended."""
        self._pumps = Tasks()
        self._pumps.spawn(self._pump(self._read))
        self._pumps.spawn(self._pump(self._write))

    def call(self, method: str, params: Any, timeout: float | None = None) -> asyncio.Future[Any]:
        """Send a request. The future gives its result as raw JSON."""
        number, loop = next(self._ids), asyncio.get_running_loop()
        self.send(self.frame(method, params, id=number))
        answer = loop.create_future()
        self._calls[number] = method, answer
        answer.add_done_callback(lambda _: self._calls.pop(number))
        if self.error:
            self.end(self.error)
        elif timeout is not None:
            timer = loop.call_later(timeout, _fail, answer, no_answer(method, timeout))
            answer.add_done_callback(lambda _: timer.cancel())
        return answer

    def notify(self, method: str, params: Any) -> None:
        self.send(self.frame(method, params))

    def frame(self, method: str, params: Any, **more: int) -> str:
        message = {"jsonrpc": "2.0", **more, "method": method}
        if params is not None:
            message["params"] = encode(params, check=self._checks_models)
            self._secrets.collect(message["params"])
        if self._check:
            self._check(message)
        return dumps(message)

    def send(self, frame: str) -> None:
        if not self.error:
            self._outbox.put_nowait(frame)

    def end(self, error: TransportError) -> None:
        self.error = self.error or error
        self._ended.set()
        for method, answer in self._calls.values():
            message = f"no answer to {method}: {self.error}"
            _fail(answer, ConnectionLostError(message, permanent=self.error.permanent))

    async def wait_ended(self) -> TransportError:
        while self.error is None:
            await self._ended.wait()
        return self.error

    async def aclose(self) -> None:
        try:
            if not self.error:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FLUSH_SECONDS):
                        await self._outbox.join()
        finally:
            self.end(TransportError("the connection was closed"))
            try:
                await self._pumps.aclose()
            finally:
                with suppress(OSError):
                    await self._transport.aclose()

    async def _pump(self, step: Callable[[], Awaitable[None]]) -> None:
        try:
            while not self.error:
                await step()
        except TransportError as error:
            self.end(error)
        except Exception as cause:  # noqa: BLE001 (a transport may raise anything)
            failure = TransportError(f"the transport failed with {type(cause).__name__}")
            failure.__cause__ = cause
            self.end(failure)

    async def _write(self) -> None:
        frame = await self._outbox.get()
        try:
            await self._transport.send(frame)
        finally:
            self._outbox.task_done()
        # A transport with room to spare never suspends, and a backlog would starve the keepalive.
        await asyncio.sleep(0)

    async def _read(self) -> None:
        frame = await self._transport.receive()
        if self.error:
            return
        message = None
        try:
            message = loads(dict[str, Any], frame)
            self._route(message)
        except (DecodeError, ProtocolError) as cause:
            self._refuse(ProtocolError(self._secrets.mask(f"bad frame: {cause}")), message)
        # A transport with frames at hand never suspends, and a burst would starve consumers.
        await asyncio.sleep(0)

    def _route(self, message: Message) -> None:
        method = message.get("method")
        if isinstance(method, str) and "id" in message:
            if isinstance(message["id"], bool | list | dict):
                self.send(_failure(None, InvalidRequestError("`id` must be a number or a string")))
            elif len(self._handlers) >= _MOST_OPEN_REQUESTS:
                self.send(_failure(message["id"], InternalError("too many requests at once")))
            else:
                self._handlers.spawn(self._serve(message["id"], method, message.get("params")))
            return
        if self._check:
            self._check(message)
        if isinstance(method, str):
            self._receiver.on_notification(method, message.get("params"))
        elif message.get("error") is not None:
            if message.get("id") is None:
                raise ProtocolError(f"an error that answers no request: {message['error']}")
            masked = message | {"error": self._secrets.mask(message["error"])}
            failed = decode(JsonRpcErrorResponse, masked).error
            if answer := self._awaiting(message):
                answer.set_exception(rpc_error(failed.code, failed.message, failed.data))
        elif "result" not in message:
            raise ProtocolError("not a request, a notification or a response")
        elif answer := self._awaiting(message):
            answer.set_result(message["result"])

    def _awaiting(self, message: Message) -> asyncio.Future[Any] | None:
        number = message.get("id")
        if "method" in message or type(number) is not int or number not in self._calls:
            return None
        answer = self._calls[number][1]
        return None if answer.done() else answer

    def _refuse(self, error: ProtocolError, message: Message | None) -> None:
        if message and (answer := self._awaiting(message)):
            answer.set_exception(error)
        self._receiver.on_bad_frame(error, message)

    async def _serve(self, number: Any, method: str, params: Any) -> None:
        try:
            try:
                result = await self._receiver.on_request(method, params)
                frame = dumps(
                    {"jsonrpc": "2.0", "id": number, "result": result}, check=self._checks_models
                )
            except RpcError as error:
                frame = _failure(number, error)
        except Exception:
            # The exception's text is the application's own, and stays on this side.
            log.exception("the handler of %r failed", method)
            frame = _failure(number, InternalError(f"the handler of {method} failed"))
        self.send(frame)


def _failure(number: Any, error: RpcError) -> str:
    body = {"code": error.code, "message": error.message}
    if error.data is not None:
        body["data"] = error.data
    return dumps({"jsonrpc": "2.0", "id": number, "error": body})


def _fail(answer: asyncio.Future[Any], error: Exception) -> None:
    if not answer.done():
        answer.set_exception(error)


def no_answer(subject: str, timeout: float | None) -> RequestTimeoutError:
    return RequestTimeoutError(f"no answer to {subject} within {timeout} s")


def untyped(name: str) -> WireMethod:
    """A method outside the protocol, whose params and result stay raw JSON."""
    return WireMethod(name, Any, Any)


def decode_params(method: WireMethod, params: Any) -> Any:
    try:
        return decode(method.params, params)
    except DecodeError as error:
        raise InvalidParamsError(str(error)) from None


def decode_result(method: WireMethod, result: Any) -> Any:
    if method.result is None:
        # A newer peer may have more to say than null, and the command did succeed.
        return None
    try:
        return decode(method.result, result)
    except DecodeError as error:
        raise ProtocolError(f"bad result of {method.name}: {error}") from None
