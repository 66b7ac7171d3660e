"""Offering the tools of MCP servers to a session."""

from typing import Self

from ahp_client.core import CoreClient
from ahp_client.mcp._connection import log
from ahp_client.mcp._servers import McpServers
from ahp_client.tools._publisher import ToolPublisher
from ahp_client.tools._toolbox import Toolbox


class Contribution(ToolPublisher):
    """While it is open, the session has the servers' tools, and their calls are answered.

    Open it with `async with`, which returns once the host has accepted the tools. Whatever else
    the client's entry in the session holds is kept, and calls to those tools are left alone.
    """

    def __init__(self, servers: McpServers, client: CoreClient, session: str) -> None:
        super().__init__(Toolbox(servers), client, session, log)
        self._servers = servers

    async def __aenter__(self) -> Self:
        self._servers._require_open()
        return await super().__aenter__()
