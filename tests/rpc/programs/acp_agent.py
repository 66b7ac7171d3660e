"""An agent from the schema of the Agent Client Protocol. It reads the file that it is told."""

import asyncio

import acp_schema as acp
from acp_schema.rpc import ResourceNotFoundError, Server


class Reader(Server):
    async def on_initialize(self, params: acp.InitializeRequest) -> acp.InitializeResponse:
        return acp.InitializeResponse(protocol_version=params.protocol_version)

    async def on_session_new(self, params: acp.NewSessionRequest) -> acp.NewSessionResponse:
        return acp.NewSessionResponse(session_id="s1")

    async def on_session_prompt(self, params: acp.PromptRequest) -> acp.PromptResponse:
        session, [block] = params.session_id, params.prompt
        if session != "s1" or block.type != "text":
            raise ResourceNotFoundError(f"there is no session {session}")
        file = await self.fs_read_text_file(session_id=session, path=block.text)
        await self.fs_write_text_file(session_id=session, path="/copy", content=file.content)
        chunk = acp.SessionUpdateAgentMessageChunk(content=acp.ContentBlockText(text=file.content))
        await self.session_update(session_id=session, update=chunk)
        return acp.PromptResponse(stop_reason=acp.StopReason.END_TURN)


asyncio.run(Reader().serve_stdio())
