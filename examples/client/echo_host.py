"""A host to try the client on. It prints its URL, then repeats each prompt until Ctrl-C."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from ahp_host import Host, Turn


async def echo(turn: Turn) -> AsyncIterator[str]:
    yield "You said: "
    yield turn.text


async def main() -> None:
    async with Host(echo) as host:
        print(await host.listen(), flush=True)
        await host.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main())
