"""Servers on the official SDK, over each transport."""

import asyncio
import base64
import logging
from contextlib import asynccontextmanager

import pytest

import ahp_types as ahp
from ahp_client.mcp import McpServers
from ahp_mcp_config import Timeouts
from tests.client.mcp.support import (
    SECRET,
    Remote,
    closed_port,
    data,
    eventually,
    local,
    names,
    plain,
    reach,
    sdk,
    servers_file,
    skip,
)

TIMEOUTS = Timeouts(call=50)

over_http = pytest.mark.parametrize("kind", ["http", "old-http", "sse"])


@asynccontextmanager
async def connected(kind, folder, **options):
    with Remote(kind) as remote:
        async with McpServers(folder, file=servers_file(folder), timeouts=TIMEOUTS) as servers:
            assert (await remote.add_to(servers, **options)).error is None
            yield servers, remote


async def start_hanging(servers):
    call = asyncio.create_task(servers.call("sample__hang"))
    await data(servers, "sample__until", event="hanging")
    return call


async def check_call(servers):
    [tool] = [tool for tool in servers.tools if tool.name == "sample__add"]
    assert (tool.description, tool.input_schema.required) == ("Add two numbers.", ["a", "b"])
    assert servers.status()["sample"].state == "stopped"
    result = await servers.call("sample__add", {"a": 2, "b": 3})
    assert ahp.encode(result) == {
        "success": True,
        "pastTenseMessage": "Ran sample__add",
        "content": [{"type": "text", "text": "5"}],
        "structuredContent": {"result": 5},
    }
    assert servers.status()["sample"].state == "running"
    assert (await servers.call("sample__add", {"a": 2})).error.code == "toolError"
    for unsendable in (float("nan"), "\ud83d", b"bytes"):
        result = await servers.call("sample__add", {"a": unsendable})
        assert result.error.code == "invalidArguments"


async def check_abort_and_timeout(servers):
    call = await start_hanging(servers)
    call.cancel()
    await data(servers, "sample__until", event="cancelled")
    call = await start_hanging(servers)
    await skip(50)
    error = (await call).error
    assert error.code == "timeout"
    assert error.message == "The MCP server sample gave no answer within 50 seconds"
    await data(servers, "sample__until", event="cancelled")


async def check_growth(servers):
    # Older HTTP drops an announcement that comes before the client has opened its event stream.
    while "sample__grown" not in names(servers):
        await data(servers, "sample__grow")
    assert (await servers.call("sample__grown")).content[0].text == "new"


async def check_redaction(servers, caplog):
    result = await servers.call("sample__echo_key")
    assert result.content[0].text == "my key is [redacted]"
    assert base64.b64decode(result.content[1].data) == b"\xff[redacted]"
    assert result.structured_content == {"[redacted]": ["[redacted]"]}
    refusal = await servers.call("sample__refuse_key")
    assert refusal.error.message.endswith("answered error -32001: [redacted] has expired")
    # The SDK logs what it sends over HTTP, and the stdio server has written to stderr.
    await servers.call("sample__add", {"a": SECRET})
    await eventually(lambda: "[redacted]" in caplog.text)
    ours = [each for each in caplog.records if each.threadName != "remote"]
    assert SECRET not in "".join(map(caplog.handler.format, ours)) + repr(servers.status())


@pytest.mark.slow
async def test_stdio(tmp_path, caplog):
    """One test, because this server takes seconds to start."""
    caplog.set_level(logging.DEBUG)
    async with local(tmp_path, {"sample": sdk()}, timeouts=TIMEOUTS) as servers:
        await check_call(servers)
        await check_growth(servers)
        await check_redaction(servers, caplog)
        await check_abort_and_timeout(servers)
        error = (await servers.call("sample__crash")).error
        assert error.message.startswith("The MCP server sample exited with status 3\n")
        assert error.message.endswith("\ndying with [redacted]")
        status = servers.status()["sample"]
        assert (status.state, status.error) == ("failed", error.message)
        assert "using [redacted]" in status.stderr
        assert await data(servers, "sample__add", a=1, b=1) == {"result": 2}
    assert SECRET not in caplog.text


@over_http
async def test_a_call_and_a_change_of_tools(kind, tmp_path):
    async with connected(kind, tmp_path) as (servers, _):
        await check_call(servers)
        await check_growth(servers)


@over_http
async def test_an_abort_or_a_timeout_reaches_the_server(kind, tmp_path):
    async with connected(kind, tmp_path) as (servers, remote):
        await check_abort_and_timeout(servers)
    told = [each for each in remote.posted if each.get("method") == "notifications/cancelled"]
    # From 2026-07-28, Streamable HTTP cancels by closing the call's stream.
    assert len(told) == (0 if kind == "http" else 2)


@over_http
async def test_an_echoed_key_is_redacted_also_from_the_sdks_logs(kind, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    async with connected(kind, tmp_path) as (servers, _):
        await check_redaction(servers, caplog)


@over_http
async def test_a_crash_fails_the_call_and_the_next_connects_again(kind, tmp_path):
    async with connected(kind, tmp_path) as (servers, remote):
        call = await start_hanging(servers)
        remote.cut()
        assert (await call).error.code == "unavailable"
        assert servers.status()["sample"].state == "failed"
        assert await data(servers, "sample__add", a=1, b=1) == {"result": 2}
        assert servers.status()["sample"].error is None


async def test_a_lost_event_stream_is_noticed_without_a_call(tmp_path):
    async with connected("sse", tmp_path) as (servers, remote):
        await data(servers, "sample__add", a=1, b=1)
        remote.cut()
        await reach(servers, "sample", "failed")
        await data(servers, "sample__add", a=1, b=1)


async def test_an_expired_session_costs_no_call(tmp_path):
    async with connected("old-http", tmp_path) as (servers, remote):
        await data(servers, "sample__add", a=1, b=1)
        remote.forgotten = set(remote.sessions)
        assert await data(servers, "sample__add", a=1, b=2) == {"result": 3}


@over_http
async def test_a_refused_key_is_reported_with_its_status(kind, tmp_path):
    async with connected(kind, tmp_path) as (servers, remote):
        status = await remote.add_to(servers, "keyless", headers={})
        assert (status.state, status.tools) == ("failed", ())
        assert "answered HTTP 401 Unauthorized" in status.error
        await data(servers, "sample__add", a=1, b=1)
        remote.authorization = "Bearer rotated"
        assert "HTTP 401" in (await servers.call("sample__add", {"a": 1, "b": 1})).error.message


@pytest.mark.parametrize("transport", ["http", "sse"])
async def test_an_unreachable_server_is_skipped_and_reported(transport, tmp_path, caplog):
    file = servers_file(tmp_path)
    with closed_port() as port:
        file.add("down", f"http://127.0.0.1:{port}/", transport=transport)
        async with local(tmp_path, {"up": plain(listing=["about"])}, file=file) as servers:
            assert names(servers) == ["up__about"]
            status = servers.status()["down"]
    assert status.state == "failed"
    assert status.error.startswith("The MCP server down cannot be reached")
    assert status.error in caplog.text


async def test_choosing_and_removing_take_effect_and_last(tmp_path):
    async with connected("http", tmp_path, tools=["add", "subtract"]) as (servers, _):
        status = servers.status()["sample"]
        assert status.tools == ("sample__add",)
        assert "hang" in status.available_tools
        assert list(status.refused_tools) == ["subtract"]
        assert (await servers.call("sample__hang")).error.code == "unknownTool"
        await data(servers, "sample__add", a=1, b=1)

        await servers.choose_tools("sample", ["hang", "until"])
        assert names(servers) == ["sample__hang", "sample__until"]
        assert servers.status()["sample"].state == "running"
        async with McpServers(tmp_path, file=servers_file(tmp_path)) as other:
            assert other.tools == servers.tools
            call = await start_hanging(servers)
            await servers.remove("sample")
            assert (await call).error.message == "The MCP server sample was stopped"
            assert (servers.tools, servers.status()) == ([], {})
            await other.reload()
            assert other.tools == []


@pytest.mark.parametrize("kind", ["http", "sse"])
async def test_a_key_in_the_url_is_sent_and_never_shown(kind, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with Remote(kind) as remote:
        async with McpServers(tmp_path, file=servers_file(tmp_path)) as servers:
            remote.url += "?k=hunter2"
            await remote.add_to(servers)
            assert await data(servers, "sample__add", a=1, b=1) == {"result": 2}
            refused = await remote.add_to(servers, "refused", headers={})
    assert b"k=hunter2" in remote.queries and refused.state == "failed"
    ours = "".join(caplog.handler.format(r) for r in caplog.records if r.threadName != "remote")
    assert "HTTP Request" in ours
    assert "hunter2" not in ours + refused.error + (tmp_path / "servers.json").read_text()
