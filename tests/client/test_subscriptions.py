"""Replicas, updates and optimistic actions, on a connection that stays up."""

import asyncio
import json

import pytest

import ahp_types as ahp
from ahp_client import (
    ROOT,
    ActionRejectedError,
    BadFrame,
    ClosedError,
    Lagged,
    NotFoundError,
    ProtocolError,
    RequestTimeoutError,
)
from ahp_client.testing import ScriptedHost
from ahp_types._runtime import Verbatim
from tests.client.scripts import (
    SESSION,
    TERMINAL,
    connected,
    data,
    following,
    output,
    received,
    title,
    until,
)


async def test_each_update_has_the_state_of_its_own_moment():
    async with following() as (host, client, terminal):
        host.emit(TERMINAL, data("a"), data("b"), data("c"))
        await client.ping()
        assert output(terminal.state) == "abc"
        updates = [await anext(terminal) for _ in range(3)]
        assert [(u.action.data, output(u.state)) for u in updates] == [
            ("a", "a"),
            ("b", "ab"),
            ("c", "abc"),
        ]


async def test_subscriptions_to_one_channel_share_a_replica():
    async with following() as (host, client, first):
        second = await client.subscribe(TERMINAL)
        await first.aclose()
        host.emit(TERMINAL, data("a"))
        assert output(await second.wait_for(output)) == "a"
        assert (len(received(host, "subscribe")), received(host, "unsubscribe")) == (1, [])
        await second.aclose()
        async with client.subscribe(ROOT, ahp.RootState):
            pass
        await client.ping()
        assert host.connections[0].subscriptions == {ROOT}


async def test_a_wrong_channel_or_type_is_an_error():
    async with following() as (host, client, _):
        host.add_session(SESSION)
        with pytest.raises(NotFoundError):
            await client.subscribe("ahp-chat:/none")
        with pytest.raises(ProtocolError, match="bad snapshot of ahp-session:/one"):
            await client.subscribe(SESSION, ahp.ChatState)
        with pytest.raises(TypeError, match="TerminalState, not a ChatState"):
            await client.subscribe(TERMINAL, ahp.ChatState)
        await client.ping()
        assert host.connections[0].subscriptions == {ROOT, TERMINAL}


async def test_a_subscription_that_is_never_answered_times_out_and_is_withdrawn():
    async with connected(timeout=0.5) as (host, client):
        host.commands["subscribe"] = lambda *_: asyncio.Event().wait()
        with pytest.raises(RequestTimeoutError, match="subscribe"):
            await client.subscribe(SESSION)
        await until(lambda: received(host, "unsubscribe"))


async def test_an_unreadable_root_state_leaves_the_connection_usable():
    host = ScriptedHost()
    host.channels[ROOT] = Verbatim({"agents": "none"})
    async with connected(host) as (_, client):
        with pytest.raises(ProtocolError, match=r"ahp-root://: \$\.agents"):
            _ = client.root
        await client.ping()


async def test_a_channel_may_have_no_state():
    async with connected() as (host, client):
        host.channels["ahp-otlp://logs"] = None
        async with client.subscribe("ahp-otlp://logs") as logs:
            assert logs.state is None


@pytest.mark.parametrize(("later", "fetches"), [(2, 1), (9, 2)])
async def test_actions_that_overtake_the_snapshot_are_applied_once(later, fetches):
    async with following(buffer_size=4) as (host, client, earlier):
        await earlier.aclose()
        subscribe = host.commands["subscribe"]

        @host.command("subscribe")
        def racing(connection, params):
            host.commands["subscribe"] = subscribe
            connection.subscriptions.add(TERMINAL)
            host.emit(TERMINAL, data("before"))
            result = subscribe(connection, params)
            host.emit(TERMINAL, *[data("+")] * later)
            return result

        async with client.subscribe(TERMINAL, ahp.TerminalState) as terminal:
            await terminal.wait_for(lambda state: state == host.channels[TERMINAL])
            assert output(terminal.state) == "before" + "+" * later
            assert len(received(host, "subscribe")) == 1 + fetches


async def test_an_action_shows_at_once_and_is_rebased_on_the_hosts():
    async with following() as (host, client, terminal):
        await terminal.dispatch(title("mine"), wait=False)
        assert (terminal.state.title, terminal.confirmed_state.title) == ("mine", "first")
        host.emit(TERMINAL, title("theirs"))
        assert (await anext(terminal)).state.title == "theirs"
        assert terminal.state.title == "mine"
        assert (await anext(terminal)).envelope.origin.client_id == client.client_id
        assert terminal.state == terminal.confirmed_state == host.channels[TERMINAL]


async def test_a_rejected_action_is_rolled_back():
    async with following() as (host, _, terminal):

        @host.guard(ahp.TerminalTitleChangedAction)
        def refuse(*_):
            raise ActionRejectedError("titles are fixed")

        with pytest.raises(ActionRejectedError, match="titles are fixed"):
            await terminal.dispatch(title("mine"))
        assert terminal.state.title == "first"
        update = await anext(terminal)
        assert (update.kind, update.action, update.state.title) == ("rollback", None, "first")


async def test_an_action_without_an_echo_times_out_and_is_rolled_back():
    async with following(timeout=0.5) as (host, _, terminal):
        del host.channels[TERMINAL]
        with pytest.raises(RequestTimeoutError, match="terminal/titleChanged"):
            await terminal.dispatch(title("mine"))
        assert terminal.state.title == "first"


async def test_an_automation_request_is_confirmed_by_its_result():
    uri = "ahp-automations://"
    action = ahp.AutomationUpdateRequestedAction(
        resource="ahp-automation:/a", changes=ahp.AutomationDefinitionPatch()
    )
    entry = ahp.decode(
        ahp.AutomationEntry,
        {
            "resource": action.resource,
            "definition": {
                "title": "a",
                "message": {"text": "", "origin": {"kind": "automation"}},
                "session": {},
                "enabled": True,
                "triggers": [],
            },
            "runs": [],
            "operations": [],
            "createdAt": "",
            "modifiedAt": "",
        },
    )
    async with connected() as (host, client):
        state = host.channels[uri] = ahp.AutomationState(entries=[])
        async with client.subscribe(uri, ahp.AutomationState) as automations:
            del host.channels[uri]
            request = asyncio.create_task(automations.dispatch(action))
            await until(lambda: received(host, "dispatchAction"))
            host.channels[uri] = state
            host.emit(uri, ahp.AutomationSetAction(automation=entry))
            await request
            assert automations.state.entries == [entry]


async def test_output_that_a_client_made_up_never_reaches_the_state():
    async with following() as (host, client, terminal):
        with pytest.raises(ValueError, match="only a host may send terminal/data"):
            await terminal.dispatch(data("mine"))
        origin = ahp.ActionOrigin(client_id="other", client_seq=1)
        forged = ahp.ActionEnvelope(channel=TERMINAL, action=data("x"), server_seq=9, origin=origin)
        host.notify("action", forged)
        await client.ping()
        assert terminal.state == host.channels[TERMINAL]


async def test_a_slow_consumer_is_told_how_much_it_skipped():
    async with following(buffer_size=5) as (host, client, terminal), client.events() as events:
        for number in range(20):
            host.emit(TERMINAL, data("x"))
            host.notify("x/count", number)
        await client.ping()
        await client.aclose()
        lag, *rest = [update async for update in terminal]
        assert (lag.kind, output(lag.state)) == ("lag", "x" * lag.skipped)
        assert [update.kind for update in rest] == ["action"] * (20 - lag.skipped)
        assert len(rest) < 5
        lagged, *kept = [event async for event in events]
        assert (lagged, [event.params for event in kept]) == (Lagged(15), [15, 16, 17, 18, 19])


async def test_a_prompt_consumer_keeps_up_with_a_burst():
    async with following(buffer_size=2) as (host, _, terminal):
        host.emit(TERMINAL, *[data("x")] * 500)
        assert {(await anext(terminal)).kind for _ in range(500)} == {"action"}


def action_frame(**params):
    return json.dumps({"jsonrpc": "2.0", "method": "action", "params": params})


@pytest.mark.parametrize(
    ("frame", "fetched"),
    [
        (action_frame(channel=TERMINAL, serverSeq=2, action={"type": "terminal/data"}), [TERMINAL]),
        (action_frame(channel=TERMINAL, serverSeq=1e99), [TERMINAL]),
        (action_frame(channel=[]), [ROOT, TERMINAL]),
        ('{"jsonrpc": "2.0", "method": "act', [ROOT, TERMINAL]),
        ("[" * 100_000, [ROOT, TERMINAL]),
        ("[]", [ROOT, TERMINAL]),
        ("{}", [ROOT, TERMINAL]),
        (b"\xff", [ROOT, TERMINAL]),
    ],
    ids=range(8),
)
async def test_a_bad_frame_is_reported_and_its_channel_fetched_again(frame, fetched):
    async with following(websocket=True) as (host, client, terminal), client.events() as events:
        [connection] = host.connections
        connection.subscriptions.clear()
        host.emit(TERMINAL, data("lost"))
        connection.send_raw(frame)
        assert isinstance(await anext(events), BadFrame)
        update = await anext(terminal)
        assert (update.kind, output(update.state)) == ("snapshot", "lost")
        assert [params.channel for params in received(host, "subscribe")[1:]] == fetched
        assert host.connections == [connection]


async def test_a_host_that_sends_noise_with_every_answer_can_be_followed():
    host = ScriptedHost()
    subscribe = host.commands["subscribe"]
    host.commands["subscribe"] = lambda peer, params: peer.send_raw("?") or subscribe(peer, params)
    async with following(host) as (_, _, terminal):
        await terminal.dispatch(title("through"))
        assert terminal.confirmed_state.title == "through"
        assert len(received(host, "subscribe")) < 20


async def test_unknown_actions_pass_through():
    async with following() as (host, _, terminal):
        host.emit(TERMINAL, ahp.decode(ahp.StateAction, {"type": "terminal/future", "a": 1}))
        assert (await anext(terminal)).action.raw["a"] == 1


async def test_closing_a_subscription_ends_its_waiters():
    async with following() as (_, client, terminal):
        waiter = asyncio.create_task(terminal.wait_for(output))
        await client.ping()
        await terminal.aclose()
        with pytest.raises(ClosedError):
            await waiter
