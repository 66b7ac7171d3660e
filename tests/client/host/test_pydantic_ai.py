"""A pydantic-ai agent, on a scripted model, served to the real client."""

import asyncio
import json

import pydantic_ai as ai
import pytest
from pydantic import BaseModel
from pydantic_ai.models.function import DeltaThinkingPart, DeltaToolCall, FunctionModel
from pydantic_ai.models.test import TestModel as AutomaticModel

from ahp_client import TurnFailedError
from ahp_host.pydantic_ai import from_pydantic_ai
from tests.client.host.support import approval, cancel, chatting, pending, talking
from tests.client.programs import run_python
from tests.client.scripts import start_turn
from tests.client.sessions.support import add

PNG = b"\x89PNG\r\n\x1a\n\xff"


def scripted(*responses):
    """A model that streams each response in turn, and the requests that it has had."""
    remaining, requests = iter(responses), []

    async def stream(messages, info):
        requests.append([part for message in messages for part in message.parts])
        for piece in next(remaining):
            yield piece

    return FunctionModel(stream_function=stream), requests


def call(name, index=1, **arguments):
    return {index: DeltaToolCall(name, json.dumps(arguments), tool_call_id=f"{name}{index}")}


def contents(parts):
    return [getattr(part, "content", None) or part.args_as_dict() for part in parts]


async def test_text_thinking_a_tool_usage_and_the_next_turns_history():
    model, requests = scripted(
        [
            {0: DeltaThinkingPart(content="Hm")},
            {0: DeltaThinkingPart(content=".")},
            "Adding.",
            call("add", a=2, b=3),
        ],
        ["It is ", "5."],
        ["Ten."],
    )
    agent = ai.Agent(model, tools=[add], system_prompt="Be brief.")
    async with talking(from_pydantic_ai(agent)) as (_, session):
        reply = await session.prompt("2 + 3?")
        await session.prompt("Twice?")
    assert [part.kind for part in reply.parts] == ["reasoning", "markdown", "toolCall", "markdown"]
    assert (reply.reasoning, reply.parts[-1].content) == ("Hm.", "It is 5.")
    [shown] = reply.tool_calls
    assert (shown.arguments, shown.state.content[0].text) == ({"a": 2, "b": 3}, "5")
    assert reply.usage.input_tokens > 0 and reply.usage.output_tokens > 0
    assert contents(requests[-1]) == [
        *("Be brief.", ["2 + 3?"], "Adding.", {"a": 2, "b": 3}, "5", "It is 5.", ["Twice?"])
    ]


@pytest.mark.parametrize("declared", [True, False])
async def test_each_call_that_requires_approval_gets_its_own_verdict(declared):
    model, requests = scripted([call("remove", 1, path="a"), call("remove", 2, path="b")], ["Ok."])
    agent, removed = ai.Agent(model), []

    @agent.tool(requires_approval=declared)
    async def remove(ctx: ai.RunContext, path: str) -> str:
        if not ctx.tool_call_approved:
            raise ai.ApprovalRequired
        removed.append(path)
        return "removed"

    def approve(call):
        return call.arguments["path"] == "b" or "Not a."

    async with talking(from_pydantic_ai(agent), approve=approve) as (_, session):
        reply = await session.prompt("")
    assert removed == ["b"]
    assert [each.status for each in reply.tool_calls] == ["cancelled", "completed"]
    assert set(contents(requests[-1][-2:])) == {
        "The user denied the call of remove. Not a.",
        "removed",
    }


@pytest.mark.parametrize("verdict", [True, False])
async def test_a_clients_tool_needs_approval(verdict):
    model, requests = scripted([call("add", a=2, b=3)], ["Ok."])
    served = from_pydantic_ai(ai.Agent(model))
    async with talking(served, tools=[add], approve=lambda call: verdict) as (_, session):
        [shown] = (await session.prompt("")).tool_calls
    assert shown.state.contributor.kind == "client"
    assert requests[-1][-1].content == ("5" if verdict else "The user denied the call of add.")


@pytest.mark.parametrize("has_own", [True, False])
async def test_a_clients_tool_does_not_replace_the_agents_and_can_be_kept_out(has_own):
    agent = ai.Agent(AutomaticModel(), tools=[add] if has_own else [])
    async with talking(from_pydantic_ai(agent, client_tools=has_own), tools=[add]) as (_, session):
        calls = (await session.prompt("")).tool_calls
    assert [each.state.contributor for each in calls] == ([None] if has_own else [])


async def test_a_retry_fails_its_call_and_a_crash_fails_the_turn():
    model, _ = scripted([call("look", 1)], [call("look", 2)])
    agent, errors = ai.Agent(model), [ai.ModelRetry("Try again."), OSError("key=hunter2")]

    @agent.tool_plain
    def look() -> str:
        raise errors.pop(0)

    async with talking(from_pydantic_ai(agent)) as (_, session):
        with pytest.raises(TurnFailedError, match="failed with OSError") as failure:
            await session.prompt("")
    retried, crashed = failure.value.reply.tool_calls
    assert "Try again." in retried.state.error.message and crashed.status == "cancelled"
    assert failure.value.reply.usage.input_tokens > 0


@pytest.mark.parametrize("is_approved", [False, True])
async def test_a_cancel_stops_the_tool_and_the_chat_goes_on(is_approved):
    model, requests = scripted([call("work")], ["Next."])
    agent, happened = ai.Agent(model), []

    @agent.tool_plain(requires_approval=True)
    async def work() -> None:
        happened.append("began")
        await asyncio.sleep(0.5)
        happened.append("effect")

    async with chatting(from_pydantic_ai(agent)) as (_, client):
        await client.do(start_turn())
        need = await client.need()
        if is_approved:
            await client.do(approval(need))
            await client.wait(lambda: happened)
        await client.do(cancel())
        assert (await client.prompt("next")).state == "complete"
    assert happened == (["began"] if is_approved else [])
    assert "The call of work was skipped." in contents(requests[-1])


async def test_steering_reaches_the_model_after_a_tool_and_stays_in_the_history():
    model, requests = scripted([call("work")], ["Left."], ["Next."])
    agent = ai.Agent(model, tools=[ai.Tool(lambda: "ok", name="work", requires_approval=True)])
    async with chatting(from_pydantic_ai(agent)) as (_, client):
        await client.do(start_turn())
        need = await client.need()
        await client.do(pending("go left", "steering"))
        await client.do(approval(need))
        await client.ended()
        await client.prompt("next")
    assert contents(requests[1])[-2:] == ["ok", "go left"]
    assert contents(requests[2])[-4:] == ["ok", "go left", "Left.", ["next"]]


async def test_attachments(tmp_path):
    model, requests = scripted(["Seen."], ["Again."])
    (tmp_path / "a.png").write_bytes(PNG)
    (tmp_path / "b.txt").write_text("words")
    async with talking(from_pydantic_ai(ai.Agent(model))) as (_, session):
        await session.prompt("Look", attachments=[tmp_path / "a.png", tmp_path / "b.txt", tmp_path])
        await session.prompt("")
    _, image, text, folder = requests[0][0].content
    assert (image.data, image.media_type) == (PNG, "image/png")
    assert text.endswith("b.txt):\n\nwords") and tmp_path.as_uri() in folder
    assert requests[1][0].content[1].data == PNG


async def test_models_dependencies_and_structured_output():
    class City(BaseModel):
        name: str

    agent, chats = ai.Agent(output_type=City, deps_type=str, name="atlas"), []
    agent.instructions(lambda ctx: chats.append(ctx.deps) or "")
    models = {name: AutomaticModel(custom_output_args={"name": name}) for name in ("Oslo", "Rome")}
    served = from_pydantic_ai(agent, models=models, deps=lambda turn: turn.chat)
    async with talking(served, agent="atlas") as (_, session):
        assert '```json\n{\n  "name": "Oslo"\n}\n```' in (await session.prompt("")).text
        assert "Rome" in (await session.prompt("", model="Rome")).text
        assert set(chats) == {session.chat.resource}


async def test_without_the_extra_the_error_names_it():
    program = """
import sys
sys.modules["pydantic_ai"] = None
import ahp_host
try:
    import ahp_host.pydantic_ai
except ImportError as error:
    print(error)
"""
    assert "install `ahp-client[pydantic-ai]`" in await run_python("-c", program)


async def test_a_text_that_comes_through_an_output_tool_is_shown():
    agent = ai.Agent(AutomaticModel(custom_output_args="Hello."), output_type=ai.ToolOutput(str))
    async with talking(from_pydantic_ai(agent)) as (_, session):
        assert (await session.prompt("")).text == "Hello."
