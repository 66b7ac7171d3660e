"""JSON-RPC 2.0 as a state machine: frames in, events out. It does no I/O and has no clock."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from .._errors import DecodeError
from .._wire import parse_json, write_json
from .errors import (
    InvalidRequestError,
    ParseError,
    ProtocolError,
    RpcError,
    rpc_error,
)

Message: TypeAlias = dict[str, Any]
W = TypeVar("W")

# Each member is answered, so a long batch of junk would cost many times its own size.
_LONGEST_BATCH = 10_000


class Cancellation(NamedTuple):
    """The notification with which a protocol withdraws a request."""

    method: str
    key: str = "id"
    """The member of its params that holds the request's id."""
    code: int | None = -32800
    """The error that answers a withdrawn request. With `None`, it gets no answer."""
    is_sent: bool = True
    """This end may send it, and not only receive it."""
    positions: tuple[str, ...] = ()
    """The keys of its params in order, if they may also come as a list."""


class _Reply:
    """The frame that answers one frame. A batch's is sent once its last request is answered."""

    __slots__ = ("is_batch", "missing", "responses")

    def __init__(self, *, is_batch: bool) -> None:
        self.is_batch = is_batch
        self.responses: list[str] = []
        # Reading the frame counts as one, so that no reply leaves before all of it is read.
        self.missing = 1

    def settle(self) -> str | None:
        self.missing -= 1
        if self.missing or not self.responses:
            return None
        return f"[{','.join(self.responses)}]" if self.is_batch else self.responses[0]


class Request:
    """The other end waits for an answer."""

    __slots__ = ("id", "method", "params", "reply", "size")

    def __init__(self, message: Message, size: int, reply: _Reply) -> None:
        self.id: str | float | None = message["id"]
        self.method: str = message["method"]
        self.params: Any = message.get("params")
        self.size = size
        self.reply: _Reply | None = reply
        """`None` once it is answered."""


class Notification(NamedTuple):
    message: Message
    size: int


class Response(NamedTuple):
    """One of our requests has ended."""

    waiter: Any
    result: Any
    error: Exception | None = None


class Withdrawn(NamedTuple):
    """The other end has cancelled a request, which needs no further answer."""

    request: Request


class BadFrame(NamedTuple):
    error: ProtocolError
    message: Message | None


Event: TypeAlias = Request | Notification | Response | Withdrawn | BadFrame


class State(Generic[W]):
    """One end of a connection, in either role. `W` is whatever waits for a response."""

    def __init__(
        self,
        write: Callable[[str], None],
        screen: Callable[[Message], Message],
        cancellation: Cancellation | None,
    ) -> None:
        """`write` queues a frame. `screen` sees each message, and may raise `ProtocolError`."""
        self._write = write
        self._screen = screen
        self._cancellation = cancellation
        self._last_id = 0
        self._calls: dict[int, W] = {}
        self._unanswered: dict[object, Request] = {}

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def expect(self, request_id: int, waiter: W) -> None:
        self._calls[request_id] = waiter

    def withdraw(self, request_id: int) -> None:
        """Stop waiting for a request, and tell the other end if the protocol has a way."""
        cancellation = self._cancellation
        was_open = self._calls.pop(request_id, None) is not None
        if was_open and cancellation and cancellation.is_sent:
            params = {cancellation.key: request_id}
            self._write(notification_frame(cancellation.method, params))

    def abandon_calls(self) -> list[W]:
        waiters = list(self._calls.values())
        self._calls.clear()
        return waiters

    def answer(self, request: Request, response: str | None) -> None:
        """Only the first answer to a request counts."""
        reply = request.reply
        if reply is None:
            return
        request.reply = None
        if self._unanswered.get(request.id) is request:
            del self._unanswered[request.id]
        if response is not None:
            reply.responses.append(response)
        self._settle(reply)

    def receive(self, frame: str | bytes) -> list[Event]:
        try:
            value = parse_json(frame)
        except DecodeError as error:
            self._write(error_frame(None, ParseError(str(error))))
            return [BadFrame(ProtocolError(f"bad frame: {error}"), None)]
        is_batch = type(value) is list and 0 < len(value) <= _LONGEST_BATCH
        members = value if is_batch else [value]
        reply = _Reply(is_batch=is_batch)
        events: list[Event] = []
        for member in members:
            self._read(member, len(frame) // len(members), reply, events)
        self._settle(reply)
        return events

    def _settle(self, reply: _Reply) -> None:
        if frame := reply.settle():
            self._write(frame)

    def _read(
        self, message: Any, size: int, reply: _Reply, events: list[Event]
    ) -> None:
        if fault := _fault_in(message):
            fields = message if type(message) is dict else None
            request_id = fields.get("id") if fields and "method" in fields else None
            known_id = request_id if _is_id(request_id) else None
            reply.responses.append(error_frame(known_id, InvalidRequestError(fault)))
            self._refuse(fields, fault, events)
            return
        try:
            message = self._screen(message)
            if "method" not in message:
                self._read_response(message, events)
            elif "id" in message:
                request = Request(message, size, reply)
                reply.missing += 1
                self._unanswered[request.id] = request
                events.append(request)
            else:
                self._read_cancellation(message, events)
                events.append(Notification(message, size))
        except ProtocolError as error:
            if "method" in message and "id" in message:
                reply.responses.append(
                    error_frame(message["id"], InvalidRequestError(str(error)))
                )
            self._refuse(message, str(error), events)

    def _read_response(self, message: Message, events: list[Event]) -> None:
        body = message.get("error")
        if body is None:
            if "result" not in message:
                raise ProtocolError("a response with neither a result nor an error")
            if (waiter := self._take_waiter(message)) is not None:
                events.append(Response(waiter, message["result"]))
            return
        if message.get("id") is None:
            raise ProtocolError(f"an error that answers no request: {body}")
        fields = body if type(body) is dict else {}
        code = fields.get("code")
        text = fields.get("message")
        if type(code) is not int or type(text) is not str:
            raise ProtocolError(
                "an error needs an integer `code` and a string `message`"
            )
        if (waiter := self._take_waiter(message)) is not None:
            events.append(
                Response(waiter, None, rpc_error(code, text, fields.get("data")))
            )

    def _read_cancellation(self, message: Message, events: list[Event]) -> None:
        cancellation = self._cancellation
        if cancellation is None or message["method"] != cancellation.method:
            return
        params = message.get("params")
        if type(params) is list:
            params = dict(zip(cancellation.positions, params, strict=False))
        request_id = params.get(cancellation.key) if type(params) is dict else None
        if request_id is None or not _is_id(request_id):
            return
        if request := self._unanswered.get(request_id):
            response = None
            if cancellation.code is not None:
                error = RpcError("the request was cancelled", code=cancellation.code)
                response = error_frame(request_id, error)
            self.answer(request, response)
            events.append(Withdrawn(request))

    def _refuse(self, message: Message | None, fault: str, events: list[Event]) -> None:
        error = ProtocolError(f"bad frame: {fault}")
        if message and "method" not in message:
            waiter = self._take_waiter(message)
            if waiter is not None:
                events.append(Response(waiter, None, error))
        events.append(BadFrame(error, message))

    def _take_waiter(self, response: Message) -> W | None:
        request_id = response.get("id")
        return self._calls.pop(request_id, None) if type(request_id) is int else None


def _is_id(value: object) -> bool:
    return not isinstance(value, bool | list | dict)


def _fault_in(message: Any) -> str | None:
    """Why this is an invalid request. A response has no such fault, since it is never answered."""
    if type(message) is list:
        return f"a batch must hold from 1 to {_LONGEST_BATCH} objects"
    if type(message) is not dict:
        return "a message must be an object"
    if "method" not in message:
        is_response = "result" in message or "error" in message
        return None if is_response else "not a request, a notification or a response"
    if type(message["method"]) is not str:
        return "`method` must be a string"
    if message.get("jsonrpc") != "2.0":
        return '`jsonrpc` must be "2.0"'
    if not _is_id(message.get("id")):
        return "`id` must be a number or a string"
    return None


def notification_frame(method: str, params: Any = None) -> str:
    message = {"jsonrpc": "2.0", "method": method}
    return write_json(message if params is None else {**message, "params": params})


def result_frame(request_id: object, result: Any) -> str:
    return write_json({"jsonrpc": "2.0", "id": request_id, "result": result})


def error_frame(request_id: object, error: RpcError) -> str:
    body = {"code": error.code, "message": error.message}
    if error.data is not None:
        body["data"] = error.data
    return write_json({"jsonrpc": "2.0", "id": request_id, "error": body})
