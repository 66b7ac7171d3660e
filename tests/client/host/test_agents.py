"""What an agent can do with its turn, and what becomes of it when the turn ends."""

import asyncio
import json
import sys
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, TurnFailedError
from ahp_host import Agent, Host, ToolDeniedError, ToolError, TurnError, _runner
from tests.client.host.support import (
    answer_of,
    approval,
    calls_of,
    cancel,
    chatting,
    echo,
    hang,
    pending,
    talking,
)
from tests.client.scripts import SESSION, start_turn
from tests.client.sessions.support import add

PNG = b"\x89PNG\r\n\x1a\n\xff"


async def test_text_reasoning_and_usage():
    async def agent(turn):
        await turn.think("Let me ")
        await turn.think("see.")
        for piece in ("One", "", " two"):
            yield piece
        turn.add_usage(input_tokens=3, output_tokens=1)
        await turn.say(" three")
        turn.add_usage(input_tokens=4, cache_read_tokens=2)

    async with talking(agent) as (_, session):
        reply = await session.prompt("")
    assert (reply.reasoning, reply.text, len(reply.parts)) == ("Let me see.", "One two three", 2)
    assert reply.usage == ahp.UsageInfo(input_tokens=7, output_tokens=1, cache_read_tokens=2)


async def test_an_agent_may_return_its_answer_and_sees_the_history():
    async def agent(turn):
        return f"{turn.text} after {[(each.text, each.answer) for each in turn.history]}"

    async with talking(agent, working_directory="file:///work") as (_, session):
        await session.prompt("a")
        assert (await session.prompt("b")).text == "b after [('a', 'a after []')]"


async def test_attachments_come_from_the_client_and_not_from_the_hosts_disk(tmp_path):
    async def agent(turn):
        return repr([await turn.read(each) for each in turn.attachments])

    for name, content in {"a.png": PNG, "b.txt": b"text", "secret": b"key"}.items():
        (tmp_path / name).write_bytes(content)
    async with talking(agent) as (_, session):
        reply = await session.prompt("", attachments=[tmp_path / "a.png", tmp_path / "b.txt"])
        assert reply.text == repr([PNG, b"text"])
        named = ahp.MessageResourceAttachment(label="x", uri=(tmp_path / "secret").as_uri())
        with pytest.raises(TurnFailedError, match="Cannot read x: the client did not give it"):
            await session.prompt("", attachments=[named])


async def test_several_agents_with_models_and_settings():
    async def describe(turn):
        return f"{turn.model} {turn.settings} {turn.working_directory}"

    tone = ahp.SessionConfigPropertySchema(
        type="string", title="Tone", enum=["dry", "warm"], default="dry"
    )
    second = Agent(describe, id="two", models=["small", "large"], settings={"tone": tone})
    async with Host(echo, second) as host, AhpClient(host.connect, validate=True) as client:
        listed = {each.provider: [m.id for m in each.models] for each in client.root.agents}
        assert listed == {"echo": ["echo"], "two": ["small", "large"]}
        async with client.session(agent="two") as session:
            assert (await session.prompt("")).text == "small {'tone': 'dry'} None"
        options = {"config": {"tone": "warm", "other": 1}, "working_directory": "file:///w"}
        async with client.session(agent="two", model="large", **options) as session:
            assert (await session.prompt("")).text == "large {'tone': 'warm'} file:///w"


def test_mistakes_in_making_a_host_are_named():
    def blocking(turn):
        yield ""

    with pytest.raises(TypeError, match="at least one agent"):
        Host()
    with pytest.raises(TypeError, match="must be an `async def`"):
        Host(blocking)
    with pytest.raises(TypeError, match="not list"):
        Host([echo])
    with pytest.raises(ValueError, match="two agents have the id 'echo'"):
        Host(echo, echo)
    with pytest.raises(TypeError, match="must be a list"):
        Agent(echo, models="large")
    with pytest.raises(RuntimeError, match="async with"):
        asyncio.run(Host(echo).listen())


@pytest.mark.parametrize(
    ("verdict", "effects", "answer", "status"),
    [
        (True, ["removed"], "Gone.", "completed"),
        ("Keep it.", [], "The user denied the call of remove. Keep it.", "cancelled"),
    ],
)
async def test_a_tool_runs_only_once_approved(verdict, effects, answer, status):
    happened = []

    async def agent(turn):
        try:
            async with turn.tool_call("remove", {"path": Path("a")}, message="Remove a") as call:
                happened.append("removed")
                call.complete({"files": 1})
        except ToolDeniedError as denial:
            return str(denial)
        return "Gone."

    def approve(call):
        assert (happened, call.message, call.arguments) == ([], "Remove a", {"path": "a"})
        return verdict

    async with talking(agent, approve=approve) as (_, session):
        reply = await session.prompt("")
    [call] = reply.tool_calls
    assert (happened, reply.text, call.status) == (effects, answer, status)
    assert verdict is not True or call.state.structured_content == {"files": 1}


async def test_calls_side_by_side_and_a_further_permission():
    asked = []

    async def agent(turn):
        async def work(name):
            async with turn.tool_call(name, confirm=name == "a") as call:
                await call.confirm(f"More for {name}?")

        await asyncio.gather(work("a"), work("b"))

    async with talking(agent, approve=lambda call: not asked.append(call.message)) as (_, session):
        reply = await session.prompt("")
    assert sorted(asked) == ["More for a?", "More for b?", "Run a"]
    assert [call.state.success for call in reply.tool_calls] == [True, True]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (ToolError("No such file."), "No such file."),
        (OSError("k"), "The tool failed with OSError."),
    ],
)
async def test_an_exception_in_a_tool_fails_the_call(error, shown):
    async def agent(turn):
        with suppress(type(error)):
            async with turn.tool_call("read", confirm=False):
                raise error

    async with talking(agent) as (_, session):
        [call] = (await session.prompt("")).tool_calls
    assert (call.state.success, call.state.error.message) == (False, shown)


async def test_a_clients_tool():
    async def agent(turn):
        yield f"{[tool.name for tool in turn.client_tools]} "
        yield (await turn.call_client_tool("add", {"a": 2, "b": 3})).text
        for name in ("add", "missing"):
            with pytest.raises(ToolError):
                await turn.call_client_tool(name, {"a": "x"}, confirm=False)

    async with talking(agent, tools=[add], approve=lambda call: True) as (_, session):
        texts = [part for part in (await session.prompt("")).parts if part.kind == "markdown"]
    assert [part.content for part in texts] == ["['add'] ", "5"]


async def test_questions():
    form = [
        ahp.ChatInputNumberQuestion(kind="integer", id="n", message="How many?", required=True),
        ahp.ChatInputBooleanQuestion(id="b", message="Sure?"),
        ahp.ChatInputTextQuestion(id="t", message="Why?"),
    ]

    async def agent(turn):
        simple = [await turn.ask("Name?"), await turn.ask("Hue?", ["red", "blue"])]
        return repr([*simple, await turn.ask("More?"), await turn.ask_form(form)])

    given = iter(["Ada", "blue", None, {"n": 2.0, "b": False}])
    async with talking(agent, answer=lambda request: next(given)) as (_, session):
        reply = await session.prompt("")
    assert reply.text == repr(["Ada", "blue", None, {"n": 2, "b": False}])


async def test_what_the_agent_stops_waiting_for_is_withdrawn():
    async def agent(turn):
        for wait in (turn.ask("Name?"), turn.tool_call("remove").start()):
            with suppress(TimeoutError):
                await asyncio.wait_for(wait, 0.01)
        yield "went on"
        await asyncio.Future()

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await client.wait(lambda: answer_of(client.state.active_turn))
        question, call, _ = client.state.active_turn.response_parts
        assert (question.response, call.tool_call.reason) == ("cancel", "skipped")
        assert (client.state.status, client.session.input_needed) == (8, None)


async def raise_secret(turn):
    yield "so far"
    raise ValueError("key=hunter2")


async def raise_message(turn):
    raise TurnError("Out of credit.")


async def raise_in_a_group(turn):
    async with asyncio.TaskGroup() as group:
        group.create_task(raise_message(turn))


async def exit_(turn):
    sys.exit(2)


async def cancel_itself(turn):
    raise asyncio.CancelledError


async def yield_a_number(turn):
    yield 1


async def misname(turn):
    await turn.tool_call(len).start()


async def use_a_thread(turn):
    await asyncio.to_thread(turn.add_usage, input_tokens=1)


@pytest.mark.parametrize(
    ("failing", "shown"),
    [
        (raise_secret, "The agent failed with ValueError."),
        (raise_message, "Out of credit."),
        (raise_in_a_group, "Out of credit."),
        (exit_, "The agent failed with SystemExit."),
        (cancel_itself, "The agent failed with CancelledError."),
        (yield_a_number, "The agent failed with TypeError."),
        (misname, "The agent failed with EncodeError."),
        (use_a_thread, "The agent failed with RuntimeError."),
        (lambda turn: "text", "The agent failed with TypeError."),
    ],
)
async def test_an_exception_fails_the_turn_and_not_the_host(failing, shown, caplog):
    async with chatting(lambda turn: (echo if turn.history else failing)(turn)) as (_, client):
        failed = await client.prompt()
        assert (failed.state, failed.response_parts[-1].error.message) == ("error", shown)
        assert answer_of(await client.prompt("next")) == "next"
    assert "hunter2" not in str(client.messages)
    assert ("hunter2" in caplog.text) == (failing is raise_secret)


async def test_a_cancel_right_behind_an_approval_leaves_nothing_after_it():
    happened = []

    async def agent(turn):
        try:
            async with turn.tool_call("remove"):
                await asyncio.sleep(0.05)
                happened.append("removed")
        finally:
            happened.append("cleaned up")
        yield "late"

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await asyncio.gather(client.do(approval(await client.need())), client.do(cancel()))
        await asyncio.sleep(0.1)
        assert happened == ["cleaned up"]
        assert client.types()[-1] == "chat/turnCancelled"
        assert calls_of(client.state.turns[0])[0].status == "cancelled"


async def test_an_agent_that_ignores_its_cancellation_is_not_heard():
    refused = []

    async def agent(turn):
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        for attempt in (
            turn.say("late"),
            turn.ask("?"),
            turn.tool_call("x", confirm=False).start(),
        ):
            try:
                await attempt
            except asyncio.CancelledError:
                refused.append(True)
        yield "later"

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await client.do(cancel())
        await client.wait(lambda: len(refused) == 3)
        await client.call("ping")
        assert client.types() == ["chat/turnStarted", "chat/turnCancelled"]


async def test_an_agent_that_never_waits_can_be_cancelled():
    async def agent(turn):
        while True:
            yield "x"

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await client.do(cancel())
        await client.call("ping")
        assert client.types()[-1] == "chat/turnCancelled"


@pytest.mark.parametrize("is_stuck", [False, True])
async def test_the_next_turn_waits_for_the_clean_up_but_not_for_ever(is_stuck, monkeypatch, caplog):
    monkeypatch.setattr(_runner, "_SECONDS_TO_STOP", 0.05 if is_stuck else 20)
    order = []

    async def agent(turn):
        if turn.text == "next":
            order.append("next")
            return
        try:
            await asyncio.Future()
        finally:
            await asyncio.sleep(100 if is_stuck else 0.05)
            order.append("cleaned up")

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await client.do(cancel())
        await client.prompt("next")
    assert order == (["next"] if is_stuck else ["cleaned up", "next"])
    assert ("still running after its cancellation" in caplog.text) == is_stuck


@pytest.mark.parametrize("ending", ["disposeSession", "disposeChat", "truncate", "close"])
async def test_every_way_to_end_a_turn_stops_the_agent(ending):
    stopped = asyncio.Event()

    async def agent(turn):
        try:
            await turn.ask("Name?")
        finally:
            stopped.set()

    async with chatting(agent) as (host, client):
        await client.do(start_turn())
        await client.need()
        if ending == "truncate":
            await client.do(ahp.ChatTruncatedAction())
        elif ending == "close":
            await host.aclose()
            assert (await client.ended()).state == "error"
        else:
            await client.call(ending, SESSION if ending == "disposeSession" else client.chat)
        await client.wait(lambda: stopped.is_set() and not client.session.input_needed)


async def test_waiting_messages_start_in_order_when_the_chat_is_idle():
    async with chatting(hang) as (_, client):
        await client.do(pending("first"))
        await client.wait(lambda: client.state.active_turn)
        for action in (pending("last"), pending("ping"), pending("steer", "steering")):
            await client.do(action)
        await client.do(ahp.ChatQueuedMessagesReorderedAction(order=["ping"]))
        for _ in range(2):
            await client.do(cancel(client.state.active_turn.id))
            await client.call("ping")
        await client.wait(lambda: len(client.state.turns) == 3 and client.state.active_turn)
        turns = [*client.state.turns, client.state.active_turn]
        assert [turn.message.text for turn in turns] == ["first", "steer", "ping", "last"]
        assert client.types()[1:3] == ["chat/pendingMessageRemoved", "chat/turnStarted"]
        started = [each["action"].get("queuedMessageId") for each in client.envelopes]
        assert list(filter(None, started)) == ["first", "steer", "ping", "last"]
        await client.do(cancel(turns[-1].id))
        await client.call("ping")


async def test_steering_that_the_agent_takes_stays_in_the_transcript():
    async def agent(turn):
        while (steering := turn.take_steering()) is None:
            await asyncio.sleep(0.001)
        yield steering.text.upper()

    async with chatting(agent) as (_, client):
        await client.do(start_turn())
        await client.do(pending("left", "steering"))
        assert [part.content for part in (await client.ended()).response_parts] == ["left", "LEFT"]
        await client.call("ping")
        assert (client.state.steering_message, client.state.active_turn) == (None, None)


async def test_a_queued_turn_does_not_inherit_the_variables_of_the_one_before():
    user = ContextVar("user", default="nobody")

    async def agent(turn):
        yield user.get()
        user.set(turn.text)
        await asyncio.sleep(0.02)

    async with chatting(agent) as (_, client):
        await asyncio.gather(client.do(pending("a")), client.do(pending("b")))
        await client.wait(lambda: len(client.state.turns) == 2)
    assert [answer_of(turn) for turn in client.state.turns] == ["nobody", "nobody"]


async def test_a_result_too_deep_for_a_snapshot_is_kept_as_text():
    text = '{"a": ' * 200 + "1" + "}" * 200

    async def agent(turn):
        async with turn.tool_call("fetch", confirm=False) as call:
            call.complete(json.loads(text))

    async with chatting(agent) as (_, client):
        [call] = calls_of(await client.prompt())
    assert (call.content[0].text, call.structured_content) == (text, None)
