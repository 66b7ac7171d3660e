"""A local server's process, as a transport for the SDK.

The SDK's own tells no exit status, misses a crash while a child holds the pipes, and leaves the
children of a server that exits by itself.
"""

import asyncio
import json
import math
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, Self, cast

import anyio
from anyio.abc import ObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from ahp_client.mcp._config import Program
from ahp_client.mcp._errors import Failure

MAX_MESSAGE_SIZE = 64 * 2**20
_MAX_STDERR_LINE = 64 * 2**10
_GRACE_SECONDS = 2
_STDIN, _STDOUT, _STDERR = 0, 1, 2


class _Lines:
    """Splits bytes into lines. A line over the limit is dropped whole, and reported as `None`."""

    def __init__(self, limit: int, on_line: Callable[[str | None], None]) -> None:
        self._limit = limit
        self._on_line = on_line
        self._line: bytearray | None = bytearray()

    def feed(self, data: bytes) -> None:
        for index, piece in enumerate(data.split(b"\n")):
            if index:
                self.end_line()
            if self._line is not None:
                self._line += piece
                if len(self._line) > self._limit:
                    self._line = None
                    self._on_line(None)

    def end_line(self) -> None:
        line, self._line = self._line, bytearray()
        if line and (text := line.decode(errors="replace").rstrip()):
            self._on_line(text)


class _Input(ObjectSendStream[SessionMessage]):
    """Sending never waits, so a cancellation is on its way before the caller goes on."""

    def __init__(self, pipe: asyncio.WriteTransport) -> None:
        self._pipe = pipe

    async def send(self, item: SessionMessage) -> None:
        if self._pipe.is_closing():
            raise anyio.BrokenResourceError
        text = item.message.model_dump_json(by_alias=True, exclude_unset=True)
        self._pipe.write(text.encode() + b"\n")

    async def aclose(self) -> None:
        self._pipe.close()


class Process(asyncio.SubprocessProtocol):
    """Leads a process group of its own, which ends with it."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, on_stderr: Callable[[str], None]) -> None:
        self._on_stderr = on_stderr
        self._pipes = {
            _STDOUT: _Lines(MAX_MESSAGE_SIZE, self._on_stdout_line),
            _STDERR: _Lines(_MAX_STDERR_LINE, self._on_stderr_line),
        }
        loop = asyncio.get_running_loop()
        self._exited: asyncio.Future[None] = loop.create_future()
        self._drained: asyncio.Future[None] = loop.create_future()
        self._has_group = True
        self._fault: str | None = None
        self._sweep: asyncio.TimerHandle | None = None

    @classmethod
    async def start(cls, program: Program, on_stderr: Callable[[str], None]) -> Self:
        merged = get_default_environment() | dict(program.env)
        env = {name: value for name, value in merged.items() if value is not None}
        command = program.command
        if sys.platform == "win32":
            # Windows finds `npx.cmd` only by its whole name.
            command = shutil.which(command, path=env.get("PATH")) or command
        if not program.cwd.is_dir():
            raise Failure("unavailable", f"cannot start: {program.cwd} is not a folder")
        try:
            _, process = await asyncio.get_running_loop().subprocess_exec(
                lambda: cls(on_stderr),
                *(command, *program.args),
                env=env,
                cwd=program.cwd,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Failure("unavailable", f"cannot start {program.command}: {reason}") from None
        return process

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        yield self._messages, self._input

    def describe_end(self) -> str:
        """Why it stopped speaking. Ask after `aclose`."""
        status = self._transport.get_returncode()
        if self._fault or status is None:
            return self._fault or "closed its output"
        return f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"

    async def aclose(self, *, is_hung: bool) -> None:
        """Close its input, then ask it to end, then end it. Cancelling skips to the last step."""
        try:
            await self._input.aclose()
            await asyncio.wait([self._exited], timeout=0 if is_hung else _GRACE_SECONDS)
            if not self._exited.done():
                self._fault = self._fault or "closed its output"
                self._signal_group(kill=False)
            await asyncio.wait([self._exited, self._drained], timeout=_GRACE_SECONDS)
        finally:
            self._signal_group(kill=True)
            try:
                await asyncio.wait([self._exited, self._drained], timeout=_GRACE_SECONDS)
            finally:
                self._end_group()
                self._transport.close()
                self._messages.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        pipe = self._transport.get_pipe_transport(_STDIN)
        self._input = _Input(cast(asyncio.WriteTransport, pipe))
        self._deliver, self._messages = anyio.create_memory_object_stream[SessionMessage](math.inf)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._pipes[fd].feed(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDIN:
            return
        self._pipes.pop(fd).end_line()
        if fd == _STDOUT:
            self._deliver.close()
        if not self._pipes:
            self._drained.set_result(None)

    def process_exited(self) -> None:
        self._exited.set_result(None)
        # Its children may hold the pipes open, and what it wrote last may still be in them.
        self._signal_group(kill=False)
        self._sweep = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._end_group)

    def _end_group(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        self._signal_group(kill=True)
        self._deliver.close()

    def _signal_group(self, *, kill: bool) -> None:
        """A group that is gone is never signalled again: its number may have a new owner."""
        if not self._has_group:
            return
        pid = self._transport.get_pid()
        self._has_group = not kill
        if sys.platform == "win32":
            if not self._exited.done():
                command = ["taskkill", "/F", "/T", "/PID", str(pid)]
                subprocess.run(command, capture_output=True, check=False)
        else:
            try:
                os.killpg(pid, signal.SIGKILL if kill else signal.SIGTERM)
            except (ProcessLookupError, PermissionError):
                self._has_group = False

    def _on_stdout_line(self, line: str | None) -> None:
        if line is None:
            self._fault = f"sent a message of more than {MAX_MESSAGE_SIZE // 2**20} MiB"
            self._deliver.close()
            return
        try:
            message = jsonrpc_message_adapter.validate_python(json.loads(line), by_name=False)
        except (ValueError, RecursionError):
            # Many servers print a banner or their logs to the wrong stream.
            self._on_stderr_line(line if len(line) <= _MAX_STDERR_LINE else None)
        else:
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                self._deliver.send_nowait(SessionMessage(message))

    def _on_stderr_line(self, line: str | None) -> None:
        self._on_stderr("[a very long line]" if line is None else line)
