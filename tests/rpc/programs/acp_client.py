"""A client from the schema of the Agent Client Protocol."""

import asyncio
import sys

import acp_schema as acp
from acp_schema.rpc import Client, ResourceNotFoundError

written: dict[str, str] = {}
updates: list[acp.SessionUpdate] = []


class Editor(Client):
    async def on_fs_read_text_file(
        self, params: acp.ReadTextFileRequest
    ) -> acp.ReadTextFileResponse:
        return acp.ReadTextFileResponse(content=f"the text of {params.path}")

    async def on_fs_write_text_file(
        self, params: acp.WriteTextFileRequest
    ) -> acp.WriteTextFileResponse:
        written[params.path] = params.content
        return acp.WriteTextFileResponse()

    async def on_session_update(self, params: acp.SessionNotification) -> None:
        updates.append(params.update)


async def main() -> None:
    async with Editor(timeout=120).spawn(*sys.argv[1:]) as client:
        assert (await client.initialize(protocol_version=1)).protocol_version == 1
        session = await client.session_new(cwd="/", mcp_servers=[])
        prompt: list[acp.ContentBlock] = [acp.ContentBlockText(text="/a")]
        result = await client.session_prompt(session_id=session.session_id, prompt=prompt)
        assert result.stop_reason is acp.StopReason.END_TURN
        assert written == {"/copy": "the text of /a"}
        said = acp.ContentBlockText(text="the text of /a")
        assert updates == [acp.SessionUpdateAgentMessageChunk(content=said)]
        try:
            await client.session_prompt(session_id="other", prompt=prompt)
        except ResourceNotFoundError:
            pass
        else:
            raise AssertionError("an unknown session took a prompt")


asyncio.run(main())
