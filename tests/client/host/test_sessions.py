"""Sessions, chats, their lists, and catching up after a lost connection."""

import pytest

import ahp_types as ahp
from ahp_host import Host, Limits
from tests.client.host.support import ROOT, answer_of, cancel, chatting, echo, message, offer, wire
from tests.client.scripts import SESSION, start_turn


async def test_a_session_is_announced_to_those_who_follow_the_root():
    async with (
        Host(echo) as host,
        wire(host) as client,
        wire(host, "deaf", initialSubscriptions=[]) as deaf,
    ):
        await client.open_session(workingDirectories=["file:///w"])
        assert (client.session.lifecycle, client.states[ROOT].active_sessions) == ("ready", 1)
        await client.do(ahp.SessionIsReadChangedAction(is_read=True), SESSION)
        await client.prompt("  Fix the build\nplease")
        [listed] = (await client.call("listSessions"))["items"]
        assert (listed["title"], listed["status"]) == ("Fix the build", 1)
        [added] = client.notices("root/sessionAdded")
        changes = client.notices("root/sessionSummaryChanged")
        assert listed == {
            key: value
            for each in [added["summary"], *(each["changes"] for each in changes)]
            for key, value in each.items()
        }
        await client.call("disposeSession", SESSION)
        assert client.notices("root/sessionRemoved") == [{"channel": ROOT, "session": SESSION}]
        assert client.states[ROOT].active_sessions == 0
        assert await client.code("subscribe", client.chat) == -32008
        await deaf.call("ping")
        assert len(deaf.messages) == 2


@pytest.mark.parametrize(
    ("method", "channel", "params", "code"),
    [
        ("createSession", SESSION, {}, -32003),
        ("createSession", ROOT, {}, -32003),
        ("createSession", "s:/2", {"provider": "other"}, -32002),
        ("createSession", "no uri", {}, -32602),
        ("createSession", "s:/\ud800", {}, -32602),
        ("createSession", "s:/2", {"workingDirectories": ["file:///a", "file:///b"]}, -32602),
        ("createSession", "s:/2", {"activeClient": offer("other").active_client}, -32602),
        ("disposeSession", ROOT, {}, -32001),
        ("createChat", "s:/2", {"chat": "c:/2"}, -32001),
        ("createChat", SESSION, {"chat": SESSION}, -32010),
        ("createChat", SESSION, {"chat": "c:/2", "provider": "other"}, -32602),
        ("createChat", SESSION, {"chat": "c:/2", "workingDirectories": ["file:///"]}, -32602),
        ("disposeChat", SESSION, {}, -32008),
        ("fetchTurns", SESSION, {}, -32008),
        ("listSessions", ROOT, {"cursor": "1"}, -32602),
        ("listSessions", ROOT, {"limit": 0}, -32602),
        ("subscribe", 1, {}, -32602),
    ],
)
async def test_a_bad_command(method, channel, params, code):
    async with chatting(echo) as (_, client):
        assert await client.code(method, channel, **params) == code
        assert len((await client.call("listSessions"))["items"]) == 1


async def test_what_is_not_served_is_neither_found_nor_announced():
    served = {"initialize", "reconnect", "ping", "subscribe", "fetchTurns", "listSessions"}
    served |= {"createSession", "disposeSession", "createChat", "disposeChat"}
    served |= {"resolveSessionConfig", "sessionConfigCompletions"}
    async with Host(echo) as host, wire(host) as client:
        greeting = client.messages[0]["result"]
        assert set(greeting) == {"protocolVersion", "serverSeq", "serverInfo", "snapshots"}
        for method in [*(ahp.COMMAND_MAP.keys() - served), "extensions/getPlan"]:
            assert await client.code(method) == -32601, method
        empty = {"schema": {"type": "object", "properties": {}}, "values": {}}
        assert await client.call("resolveSessionConfig", config={"mode": "plan"}) == empty


async def test_sessions_are_listed_newest_change_first():
    async with Host(echo) as host, wire(host) as client:
        for number in range(60):
            await client.call("createSession", f"copilot:/{number}")
        await client.join("copilot:/7")
        await client.prompt()
        expected = [f"copilot:/{n}" for n in (7, *range(59, 7, -1), *range(6, -1, -1))]
        whole = await client.call("listSessions")
        assert [each["resource"] for each in whole.pop("items")] == expected and whole == {}
        first = await client.call("listSessions", limit=40)
        await client.call("disposeSession", expected[39])
        rest = await client.call("listSessions", limit=40, cursor=first["nextCursor"])
        assert [each["resource"] for each in first["items"] + rest["items"]] == expected
        assert "nextCursor" not in rest


async def test_chats_are_added_forked_and_removed():
    async def count(turn):
        return f"{turn.text} after {len(turn.history)}"

    async with chatting(count) as (_, client):
        original, first = client.chat, await client.prompt()
        await client.prompt()
        source = {"kind": "fork", "chat": original, "turnId": first.id}
        for wrong in ({"turnId": "x"}, {"chat": SESSION}, {"kind": "sideChat"}):
            assert await client.code("createChat", SESSION, chat="c:/2", source=source | wrong)
        await client.call(
            "createChat",
            SESSION,
            chat="c:/2",
            title="B",
            source=source,
            initialMessage=message("b"),
        )
        client.chat = "c:/2"
        await client.call("subscribe", client.chat)
        await client.wait(lambda: len(client.state.turns) == 2)
        assert answer_of(client.state.turns[1]) == "b after 1"
        await client.call("disposeChat", original)
        [listed] = client.session.chats
        assert (listed.title, listed.origin.chat) == ("B", original)
        assert client.session.default_chat == "c:/2"


async def test_turns_are_paged_for_the_client_that_asks():
    async with chatting(echo) as (host, one), wire(host, "two") as two:
        turns = [await one.prompt(str(number)) for number in range(25)]
        two.chat = one.chat
        await two.call("subscribe", two.chat, view={"turns": 2})
        assert two.state.turns == turns[-2:]
        assert await two.code("fetchTurns", two.chat, cursor="x") == -32602
        await two.call("fetchTurns", two.chat, cursor=two.state.turns_next_cursor)
        assert two.state.turns == turns[3:]
        for _ in range(2):
            await two.call("fetchTurns", two.chat)
            two.assert_in_step()
        await two.call("subscribe", two.chat, view={"turns": 0})
        await one.do(ahp.ChatTruncatedAction(turn_id=turns[1].id))
        await two.call("ping")
        assert two.state == one.state and two.state.turns == turns[:2]
        assert "chat/turnsLoaded" not in one.types()


async def come_back(host, client, *channels):
    seen = client.envelopes[-1]["serverSeq"]
    async with wire(host, None) as back:
        return await back.call(
            "reconnect", clientId=client.id, lastSeenServerSeq=seen, subscriptions=channels
        )


@pytest.mark.parametrize(
    ("limits", "kind"),
    [
        (Limits(), "replay"),
        (Limits(replay_actions=3), "snapshot"),
        (Limits(replay_size=5000), "snapshot"),
    ],
)
async def test_a_client_gets_the_whole_gap_or_snapshots(limits, kind):
    async with chatting(echo, limits=limits) as (host, one):
        async with wire(host, "two") as two:
            await two.join()
            await two.do(ahp.ChatDraftChangedAction())
        await one.dispatch(cancel())
        await one.prompt("x" * 3000)
        await one.call("ping")
        result = await come_back(host, two, one.chat, "gone:/")
        assert result["type"] == kind
        if kind == "replay":
            missed = [each for each in one.envelopes if each["channel"] == one.chat][2:]
            assert (result["actions"], result["missing"]) == (missed, ["gone:/"])
        else:
            assert [each["state"] for each in result["snapshots"]] == [ahp.encode(one.state)]


async def test_a_name_that_was_used_again_is_not_replayed_into():
    async with Host(echo) as host, wire(host) as one:
        async with wire(host, "two") as two:
            await two.open_session()
            await two.do(start_turn())
            await two.ended()
        await one.call("disposeSession", SESSION)
        await one.call("createSession", SESSION)
        [snapshot] = (await come_back(host, two, SESSION))["snapshots"]
        assert snapshot["state"]["title"] == ""
