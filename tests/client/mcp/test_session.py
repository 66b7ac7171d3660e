"""End to end: a host asks for tool calls, and gets their results."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager

import pytest

import ahp_types as ahp
from ahp_client import ActionRejectedError, AhpClient, Backoff
from ahp_client.mcp import Contribution, McpServers
from ahp_client.testing import ScriptedHost
from tests.client.mcp.support import (
    SECRET,
    Remote,
    data,
    eventually,
    local,
    plain,
    servers_file,
)

SESSION = "scripted:/s"


class Agent:
    """The host's side of a session with a turn in progress."""

    def __init__(self, host, client):
        self.host, self.client = host, client
        self.chat = host.add_session(SESSION)
        self.start_turn()

    def start_turn(self):
        message = ahp.Message(text="go", origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER))
        started = "2026-01-01T00:00:00.000Z"
        action = ahp.ChatTurnStartedAction(turn_id="t", started_at=started, message=message)
        self.host.emit(self.chat, action)

    def ask(self, call, tool, given="{}", *, client="me", confirmed="not-needed"):
        ids = {"turn_id": "t", "tool_call_id": call}
        owner = ahp.ToolCallClientContributor(client_id=client)
        self.host.emit(
            self.chat,
            ahp.ChatToolCallStartAction(
                **ids, tool_name=tool, display_name=tool, contributor=owner
            ),
            ahp.ChatToolCallReadyAction(
                **ids, invocation_message=tool, tool_input=given, confirmed=confirmed
            ),
        )

    def call(self, call):
        parts = self.host.state(self.chat, ahp.ChatState).active_turn.response_parts
        return next(part.tool_call for part in parts if part.tool_call.tool_call_id == call)

    async def result(self, call):
        await eventually(lambda: self.call(call).status == "completed")
        return self.call(call)

    def tools(self):
        clients = self.host.state(SESSION, ahp.SessionState).active_clients
        return {each.client_id: [tool.name for tool in each.tools] for each in clients}

    def join(self, client, *names):
        tools = [ahp.ToolDefinition(name=name) for name in names]
        entry = ahp.SessionActiveClient(client_id=client, tools=tools)
        self.host.emit(SESSION, ahp.SessionActiveClientSetAction(active_client=entry))


@asynccontextmanager
async def session(servers):
    options = {"client_id": "me", "backoff": Backoff(initial=0.001), "validate": True}
    async with servers, ScriptedHost() as host, AhpClient(host.connect, **options) as client:
        yield Agent(host, client)


@asynccontextmanager
async def offering(servers):
    async with session(servers) as agent, Contribution(servers, agent.client, SESSION):
        yield agent


async def seen(servers, method, tool=None):
    messages = (await data(servers, "p__about"))["seen"]
    return sum(
        each["method"] == method and each.get("params", {}).get("name") == tool for each in messages
    )


async def until_seen(servers, method, tool=None):
    while not await seen(servers, method, tool):
        await asyncio.sleep(0.01)


@pytest.mark.parametrize("kind", ["http", "sse"])
async def test_tools_come_run_change_and_go(kind, tmp_path):
    servers = McpServers(tmp_path, file=servers_file(tmp_path))
    with Remote(kind) as remote:
        async with offering(servers) as agent:
            await remote.add_to(servers, tools=["add", "echo_key", "grow", "grown"])
            await eventually(lambda: len(agent.tools()["me"]) == 3)
            agent.ask("1", "sample__add", '{"a": 2, "b": 3}')
            agent.ask("2", "sample__echo_key")
            agent.ask("3", "sample__grow")
            assert (await agent.result("1")).structured_content == {"result": 5}
            assert (await agent.result("2")).content[0].text == "my key is [redacted]"
            await eventually(lambda: "sample__grown" in agent.tools()["me"])

            await servers.remove("sample")
            await eventually(lambda: agent.tools() == {"me": []})
            agent.ask("4", "sample__add")
            assert (await agent.result("4")).error.code == "unknownTool"
    assert agent.tools() == {}
    assert SECRET not in ahp.dumps(list(agent.host.history))


async def test_only_approved_calls_to_our_own_tools_run(tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with session(servers) as agent:
        agent.join("me", "native")
        async with Contribution(servers, agent.client, SESSION):
            agent.ask("native", "native")
            agent.ask("theirs", "p__reply", client="other")
            agent.ask("asks", "p__reply", confirmed=None)
            agent.ask("last", "p__about")
            await agent.result("last")
            assert await seen(servers, "tools/call", "reply") == 0
            edited = json.dumps({"content": [{"type": "text", "text": "edited"}]})
            approval = ahp.ChatToolCallApprovedAction(
                turn_id="t", tool_call_id="asks", confirmed="user-action", edited_tool_input=edited
            )
            agent.host.emit(agent.chat, approval)
            assert (await agent.result("asks")).content[0].text == "edited"
        assert agent.call("native").status == agent.call("theirs").status == "running"
        assert agent.tools() == {"me": ["native"]}


async def test_arguments_by_reference_and_bad_ones(tmp_path):
    async with offering(local(tmp_path, {"p": plain()})) as agent:
        text = base64.b64encode(b'{"content": [], "structuredContent": {"a": 1}}').decode()
        read = ahp.ResourceReadResult(data=text, encoding=ahp.ContentEncoding.BASE64)
        agent.host.commands["resourceRead"] = lambda *_: read
        agent.ask("ref", "p__reply", ahp.ContentRef(uri="input:/1"))
        agent.ask("none", "p__about", None)
        assert (await agent.result("ref")).structured_content == {"a": 1}
        assert (await agent.result("none")).success
        for bad in ("[1]", '{"a":', '{"a": NaN}'):
            agent.ask(bad, "p__about", bad)
            assert (await agent.result(bad)).error.code == "invalidArguments"


async def test_cancelling_the_turn_cancels_the_call(tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with offering(servers) as agent:
        agent.ask("1", "p__hang")
        await until_seen(servers, "tools/call", "hang")
        agent.host.emit(agent.chat, ahp.ChatTurnCancelledAction(turn_id="t", duration=1))
        await until_seen(servers, "notifications/cancelled")


async def test_closing_fails_the_calls_in_progress(tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with session(servers) as agent:
        async with Contribution(servers, agent.client, SESSION):
            agent.ask("1", "p__hang")
            await until_seen(servers, "tools/call", "hang")
        assert agent.call("1").error.code == "unavailable"
        assert await seen(servers, "notifications/cancelled") == 1


async def test_closing_the_servers_withdraws_their_tools(tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with offering(servers) as agent:
        await servers.aclose()
        await eventually(lambda: agent.tools() == {"me": []})
        agent.ask("1", "p__about")
        assert (await agent.result("1")).error.code == "unavailable"


@pytest.mark.parametrize("trouble", ["cut", "restart"])
async def test_a_lost_result_is_sent_again_and_the_tool_runs_once(trouble, tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with offering(servers) as agent:
        host, dispatch = agent.host, agent.host._on_dispatch

        def lose(*_):
            host._on_dispatch = dispatch
            getattr(host, trouble)()
            host.emit(SESSION, ahp.SessionActiveClientRemovedAction(client_id="me"))

        host._on_dispatch = lose
        agent.ask("1", "p__reply", '{"content": []}')
        assert (await agent.result("1")).success
        assert await seen(servers, "tools/call", "reply") == 1
        await eventually(lambda: "p__reply" in agent.tools().get("me", ()))


async def test_a_refused_result_becomes_a_failure(tmp_path):
    async with offering(local(tmp_path, {"p": plain()})) as agent:

        @agent.host.guard(ahp.ChatToolCallCompleteAction)
        def refuse(_connection, _channel, action):
            if action.result.success:
                raise ActionRejectedError("too large")

        agent.ask("1", "p__about")
        assert (await agent.result("1")).error.message.endswith("too large")


async def test_a_chat_that_only_input_needed_names_is_served(tmp_path):
    async with offering(local(tmp_path, {"p": plain()})) as agent:
        agent.chat = agent.host.add_session("scripted:/subagent")
        agent.start_turn()
        agent.ask("1", "p__about")
        need = ahp.SessionToolClientExecutionRequest(
            id="n", chat=agent.chat, turn_id="t", client_id="me", tool_call=agent.call("1")
        )
        agent.host.emit(SESSION, ahp.SessionInputNeededSetAction(request=need))
        assert (await agent.result("1")).success


async def test_a_name_that_the_session_has_is_kept_out_until_it_is_free(tmp_path):
    servers = local(tmp_path, {"p": plain(listing=["a", "b", "c"])})
    async with session(servers) as agent:
        builtin = ahp.SessionServerToolsChangedAction(tools=[ahp.ToolDefinition(name="p__a")])
        agent.host.emit(SESSION, builtin)
        agent.join("other", "p__b")
        async with Contribution(servers, agent.client, SESSION) as contribution:
            assert agent.tools()["me"] == ["p__c"]
            assert contribution.refused_tools == {
                "p__a": "the host has a tool of that name",
                "p__b": "the client other has a tool of that name",
            }
            agent.join("other")
            await eventually(lambda: agent.tools()["me"] == ["p__b", "p__c"])


async def test_two_clients_with_the_same_tools_agree_on_one(tmp_path):
    servers = local(tmp_path, {"p": plain(listing=["a"])})
    async with session(servers) as agent, AhpClient(agent.host.connect) as other:
        both = [Contribution(servers, client, SESSION) for client in (agent.client, other)]
        await asyncio.gather(*(each.__aenter__() for each in both))
        await eventually(lambda: list(agent.tools().values()) == [["p__a"], []])
        for each in both:
            await each.aclose()


async def test_a_host_that_refuses_the_tools_fails_the_opening(tmp_path):
    servers = local(tmp_path, {"p": plain()})
    async with session(servers) as agent:

        @agent.host.guard(ahp.SessionActiveClientSetAction)
        def refuse(*_):
            raise ActionRejectedError("no tools here")

        with pytest.raises(ActionRejectedError, match="no tools here"):
            await Contribution(servers, agent.client, SESSION).__aenter__()
