"""The official SDK of the Agent Client Protocol drives the agent that the arguments start."""

import asyncio
import os
import sys

import acp
from acp import schema


class Editor:
    def __init__(self):
        self.written = {}
        self.said = asyncio.Queue()

    async def read_text_file(self, session_id, path, **others):
        return acp.ReadTextFileResponse(content=f"the text of {path}")

    async def write_text_file(self, session_id, path, content, **others):
        self.written[path] = content
        return acp.WriteTextFileResponse()

    async def session_update(self, session_id, update, **others):
        self.said.put_nowait(update.content.text)


async def main():
    editor = Editor()
    async with acp.spawn_agent_process(editor, *sys.argv[1:], env=os.environ) as (agent, _):
        assert (await agent.initialize(protocol_version=1)).protocol_version == 1
        session = await agent.new_session(cwd="/", mcp_servers=[])
        prompt = [schema.TextContentBlock(type="text", text="/a")]
        result = await agent.prompt(session_id=session.session_id, prompt=prompt)
        assert result.stop_reason == "end_turn"
        assert await editor.said.get() == editor.written["/copy"] == "the text of /a"
        try:
            await agent.prompt(session_id="other", prompt=prompt)
        except acp.RequestError as error:
            assert error.code == -32002
        else:
            raise AssertionError("an unknown session took a prompt")


asyncio.run(main())
