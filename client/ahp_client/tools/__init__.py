"""Tools that this client runs for an agent: functions, and those of MCP servers."""

from ahp_client.tools._toolbox import Tool, Tools

__all__ = ["Tool", "Tools"]
