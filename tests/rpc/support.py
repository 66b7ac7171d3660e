"""An endpoint with raw methods, for the peer's tests. Run as a program, it serves stdio."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager

from ahp_types._jsonrpc import Cancellation, Endpoint, memory_pair


class Raw(Endpoint):
    _cancellation = Cancellation("cancel")

    def __init__(self, **options):
        super().__init__(**options)
        self.seen = []
        self.release = asyncio.Event()

    async def on_request(self, method, params):
        handler = getattr(self, f"do_{method}", None)
        return await (handler(params) if handler else super().on_request(method, params))

    async def on_notification(self, method, params):
        if handler := getattr(self, f"do_{method}", None):
            await handler(params)

    async def do_echo(self, params):
        return params

    async def do_note(self, params):
        await asyncio.sleep(params.get("after", 0))
        self.seen.append(params["text"])

    async def do_seen(self, params):
        return self.seen

    async def do_wait(self, params):
        self.seen.append("waiting")
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.seen.append("cancelled")
            raise

    async def do_relay(self, params):
        result = await self.request(params["method"], params.get("params"))
        self.seen.append(result)
        return result

    async def do_fail(self, params):
        raise KeyError("private")

    async def do_big(self, params):
        return "x" * params["size"]

    async def do_close(self, params):
        await self.aclose()

    async def do_noise(self, params):
        print("from print")
        os.write(1, b"from the descriptor\n")
        await asyncio.to_thread(subprocess.run, ["sh", "-c", "echo from a child; cat"], check=True)

    async def do_die(self, params):
        print("x" * 100_000, "last words", file=sys.stderr, flush=True)
        os._exit(3)

    async def do_exit(self, params):
        sys.exit(params["status"])

    async def do_fork(self, params):
        child = await asyncio.to_thread(subprocess.Popen, ["sleep", "60"])
        return [os.getpid(), child.pid]


@asynccontextmanager
async def joined(left=None, right=None):
    ours, theirs = memory_pair()
    left = left or Raw()
    right = right or Raw()
    async with left.connect(ours), right.connect(theirs):
        yield left, right


@asynccontextmanager
async def facing(endpoint):
    """The other end of an endpoint's connection, as a bare transport."""
    ours, theirs = memory_pair()
    async with endpoint.connect(theirs):
        yield ours
        await ours.aclose()


def message(method, params=None, **more):
    params = {} if params is None else {"params": params}
    return {"jsonrpc": "2.0", "method": method, **params, **more}


def frame(method, params=None, **more):
    return json.dumps(message(method, params, **more))


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.001)


async def settled():
    for _ in range(3000):
        await asyncio.sleep(0)


if __name__ == "__main__":
    print("a banner")
    asyncio.run(Raw().serve_stdio(framing=sys.argv[1]))
