"""One run of a server: from its start, through its calls, to its end."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any

import anyio
import httpx2
from anyio.abc import ObjectReceiveStream
from mcp import Client
from mcp.client.subscriptions import SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp_types import (
    INVALID_PARAMS,
    CallToolResult,
    Implementation,
    Tool,
    ToolListChangedNotification,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from ahp_client import __version__
from ahp_client._tasks import Closing, Tasks
from ahp_client.mcp._config import Address, Program
from ahp_client.mcp._errors import Failure
from ahp_client.mcp._http import describe_status, http_streams
from ahp_client.mcp._process import Process
from ahp_client.mcp._redaction import Redactor
from ahp_mcp_config import RemoteTransport

log = logging.getLogger("ahp_client.mcp")

_TAIL_LINES = 20
_TAIL_LINE_LENGTH = 1000
_MAX_PAGES = 1000
_LISTEN_AGAIN_SECONDS = 5


class SessionExpired(Failure):
    """The server refused a call unseen, so it is safe to make it again on a new connection."""


class Connection(Closing):
    """Starts when it is made. One task holds the SDK's client, whose scopes belong to a task.

    With `on_change`, it follows the server's tools, and reports those, its start and its end.
    """

    def __init__(
        self,
        name: str,
        endpoint: Program | Address,
        startup_timeout: float,
        redactor: Redactor,
        on_change: Callable[[], None] | None = None,
        *,
        is_old: bool = False,
    ) -> None:
        self.is_old = is_old
        """It predates MCP 2026-07-28. Such a program can take seconds over the probe for that."""
        self.tools: list[Tool] | None = None
        self.stderr: deque[str] = deque(maxlen=_TAIL_LINES)
        self.failure: str | None = None
        """Why it ended, unless it was told to."""
        self.is_ending = False
        self._name = name
        self._endpoint = endpoint
        self._startup_timeout = startup_timeout
        self._redactor = redactor
        self._on_change = on_change
        self._client: Client | None = None
        self._is_stopped = False
        self._is_late = False
        self._calls = 0
        self._http_error: str | None = None
        self._scope = anyio.CancelScope()
        self._started = asyncio.Event()
        self._stale = asyncio.Event()
        self._tasks = Tasks()
        self._task = self._tasks.spawn(self._run())
        self._task.add_done_callback(lambda _: self._report())

    @property
    def has_ended(self) -> bool:
        return self._task.done()

    async def started(self) -> list[Tool]:
        await self._started.wait()
        if self.tools is None:
            raise await self._ended()
        return self.tools

    async def call(self, tool: str, arguments: dict[str, Any], timeout: float) -> CallToolResult:
        """The SDK tells the server of a call that is cancelled here, by the timeout or not."""
        if self._client is None or self.is_ending:
            raise await self._ended()
        self._calls += 1
        try:
            with self._redactor.over_sdk_logs():
                async with asyncio.timeout(timeout):
                    return await self._client.call_tool(tool, arguments)
        except TimeoutError:
            raise Failure("timeout", f"gave no answer within {timeout:g} seconds") from None
        except SessionNotFoundError:
            self.stop()
            raise SessionExpired("unavailable", "has forgotten its session") from None
        except ConnectionClosedError as error:
            # Streamable HTTP has a stream for each call, and the others may be sound.
            if self._speaks(RemoteTransport.HTTP) and self._calls > 1 and not self.is_ending:
                raise Failure("unavailable", self._explain(error)) from None
            self._end(self._explain(error))
            raise await self._ended() from None
        except Exception as error:  # noqa: BLE001 (a server can make the SDK raise almost anything)
            raise Failure("serverError", self._explain(error)) from None
        finally:
            self._calls -= 1

    def stop(self) -> None:
        if not self.is_ending:
            self._is_stopped = True
            self._end(None)

    async def wait_ended(self) -> None:
        await asyncio.wait([self._task])

    async def aclose(self) -> None:
        """Stop it and wait. Cancelling this kills a process that is taking its time."""
        self.stop()
        try:
            await self.wait_ended()
        finally:
            await self._tasks.aclose()

    async def _ended(self) -> Failure:
        await self.wait_ended()
        return Failure("unavailable", self.failure or "was stopped")

    def _end(self, failure: str | None) -> None:
        """The first reason stands."""
        if not self._is_stopped:
            self.failure = self.failure or failure
        self.is_ending = True
        self._scope.cancel()

    def _on_late(self) -> None:
        if not self.is_ending:
            self._is_late = True
            self._end(f"did not start within {self._startup_timeout:g} seconds")

    def _report(self) -> None:
        self._started.set()
        if self._on_change:
            self._on_change()

    async def _run(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._startup_timeout, self._on_late)
        try:
            with self._redactor.over_sdk_logs():
                if isinstance(self._endpoint, Program):
                    await self._run_program(self._endpoint)
                else:
                    streams = http_streams(self._endpoint, self._on_http_status)
                    await self._serve(streams, probe=self._speaks(RemoteTransport.HTTP))
        except Exception as error:  # noqa: BLE001 (as in `call`)
            self._end(self._explain(error))
        finally:
            self._timer.cancel()
            self._end("closed the connection")
            if self.failure:
                tail = ["Its last output:", *self.stderr] if self.stderr else []
                self.failure = "\n".join([self._redactor.message(self.failure), *tail])

    async def _run_program(self, program: Program) -> None:
        for probe in (False,) if self.is_old else (True, False):
            self.stderr.clear()
            process = Process(program, self._on_stderr)
            try:
                with suppress(ConnectionClosedError):
                    await self._serve(process.streams(), probe=probe)
            finally:
                await process.aclose(is_hung=self._is_late)
            if self._is_stopped or self._is_late:
                return
            # Some older servers exit at the probe for a newer protocol, so try once without.
            if self._client or not probe:
                self.is_ending = True
                self.failure = process.describe_end()
                return

    async def _serve(self, transport: AbstractAsyncContextManager[Any], *, probe: bool) -> None:
        if self.is_ending:
            return
        client = Client(
            self._watched(transport),
            mode="auto" if probe else "legacy",
            client_info=Implementation(name="ahp-client", version=__version__),
            message_handler=self._on_message,
            cache=None,
            validate_tool_results=False,
        )
        self._scope = anyio.CancelScope()
        try:
            with self._scope:
                async with client, anyio.create_task_group() as group:
                    self._client = client
                    self.is_old = client.protocol_version not in MODERN_PROTOCOL_VERSIONS
                    self.tools = await _list_tools(client)
                    self._timer.cancel()
                    self._report()
                    if self._on_change:
                        group.start_soon(self._listen, client)
                        group.start_soon(self._follow_tools, client)
                    await anyio.sleep_forever()
        except ExceptionGroup as errors:
            error = _first(errors)
            raise error from error.__cause__

    @asynccontextmanager
    async def _watched(self, transport: AbstractAsyncContextManager[Any]) -> AsyncIterator[Any]:
        async with transport as (incoming, outgoing):
            yield _Watched(incoming, self._on_silence), outgoing

    def _on_silence(self) -> None:
        # Before that, the request that is waiting fails with more to say.
        if self.tools is not None:
            self._end(None)

    async def _listen(self, client: Client) -> None:
        """From 2026-07-28, a server announces changes only to a client that asks."""
        offered = client.server_capabilities.tools
        if client.protocol_version in MODERN_PROTOCOL_VERSIONS and offered and offered.list_changed:
            while True:
                with suppress(MCPError, SubscriptionLost):
                    async with client.listen(tools_list_changed=True) as changes:
                        self._stale.set()
                        async for _ in changes:
                            self._stale.set()
                await anyio.sleep(_LISTEN_AGAIN_SECONDS)

    async def _follow_tools(self, client: Client) -> None:
        while True:
            await self._stale.wait()
            self._stale.clear()
            try:
                with anyio.fail_after(self._startup_timeout):
                    self.tools = await _list_tools(client)
            except Exception as error:  # noqa: BLE001 (as in `call`)
                reason = self._redactor.message(self._explain(error))
                log.warning("%s: keeping its old list of tools: %s", self._name, reason)
            else:
                self._report()

    async def _on_message(self, message: object) -> None:
        if isinstance(message, ToolListChangedNotification):
            self._stale.set()

    def _on_stderr(self, line: str) -> None:
        line = self._redactor.text(line)[:_TAIL_LINE_LENGTH]
        self.stderr.append(line)
        log.debug("%s: %s", self._name, line)

    def _on_http_status(self, error: str | None) -> None:
        self._http_error = error
        # After a refused post, the SDK's SSE transport sends no more and fails no request.
        if error and self._speaks(RemoteTransport.SSE):
            self._end(f"answered {error}")

    def _speaks(self, transport: RemoteTransport) -> bool:
        return isinstance(self._endpoint, Address) and self._endpoint.transport is transport

    def _explain(self, error: BaseException) -> str:
        match error:
            case Failure():
                return str(error)
            case ConnectionClosedError(__cause__=Exception() as cause):
                return self._explain(cause)
            case ConnectionClosedError():
                return "closed the connection"
            case MCPError():
                return f"answered {self._http_error or f'error {error.code}'}: {error.message}"
            case httpx2.HTTPStatusError():
                return f"answered {describe_status(error.response)}"
            case httpx2.ConnectError():
                return f"cannot be reached: {error}"
            case httpx2.TransportError():
                return f"lost the connection: {str(error) or type(error).__name__}"
        return f"failed with {type(error).__name__}: {error}".removesuffix(": ")


class _Watched(ObjectReceiveStream[Any]):
    """Tells when the server has said its last, which the SDK shows only by failing a request."""

    def __init__(self, stream: Any, on_end: Callable[[], None]) -> None:
        self._stream = stream
        self._on_end = on_end

    async def receive(self) -> Any:
        try:
            return await self._stream.receive()
        except anyio.EndOfStream:
            self._on_end()
            raise

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _list_tools(client: Client) -> list[Tool]:
    tools: list[Tool] = []
    cursor = None
    followed: set[str | None] = set()
    for _ in range(_MAX_PAGES):
        # An empty cursor leads on like any other. Some servers put one on their last page,
        # though, and then refuse it or start again.
        try:
            page = await client.list_tools(cursor=cursor)
        except MCPError as error:
            if cursor == "" and error.code == INVALID_PARAMS:
                return tools
            raise
        if cursor == "" and page.tools == tools[: len(page.tools)] and page.next_cursor in followed:
            return tools
        tools += page.tools
        followed.add(page.next_cursor)
        if (cursor := page.next_cursor) is None:
            return tools
    raise Failure("serverError", f"lists its tools on more than {_MAX_PAGES} pages")


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
