# mypy: ignore-errors
"""The SDK's low-level server, which does not check a tool's arguments either."""

import asyncio
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from benchmarks.rpc_stacks import TOOL_CALL


async def _list_tools(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="echo", input_schema={"type": "object"})])


async def _call_tool(context, params):
    text = types.TextContent(type="text", text=str(params.arguments["number"]))
    return types.CallToolResult(content=[text])


async def _serve():
    server = Server("echo", on_list_tools=_list_tools, on_call_tool=_call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


def serve():
    asyncio.run(_serve())


def first_message():
    return types.CallToolRequestParams.model_validate(TOOL_CALL)


@asynccontextmanager
async def connect(command):
    async def round_trip(number):
        return (await client.call_tool("echo", {"number": number})).content[0].text

    async with Client(StdioServerParameters(command=command[0], args=command[1:])) as client:
        yield round_trip
