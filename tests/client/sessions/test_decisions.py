"""Approvals and questions."""

import asyncio
import queue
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


class Terminal:
    """Stands in for `input`: it shows a question, and blocks until a line is typed."""

    def __init__(self):
        self.shown = []
        self.lines = queue.Queue()

    def ask(self, call):
        self.shown.append(call.message)
        return self.lines.get(timeout=10) == "y"

    async def expect(self, *shown):
        await scripts.until(lambda: len(self.shown) >= len(shown))
        await asyncio.sleep(0.05)
        assert self.shown == list(shown)


async def ask_about_the_prompt(agent):
    calls = [agent.confirm(agent.begin_call("shell"), line) for line in agent.text.split(";")]
    return " ".join(state.status for state in await asyncio.gather(*calls))


@pytest.mark.parametrize("is_async", [False, True])
async def test_calls_are_asked_about_one_at_a_time(is_async):
    terminal = Terminal()

    async def in_thread(call):
        return await asyncio.to_thread(terminal.ask, call)

    approve = in_thread if is_async else terminal.ask
    async with talking(ask_about_the_prompt, approve=approve) as (_, session):
        turn = session.prompt("rm -rf build;ls")
        await terminal.expect("rm -rf build")
        terminal.lines.put("n")
        await terminal.expect("rm -rf build", "ls")
        terminal.lines.put("y")
        assert (await turn).text == "cancelled running"


async def test_a_withdrawn_questions_answer_goes_to_no_other():
    terminal = Terminal()
    async with talking(ask_about_the_prompt, approve=terminal.ask) as (_, session):
        withdrawn = session.prompt("ls;pwd")
        await terminal.expect("ls")
        await withdrawn.cancel()
        turn = session.prompt("rm -rf build")
        await terminal.expect("ls")
        terminal.lines.put("y")
        await terminal.expect("ls", "rm -rf build")
        terminal.lines.put("n")
        assert (await turn).text == "cancelled"


@pytest.mark.parametrize("shared", ["function", "client"])
async def test_sessions_that_share_a_terminal_take_turns(shared):
    terminal = Terminal()
    async with (
        talking(ask_about_the_prompt, approve=terminal.ask) as (host, first),
        ahp_client.AhpClient(host.connect) as other,
    ):
        if shared == "function":
            second = other.session(approve=terminal.ask)
        else:
            second = first._client.session(approve=lambda call: terminal.ask(call))
        async with second:
            turns = [first.prompt("ls")]
            await terminal.expect("ls")
            turns.append(second.prompt("rm"))
            await terminal.expect("ls")
            terminal.lines.put("y")
            terminal.lines.put("n")
            assert [(await turn).text for turn in turns] == ["running", "cancelled"]


async def test_one_users_open_question_does_not_hold_up_anothers():
    asked = asyncio.Event()

    async def never(call):
        asked.set()
        await asyncio.Future()

    async with (
        talking(ask_once, approve=never) as (_, first),
        first._client.session(approve=agree) as second,
    ):
        first.prompt("")
        await asked.wait()
        assert (await second.prompt("")).text == "running"


def start_subagent(agent, session, call_id, uri="ahp-chat:/helper"):
    host = agent.host
    origin = ahp.ChatOriginTool(chat=agent.chat, tool_call_id=call_id)
    busy = ahp.SessionStatus.IN_PROGRESS
    summary = replace(session.state.chats[0], resource=uri, origin=origin, status=busy)
    host.channels[uri] = replace(host.channels[agent.chat], resource=uri, active_turn=None)
    host.emit(uri, scripts.start_turn())
    host.emit(session.uri, ahp.SessionChatAddedAction(summary=summary))
    return Agent(host, uri, "t1")


async def test_a_subagents_calls_are_asked_about_too():
    async def script(agent):
        helper = start_subagent(agent, session, "c0")
        return await ask_once(start_subagent(helper, session, "c0", "ahp-chat:/nested"))

    async with talking(script, approve=agree) as (_, session):
        assert (await session.prompt("")).text == "running"


@pytest.mark.parametrize("rejoins", [False, True])
async def test_a_subagent_that_outlives_its_turn_stays_with_its_client(rejoins):
    helpers, asked = [], []

    async def script(agent):
        if agent.text == "delegate":
            helpers.append(start_subagent(agent, mine, agent.begin_call("task")["tool_call_id"]))
            return None
        return await ask_once(helpers[0])

    async def decline(call):
        await asyncio.sleep(0.05)
        return False

    async with (
        talking(script, approve=decline) as (host, mine),
        ahp_client.AhpClient(host.connect) as other,
        other.session(mine.uri, approve=lambda call: asked.append(call) or True) as theirs,
    ):
        await mine.prompt("delegate")
        if rejoins:
            await mine.aclose()
            await mine._client.session(mine.uri, approve=decline).__aenter__()
        assert (await theirs.prompt("next")).text == "cancelled"
    assert asked == []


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
