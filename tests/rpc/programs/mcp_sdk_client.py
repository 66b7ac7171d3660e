"""The official MCP SDK drives a server: `mcp_sdk_client.py MODE COMMAND...`."""

import asyncio
import os
import sys

from mcp import Client, MCPError, StdioServerParameters


async def main():
    mode, command, *arguments = sys.argv[1:]
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    progress = []

    async def on_progress(done, total, message):
        progress.append(done)

    async with Client(server, mode=mode) as client:
        assert [each.name for each in (await client.list_tools()).tools] == ["add"]
        result = await client.call_tool("add", {"a": 1, "b": 2}, progress_callback=on_progress)
        assert result.content[0].text == "3"
        try:
            await client.call_tool("subtract", {})
        except MCPError as error:
            assert (error.code, progress) == (-32602, [1])
        else:
            raise AssertionError("an unknown tool was called")


asyncio.run(main())
