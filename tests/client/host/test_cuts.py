"""A prompt to the real host, over connections that break at seeded points."""

import asyncio
import random
from collections import Counter

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, WebSocket
from ahp_host import Host, Limits
from tests.client.host.support import answer_of
from tests.client.scripts import AT_ONCE
from tests.client.test_reconnect import Fragile

WORDS = [f"{n} " for n in range(20)]


async def prompt_with_cuts(seed, websocket, replay_actions, store):
    chance, counts = random.Random(seed), Counter()
    # The first falls anywhere from the session's making to the turn's last frame. The others can
    # fall in the middle of a reconnect.
    lifetimes = [chance.randrange(2, 70), *(chance.randrange(6) for _ in range(seed % 3))]

    async def pause():
        for _ in range(chance.randrange(4)):
            await asyncio.sleep(0)

    async def agent(turn):
        counts["turns"] += 1
        for word in WORDS:
            yield word
            await pause()
        async with turn.tool_call("own"):
            counts["own calls"] += 1
        yield (await turn.call_client_tool("add", {"a": 2, "b": 3})).text
        yield f" {await turn.ask('Who?')}"

    async def add(a: int, b: int):
        counts["calls"] += 1
        await pause()
        return a + b

    async def approve(call):
        counts["approvals"] += 1
        await pause()
        return True

    async def answer(request):
        counts["answers"] += 1
        return "me"

    async with Host(agent, limits=Limits(replay_actions=replay_actions), store=store) as host:
        link = Fragile(WebSocket(await host.listen()) if websocket else host.connect, lifetimes)
        async with (
            AhpClient(link, backoff=AT_ONCE) as client,
            client.session(tools=[add], approve=approve, answer=answer) as session,
        ):
            turn = session.prompt("2 + 3")
            streamed = "".join([text async for text in turn.text_stream])
            await turn
            state = host.state(session.chat.resource, ahp.ChatState)
            assert session.chat == state, seed
            assert answer_of(state.turns[0]) == "".join(WORDS) + "5 me", seed
            assert streamed.split() == answer_of(state.turns[0]).split(), seed
        assert host.state("ahp-root://", ahp.RootState).active_sessions == 1, seed
    assert counts == {"turns": 1, "approvals": 2, "own calls": 1, "calls": 1, "answers": 1}, seed
    assert link.cuts >= 1, seed


@pytest.mark.parametrize("websocket", [False, True])
@pytest.mark.parametrize("replay_actions", [1000, 3])
@pytest.mark.slow
async def test_a_prompt_survives_200_cuts(websocket, replay_actions, tmp_path):
    for seed in range(200):
        store = tmp_path / f"{seed}.db" if seed % 10 == 0 else None
        await prompt_with_cuts(seed, websocket, replay_actions, store)
        assert asyncio.all_tasks() == {asyncio.current_task()}, seed
