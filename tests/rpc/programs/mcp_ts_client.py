"""A client from MCP's TypeScript, for the revisions that start with a handshake."""

import asyncio
import sys

import mcp_ts as mcp
from mcp_ts.rpc import Client, RpcError


async def main() -> None:
    async with Client(timeout=120).spawn(*sys.argv[1:]) as client:
        hello = await client.initialize(
            protocol_version="2025-11-25",
            capabilities=mcp.ClientCapabilities(),
            client_info=mcp.Implementation(name="generated", version="1"),
        )
        assert hello.server_info.name == "sdk"
        await client.notifications_initialized()
        await client.ping()
        assert [each.name for each in (await client.tools_list()).tools] == ["add"]
        result = await client.tools_call(name="add", arguments={"a": 1, "b": 2})
        assert result.content == [mcp.TextContent(text="3")]
        [note] = (await client.resources_read(uri="note://tide")).contents
        assert isinstance(note, mcp.TextResourceContents) and "six" in note.text
        try:
            await client.resources_read(uri="note://missing")
        except RpcError as error:
            assert "missing" in error.message
        else:
            raise AssertionError("a missing resource was read")


asyncio.run(main())
