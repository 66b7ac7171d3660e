"""A child process whose pipes are served by threads.

asyncio's own cannot start under the selector event loop on Windows, which Jupyter and uvicorn use.
"""

import asyncio
import os
import queue
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

STDOUT = 1
STDERR = 2

if sys.platform == "win32":
    # Out of reach of the console's Ctrl-C, and with no window of its own.
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0


class Listener(Protocol):
    """Each method is called on the event loop."""

    def on_output(self, stream: int, data: bytes, /) -> None: ...
    def on_output_end(self, stream: int, /) -> None: ...
    def on_exit(self) -> None: ...


class Child:
    """Leads a process group of its own."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], cwd: Path, listener: Listener
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._listener = listener
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._has_group = True
        self.takes_input = True
        self._process = process = subprocess.Popen(
            _batch_line(command) if _is_batch_file(command[0]) else command,
            env=env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=_CREATION_FLAGS,
        )
        _start(self._write, process.stdin)
        _start(self._read, STDOUT, process.stdout)
        _start(self._read, STDERR, process.stderr)
        _start(self._wait)

    @property
    def status(self) -> int | None:
        return self._process.returncode

    def write(self, data: bytes) -> None:
        """It never waits."""
        self._input.put(data)

    def close_input(self) -> None:
        self.takes_input = False
        self._input.put(None)

    def signal_group(self, *, kill: bool) -> None:
        """A group that is gone is never signalled again: its number may have a new owner."""
        if not self._has_group:
            return
        self._has_group = not kill
        if sys.platform == "win32":
            if self.status is None:
                command = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(
                    command, capture_output=True, check=False, creationflags=_CREATION_FLAGS
                )
        else:
            try:
                os.killpg(self._process.pid, signal.SIGKILL if kill else signal.SIGTERM)
            except (ProcessLookupError, PermissionError):
                self._has_group = False

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._input.get()) is not None:
                pipe.write(data)
                pipe.flush()
        self.takes_input = False

    def _read(self, stream: int, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := os.read(pipe.fileno(), 2**16):
                # One piece at a time, or a server could write faster than the loop reads.
                taken = threading.Event()
                self._tell(self._listener.on_output, stream, data)
                self._tell(taken.set)
                while not (taken.wait(1) or self._loop.is_closed()):
                    pass
        self._tell(self._listener.on_output_end, stream)

    def _wait(self) -> None:
        self._process.wait()
        self._tell(self._listener.on_exit)

    def _tell(self, callback: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # The event loop is closed.
            self._loop.call_soon_threadsafe(callback, *arguments)


def _is_batch_file(program: str) -> bool:
    return sys.platform == "win32" and program.lower().endswith((".bat", ".cmd"))


def _batch_line(command: Sequence[str]) -> str:
    """Windows runs `npx.cmd` through `cmd.exe`, which would end an unquoted argument at an `&`."""
    return " ".join(map(_quoted_for_cmd, command))


def _quoted_for_cmd(argument: str) -> str:
    if re.fullmatch(r"[\w@+./:\\-]+", argument):
        return argument
    # Backslashes escape a quote that follows them. To `cmd.exe`, only `""` keeps a quote open.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""')
    return f'"{escaped}"'


def _start(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, name="ahp_client.mcp", daemon=True).start()
