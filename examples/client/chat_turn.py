"""Stream one turn of a new session, and ask before each tool call: python chat_turn.py URL TEXT

VS Code's agent needs GITHUB_TOKEN. For GitHub Enterprise, set GITHUB_API_URL too.
"""

import asyncio
import os
import sys

from ahp_client import AhpClient, ToolCall, TurnError
from ahp_types import ProtectedResourceMetadata


def get_token(resource: ProtectedResourceMetadata) -> str | None:
    is_github = resource.resource == os.environ.get("GITHUB_API_URL", "https://api.github.com")
    return os.environ.get("GITHUB_TOKEN") if is_github else None


def ask(call: ToolCall) -> bool:
    return input(f"\nAllow {call.title} with {call.input!r}? [y/N] ").lower().startswith("y")


async def main(url: str, prompt: str) -> None:
    async with (
        AhpClient(url, authenticate=get_token) as client,
        client.session(title=prompt[:40], approve=ask) as session,
    ):
        async for text in session.prompt(prompt).text_stream:
            print(text, end="", flush=True)
        print("\n[complete]")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        asyncio.run(main(sys.argv[1], sys.argv[2]))
    except TurnError as error:
        sys.exit(f"\n{error}")
