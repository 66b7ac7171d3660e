"""One load on the host, with a store, from clients in a process of their own.

`python -m benchmarks.host_load WORKLOAD SIZE time|memory` prints the host's figures as JSON.
"""

import asyncio
import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path

import ahp_types as ahp
from ahp_client import AhpClient
from ahp_host import Host, Turn

_LONG_TURN = 2000
_SHORT_TURN = 20
_PIECE = 64


async def agent(turn: Turn) -> AsyncIterator[str]:
    for number in range(int(turn.text)):
        yield f"{number:0{_PIECE}}"


async def followers(url: str, count: int) -> None:
    """Each client must get the whole turn, and none may be dropped."""
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(AhpClient(url, backoff=None)) for _ in range(count)
        ]
        session = await stack.enter_async_context(clients[0].session())
        chats = [
            await stack.enter_async_context(client.subscribe(session.chat.resource, ahp.ChatState))
            for client in clients
        ]
        reply = await session.prompt(str(_LONG_TURN))
        assert len(reply.text) == _LONG_TURN * _PIECE
        for chat in chats:
            assert await chat.wait_for(lambda state: state.turns) == session.chat


async def sessions(url: str, count: int) -> None:
    async with AhpClient(url, backoff=None) as client:
        for _ in range(count):
            async with client.session() as session:
                reply = await session.prompt(str(_SHORT_TURN))
                assert len(reply.text) == _SHORT_TURN * _PIECE
        assert len((await client.list_sessions()).items) == count


async def measure(workload: str, size: str, what: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Host(agent, store=Path(folder, "sessions.db")) as host:
            command = (sys.executable, "-m", "benchmarks.host_load", workload, size, "clients")
            pipe = asyncio.subprocess.PIPE
            clients = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
            assert clients.stdout is not None
            await clients.stdout.readline()
            url = await host.listen()
            if what == "memory":
                tracemalloc.start()
            wall = time.perf_counter()
            cpu = time.process_time()
            await clients.communicate(url.encode())
            times = [time.perf_counter() - wall, time.process_time() - cpu]
            assert clients.returncode == 0
            print(json.dumps(tracemalloc.get_traced_memory()[1:] if what == "memory" else times))


def main(workload: str, size: str, what: str) -> None:
    if what == "clients":
        print("ready", flush=True)
        load = {"followers": followers, "sessions": sessions}[workload]
        asyncio.run(load(input(), int(size)))
    else:
        asyncio.run(measure(workload, size, what))


if __name__ == "__main__":
    main(*sys.argv[1:])
