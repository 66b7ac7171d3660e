"""Channels that end, or fall out of step, with no word from the host."""

import asyncio
import json

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, BadFrame, ChannelGoneError, Connected
from tests.client.scripts import (
    SESSION,
    TERMINAL,
    connected,
    data,
    following,
    next_event,
    output,
    received,
)

OTHER = "ahp-session:/other"


async def drain(subscription):
    return [update.kind async for update in subscription]


@pytest.mark.parametrize("follows_session", [True, False])
async def test_disposing_of_a_session_ends_what_follows_it(follows_session):
    async with connected() as (host, client):
        uris = [host.add_session(SESSION), *([SESSION] if follows_session else [])]
        bystander = await client.subscribe(host.add_session(OTHER), ahp.ChatState)
        ending = [await client.subscribe(uri) for uri in uris]
        waits = [*map(drain, ending), ending[0].wait_for(lambda state: False)]
        waiting = asyncio.gather(*waits, return_exceptions=True)
        await client.dispose_session(channel=SESSION)
        assert {type(each) for each in await waiting} == {ChannelGoneError}

        await bystander.dispatch(ahp.ChatIsReadChangedAction(is_read=True))
        await bystander.aclose()
        assert await drain(bystander) == ["snapshot", "action"]


@pytest.mark.parametrize("has_moved", [True, False])
async def test_a_chat_that_leaves_its_session_ends_unless_it_has_moved(has_moved):
    async with connected() as (host, client):
        uri = host.add_session(SESSION)
        async with client.subscribe(SESSION), client.subscribe(uri) as chat:
            if not has_moved:
                del host.channels[uri]
            host.emit(SESSION, ahp.SessionChatRemovedAction(chat=uri))
            await client.ping()
            if has_moved:
                await chat.dispatch(ahp.ChatIsReadChangedAction(is_read=True))
            else:
                with pytest.raises(ChannelGoneError):
                    await drain(chat)


async def test_a_session_ends_whether_another_client_disposes_of_it_or_the_host_says_nothing():
    async with connected() as (host, client), AhpClient(host.connect) as other:
        chats = [await client.subscribe(host.add_session(uri)) for uri in (OTHER, SESSION)]
        await other.dispose_session(channel=OTHER)
        with pytest.raises(ChannelGoneError):
            await drain(chats[0])
        host.notify = lambda *_: None
        await client.dispose_session(channel=SESSION)
        with pytest.raises(ChannelGoneError):
            await drain(chats[1])


async def test_disposing_of_a_terminal_ends_its_subscription_after_its_last_output():
    async with following() as (host, client, terminal):
        host.emit(TERMINAL, data("bye"))
        await client.dispose_terminal(channel=TERMINAL)
        assert (await anext(terminal)).action.data == "bye"
        with pytest.raises(ChannelGoneError):
            await anext(terminal)


@pytest.mark.parametrize("is_missing", [True, False])
async def test_a_channel_without_state_is_subscribed_to_again_after_a_replay(is_missing):
    logs = "ahp-otlp://logs"
    async with connected() as (host, client), client.events() as events:
        host.channels[logs] = None
        resume = host.commands["reconnect"]

        @host.command("reconnect")
        def resume_only_state(connection, params):
            if is_missing:
                del host.channels[logs]
            result = resume(connection, params)
            host.channels[logs] = None
            connection.subscriptions.discard(logs)
            return result

        async with client.subscribe(logs):
            host.cut()
            assert (await next_event(events, Connected)).resumed
            await client.ping()
            assert logs in host.connections[0].subscriptions


def send_action(host, channel, seq, text):
    params = {"channel": channel, "serverSeq": seq, "action": ahp.encode(data(text))}
    frame = {"jsonrpc": "2.0", "method": "action", "params": params}
    host.connections[0].send_raw(json.dumps(frame))


@pytest.mark.parametrize("strays", [1, 3])
async def test_a_number_from_the_far_future_is_reported_and_the_channel_fetched(strays):
    async with following() as (host, client, terminal), client.events() as events:
        for number in range(strays):
            send_action(host, TERMINAL, 10**15 + number, "?")
        host.emit(TERMINAL, data("a"))
        assert "came after 1000000000000" in str((await next_event(events, BadFrame)).error)
        host.emit(TERMINAL, data("b"))
        await terminal.wait_for(lambda state: output(state) == "ab")


async def test_such_a_number_does_not_move_the_replay_point_for_good():
    async with following() as (host, client, terminal), client.events() as events:
        send_action(host, "ahp-terminal:/other", 10**15, "?")
        host.emit(TERMINAL, data("a"))
        await terminal.wait_for(output)
        host.cut()
        await next_event(events, Connected)
        assert received(host, "reconnect")[0].last_seen_server_seq == host.server_seq


async def test_a_repeated_action_is_only_dropped():
    async with following() as (host, client, terminal):
        host.server_seq += 50
        host.emit(TERMINAL, data("a"), data("b"))
        for seq in (host.server_seq - 1, host.server_seq):
            send_action(host, TERMINAL, seq, "again")
        await client.ping()
        assert (output(terminal.state), len(received(host, "subscribe"))) == ("ab", 1)


async def test_a_request_with_an_unusable_id_is_refused():
    async with connected() as (host, client), client.events():
        transport = await host.connect()
        await transport.send('{"jsonrpc": "2.0", "id": {}, "method": "ping"}')
        answer = json.loads(await transport.receive())
        assert (answer["id"], answer["error"]["code"]) == (None, -32600)
