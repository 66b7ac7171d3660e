"""The base of a protocol's `Client` and `Server`."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from types import EllipsisType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from .._runtime import WireMethod
from .._wire import encode_as
from . import websocket
from .dispatch import Dispatcher, Handlers, collect_handlers
from .errors import ConnectionClosedError, TransportError, no_handler
from .framing import Framing, framer
from .methods import decode_result, untyped
from .peer import DEFAULT_LIMITS, Peer
from .schedule import Limits
from .state import Cancellation
from .transports import LOG, MAX_FRAME_SIZE, Transport

if TYPE_CHECKING:
    from ssl import SSLContext


class _DataPeer(Peer):
    """An endpoint encodes params and results itself, since it knows their types."""

    def encode(self, value: Any) -> Any:
        return value


class Endpoint:
    """One end of one connection at a time."""

    _framing: ClassVar[Framing] = "lines"
    _cancellation: ClassVar[Cancellation | None] = None
    __handlers: ClassVar[Handlers] = {}

    # Defaults stand here, so that a subclass's `__init__` need not call this one's.
    __timeout: float | None = None
    __limits = DEFAULT_LIMITS
    __log = LOG
    __peer: Peer | None = None

    def __init__(
        self,
        *,
        timeout: float | None = None,
        limits: Limits = DEFAULT_LIMITS,
        log: logging.Logger = LOG,
    ) -> None:
        """Nothing is sent until there is a connection.

        Args:
            timeout: Seconds to wait for the answer to a request. The default is no limit.
            limits: The bounds on queues and on concurrent handlers.
            log: Where bad frames and handlers' exceptions are reported.
        """
        self.__timeout = timeout
        self.__limits = limits
        self.__log = log

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__handlers = collect_handlers(cls)

    @asynccontextmanager
    async def connect(self, target: Transport | str, /) -> AsyncIterator[Self]:
        """Talk over a transport, or to a `ws://` or `wss://` URL, inside the block."""
        if isinstance(target, str):
            target = await websocket.WebSocket(target)()
        if self.__peer and not self.__peer.error:
            await target.aclose()
            raise RuntimeError(
                f"this {type(self).__name__} is connected already; make another"
            )
        dispatcher = Dispatcher(self, self.__handlers, self.__log)
        self.__peer = _DataPeer(
            target,
            dispatcher,
            limits=self.__limits,
            cancellation=self._cancellation,
            log=self.__log,
        )
        async with aclosing(self.__peer):
            yield self

    @asynccontextmanager
    async def spawn(
        self,
        program: str | os.PathLike[str],
        /,
        *arguments: str | os.PathLike[str],
        cwd: str | os.PathLike[str] | None = None,
        env: Mapping[str, str] | None = None,
        stderr: Callable[[str], object] | None = None,
        framing: Framing | None = None,
        max_frame_size: int = MAX_FRAME_SIZE,
    ) -> AsyncIterator[Self]:
        """Run a program and talk to it over its standard streams. It ends with the block.

        Args:
            program: Its name or path. No shell is involved.
            arguments: Its command line.
            cwd: Its working folder.
            env: Its whole environment. The default is this process's.
            stderr: Takes the text of its standard error, which otherwise goes to ours.
            framing: How frames are marked off, if not in the protocol's usual way.
            max_frame_size: A larger frame from it ends the connection.
        """
        from .process import Process

        frames = framer(framing or self._framing, max_frame_size)
        process = await Process.start(
            [program, *arguments], frames, stderr or _pass_on, cwd, env
        )
        async with self.connect(process):
            yield self

    async def serve(self, transport: Transport, /) -> None:
        """Answer the other end until the connection closes. Raises if it broke."""
        async with self.connect(transport):
            await self.wait_closed()

    async def serve_stdio(
        self, *, framing: Framing | None = None, max_frame_size: int = MAX_FRAME_SIZE
    ) -> None:
        """Serve over standard input and output. Meanwhile `print` goes to standard error."""
        from .stdio import stdio

        async with stdio(framer(framing or self._framing, max_frame_size)) as transport:
            await self.serve(transport)

    async def wait_closed(self) -> None:
        """Wait for the end of the connection. Raises `TransportError` if it broke."""
        reason = await self.__connection().wait_ended()
        if not isinstance(reason, ConnectionClosedError):
            raise reason

    async def aclose(self) -> None:
        """Send what is queued and disconnect. A handler may call this."""
        if self.__peer:
            await self.__peer.aclose()

    async def request(
        self,
        method: WireMethod | str,
        params: Any = None,
        /,
        *,
        timeout: float | EllipsisType | None = ...,
    ) -> Any:
        """Send any request. With a method's name, the result is raw JSON."""
        if isinstance(method, str):
            method = untyped(method)
        peer = self.__connection()
        limit = self.__timeout if timeout is ... else timeout
        result = await peer.request(method.name, _encoded(method, params), limit)
        return decode_result(method, result)

    async def notify(self, method: WireMethod | str, params: Any = None, /) -> None:
        """Send any notification. It waits only while the other end is behind with reading."""
        if isinstance(method, str):
            method = untyped(method)
        peer = self.__connection()
        data = _encoded(method, params)
        await peer.drain()
        if not peer.can_send:
            raise TransportError(f"cannot send {method.name}: {peer.error}")
        peer.notify(method.name, data)

    async def on_request(self, method: str, params: Any) -> Any:
        """Override it to answer, with raw JSON, the requests that have no other handler."""
        raise no_handler(method)

    async def on_notification(self, method: str, params: Any) -> None:
        """Override it to see, as raw JSON, the notifications that have no other handler."""

    def __connection(self) -> Peer:
        if self.__peer is None:
            name = type(self).__name__
            raise TransportError(
                f"this {name} is not connected; use `connect`, `spawn` or `serve`"
            )
        return self.__peer


def listen(
    make_endpoint: Callable[[], Endpoint],
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    ssl: SSLContext | None = None,
    origins: Sequence[str] = (),
    max_frame_size: int = MAX_FRAME_SIZE,
) -> AbstractAsyncContextManager[str]:
    """Serve each WebSocket with an endpoint of its own: `async with listen(MyServer) as url`.

    Whoever can reach the port is served, except web pages whose origin is not in `origins`.
    """

    async def serve(transport: Transport) -> None:
        try:
            await make_endpoint().serve(transport)
        except TransportError as error:
            LOG.info("a connection broke: %s", error)

    return websocket.listen(
        serve, host, port, ssl=ssl, origins=origins, max_frame_size=max_frame_size
    )


def _encoded(method: WireMethod, params: Any) -> Any:
    return None if params is None else encode_as(method.params, params)


def _pass_on(text: str) -> None:
    if sys.stderr:
        sys.stderr.write(text)
