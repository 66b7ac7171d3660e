"""A server from MCP's TypeScript."""

import asyncio

import mcp_ts as mcp
from mcp_ts.rpc import InvalidParamsError, Server


class Adder(Server):
    async def on_initialize(self, params: mcp.InitializeRequestParams) -> mcp.InitializeResult:
        return mcp.InitializeResult(
            protocol_version=params.protocol_version,
            capabilities=mcp.ServerCapabilities(tools=mcp.ServerCapabilitiesTools()),
            server_info=mcp.Implementation(name="generated", version="1"),
        )

    async def on_tools_list(self, params: mcp.PaginatedRequestParams) -> mcp.ListToolsResult:
        return mcp.ListToolsResult(tools=[mcp.Tool(name="add", input_schema=mcp.ToolInputSchema())])

    async def on_tools_call(self, params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        if params.name != "add":
            raise InvalidParamsError(f"there is no tool {params.name}")
        if params.meta and params.meta.progress_token is not None:
            await self.notifications_progress(progress_token=params.meta.progress_token, progress=1)
        total = sum((params.arguments or {}).values())
        return mcp.CallToolResult(content=[mcp.TextContent(text=str(total))])


asyncio.run(Adder().serve_stdio())
