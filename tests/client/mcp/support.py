"""Servers to test against, and control over time."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.responses import PlainTextResponse

from ahp_client.mcp import McpServers, ServersFile
from ahp_mcp_config import LocalServer, Settings
from tests.client.mcp.sdk_server import build

HERE = Path(__file__).parent
KEY = bytes(range(32))
CHAT = "ahp-chat:/sample"
SECRET = "s3cret-0123456789abcdef"
HEADERS = {"Authorization": f"Bearer {SECRET}"}


def servers_file(folder, *, key=KEY, chat=CHAT):
    return ServersFile(folder / "servers.json", key=key, chat=chat)


def plain(*args, quirks=(), listing=None, paging=None, **fields):
    options = {"quirks": quirks, **(paging or {})} | ({"tools": listing} if listing else {})
    script = ["-S", str(HERE / "plain_server.py"), json.dumps(options)]
    return LocalServer(command=sys.executable, args=[*script, *args], **fields)


def sdk():
    script = str(HERE / "sdk_server.py")
    return LocalServer(command=sys.executable, args=[script], env={"SAMPLE_KEY": SECRET})


def local(folder, servers, **options):
    return McpServers(folder, settings=Settings(mcp_servers=servers), **options)


def names(servers):
    return [tool.name for tool in servers.tools]


async def data(servers, tool, **arguments):
    result = await servers.call(tool, arguments)
    assert result.success, result.error
    return result.structured_content


async def reach(servers, name, state):
    await servers.wait_for(lambda _: servers.status()[name].state == state)


def starts(folder):
    path = folder / "starts"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def is_alive(pid):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


async def eventually(condition):
    """For what happens in another process. A test that never gets there fails as hung."""
    while not condition():
        await asyncio.sleep(0.01)


async def skip(seconds):
    """Move this loop's clock on, and let the timers that are due go off."""
    loop = asyncio.get_running_loop()
    time = loop.time
    loop.time = lambda: time() + seconds
    for _ in range(3):
        await asyncio.sleep(0)


@contextmanager
def closed_port():
    """Bound, so that nothing else can take it, and not listening."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Remote:
    """The SDK's server on loopback, in a thread. It wants `HEADERS`.

    `kind` is `http`, `sse`, or `old-http`, which has only the protocols with a handshake.
    """

    def __init__(self, kind):
        self.kind = kind
        self.transport = "sse" if kind == "sse" else "http"
        self.authorization = HEADERS["Authorization"]
        self.posted = []
        self.queries = set()
        self.forgotten = set()
        self.sessions = set()
        self._socket = socket.create_server(("127.0.0.1", 0))
        path = "sse" if kind == "sse" else "mcp"
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/{path}"
        self._app = build().sse_app() if kind == "sse" else build().streamable_http_app()
        config = uvicorn.Config(self._serve, interface="asgi3", log_config=None, ws="none")
        config.timeout_keep_alive = 600
        self._server = uvicorn.Server(config)
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="remote")

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def cut(self):
        """What a client sees of a crash."""
        self._loop.call_soon_threadsafe(self._cut)

    async def add_to(self, servers, name="sample", **options):
        options = {"transport": self.transport, "headers": HEADERS} | options
        return await servers.add(name, self.url, **options)

    def _cut(self):
        for connection in list(self._server.server_state.connections):
            connection.transport.abort()

    def _run(self):
        async def main():
            # Uvicorn's own loop polls for its end, which would slow every test.
            self._server.main_loop = self._closing.wait
            self._server.shutdown = shutdown
            await self._server.serve([self._socket])

        async def shutdown(sockets):
            self._server.servers[0].close()
            self._cut()
            await self._server.lifespan.shutdown()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(main())

    async def _serve(self, scope, receive, send):
        async def recording():
            message = await receive()
            with suppress(ValueError):
                self.posted.append(json.loads(message.get("body", b"")))
            return message

        app = self._app
        if scope["type"] == "http":
            headers = {name.decode(): value.decode() for name, value in scope["headers"]}
            self.queries.add(scope["query_string"])
            self.sessions.add(session := headers.get("mcp-session-id"))
            if headers.get("authorization") != self.authorization:
                app = PlainTextResponse("who are you?", 401)
            elif self.kind == "old-http" and headers.get("mcp-protocol-version", "") > "2026":
                app = PlainTextResponse("unknown version", 400)
            elif session and session in self.forgotten:
                app = PlainTextResponse("unknown session", 404)
        await app(scope, recording, send)
