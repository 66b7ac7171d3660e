"""Approvals and questions."""

import asyncio
import threading
from dataclasses import replace

import pytest

import ahp_client
import ahp_types as ahp
from tests.client import scripts
from tests.client.sessions.support import Agent, endings, talking

ALWAYS = ahp.ConfirmationOption(id="always", label="Always", kind="approve")
OPTIONS = [ahp.ChatInputOption(id=each, label=each.upper()) for each in "xy"]
NAME = ahp.ChatInputTextQuestion(id="name", message="?", required=True)
AGE = ahp.ChatInputNumberQuestion(id="age", message="?", kind="integer")
SURE = ahp.ChatInputBooleanQuestion(id="sure", message="?")
ONE = ahp.ChatInputSingleSelectQuestion(id="one", message="?", options=OPTIONS)
MANY = ahp.ChatInputMultiSelectQuestion(
    id="many", message="?", options=OPTIONS, allow_freeform_input=True
)


async def ask_once(agent):
    return (await agent.confirm(agent.begin_call("shell"), options=[ALWAYS])).status


async def agree(call):
    return True


@pytest.mark.parametrize(
    ("approve", "expected"),
    [
        (lambda call: True, {"status": "running", "confirmed": "user-action"}),
        (agree, {"status": "running"}),
        (lambda call: agree(call), {"status": "running"}),
        (lambda call: call.state.options[0], {"status": "running", "selected_option": ALWAYS}),
        (None, {"reason": "denied"}),
        (lambda call: False, {"reason": "denied"}),
        (lambda call: None, {"reason": "denied"}),
        (lambda call: "n", {"reason": "denied", "reason_message": "n"}),
        (lambda call: [False], {"reason": "denied"}),
        (lambda call: 1 / 0, {"reason": "denied"}),
        (lambda call: next(iter(())), {"reason": "denied"}),
    ],
)
async def test_only_a_yes_approves(approve, expected):
    states = []

    async def script(agent):
        states.append(await agent.confirm(agent.begin_call("shell"), options=[ALWAYS]))

    async with talking(script, approve=approve) as (_, session):
        await session.prompt("")
    assert {name: getattr(states[0], name) for name in expected} == expected


@pytest.mark.parametrize("is_cut", [False, True])
async def test_it_is_asked_each_time_the_host_asks(is_cut):
    asked = []

    async def script(agent):
        ids = agent.begin_call("shell")
        await agent.confirm(ids, confirmed="not-needed")
        for _ in range(2):
            await agent.confirm(ids)
            if is_cut:
                agent.host.cut()
        await agent.confirm(ids, "And the network?")
        result = ahp.ToolCallResult(success=True, past_tense_message="Ran")
        agent.emit(
            ahp.ChatToolCallCompleteAction(**ids, result=result, requires_result_confirmation=True)
        )
        return (await agent.state_after(ids, "pending-result-confirmation")).reason

    def approve(call):
        asked.append(call.message)
        return call.status == "pending-confirmation"

    async with talking(script, approve=approve) as (_, session):
        assert (await session.prompt("")).text == "result-denied"
    assert asked == ["Run it?", "Run it?", "And the network?", "And the network?"]


async def test_a_verdict_is_not_used_for_a_changed_call():
    asked = asyncio.Queue()

    async def script(agent):
        ids = agent.begin_call("shell")
        agent.emit(ahp.ChatToolCallReadyAction(**ids, invocation_message="ls"))
        await asked.get()
        return (await agent.confirm(ids, "rm")).status

    async def approve(call):
        asked.put_nowait(call)
        await asyncio.sleep(0.05)
        return call.message == "ls"

    async with talking(script, approve=approve) as (_, session):
        assert (await session.prompt("")).text == "cancelled"


async def test_a_blocked_function_holds_up_neither_the_text_nor_a_cancellation():
    release = threading.Event()

    async def script(agent):
        agent.emit(*scripts.ask_for_tool(agent.id))
        await asyncio.sleep(0.02)
        agent.say("meanwhile")
        await asyncio.Future()

    async with talking(script, approve=lambda call: release.wait()) as (host, session):
        turn = session.prompt("")
        assert await anext(turn.text_stream) == "meanwhile"
        await turn.cancel()
        assert endings(host, session) == ["cancelled"]
    release.set()


async def test_a_refused_verdict_ends_the_turn():
    async with talking(ask_once, approve=agree) as (host, session):

        @host.guard(ahp.ChatToolCallApprovedAction)
        def refuse(*_):
            raise ahp_client.ActionRejectedError("by policy")

        with pytest.raises(ahp_client.ActionRejectedError, match="by policy"):
            await session.prompt("")
        assert endings(host, session) == ["cancelled"]


async def test_a_subagents_calls_are_asked_about_too():
    async def script(agent):
        host, uri = agent.host, "ahp-chat:/helper"
        origin = ahp.ChatOriginTool(chat=agent.chat, tool_call_id="c0")
        busy = ahp.SessionStatus.IN_PROGRESS
        summary = replace(session.state.chats[0], resource=uri, origin=origin, status=busy)
        host.channels[uri] = replace(host.channels[agent.chat], resource=uri, active_turn=None)
        host.emit(uri, scripts.start_turn())
        host.emit(session.uri, ahp.SessionChatAddedAction(summary=summary))
        return await ask_once(Agent(host, uri, "t1"))

    async with talking(script, approve=agree) as (_, session):
        assert (await session.prompt("")).text == "running"


@pytest.mark.parametrize(
    ("questions", "given", "expected"),
    [
        ([NAME], "Ada", {"name": {"kind": "text", "value": "Ada"}}),
        ([SURE], False, {"sure": {"kind": "boolean", "value": False}}),
        ([ONE], "Y", {"one": {"kind": "selected", "value": "y"}}),
        (
            [AGE, SURE, MANY],
            {"age": 0, "many": ["x", "z"]},
            {
                "age": {"kind": "number", "value": 0},
                "sure": None,
                "many": {"kind": "selected-many", "value": ["x"], "freeformValues": ["z"]},
            },
        ),
        ([], True, {}),
        ([], False, None),
        ([NAME], None, None),
        ([NAME], {}, "needs an answer"),
        ([NAME], {"nom": "Ada"}, "no question has the id 'nom'"),
        ([NAME, AGE], "Ada", "expected a dict"),
        ([AGE], 1.5, "does not answer"),
        ([AGE], True, "does not answer"),
        ([ONE], "z", "takes only"),
    ],
)
async def test_answers(questions, given, expected, caplog):
    async def script(agent):
        await agent.ask(*questions)

    async with talking(script, answer=lambda request: given) as (_, session):
        [part] = (await session.prompt("")).parts
    if isinstance(expected, dict):
        answers = ahp.encode(part.request.answers or {})
        assert part.response == "accept"
        assert {key: each.get("value") for key, each in answers.items()} == expected
    else:
        assert part.response == "decline"
        assert expected in caplog.text if expected else not caplog.text
