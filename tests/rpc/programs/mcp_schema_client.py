"""A client from MCP's schema of 2026-07-28, in which each request states its version."""

import asyncio
import sys

import mcp_schema as mcp
from mcp_schema.rpc import Client, UnsupportedProtocolVersionError


def meta(version: str = "2026-07-28") -> mcp.RequestMetaObject:
    return mcp.RequestMetaObject(
        io_modelcontextprotocol_protocol_version=version,
        io_modelcontextprotocol_client_capabilities=mcp.ClientCapabilities(),
    )


async def main() -> None:
    async with Client(timeout=120).spawn(*sys.argv[1:]) as client:
        assert "2026-07-28" in (await client.server_discover(meta=meta())).supported_versions
        assert [each.name for each in (await client.tools_list(meta=meta())).tools] == ["add"]
        result = await client.tools_call(meta=meta(), name="add", arguments={"a": 1, "b": 2})
        assert isinstance(result, mcp.CallToolResult)
        assert result.content == [mcp.TextContent(text="3")]
        try:
            await client.tools_list(meta=meta("2999-01-01"))
        except UnsupportedProtocolVersionError as error:
            assert error.data and error.data.requested == "2999-01-01"
        else:
            raise AssertionError("an unknown version was taken")


asyncio.run(main())
