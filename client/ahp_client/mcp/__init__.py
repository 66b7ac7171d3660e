"""The tools of MCP servers, offered to an AHP session. The config's models: `ahp_mcp_config`."""

try:
    from ahp_client.mcp._contribution import Contribution
    from ahp_client.mcp._discovery import Discovery
    from ahp_client.mcp._errors import McpConfigError
    from ahp_client.mcp._servers import McpServers, ServerStatus
    from ahp_client.mcp._servers_file import ServersFile
except ImportError as error:
    if (error.name or "").startswith("ahp_"):
        raise
    raise ImportError(
        f"ahp_client.mcp needs the `mcp` extra: install the client as `ahp-client[mcp]` ({error})",
        name=error.name,
    ) from None

__all__ = [
    "Contribution",
    "Discovery",
    "McpConfigError",
    "McpServers",
    "ServerStatus",
    "ServersFile",
]
