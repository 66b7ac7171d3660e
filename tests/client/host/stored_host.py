"""A host with a store, in a process of its own: `stored_host.py STORE PORT`. Prints its URL."""

import asyncio
import sys

from ahp_host import Host, ToolDeniedError

TOKEN = "a-token-that-outlives-the-process"


async def agent(turn):
    if turn.text == "stream":
        for number in range(200):
            yield f"{number} "
        async with turn.tool_call("count", confirm=False) as call:
            call.complete("x" * 20_000)
        yield "done"
        return
    for word in ("One ", "two ", "three"):
        yield word
    if turn.text == "tool":
        try:
            async with turn.tool_call("remove", {"path": "build"}) as call:
                call.complete({"removed": 3})
        except ToolDeniedError:
            yield "Kept."
        yield f"Hello, {await turn.ask('Name?')}."
        turn.add_usage(input_tokens=2, output_tokens=3)
    elif turn.text == "hang":
        await asyncio.Future()


async def main(store, port):
    async with Host(agent, store=store) as host:
        print(await host.listen(int(port), token=TOKEN), flush=True)
        await host.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
