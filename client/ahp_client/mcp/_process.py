"""A local server's process, as a transport for the SDK.

The SDK's own tells no exit status, misses a crash while a child holds the pipes, and leaves the
children of a server that exits by itself.
"""

import asyncio
import json
import math
import shutil
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.abc import ObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from ahp_client.mcp._child import STDERR, STDOUT, Child
from ahp_client.mcp._config import Program
from ahp_client.mcp._errors import Failure

MAX_MESSAGE_SIZE = 64 * 2**20
_MAX_STDERR_LINE = 64 * 2**10
_GRACE_SECONDS = 2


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
        line = self._line
        self._line = bytearray()
        if line and (text := line.decode(errors="replace").rstrip()):
            self._on_line(text)


class _Input(ObjectSendStream[SessionMessage]):
    """Sending never waits, so a cancellation is on its way before the caller goes on."""

    def __init__(self, child: Child) -> None:
        self._child = child

    async def send(self, item: SessionMessage) -> None:
        if not self._child.takes_input:
            raise anyio.BrokenResourceError
        text = item.message.model_dump_json(by_alias=True, exclude_unset=True)
        self._child.write(text.encode() + b"\n")

    async def aclose(self) -> None:
        self._child.close_input()


class Process:
    """Starts when it is made. Its process group ends with it."""

    def __init__(self, program: Program, on_stderr: Callable[[str], None]) -> None:
        self._on_stderr = on_stderr
        self._pipes = {
            STDOUT: _Lines(MAX_MESSAGE_SIZE, self._on_stdout_line),
            STDERR: _Lines(_MAX_STDERR_LINE, self._on_stderr_line),
        }
        loop = asyncio.get_running_loop()
        self._exited: asyncio.Future[None] = loop.create_future()
        self._drained: asyncio.Future[None] = loop.create_future()
        self._fault: str | None = None
        self._sweep: asyncio.TimerHandle | None = None
        if not program.cwd.is_dir():
            raise Failure("unavailable", f"cannot start: {program.cwd} is not a folder")
        env = _environment(program)
        try:
            self._child = Child([_executable(program, env), *program.args], env, program.cwd, self)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Failure("unavailable", f"cannot start {program.command}: {reason}") from None
        self._input = _Input(self._child)
        self._deliver, self._messages = anyio.create_memory_object_stream[SessionMessage](math.inf)

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Any]:
        yield self._messages, self._input

    def describe_end(self) -> str:
        """Why it stopped speaking. Ask after `aclose`."""
        status = self._child.status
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
                self._child.signal_group(kill=False)
            await asyncio.wait([self._exited, self._drained], timeout=_GRACE_SECONDS)
        finally:
            self._child.signal_group(kill=True)
            try:
                await asyncio.wait([self._exited, self._drained], timeout=_GRACE_SECONDS)
            finally:
                self._end_group()
                self._messages.close()

    def on_output(self, stream: int, data: bytes) -> None:
        self._pipes[stream].feed(data)

    def on_output_end(self, stream: int) -> None:
        self._pipes.pop(stream).end_line()
        if stream == STDOUT:
            self._deliver.close()
        if not self._pipes:
            self._drained.set_result(None)

    def on_exit(self) -> None:
        self._exited.set_result(None)
        # Its children may hold the pipes open, and what it wrote last may still be in them.
        self._child.signal_group(kill=False)
        self._sweep = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._end_group)

    def _end_group(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        self._child.signal_group(kill=True)
        self._deliver.close()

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


def _environment(program: Program) -> dict[str, str]:
    merged: dict[str, str | None] = {**get_default_environment()}
    for name, value in program.env:
        # On Windows, `Path` and `PATH` are one variable.
        merged[name.upper() if sys.platform == "win32" else name] = value
    return {name: value for name, value in merged.items() if value is not None}


def _executable(program: Program, env: dict[str, str]) -> str:
    """Windows finds `npx.cmd` only by its whole name, and ignores the child's folder and `PATH`."""
    command = program.command
    if sys.platform == "win32":
        if any(separator in command for separator in "/\\"):
            command = str(program.cwd / command)
        command = shutil.which(command, path=env.get("PATH")) or command
    return command
