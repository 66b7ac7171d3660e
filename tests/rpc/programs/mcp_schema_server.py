"""A server from MCP's schema of 2026-07-28."""

import asyncio

import mcp_schema as mcp
from mcp_schema.rpc import InvalidParamsError, Server


class Adder(Server):
    async def on_server_discover(self, params: mcp.RequestParams) -> mcp.DiscoverResult:
        return mcp.DiscoverResult(
            result_type="complete",
            supported_versions=["2026-07-28"],
            capabilities=mcp.ServerCapabilities(tools=mcp.ServerCapabilitiesTools()),
            cache_scope=mcp.DiscoverResultCacheScope.PRIVATE,
            ttl_ms=0,
        )

    async def on_tools_list(self, params: mcp.PaginatedRequestParams) -> mcp.ListToolsResult:
        return mcp.ListToolsResult(
            result_type="complete",
            tools=[mcp.Tool(name="add", input_schema=mcp.ToolInputSchema())],
            cache_scope=mcp.ListToolsResultCacheScope.PRIVATE,
            ttl_ms=0,
        )

    async def on_tools_call(self, params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        if params.name != "add":
            raise InvalidParamsError(f"there is no tool {params.name}")
        if params.meta.progress_token is not None:
            await self.notifications_progress(progress_token=params.meta.progress_token, progress=1)
        total = sum((params.arguments or {}).values())
        return mcp.CallToolResult(
            result_type="complete", content=[mcp.TextContent(text=str(total))]
        )


asyncio.run(Adder().serve_stdio())
