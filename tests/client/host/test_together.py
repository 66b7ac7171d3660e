"""Several real clients in one session of the real host, whose actions cross on the way."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, ConnectionLostError, TurnCancelledError
from ahp_host import Host, Limits, ToolError
from tests.client.host.support import echo, talking
from tests.client.scripts import AT_ONCE
from tests.client.test_reconnect import Fragile


async def test_prompts_that_two_clients_send_at_once_both_run():
    async with (
        talking(echo) as (host, one),
        AhpClient(host.connect) as client,
        client.session(one.uri) as two,
    ):
        replies = await asyncio.gather(one.prompt("a"), two.prompt("b"), one.prompt("c"))
        assert [reply.text for reply in replies] == ["a", "b", "c"]


async def crowd(seed, cuts):
    chance = random.Random(seed)
    taken = Counter()

    async def pause(most):
        for _ in range(chance.randrange(most)):
            await asyncio.sleep(0)

    async def agent(turn):
        taken[turn.text] += 1
        yield turn.text
        await pause(20)
        with suppress(ToolError):
            await turn.call_client_tool("look", confirm=chance.random() < 0.5)
        if chance.random() < 0.5:
            await turn.ask("Who?")
        if chance.random() < 0.5 and (steering := turn.take_steering()):
            taken[steering.text] += 1
        await pause(20)

    async def look():
        await pause(10)

    async def approve(call):
        await pause(10)
        return chance.random() < 0.8

    async def answer(request):
        await pause(10)
        return "me"

    async def user(name, session):
        for number in range(6):
            text = f"{name}{number}"
            send = session.steer if chance.random() < 0.3 else session.prompt
            await pause(40)
            turn = send(text)
            if chance.random() < 0.4:
                await pause(120)
                await turn.cancel()
            try:
                await turn
            except TurnCancelledError:
                assert taken[text] <= 1, seed
            except ConnectionLostError:
                assert cuts and send == session.steer, seed
            else:
                assert taken[text] == 1, seed

    limits = Limits(replay_actions=chance.choice([3, 1000]))
    async with Host(agent, limits=limits) as host, AsyncExitStack() as stack:
        sessions = {}
        uri = None
        for name in "abc":
            link = Fragile(host.connect, [chance.randrange(10, 120) for _ in range(cuts)])
            client = await stack.enter_async_context(AhpClient(link, backoff=AT_ONCE))
            tools = [] if sessions else [look]
            joining = client.session(uri, tools=tools, approve=approve, answer=answer)
            sessions[name] = await stack.enter_async_context(joining)
            uri = sessions[name].uri
        await asyncio.gather(*(user(name, session) for name, session in sessions.items()))
        last = await sessions["a"].prompt("last")
        assert last.text == "last", seed
        assert host.state(uri, ahp.SessionState).input_needed is None, seed
    assert set(taken.values()) == {1}, seed


@pytest.mark.slow
@pytest.mark.parametrize("cuts", [0, 4])
async def test_three_clients_that_prompt_steer_and_cancel(cuts, caplog):
    for seed in range(40):
        await crowd(seed, cuts)
        # A refusal is logged if whoever sent the action was cancelled before it came.
        assert [each for each in caplog.messages if "rolled back" not in each] == [], seed
