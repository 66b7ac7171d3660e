"""Which actions of a client the host takes, and several clients on one session."""

import asyncio
import json

import pytest

import ahp_types as ahp
from ahp_host import Agent, Limits, ToolError
from tests.client.host.support import (
    ROOT,
    answer_of,
    approval,
    cancel,
    chatting,
    completion,
    echo,
    hang,
    ids,
    offer,
    pending,
    wire,
)
from tests.client.scripts import SESSION, start_turn

STARTED = ahp.encode(start_turn(turn_id="new"))
CALL = {"turnId": "t1", "toolCallId": "c"}
RESULT = {"success": True, "pastTenseMessage": ""}
AGENT_MESSAGE = {"text": "", "origin": {"kind": "agent"}}


@pytest.mark.parametrize(
    ("channel", "action", "reason"),
    [
        (None, {"type": "chat/delta", "turnId": "t1", "partId": "p", "content": ""}, "may not"),
        (None, {"type": "copilot/viewState"}, "may not"),
        (None, {"type": "chat/turnStarted"}, "turnId"),
        (None, {**STARTED, "turnId": "t1"}, "has a turn with that id"),
        (None, {**STARTED, "message": AGENT_MESSAGE}, "only user messages"),
        (None, {**STARTED, "message": STARTED["message"] | {"model": {"id": "x"}}}, "it has m"),
        (None, cancel(), "not running"),
        (None, {"type": "chat/turnResume", "turnId": "t1"}, "resumable"),
        (None, {"type": "chat/truncated", "turnId": "x"}, "no finished turn"),
        (None, {"type": "chat/pendingMessageRemoved", "kind": "queued", "id": "x"}, "no such"),
        (None, {"type": "chat/inputCompleted", "requestId": "x", "response": "accept"}, "no such"),
        (None, {"type": "chat/inputAnswerChanged", "requestId": "x", "questionId": "x"}, "no such"),
        (
            None,
            {"type": "chat/toolCallConfirmed", **CALL, "approved": False, "reason": "denied"},
            "does not await",
        ),
        (None, {"type": "chat/toolCallResultConfirmed", **CALL, "approved": True}, "no result"),
        (
            None,
            {"type": "chat/toolCallComplete", **CALL, "result": RESULT},
            "no running turn has that call",
        ),
        (None, {"type": "chat/workingDirectorySet", "directory": "file:///"}, "does not take"),
        (None, {"type": "session/titleChanged", "title": "x"}, "does not take"),
        (SESSION, STARTED, "does not take"),
        (SESSION, {"type": "session/defaultChatChanged", "defaultChat": "x:/"}, "may not"),
        (SESSION, {"type": "session/configChanged", "config": {"a": 1}}, "no settings"),
        (SESSION, offer("other"), "only itself"),
        (SESSION, {"type": "session/activeClientRemoved", "clientId": "other"}, "only itself"),
        (ROOT, {"type": "terminal/input", "data": "ls"}, "does not take"),
    ],
)
async def test_a_refusal_goes_to_its_sender_and_changes_nothing(channel, action, reason):
    async with chatting(Agent(echo, models=["m"])) as (_, client):
        await client.do(start_turn())
        await client.ended()
        async with wire(client.host, "other") as other:
            await other.join()
            before = dict(other.states)
            assert reason in await client.dispatch(action, channel)
            await other.call("ping")
            assert (other.envelopes, client.states) == ([], before)


async def test_an_action_for_an_unknown_channel_is_ignored():
    async with chatting(echo) as (_, client):
        count = len(client.envelopes)
        await client.send("dispatchAction", {"channel": "x:/", "clientSeq": 1, "action": STARTED})
        await client.call("ping")
        assert len(client.envelopes) == count


async def test_what_vs_code_sends_unasked_is_taken():
    async with chatting(echo) as (_, client):
        for value in range(3):
            action = ahp.RootConfigChangedAction(config={"a": value})
            await client.send("dispatchAction", {"channel": ROOT, "clientSeq": 0, "action": action})
        await client.send("setClientManagedSettingsPermissions", {})
        await client.call("ping")
        assert client.types(ROOT).count("root/configChanged") == 3
        assert not any("rejectionReason" in each for each in client.envelopes)


async def test_a_second_turn_does_not_replace_the_first():
    async with chatting(hang) as (_, client):
        await client.do(start_turn())
        assert "a turn is running" in await client.dispatch(start_turn(turn_id="t2"))
        assert "not running" in await client.dispatch(cancel("t2"))
        assert client.state.active_turn.id == "t1"


async def test_the_queue_has_a_bound(monkeypatch):
    monkeypatch.setattr("ahp_host._checks._MOST_QUEUED_MESSAGES", 2)
    async with chatting(hang) as (_, client):
        await client.do(start_turn())
        verdicts = [await client.dispatch(pending(text)) for text in "abcb"]
        assert verdicts == [None, None, "the queue is full", None]


async def test_params_too_deep_for_a_snapshot_are_refused():
    deep = json.loads("[" * 150 + "]" * 150)
    async with chatting(echo) as (_, client):
        action = {**STARTED, "message": STARTED["message"] | {"_meta": {"deep": deep}}}
        params = {"channel": client.chat, "clientSeq": 1, "action": action}
        await client.send("dispatchAction", params)
        assert await client.code("createSession", "s:/2", _meta={"deep": deep}) == -32602
        assert client.types() == []


async def test_settings_change_only_as_declared():
    async def agent(turn):
        return str(turn.settings)

    def setting(**fields):
        return ahp.SessionConfigPropertySchema(type="string", title="", default="a", **fields)

    def change(replace=None, **values):
        action = ahp.SessionConfigChangedAction(config=values, replace=replace)
        return client.dispatch(action, SESSION)

    declared = {"free": setting(session_mutable=True, enum=["a", "b"]), "fixed": setting()}
    async with chatting(Agent(agent, settings=declared)) as (_, client):
        assert "does not take" in await change(free="c")
        assert "is fixed" in await change(fixed="b")
        assert "is fixed" in await change(free="b", replace=True)
        assert "no setting" in await change(other="b")
        assert await change(free="b", fixed="a") is None
        assert answer_of(await client.prompt()) == "{'free': 'b', 'fixed': 'a'}"
        resolved = await client.call("resolveSessionConfig", config={"free": "b", "mode": "x"})
        assert resolved["values"] == {"free": "b", "fixed": "a"}
        assert await client.code("createSession", "s:/2", config={"free": 1}) == -32602
        found = await client.call("sessionConfigCompletions", property="free", query="B")
        assert found == {"items": [{"value": "b", "label": "b"}]}


async def test_answers_must_fit_their_questions():
    options = [ahp.ChatInputOption(id=each, label=each) for each in "ab"]
    form = [
        ahp.ChatInputNumberQuestion(kind="integer", id="n", message="", required=True, max=9),
        ahp.ChatInputMultiSelectQuestion(id="m", message="", options=options),
    ]

    async def agent(turn):
        return repr(await turn.ask_form(form))

    def given(kind, value):
        return {"state": "submitted", "value": {"kind": kind, "value": value}}

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        request = {"requestId": (await client.need()).request.id}
        accept = {"type": "chat/inputCompleted", **request, "response": "accept"}
        for answers, reason in [
            ({}, "needs an answer"),
            ({"n": {"state": "skipped"}}, "needs an answer"),
            ({"n": given("number", 1.5)}, "whole number"),
            ({"n": given("number", 10)}, "maximum is 9"),
            ({"n": given("text", "1")}, "another kind"),
            ({"n": given("number", 1), "m": given("selected-many", ["c"])}, "one of the options"),
            ({"x": given("text", "")}, "no such question"),
        ]:
            assert reason in await client.dispatch({**accept, "answers": answers})
        draft = {"questionId": "n", "answer": given("number", 3)}
        await client.do({"type": "chat/inputAnswerChanged", **request, **draft})
        await client.do({**accept, "answers": {"m": given("selected-many", ["b"])}})
        assert answer_of(await client.ended()) == "{'n': 3, 'm': ['b']}"


async def test_the_first_verdict_of_any_client_counts():
    runs = []

    async def agent(turn):
        async with turn.tool_call("remove", {"path": "a"}):
            runs.append(1)
            await asyncio.sleep(0.02)

    async with chatting(agent) as (host, one), wire(host, "two") as two:
        await two.join()
        await one.do(start_turn())
        need = await two.need()
        assert (need.kind, need.chat) == ("toolConfirmation", one.chat)
        assert "cannot be edited" in await two.dispatch(approval(need, edited_tool_input="{}"))
        assert "not a call of this client" in await two.dispatch(completion(need))
        verdicts = await asyncio.gather(two.dispatch(approval(need)), one.dispatch(approval(need)))
        assert sorted(map(bool, verdicts)) == [False, True]
        await asyncio.gather(one.ended(), two.ended())
        await asyncio.gather(one.call("ping"), two.call("ping"))
        assert (runs, one.states, one.session.input_needed) == ([1], two.states, None)
        statuses = [
            each["changes"].get("status") for each in two.notices("root/sessionSummaryChanged")
        ]
        assert list(filter(None, statuses)) == [8, 24, 8, 1]


async def use_tool(turn):
    try:
        return (await turn.call_client_tool("look", confirm=turn.text == "ask")).text
    except ToolError as error:
        return str(error)


async def test_only_the_owner_completes_a_call_and_only_once_it_is_approved():
    async with chatting(use_tool) as (host, one), wire(host, "two") as two:
        await two.join()
        await two.do(offer("two", "look"), SESSION)
        await one.do(start_turn("ask"))
        need = await one.need()
        assert "not been approved" in await two.dispatch(completion(need))
        await one.do(approval(need))
        await two.call("ping")
        assert (await two.need()).client_id == "two"
        assert "not a call of this client" in await one.dispatch(completion(need, "forged"))
        await two.do(ahp.ChatToolCallContentChangedAction(**ids(need), content=[]))
        await two.do(completion(need, "seen"))
        assert answer_of(await one.ended()) == "seen"


async def test_the_senders_tool_wins_and_a_held_result_can_be_withheld():
    async with chatting(use_tool) as (host, one), wire(host, "two") as two:
        await two.join()
        await two.do(offer("two", "look"), SESSION)
        await one.do(offer("one", "look"), SESSION)
        await one.do(start_turn())
        need = await one.need()
        await one.do(completion(need, "private", requires_result_confirmation=True))
        await two.do(ahp.ChatToolCallResultConfirmedAction(**ids(need), approved=False))
        assert answer_of(await one.ended()) == "The user withheld the result of look."


@pytest.mark.parametrize("text", ["run", "ask"])
@pytest.mark.parametrize("way", ["unsubscribes", "withdraws", "stays away", "returns without it"])
async def test_a_client_that_leaves_is_removed_and_its_calls_end(way, text):
    limits = Limits(grace_seconds=0.02 if way == "stays away" else 100)
    async with chatting(use_tool, limits=limits) as (host, one), wire(host, "two") as two:
        await two.join()
        await two.do(offer("two", "look"), SESSION)
        await one.do(start_turn(text))
        await one.need()
        if way == "unsubscribes":
            await two.send("unsubscribe", {"channel": SESSION})
        elif way == "withdraws":
            await two.do(ahp.SessionActiveClientRemovedAction(client_id="two"), SESSION)
        else:
            await two.transport.aclose()
        if way == "returns without it":
            async with wire(host, None) as back:
                await back.call("reconnect", clientId="two", lastSeenServerSeq=0, subscriptions=[])
        assert "The client that offers the tool has left." in answer_of(await one.ended())
        await one.call("ping")
        assert (one.session.active_clients, one.session.input_needed) == ([], None)


async def test_a_client_that_returns_in_time_keeps_its_calls():
    async with chatting(use_tool, limits=Limits(grace_seconds=0.5)) as (host, one):
        async with wire(host, "two") as two:
            await two.join()
            await two.do(offer("two", "look"), SESSION)
            await one.do(start_turn())
            need = await one.need()
        async with wire(host, "two", initialSubscriptions=[SESSION, one.chat]) as two:
            await asyncio.sleep(0.6)
            assert await two.dispatch(completion(need, "seen"), one.chat) is None
        assert answer_of(await one.ended()) == "seen"
        await one.call("ping")


async def test_a_client_that_is_back_before_its_old_connection_ends():
    async with chatting(echo) as (host, one), wire(host, "two") as old:
        await old.join()
        await old.do(offer("two", "look"), SESSION)
        async with wire(host, "two"):
            await one.wait(lambda: one.session.active_clients)
            await old.transport.aclose()
            await one.wait(lambda: not one.session.active_clients)
