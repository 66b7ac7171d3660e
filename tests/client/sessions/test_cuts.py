"""A prompt with a tool call, over connections that break at seeded points."""

import asyncio
import random
from collections import Counter

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, Tool, WebSocket
from tests.client.scripts import AT_ONCE, received
from tests.client.sessions.support import GITHUB, host_with, protect
from tests.client.test_reconnect import Fragile

WORDS = [f"{n} " for n in range(20)]


async def prompt_with_cuts(seed, websocket, replay_limit):
    chance, counts = random.Random(seed), Counter()
    # The first falls anywhere from the token to the turn's last frame. The others can fall in the
    # middle of a reconnect.
    lifetimes = [chance.randrange(2, 52), *(chance.randrange(6) for _ in range(seed % 3))]

    async def pause():
        for _ in range(chance.randrange(4)):
            await asyncio.sleep(0)

    async def stream(agent, words):
        agent.say("")
        for word in words:
            agent.more(word)
            await pause()

    async def script(agent):
        counts["turns"] += 1
        await stream(agent, WORDS)
        call = await agent.call("add", {"a": 2, "b": 3}, ask=True)
        await stream(agent, [call.content[0].text, *" it is."])

    async def add(a: int, b: int):
        counts["calls"] += 1
        await pause()
        return a + b

    async def approve(call):
        counts["approvals"] += 1
        await pause()
        return True

    async def get_token(resource):
        return "token"

    async with host_with(script, replay_limit=replay_limit) as host:
        protect(host, GITHUB)
        link = Fragile(WebSocket(await host.listen()) if websocket else host.connect, lifetimes)
        async with (
            AhpClient(link, backoff=AT_ONCE, authenticate=get_token) as client,
            client.session(tools=[Tool(add)], approve=approve) as session,
        ):
            turn = session.prompt("2 + 3")
            streamed = "".join([text async for text in turn.text_stream])
            assert streamed == (await turn).text == "".join(WORDS) + "\n\n5 it is.", seed
            assert session.chat == host.channels[session.chat.resource], seed
        assert sum(isinstance(each, ahp.SessionState) for each in host.channels.values()) == 1
    assert counts == {"turns": 1, "approvals": 1, "calls": 1}, seed
    assert link.cuts >= 1, seed
    return len(received(host, "reconnect"))


@pytest.mark.parametrize("websocket", [False, True])
@pytest.mark.parametrize("replay_limit", [1000, 3])
@pytest.mark.slow
async def test_a_prompt_survives_200_cuts(websocket, replay_limit):
    for seed in range(200):
        assert await prompt_with_cuts(seed, websocket, replay_limit) >= 1
        assert asyncio.all_tasks() == {asyncio.current_task()}, seed
