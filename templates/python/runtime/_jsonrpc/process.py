"""A child process as a transport."""

import asyncio
import codecs
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self, cast

from .errors import ConnectionClosedError, TransportError
from .framing import Framer
from .pipes import GRACE_SECONDS, Pipes

_STDIN, _STDOUT, _STDERR = range(3)
_STDERR_KEPT = 2000


class Process(Pipes, asyncio.SubprocessProtocol):
    """It leads a process group of its own, which ends with it."""

    _child: asyncio.SubprocessTransport

    def __init__(
        self, name: str, framer: Framer, on_stderr: Callable[[str], object]
    ) -> None:
        super().__init__(framer)
        self._name = name
        self._on_stderr = on_stderr
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._stderr_tail = ""
        self._loop = asyncio.get_running_loop()
        self._exited: asyncio.Future[None] = self._loop.create_future()
        self._finished: asyncio.Future[None] = self._loop.create_future()
        self._deadline: asyncio.TimerHandle | None = None

    @classmethod
    async def start(
        cls,
        command: Sequence[str | os.PathLike[str]],
        framer: Framer,
        on_stderr: Callable[[str], object],
        cwd: str | os.PathLike[str] | None,
        env: Mapping[str, str] | None,
    ) -> Self:
        name, *arguments = (os.fspath(each) for each in command)
        program = name
        if sys.platform == "win32":
            # Windows finds `npx.cmd` only by its whole name.
            program = shutil.which(name) or name
        process = cls(name, framer, on_stderr)
        try:
            await process._loop.subprocess_exec(
                lambda: process,
                program,
                *arguments,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            raise TransportError(
                f"cannot start {name}: {error}", permanent=True
            ) from None
        return process

    async def aclose(self) -> None:
        """Close its input, then ask it to end, then end it. Cancelling skips to the last step."""
        self._mark_closed()
        try:
            self._writer.close()
            self._reader.resume_reading()
            await asyncio.wait([self._exited], timeout=GRACE_SECONDS)
            self._stop(force=False)
            await asyncio.wait([self._finished], timeout=GRACE_SECONDS)
        finally:
            self._stop(force=True)
            try:
                await asyncio.wait([self._exited], timeout=GRACE_SECONDS)
            finally:
                if self._deadline:
                    self._deadline.cancel()
                if self._writer.get_write_buffer_size():
                    self._writer.abort()
                self._child.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._child = cast(asyncio.SubprocessTransport, transport)
        self._writer = cast(Any, self._child.get_pipe_transport(_STDIN))
        self._reader = cast(Any, self._child.get_pipe_transport(_STDOUT))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDERR:
            text = self._decoder.decode(data)
            self._stderr_tail = (self._stderr_tail + text)[-_STDERR_KEPT:]
            self._on_stderr(text)
        elif self._exited.done():
            # No more can come than the pipe holds, and all of it is wanted before the end.
            self.data_received(data)
            self._reader.resume_reading()
        elif not self._is_closed:
            self.data_received(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDIN:
            self.resume_writing()
        if fd != _STDERR:
            self._expect_end()

    def process_exited(self) -> None:
        # What it started would outlive it, and may hold the pipes open.
        self._stop(force=True)
        self._exited.set_result(None)
        self._reader.resume_reading()
        self._expect_end()

    def connection_lost(self, exc: Exception | None) -> None:
        self._finished.set_result(None)
        self._report_end()

    def _expect_end(self) -> None:
        """Wait a moment for the exit status and the last output, which come in any order."""
        if not (self._deadline or self._is_closed):
            self._deadline = self._loop.call_later(GRACE_SECONDS, self._report_end)

    def _report_end(self) -> None:
        status = self._child.get_returncode()
        if status is None:
            reason = f"{self._name} closed its input or output"
        elif status < 0:
            reason = f"{self._name} was ended by signal {-status}"
        else:
            reason = f"{self._name} exited with status {status}"
        if tail := self._stderr_tail.strip():
            reason += f"; its standard error ends with:\n{tail}"
        self.end_input(
            ConnectionClosedError(reason) if status == 0 else TransportError(reason)
        )

    def _stop(self, *, force: bool) -> None:
        if self._exited.done():
            # Its number may have a new owner by now.
            return
        pid = self._child.get_pid()
        if sys.platform == "win32":
            if self._child.get_returncode() is None:
                command = ["taskkill", "/F", "/T", "/PID", str(pid)]
                subprocess.run(command, capture_output=True, check=False)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL if force else signal.SIGTERM)
