# mypy: ignore-errors
import asyncio
from contextlib import asynccontextmanager

import mcp_models as mcp
from mcp_models.rpc import Client, Server

from benchmarks.rpc_stacks import TOOL_CALL


class Echo(Server):
    async def on_tools_call(self, params):
        text = mcp.TextContent(text=str(params.arguments["number"]))
        return mcp.CallToolResult(result_type="complete", content=[text])


def serve():
    asyncio.run(Echo().serve_stdio())


def first_message():
    return mcp.decode(mcp.CallToolRequestParams, TOOL_CALL)


@asynccontextmanager
async def connect(command):
    async def round_trip(number):
        meta = mcp.RequestMetaObject(
            io_modelcontextprotocol_protocol_version="2026-07-28",
            io_modelcontextprotocol_client_capabilities=mcp.ClientCapabilities(),
            io_modelcontextprotocol_client_info=mcp.Implementation(name="bench", version="1"),
        )
        result = await client.tools_call(meta=meta, name="echo", arguments={"number": number})
        return result.content[0].text

    async with Client().spawn(*command) as client:
        yield round_trip
