"""List a host's sessions: python list_sessions.py URL"""

import asyncio
import sys

from ahp_client import AhpClient


async def main(url: str) -> None:
    async with AhpClient(url) as client:
        for session in await client.all_sessions():
            print(session.resource, session.provider, session.title, sep="\t")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1]))
