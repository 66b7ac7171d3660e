"""Several real clients in one session of the real host, whose actions cross on the way."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, TurnCancelledError
from ahp_host import Host, ToolError
from tests.client.host.support import echo, talking


async def test_prompts_that_two_clients_send_at_once_both_run():
    async with (
        talking(echo) as (host, one),
        AhpClient(host.connect) as client,
        client.session(one.uri) as two,
    ):
        replies = await asyncio.gather(one.prompt("a"), two.prompt("b"), one.prompt("c"))
        assert [reply.text for reply in replies] == ["a", "b", "c"]


async def crowd(seed):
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
            else:
                assert taken[text] == 1, seed

    async with Host(agent) as host, AsyncExitStack() as stack:
        sessions = {}
        uri = None
        for name in "abc":
            client = await stack.enter_async_context(AhpClient(host.connect))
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
async def test_three_clients_that_prompt_steer_and_cancel(caplog):
    for seed in range(40):
        await crowd(seed)
        # A refusal is logged if whoever sent the action was cancelled before it came.
        assert [each for each in caplog.messages if "rolled back" not in each] == [], seed
