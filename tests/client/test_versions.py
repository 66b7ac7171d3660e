"""Which version is agreed, and what follows from it and what does not."""

import pytest

import ahp_types as ahp
from ahp_client import (
    AhpClient,
    InvalidParamsError,
    UnknownAction,
    UnsupportedProtocolVersionError,
)
from ahp_client.testing import ScriptedHost
from tests.client.scripts import SESSION, TERMINAL, connected, following, next_event, start_turn

STEERING, QUEUED = ahp.PendingMessageKind.STEERING, ahp.PendingMessageKind.QUEUED
MESSAGE = start_turn().message


@pytest.mark.parametrize(
    ("offered", "agreed"),
    [
        (["0.9.0", "1.0.0", "0.10.0"], "1.0.0"),
        (["0.10.0", "0.9.0"], "0.10.0"),
        (["0.9.0", "0.9.3", "0.11.0"], "0.9.3"),
        (["2.0.0", "1.2.0"], "1.2.0"),
        (["2.0.0", "0.8.0"], UnsupportedProtocolVersionError),
        (["1.0.0", "1.0"], InvalidParamsError),
    ],
)
async def test_the_scripted_host_takes_the_highest_offer_in_its_ranges(offered, agreed):
    async with ScriptedHost() as host:
        client = AhpClient(host.connect, protocol_versions=offered)
        if isinstance(agreed, str):
            async with client:
                assert client.handshake.protocol_version == agreed
        else:
            with pytest.raises(agreed):
                await client.__aenter__()


@pytest.mark.parametrize("version", ["0.9.0", "0.10.0", "1.0.0"])
async def test_newer_actions_are_reduced_under_any_version_and_sent_only_under_theirs(version):
    async with connected(ScriptedHost(protocol_versions=[version])) as (host, client):
        uri = host.add_session(SESSION)
        async with client.subscribe(uri, ahp.ChatState) as chat:
            work = ahp.BackgroundShellWork(id="w", label="Rise", started_at="", command="prove")
            host.emit(uri, ahp.ChatIsArchivedChangedAction(is_archived=True))
            host.emit(uri, ahp.ChatBackgroundWorkSetAction(work=work))
            await client.ping()
            assert (chat.state.status, chat.state.background_work) == (65, [work])
            with pytest.raises(ValueError, match=r"needs protocol 1\.1\.0"):
                await chat.dispatch(ahp.ChatConfigChangedAction(config={}))
            if version == "0.9.0":
                with pytest.raises(ValueError, match=r"needs protocol 1\.0\.0"):
                    await chat.dispatch(ahp.ChatIsReadChangedAction(is_read=True))
            else:
                await chat.dispatch(ahp.ChatIsReadChangedAction(is_read=True))
                assert chat.confirmed_state.status == 97


async def test_the_newer_steering_rule_is_remembered_once_the_queue_is_empty():
    async with connected() as (host, client):
        uri = host.add_session(SESSION)
        waiting = ahp.PendingMessage(id="a", kind=QUEUED, message=MESSAGE)
        host.state(uri, ahp.ChatState).queued_messages = [waiting]
        async with client.subscribe(uri, ahp.ChatState) as chat:
            host.emit(uri, ahp.ChatPendingMessageRemovedAction(kind=QUEUED, id="a"))
            for name in "bc":
                steer = ahp.ChatPendingMessageSetAction(kind=STEERING, id=name, message=MESSAGE)
                await chat.dispatch(steer)
            queues = [(await anext(chat)).state.queued_messages or [] for _ in range(4)]
            assert ["".join(each.id for each in queue) for queue in queues] == ["a", "", "b", "bc"]
            assert chat.state == host.channels[uri]


@pytest.mark.parametrize("is_newer", [False, True])
async def test_the_first_steering_message_reveals_the_hosts_rule(is_newer):
    async with connected() as (host, client):
        uri = host.add_session(SESSION)
        async with client.subscribe(uri, ahp.ChatState) as chat:
            if is_newer:
                waiting = ahp.PendingMessage(id="a", kind=QUEUED, message=MESSAGE)
                host.state(uri, ahp.ChatState).queued_messages = [waiting]
                host.emit(uri, ahp.ChatPendingMessageRemovedAction(kind=QUEUED, id="a"))
            for name in "bcd":
                steer = ahp.ChatPendingMessageSetAction(kind=STEERING, id=name, message=MESSAGE)
                await chat.dispatch(steer)
                await client.ping()
            await chat.wait_for(lambda state: state == host.channels[uri])
            assert len(chat.state.queued_messages or ()) == (3 if is_newer else 0)
        asked = [params for method, params in host.received if method == "subscribe"]
        assert len(asked) == (3 if is_newer else 2)


async def test_an_unknown_action_is_an_event_each_time_and_logged_once(caplog):
    raw = {"type": "terminal/x-rang", "times": 2}
    async with following() as (host, client, terminal), client.events() as events:
        host.emit(TERMINAL, ahp.UnknownStateAction(raw))
        assert (await anext(terminal)).action.raw == raw
        host.cut()
        host.emit(TERMINAL, ahp.UnknownStateAction(raw))
        for _ in ("as it happens", "in a replay"):
            event = await next_event(events, UnknownAction)
            assert (event.channel, event.type, event.action.raw) == (TERMINAL, raw["type"], raw)
    assert caplog.text.count("terminal/x-rang") == 1


async def test_the_released_canvas_is_followed_beside_the_draft():
    before = ahp.ChatCanvasState(instance_id="i", extension_id="e", canvas_id="c", url="http://s")
    after = ahp.ChatCanvasState(instance_id="i", extension_id="e", canvas_id="c", uri="http://s")
    async with connected(validate=True) as (host, client):
        host.channels["ahp-canvas:/c"] = before
        async with client.subscribe("ahp-canvas:/c") as canvas:
            host.emit("ahp-canvas:/c", ahp.CanvasStateChangedAction(canvas=after))
            assert [(await anext(canvas)).state for _ in range(2)] == [before, after]
    assert "http://s" not in repr([before, after])


async def test_the_scripted_hosts_session_follows_its_chat():
    async with connected(validate=True) as (host, client):
        uri = host.add_session(SESSION)
        async with (
            client.subscribe(SESSION, ahp.SessionState) as session,
            client.events() as events,
        ):
            host.emit(uri, start_turn(), ahp.ChatActivityChangedAction(activity="Kneading"))
            [summary] = await client.all_sessions()
            assert (summary.status, summary.activity, summary.chats[0].status) == (8, "Kneading", 8)
            assert session.state.chats[0].status == 8
            host.emit(uri, ahp.ChatActivityChangedAction())
            host.emit(uri, ahp.ChatTurnCompleteAction(turn_id="t1", duration=0))
            changes = [ahp.encode((await anext(events)).params.changes) for _ in range(4)]
            assert [each.get("status") for each in changes] == [8, None, None, 1]
            assert changes[1:3] == [{"activity": "Kneading"}, {"activity": None}]
            assert session.state == host.channels[SESSION]


@pytest.mark.parametrize("validate", [False, True])
async def test_a_state_of_a_newer_kind_is_kept_and_an_empty_one_is_none(validate):
    newer = ahp.UnknownSnapshotState({"title": "Search", "status": "busy", "hits": []})
    async with connected(validate=validate) as (host, client), client.events() as events:
        host.channels |= {"x-search:/1": newer, "ahp-otlp://logs": ahp.UnknownSnapshotState({})}
        async with client.subscribe("x-search:/1") as search:
            assert search.state == newer
            host.emit("x-search:/1", ahp.TerminalClearedAction())
            assert (await anext(events)).type == "terminal/cleared"
        async with client.subscribe("ahp-otlp://logs") as logs:
            assert logs.state is None
