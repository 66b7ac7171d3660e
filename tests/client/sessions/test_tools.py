"""Functions and MCP servers as a session's tools."""

import asyncio
import datetime
import enum
import functools
import sys
from dataclasses import dataclass
from typing import Annotated, Literal

import jsonschema
import pydantic
import pytest

import ahp_types as ahp
from ahp_client import AhpClient, Tool
from ahp_client.tools._toolbox import Toolbox
from tests.client.mcp.support import local, plain
from tests.client.sessions.support import add, calculator, talking


class Unit(enum.Enum):
    CELSIUS = "C"


@dataclass
class Place:
    name: str
    near: "list[Place] | None" = None


def forecast(
    place: Place,
    /,
    day: datetime.date,
    json: "Unit" = Unit.CELSIUS,
    *,
    hours: Annotated[int, pydantic.Field(ge=1, description="How many.")] = 1,
    _mode: Literal["a", "b"] = pydantic.Field("a"),
    model_config=None,
):
    """Tell the weather.

    It is often wrong.

    Args:
        day: When.
    """
    return {"seen": repr((place, day, json, hours, _mode, model_config))}


async def run(function, **arguments):
    return await Toolbox([Tool(function, name="f")]).call("f", arguments)


def definition(function):
    return ahp.encode(Toolbox([function]).offer()[0][0])


def test_the_schema_comes_from_the_hints_and_the_docstring():
    assert definition(add) == {
        "name": "add",
        "description": "Add two numbers.",
        "inputSchema": {
            "type": "object",
            "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}},
            "required": ["a", "b"],
            "additionalProperties": False,
        },
    }
    tool = definition(forecast)
    properties = tool["inputSchema"]["properties"]
    assert tool["description"] == "Tell the weather.\n\nIt is often wrong."
    assert list(properties) == ["place", "day", "json", "hours", "_mode", "model_config"]
    assert [properties[name]["description"] for name in ("day", "hours")] == ["When.", "How many."]
    assert list(definition(functools.partial(add, b=1))["inputSchema"]["properties"]) == ["a"]


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"json": "C", "hours": 2, "_mode": "b", "model_config": [1]},
        {"place": {"name": "a", "near": [{"name": "b"}]}},
        {"place": {"name": "a", "near": [{"name": 1}]}},
        {"place": None},
        {"json": "F"},
        {"hours": 0},
        {"hours": "2"},
        {"hours": True},
        {"hours": 2.5},
        {"_mode": "c"},
        {"other": 1},
        {"argument_3": 1},
    ],
)
async def test_arguments_are_checked_as_the_schema_says(change):
    arguments = {"place": {"name": "a"}, "day": "2026-01-02"} | change
    schema = jsonschema.Draft202012Validator(definition(forecast)["inputSchema"])
    result = await run(forecast, **arguments)
    assert result.success == schema.is_valid(arguments)
    if not result.success:
        assert result.error.code == "invalidArguments"
        assert next(iter(change)) in result.error.message


async def test_arguments_arrive_as_their_types():
    result = await run(forecast, place={"name": "a"}, day="2026-01-02")
    expected = Place("a"), datetime.date(2026, 1, 2), Unit.CELSIUS, 1, "a", None
    assert result.structured_content == {"seen": repr(expected)}


@pytest.mark.parametrize(
    ("value", "text"),
    [("é", "é"), (None, "null"), ([1.5], "[1.5]"), (Place("a"), '{"name":"a","near":null}')],
)
async def test_results(value, text):
    assert (await run(lambda: value)).content == [ahp.ToolResultTextContent(text=text)]


async def test_whatever_goes_wrong_is_a_failed_result():
    async def cancelled():
        raise asyncio.CancelledError

    functions = [lambda: 1 / 0, lambda: sys.exit(3), lambda: object(), cancelled]
    results = [await run(each) for each in functions]
    assert [(each.success, each.error.code) for each in results] == [(False, "toolError")] * 4
    assert results[0].error.message == "ZeroDivisionError: division by zero"


async def test_an_exception_takes_no_credential_to_the_agent():
    def fetch():
        raise OSError("401 for https://ann:hunter2@example.com/rows?api_key=k-123&page=2")

    result = await run(fetch)
    url = "https://ann:[redacted]@example.com/rows?api_key=[redacted]&page=2"
    assert result.error.message == f"OSError: 401 for {url}"
    assert "k-123" not in ahp.dumps(result)


def test_what_cannot_be_a_tool_is_refused_at_once():
    def spread(*values): ...
    def opaque(lock: asyncio.Lock): ...
    def unknown(value: "Missing"): ...  # noqa: F821
    def stream():
        yield

    for tools, message in [
        ([spread], r"spread cannot be a tool: `\*values` has no schema"),
        ([opaque], "opaque cannot be a tool: .*Lock"),
        ([unknown], "unknown cannot be a tool: .*Missing"),
        ([stream], "it yields"),
        ([lambda: 1], "cannot name a tool"),
        ([add, add], "two tools are named add"),
        (["add"], "not str"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            AhpClient("ws://127.0.0.1:1").session(tools=tools)


@pytest.mark.parametrize("is_approved", [True, False])
async def test_a_function_runs_only_once_it_is_approved(is_approved):
    ran = []
    tool = Tool(lambda a, b: ran.append(a + b) or a + b, name="add")
    async with talking(calculator, tools=[tool], approve=lambda _: is_approved) as (host, session):
        with pytest.raises(ValueError, match="open with tools already"):
            await session._client.session(session.uri, tools=[tool]).__aenter__()
        reply = await session.prompt("2 + 3")
        await session.aclose()
        assert host.channels[session.uri].active_clients == []
    assert (reply.text, ran) == (("It is 5.", [5]) if is_approved else ("It is denied.", []))


async def test_a_cancelled_turn_cancels_the_call():
    started, stopped = asyncio.Event(), asyncio.Event()

    async def wait():
        try:
            started.set()
            await asyncio.Future()
        finally:
            stopped.set()

    async def script(agent):
        await agent.call("wait")

    async with talking(script, tools=[wait]) as (_, session):
        turn = session.prompt("")
        await started.wait()
        turn.cancel()
        await stopped.wait()


async def test_tools_are_back_before_the_first_turn_after_a_restart():
    async with talking(calculator, tools=[add], approve=lambda _: True) as (host, session):
        host.emit(
            session.uri, ahp.SessionActiveClientRemovedAction(client_id=session._client.client_id)
        )
        host.restart()
        await session._client.ping()
        assert (await session.prompt("2 + 3")).text == "It is 5."


async def test_mcp_servers_serve_beside_functions(tmp_path):
    async def script(agent):
        calls = [await agent.call(name) for name in ("s__about", "s__taken")]
        return f"{calls[0].structured_content['tool']} {calls[1].content[0].text}"

    servers = local(tmp_path, {"s": plain(listing=["about", "taken"])})
    async with talking(script, tools=[servers, Tool(lambda: "mine", name="s__taken")]) as (_, s):
        assert (await s.prompt("")).text == "about mine"
        assert list(s.refused_tools) == ["s__taken"]
    assert servers.tools == []
