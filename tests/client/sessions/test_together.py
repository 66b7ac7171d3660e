"""Following other clients' turns, and steering."""

import asyncio
from contextlib import asynccontextmanager

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, TurnCancelledError
from ahp_client.sessions import _steering
from tests.client.scripts import received, start_turn, until
from tests.client.sessions.support import Agent, echo, endings, hang, talking


@asynccontextmanager
async def two_clients(script, **options):
    async with (
        talking(script, **options) as (host, theirs),
        AhpClient(host.connect) as client,
        client.session(theirs.uri) as mine,
    ):
        yield host, theirs, mine


async def test_the_turns_of_others_come_in_order_however_late_they_are_read():
    async with two_clients(echo) as (_, theirs, mine):
        await theirs.prompt("before")
        await mine._client.ping()
        turns = mine.follow()
        for session, text in [(theirs, "a"), (mine, "own"), (theirs, "b")]:
            await session._client.ping()
            await session.prompt(text)
        for text in "ab":
            turn = await anext(turns)
            assert (turn.message.text, (await turn).text) == (text, text)
        waiting = asyncio.ensure_future(anext(turns, "over"))
        await asyncio.sleep(0)
        await mine.aclose()
        assert await waiting == "over"


async def test_a_followed_turn_streams_and_is_decided_by_its_own_client():
    decided = asyncio.Event()

    async def script(agent):
        agent.say("Asking")
        return (await agent.confirm(agent.begin_call("shell"))).status

    async def approve(call):
        return await decided.wait()

    async with two_clients(script, approve=approve) as (_, theirs, mine):
        theirs.prompt("go")
        turn = await anext(mine.follow())
        assert await anext(turn.text_stream) == "Asking"
        await mine._client.ping()
        decided.set()
        assert [text async for text in turn.text_stream] == ["\n\nrunning"]


async def test_only_an_explicit_cancel_stops_anothers_turn():
    async with two_clients(hang) as (host, theirs, mine):
        running = theirs.prompt("")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(await anext(mine.follow()), 0.01)
        await mine.aclose()
        await mine._client.ping()
        assert endings(host, theirs) == []
        async with mine._client.session(theirs.uri) as again:
            await (await anext(again.follow())).cancel()
        with pytest.raises(TurnCancelledError):
            await running


async def steering_message(agent):
    await until(lambda: agent.host.channels[agent.chat].steering_message)
    return agent.host.channels[agent.chat].steering_message


async def test_the_running_turn_takes_each_steering_message():
    async def script(agent):
        agent.say("Go")
        for _ in range(2):
            await asyncio.sleep(0.02)  # Time enough for a second message to displace the first.
            pending = await steering_message(agent)
            agent.emit(ahp.ChatPendingMessageRemovedAction(kind="steering", id=pending.id))
            agent.more(f" {pending.message.text}")

    async with talking(script, {"validate": True}) as (_, session):
        turn = session.prompt("")
        await anext(turn.text_stream)
        steered = [session.steer("left"), session.steer("right")]
        assert [(await each).text for each in (turn, *steered)] == ["Go left right"] * 3
        assert {each.id for each in steered} == {turn.id}


async def test_a_turn_that_the_host_starts_for_the_message_is_ours():
    """As on VS Code's host. A queued prompt must not replace that turn."""

    async def script(agent):
        if agent.text == "later":
            return "last"
        agent.say("first")
        pending = await steering_message(agent)
        agent.emit(ahp.ChatTurnCompleteAction(turn_id=agent.id, duration=1))
        await asyncio.sleep(0.02)
        start = start_turn(pending.message.text, "next")
        start.queued_message_id = pending.id
        agent.emit(start)
        second = Agent(agent.host, agent.chat, "next")
        second.say((await second.confirm(second.begin_call("shell"))).status)
        return agent.emit(ahp.ChatTurnCompleteAction(turn_id="next", duration=1))

    async with talking(script, approve=lambda call: True) as (host, session):
        turn, later = session.prompt(""), session.prompt("later")
        await anext(turn.text_stream)
        steered = session.steer("be brief")
        replies = [(await each).text for each in (turn, steered, later)]
        assert (replies, steered.id) == (["first", "running", "last"], "next")
        assert endings(host, session) == ["complete"] * 3


@pytest.mark.parametrize("fate", ["ignored", "displaced"])
async def test_a_message_that_no_turn_takes_becomes_a_prompt(monkeypatch, fate):
    monkeypatch.setattr(_steering, "_SECONDS_AFTER_THE_TURN", 0.01)

    async def script(agent):
        agent.say(agent.text)
        if agent.text == "first":
            pending = await steering_message(agent)
            if fate == "displaced":
                other = {"kind": "steering", "id": "other"}
                agent.emit(ahp.ChatPendingMessageSetAction(**other, message=pending.message))
                agent.emit(ahp.ChatPendingMessageRemovedAction(**other))

    async with talking(script) as (host, session):
        assert (await session.steer("idle")).text == "idle"
        assert len(received(host, "dispatchAction")) == 1
        await anext(session.prompt("first").text_stream)
        assert (await session.steer("late")).text == "late"
        assert session.chat.steering_message is None


@pytest.mark.parametrize("cancelled", ["message", "turn"])
async def test_cancelling_withdraws_a_waiting_message(monkeypatch, cancelled):
    monkeypatch.setattr(_steering, "_SECONDS_AFTER_THE_TURN", 0.01)
    async with talking(hang) as (host, session):
        turn = session.prompt("")
        await anext(turn.text_stream)
        steered = session.steer("never")
        await until(lambda: host.channels[session.chat.resource].steering_message)
        (steered if cancelled == "message" else turn).cancel()
        with pytest.raises(TurnCancelledError):
            await steered
        await session._client.ping()
        assert host.channels[session.chat.resource].steering_message is None
        assert turn.is_done == (cancelled == "turn")
