"""An agent on the official SDK of the Agent Client Protocol. It reads the file that it is told."""

import asyncio

import acp
from acp import schema


class Reader:
    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **others):
        return acp.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, cwd, **others):
        return acp.NewSessionResponse(session_id="s1")

    async def prompt(self, session_id, prompt, **others):
        if session_id != "s1":
            raise acp.RequestError.resource_not_found(session_id)
        file = await self.client.read_text_file(session_id=session_id, path=prompt[0].text)
        await self.client.write_text_file(session_id=session_id, path="/copy", content=file.content)
        content = schema.TextContentBlock(type="text", text=file.content)
        chunk = schema.AgentMessageChunk(session_update="agent_message_chunk", content=content)
        await self.client.session_update(session_id=session_id, update=chunk)
        return acp.PromptResponse(stop_reason="end_turn")


asyncio.run(acp.run_agent(Reader()))
