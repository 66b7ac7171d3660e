"""Getting back after a lost connection."""

import asyncio
import itertools
import random
from collections import Counter

import pytest

import ahp_types as ahp
from ahp_client import (
    AhpClient,
    Backoff,
    ChannelGoneError,
    Connected,
    ConnectionLostError,
    Disconnected,
    TransportError,
    WebSocket,
)
from ahp_client.testing import ScriptedHost
from ahp_types._runtime import Verbatim
from tests.client import scripts
from tests.client.scripts import (
    AT_ONCE,
    SESSION,
    TERMINAL,
    connected,
    data,
    following,
    next_event,
    output,
    received,
    title,
)


@pytest.mark.parametrize(
    ("loss", "replay_limit", "kind", "resumed"),
    [("cut", 9, "action", True), ("cut", 0, "snapshot", True), ("restart", 9, "snapshot", False)],
)
async def test_the_replica_catches_up(loss, replay_limit, kind, resumed):
    async with following(ScriptedHost(replay_limit=replay_limit)) as (host, client, terminal):
        for _ in range(5):
            await terminal.dispatch(title("later"))
            await anext(terminal)
        events = client.events()
        getattr(host, loss)()
        host.emit(TERMINAL, data("missed"))
        assert isinstance(await anext(events), Disconnected)
        assert await anext(events) == Connected(resumed)
        update = await anext(terminal)
        assert (update.kind, output(update.state)) == (kind, "missed")
        host.emit(TERMINAL, data("!"))
        assert output((await anext(terminal)).state) == "missed!"


async def test_a_channel_left_out_of_the_snapshots_is_fetched():
    async with following(ScriptedHost(replay_limit=0)) as (host, _, terminal):
        reconnect = host.commands["reconnect"]

        @host.command("reconnect")
        def without_terminals(connection, params):
            result = reconnect(connection, params)
            host.emit(TERMINAL, data("b"))
            return ahp.ReconnectSnapshotResult(snapshots=result.snapshots[:1])

        host.cut()
        host.emit(TERMINAL, data("a"))
        assert output((await anext(terminal)).state) == "ab"


async def test_actions_that_overtake_the_replay_wait_for_it():
    async with following() as (host, client, terminal):
        reconnect, attempts = host.commands["reconnect"], itertools.count()

        @host.command("reconnect")
        async def racing(connection, params):
            result = reconnect(connection, params)
            host.emit(TERMINAL, data("b"))
            if next(attempts) == 0:
                await connection.request("x/sync")
            return result

        async def cut(_):
            host.cut()
            await asyncio.Event().wait()

        client.handlers["x/sync"] = cut
        host.cut()
        host.emit(TERMINAL, data("a"))
        assert [(await anext(terminal)).action.data for _ in range(3)] == ["a", "b", "b"]


async def test_a_bad_action_in_a_replay_costs_only_a_snapshot():
    async with following() as (host, _, terminal):
        host.cut()
        host.emit(TERMINAL, data("a"))
        host.history[-1].action = Verbatim({"type": "terminal/data"})
        update = await anext(terminal)
        assert (update.kind, output(update.state)) == ("snapshot", "a")


async def test_a_channel_with_delayed_delivery_holds_the_replay_point_back():
    async with following() as (host, client, terminal):
        host.add_session(SESSION)
        delivery = ahp.SubscriptionDeliveryOptions(max_latency_ms=100)
        async with client.subscribe(SESSION, ahp.SessionState, delivery=delivery) as session:
            host.connections[0].subscriptions.remove(SESSION)
            host.emit(SESSION, ahp.SessionTitleChangedAction(title="held back"))
            host.emit(TERMINAL, data("a"))
            await client.ping()
            host.cut()
            await session.wait_for(lambda state: state.title == "held back")
            assert output(terminal.state) == "a"


@pytest.mark.parametrize("loss", ["cut", "restart"])
async def test_a_channel_that_is_gone_ends_its_subscription(loss):
    async with following() as (host, client, terminal):
        getattr(host, loss)()
        del host.channels[TERMINAL]
        with pytest.raises(ChannelGoneError):
            await anext(terminal)
        await client.ping()


async def test_only_read_only_commands_are_sent_again():
    async with connected() as (host, client):
        for method in ("listSessions", "createSession"):

            def cut_once(connection, params, method=method, usual=host.commands[method]):
                host.commands[method] = usual
                connection.cut()

            host.commands[method] = cut_once
        assert (await client.list_sessions()).items == []
        with pytest.raises(ConnectionLostError, match="createSession"):
            await client.create_session(channel=SESSION)
        await client.ping()
        assert [len(received(host, name)) for name in ("listSessions", "createSession")] == [2, 1]


async def test_an_action_in_flight_is_confirmed_by_the_replay_or_rolled_back():
    async with following() as (host, _, terminal):
        host.guard(ahp.TerminalResizedAction)(lambda connection, *_: connection.cut())
        await terminal.dispatch(ahp.TerminalResizedAction(cols=1, rows=2))
        host.cut()
        with pytest.raises(ConnectionLostError):
            await terminal.dispatch(title("never arrived"))
        assert terminal.state == host.channels[TERMINAL]
        assert (terminal.state.cols, len(received(host, "dispatchAction"))) == (1, 1)


async def test_work_started_while_away_waits_for_the_connection():
    async with following(backoff=Backoff(initial=0.05)) as (host, client, terminal):
        events = client.events()
        host.cut()
        await next_event(events, Disconnected)
        await terminal.dispatch(title("a"), wait=False)
        assert (terminal.state.title, client.is_connected) == ("a", False)
        await asyncio.gather(terminal.dispatch(title("b")), client.create_session(channel=SESSION))
        assert [each.action.title for each in received(host, "dispatchAction")] == ["a", "b"]


@pytest.mark.parametrize(("backoff", "losses"), [(None, 1), (Backoff(initial=0, attempts=3), 4)])
async def test_giving_up_ends_everything_with_the_cause(backoff, losses):
    async with following(backoff=backoff) as (host, client, terminal):
        events = client.events()
        await host.aclose()
        waits = [event.retry_in async for event in events]
        assert waits == [0] * (losses - 1) + [None]
        for use in (anext(terminal), client.ping()):
            with pytest.raises(TransportError):
                await use


def test_waits_grow_to_the_maximum_with_jitter():
    ceilings = [1, 2, 4, 5, 5]
    assert list(Backoff(initial=1, maximum=5, jitter=0, attempts=5).delays()) == ceilings
    waits = list(Backoff(initial=1, maximum=5, attempts=5).delays())
    assert all(top / 2 <= wait < top for wait, top in zip(waits, ceilings, strict=True))


class Fragile:
    """A connector whose connections break after a given number of frames, counting both ways."""

    def __init__(self, connect, lifetimes):
        self.connect, self.lifetimes, self.cuts = connect, iter(lifetimes), 0

    async def __call__(self):
        self.inner, self.left = await self.connect(), next(self.lifetimes, -1)
        return self

    def spend(self):
        if self.left == 0:
            raise TransportError("cut")
        self.left -= 1

    async def send(self, frame):
        self.spend()
        await self.inner.send(frame)

    async def receive(self):
        frame = await self.inner.receive()
        self.spend()
        return frame

    async def aclose(self):
        self.cuts += self.left == 0
        await self.inner.aclose()


async def stream_a_turn_with_cuts(seed, websocket, replay_limit):
    """Returns the kinds of update that the consumer saw."""
    chance = random.Random(seed)
    # The first falls anywhere from the subscription to the turn's last frame. The others can
    # fall in the middle of a reconnect.
    lifetimes = [chance.randrange(2, 50), *(chance.randrange(6) for _ in range(seed % 3))]
    async with ScriptedHost(replay_limit=replay_limit) as host:
        uri = host.add_session(SESSION)
        applied = []

        async def stream(actions):
            for action in actions:
                host.emit(uri, action)
                applied.append(action)
                for _ in range(chance.randrange(3)):
                    await asyncio.sleep(0)

        @host.on_action(ahp.ChatTurnStartedAction)
        async def answer(_, action):
            applied.append(action)
            await stream(scripts.reply("t1", [f"{n} " for n in range(30)]))
            await stream(scripts.ask_for_tool("t1"))

        @host.on_action(ahp.ChatToolCallApprovedAction)
        async def go_on(_, action):
            applied.append(action)
            await stream([scripts.finish_tool("t1"), *scripts.reply("t1", "goodbye!!", "p2")])
            await stream([ahp.ChatTurnCompleteAction(turn_id="t1", duration=5)])

        async def ensure(action, is_done):
            while not is_done(chat.confirmed_state):
                try:
                    await chat.dispatch(action)
                except ConnectionLostError:
                    continue

        def is_asking(state):
            return state.status & ahp.SessionStatus.INPUT_NEEDED == ahp.SessionStatus.INPUT_NEEDED

        link = Fragile(WebSocket(await host.listen()) if websocket else host.connect, lifetimes)
        approval = ahp.ChatToolCallApprovedAction(
            turn_id="t1", tool_call_id="c1", confirmed=ahp.ToolCallConfirmationReason.USER_ACTION
        )
        async with (
            AhpClient(link, backoff=AT_ONCE) as client,
            client.subscribe(uri, ahp.ChatState) as chat,
        ):
            await ensure(scripts.start_turn(), lambda state: state.active_turn)
            await chat.wait_for(is_asking)
            await ensure(approval, lambda state: not is_asking(state))
            await chat.wait_for(lambda state: state.turns)
            assert chat.state == chat.confirmed_state == host.channels[uri], seed
        updates = [update async for update in chat][1:]

    assert link.cuts >= 1, seed
    assert len(applied) == 45, seed
    assert updates[-1].state == host.channels[uri], seed
    seen = [update.envelope for update in updates if update.action]
    numbers = [envelope.server_seq for envelope in seen]
    assert numbers == sorted(set(numbers)), seed
    if all(update.kind != "snapshot" for update in updates):
        assert [envelope.action for envelope in seen] == applied, seed
    return {update.kind for update in updates}


@pytest.mark.parametrize("websocket", [False, True])
@pytest.mark.parametrize("replay_limit", [1000, 3])
@pytest.mark.slow
async def test_a_turn_survives_200_cuts(websocket, replay_limit):
    kinds = Counter()
    for seed in range(200):
        kinds.update(await stream_a_turn_with_cuts(seed, websocket, replay_limit))
        assert asyncio.all_tasks() == {asyncio.current_task()}, seed
    assert (kinds["snapshot"] > 0) == (replay_limit == 3)
    assert kinds["rollback"] > 0
