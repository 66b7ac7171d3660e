"""One end of a JSON-RPC connection: the state machine, driven by asyncio over a transport."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple, Protocol

from .._errors import DecodeError
from .._wire import encode_as, write_json
from .errors import (
    ConnectionClosedError,
    ConnectionLostError,
    EndOfInputError,
    InternalError,
    ProtocolError,
    RpcError,
    TransportError,
    no_answer,
)
from .schedule import Limits, Schedule
from .state import (
    Cancellation,
    Event,
    Message,
    Notification,
    Request,
    Response,
    State,
    Withdrawn,
    error_frame,
    result_frame,
)
from .tasks import Tasks
from .transports import LOG, Transport

DEFAULT_LIMITS = Limits()


class Receiver(Protocol):
    """What a peer hands the other end's messages to. Params are raw JSON."""

    def on_request(self, method: str, params: Any, /) -> Awaitable[Any]:
        """Give the result, or raise `RpcError`. It is cancelled when the connection ends."""
        ...

    def on_notification(self, method: str, params: Any, /) -> Awaitable[None] | None:
        """A `DecodeError` or `ProtocolError` makes it a bad frame."""
        ...

    def on_bad_frame(self, error: ProtocolError, message: Message | None, /) -> None:
        """The peer has already sent whatever answer JSON-RPC asks for."""
        ...


class _Call(NamedTuple):
    method: str
    answer: asyncio.Future[Any]


class _Handlers:
    """The handlers of one kind on one connection."""

    def __init__(self) -> None:
        self.open_calls = 0
        """How many of their own requests await an answer."""


_current_handlers: ContextVar[_Handlers | None] = ContextVar("handlers", default=None)


class Peer:
    """Sending only queues a frame, so frames keep their order and no cancellation can cut one."""

    def __init__(
        self,
        transport: Transport,
        receiver: Receiver,
        *,
        limits: Limits = DEFAULT_LIMITS,
        cancellation: Cancellation | None = None,
        log: logging.Logger = LOG,
    ) -> None:
        self.error: TransportError | None = None
        """Why the connection ended."""
        self.backlog = 0
        """The size of the frames that are queued to go out."""
        self._transport = transport
        self._receiver = receiver
        self._limits = limits
        self._log = log
        self._loop = asyncio.get_running_loop()
        self._state = State[_Call](self.send, self.incoming, cancellation)
        self._schedule = Schedule(limits)
        self._outbox: deque[str] = deque()
        self._can_send = True
        self._is_closed = False
        self._has_output = asyncio.Event()
        self._progress = asyncio.Event()
        self._ended = asyncio.Event()
        self._of_requests = _Handlers()
        self._of_notifications = _Handlers()
        self._serving: dict[Request, asyncio.Task[None]] = {}
        self._tasks = Tasks()
        self._tasks.spawn(self._pump(self._read))
        self._tasks.spawn(self._pump(self._write))

    def encode(self, value: Any) -> Any:
        """The JSON form of params or of a result."""
        return encode_as(Any, value)

    def outgoing(self, message: Message) -> None:
        """A hook that sees each request and notification before it is queued."""

    def incoming(self, message: Message) -> Message:
        """A hook that sees each message before it is used. It may raise `ProtocolError`."""
        return message

    def call(
        self, method: str, params: Any = None, timeout: float | None = None
    ) -> asyncio.Future[Any]:
        """Send a request. The future gives its raw result, and cancelling it withdraws it."""
        request_id = self._state.next_id()
        frame = self._frame(
            {"jsonrpc": "2.0", "id": request_id, "method": method}, params
        )
        call = _Call(method, self._loop.create_future())
        if self.error:
            _lose(call, self.error)
            return call.answer
        self._state.expect(request_id, call)
        call.answer.add_done_callback(lambda _: self._state.withdraw(request_id))
        if timeout is not None:
            timer = self._loop.call_later(
                timeout, _fail, call, no_answer(method, timeout)
            )
            call.answer.add_done_callback(lambda _: timer.cancel())
        self._note_caller(call)
        self.send(frame)
        return call.answer

    async def request(
        self, method: str, params: Any = None, timeout: float | None = None
    ) -> Any:
        """Like `call`, once there is room to send. The timeout covers that wait too."""
        if self.backlog <= self._limits.high_water:
            return await self.call(method, params, timeout)
        try:
            async with asyncio.timeout(timeout):
                await self.drain()
                return await self.call(method, params)
        except TimeoutError:
            raise no_answer(method, timeout) from None

    def notify(self, method: str, params: Any = None) -> None:
        self.send(self.frame(method, params))

    def frame(self, method: str, params: Any = None) -> str:
        """The text of a notification, to `send` later."""
        return self._frame({"jsonrpc": "2.0", "method": method}, params)

    def send(self, frame: str) -> None:
        """Queue any text. After the end of the connection it is dropped."""
        if self.backlog > self._limits.backlog:
            self.end(TransportError("the other end does not read what is sent to it"))
        if self._can_send:
            self._outbox.append(frame)
            self.backlog += len(frame)
            self._has_output.set()

    @property
    def can_send(self) -> bool:
        return self._can_send

    async def drain(self) -> None:
        """Wait until there is room to send, or the connection has ended."""
        while self.backlog > self._limits.high_water:
            await self._wait_for_progress()

    def end(self, error: TransportError) -> None:
        """Drop what is queued to go out, fail every call and cancel the handlers of requests."""
        self._can_send = False
        self._outbox.clear()
        self.backlog = 0
        self._has_output.set()
        self._end_input(error)
        self._schedule.discard_requests()
        for task in self._serving.values():
            if task is not asyncio.current_task() and not task.cancelling():
                task.cancel()

    async def wait_ended(self) -> TransportError:
        while self.error is None:
            await self._ended.wait()
        return self.error

    async def aclose(self) -> None:
        """Give queued work a moment to finish, and then close the transport."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._limits.closing_seconds):
                    while self._outbox or self._has_work_to_finish():
                        await self._wait_for_progress()
        finally:
            self._is_closed = True
            self.end(ConnectionClosedError("the connection was closed"))
            try:
                await self._tasks.aclose()
            finally:
                with suppress(OSError):
                    await self._transport.aclose()

    def _has_work_to_finish(self) -> bool:
        if self._is_closed or self._calling_handlers():
            # A handler that closes the connection would wait for itself.
            return False
        if isinstance(self.error, EndOfInputError) and self._can_send:
            return self._schedule.has_notifications or self._schedule.has_requests
        return self._schedule.has_notifications

    def _frame(self, message: Message, params: Any) -> str:
        if params is not None:
            message["params"] = self.encode(params)
        self.outgoing(message)
        return write_json(message)

    def _calling_handlers(self) -> _Handlers | None:
        handlers = _current_handlers.get()
        return (
            handlers
            if handlers in (self._of_requests, self._of_notifications)
            else None
        )

    def _note_caller(self, call: _Call) -> None:
        """A handler that waits for the other end must not hold up what the other end sends."""
        handlers = self._calling_handlers()
        if handlers is None:
            return

        def answered(_: object) -> None:
            handlers.open_calls -= 1

        handlers.open_calls += 1
        call.answer.add_done_callback(answered)
        self._advance()

    def _end_input(self, error: TransportError) -> None:
        self.error = self.error or error
        self._ended.set()
        self._progress.set()
        for call in self._state.abandon_calls():
            _lose(call, self.error)

    async def _wait_for_progress(self) -> None:
        self._progress.clear()
        await self._progress.wait()

    async def _pump(self, pump: Callable[[], Awaitable[None]]) -> None:
        try:
            await pump()
        except TransportError as error:
            self.end(error)
        except Exception as cause:  # noqa: BLE001 (a transport may raise anything)
            failure = TransportError(
                f"the transport failed with {type(cause).__name__}"
            )
            failure.__cause__ = cause
            self.end(failure)

    async def _write(self) -> None:
        outbox = self._outbox
        while self._can_send:
            if not outbox:
                self._has_output.clear()
                await self._has_output.wait()
                continue
            await self._transport.send(outbox[0])
            if not self._can_send:
                return
            self.backlog -= len(outbox.popleft())
            if self.backlog <= self._limits.high_water:
                self._progress.set()
            if outbox:
                # A transport with room never suspends, and a backlog would starve other tasks.
                await asyncio.sleep(0)

    async def _read(self) -> None:
        while not self.error:
            if self._should_pause_reading():
                await self._wait_for_progress()
                continue
            try:
                frame = await self._transport.receive()
            except EndOfInputError as error:
                self._end_input(error)
                return
            if self.error:
                return
            if self._schedule.size > self._limits.backlog:
                raise TransportError(
                    "the other end sends faster than its messages are handled"
                )
            for event in self._state.receive(frame):
                self._handle(event)
            # What this frame set off runs before the next is read, even if that is at hand.
            await asyncio.sleep(0)

    def _should_pause_reading(self) -> bool:
        if self._schedule.size <= self._limits.high_water:
            return False
        return not (self._of_requests.open_calls or self._of_notifications.open_calls)

    def _handle(self, event: Event) -> None:
        if isinstance(event, Response):
            if event.error:
                _fail(event.waiter, event.error)
            elif not event.waiter.answer.done():
                event.waiter.answer.set_result(event.result)
        elif isinstance(event, Request) and not self._schedule.takes_requests:
            error = InternalError("too many requests at once")
            self._state.answer(event, error_frame(event.id, error))
        elif isinstance(event, Request | Notification):
            self._schedule.add(event)
            self._advance()
        elif isinstance(event, Withdrawn):
            self._schedule.discard(event.request)
            if task := self._serving.get(event.request):
                task.cancel()
        else:
            self._receiver.on_bad_frame(event.error, event.message)

    def _advance(self) -> None:
        self._progress.set()
        overtake = self._of_notifications.open_calls > 0
        while not self._is_closed:
            work = self._schedule.start_next(requests_overtake=overtake)
            if work is None:
                return
            if isinstance(work, Request):
                task = self._serving[work] = self._tasks.spawn(self._serve(work))
                task.add_done_callback(partial(self._served, work))
            else:
                task = self._tasks.spawn(self._deliver(work.message))
            task.add_done_callback(_mark_seen)

    async def _serve(self, request: Request) -> None:
        _current_handlers.set(self._of_requests)
        try:
            try:
                result = await self._receiver.on_request(request.method, request.params)
                response = result_frame(request.id, self.encode(result))
            except RpcError as error:
                response = error_frame(request.id, error)
        except Exception:  # noqa: BLE001 (it is logged)
            self._log.exception("the handler of %r failed", request.method)
            return
        # The handler keeps its place until there is room, which slows a peer that does not read.
        await self.drain()
        self._state.answer(request, response)

    def _served(self, request: Request, _: object) -> None:
        del self._serving[request]
        if request.reply is not None:
            # An exception's text is the application's own, and stays on this side.
            error = InternalError(f"the handler of {request.method} failed")
            self._state.answer(request, error_frame(request.id, error))
        self._schedule.finish_request()
        self._advance()

    async def _deliver(self, message: Message) -> None:
        _current_handlers.set(self._of_notifications)
        try:
            try:
                handling = self._receiver.on_notification(
                    message["method"], message.get("params")
                )
            except (DecodeError, ProtocolError) as error:
                self._receiver.on_bad_frame(
                    ProtocolError(f"bad frame: {error}"), message
                )
            else:
                if handling is not None:
                    await handling
        except Exception:  # noqa: BLE001 (it is logged)
            self._log.exception("the handler of %r failed", message["method"])
        finally:
            self._schedule.finish_notification()
            self._advance()


def _mark_seen(handler: asyncio.Task[None]) -> None:
    """A handler's task fails only by `sys.exit` or the like, which the loop raises itself."""
    if not handler.cancelled():
        handler.exception()


def _fail(call: _Call, error: Exception) -> None:
    if not call.answer.done():
        call.answer.set_exception(error)


def _lose(call: _Call, reason: TransportError) -> None:
    message = f"no answer to {call.method}: {reason}"
    _fail(call, ConnectionLostError(message, permanent=reason.permanent))
