"""A server on the official MCP SDK."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("sdk")


@server.tool()
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.resource("note://tide")
def tide() -> str:
    return "High tide is at six."


server.run()
