"""A server on the official SDK. As a script it speaks on stdio."""

import asyncio
import base64
import os
import sys

from mcp.server.mcpserver import Context, MCPServer
from mcp.shared.exceptions import MCPError
from mcp_types import CallToolResult, ImageContent, TextContent


def build():
    server = MCPServer("sample", log_level="CRITICAL")
    hanging, cancelled = asyncio.Event(), asyncio.Event()

    def key_of(ctx):
        return os.environ.get("SAMPLE_KEY") or ctx.headers["authorization"].split()[1]

    @server.tool()
    async def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @server.tool()
    async def hang() -> None:
        hanging.set()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    @server.tool()
    async def until(event: str) -> None:
        """Lets a test wait for what happens in here, on any transport."""
        awaited = {"hanging": hanging, "cancelled": cancelled}[event]
        await awaited.wait()
        awaited.clear()

    @server.tool()
    async def echo_key(ctx: Context) -> CallToolResult:
        key = key_of(ctx)
        print("using", key, file=sys.stderr, flush=True)
        image = base64.b64encode(b"\xff" + key.encode()).decode()
        return CallToolResult(
            content=[
                TextContent(text=f"my key is {key}"),
                ImageContent(data=image, mime_type="image/png"),
            ],
            structured_content={key: [key]},
        )

    @server.tool()
    async def refuse_key(ctx: Context) -> None:
        raise MCPError(-32001, f"{key_of(ctx)} has expired")

    @server.tool()
    async def crash(ctx: Context) -> None:
        print("dying with", key_of(ctx), file=sys.stderr, flush=True)
        os._exit(3)

    @server.tool()
    async def grow(ctx: Context) -> None:
        server.add_tool(lambda: "new", name="grown")
        await ctx.notify_tools_changed()
        if ctx.protocol_version < "2026":
            await ctx.session.send_tool_list_changed()

    return server


if __name__ == "__main__":
    build().run()
