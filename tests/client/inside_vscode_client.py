"""VS Code's own client against our hosts. `test_vscode_host.py` runs this."""

import asyncio
import json
import os
from pathlib import Path

import ahp_types as ahp
from ahp_client.testing import ScriptedHost
from ahp_host import Host
from tests.client.host import stored_host
from tests.client.host.support import HostProcess
from tests.client.scripts import reply
from tests.support import vscode_host


async def test_a_turn():
    vscode_host.assert_isolated()
    async with ScriptedHost() as host:

        @host.on_action(ahp.ChatTurnStartedAction)
        def answer(chat, action):
            host.emit(chat, *reply(action.turn_id, ["One ", "two ", "three"]))
            host.emit(chat, ahp.ChatTurnCompleteAction(turn_id=action.turn_id, duration=5))

        script = Path(__file__).with_name("vscode_client.mjs")
        command = (vscode_host.node(), script, os.environ["VSCODE_CLIENT"], await host.listen())
        client = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        printed, _ = await client.communicate()
        assert client.returncode == 0
        seen = json.loads(printed)
        states = seen.pop("states")
        assert states == {uri: ahp.encode(host.channels[uri]) for uri in states}
    idle, busy, read = 1, 8, 32
    assert seen == {
        "version": "1.0.0",
        "texts": ["One ", "One two ", "One two three"],
        "chatStatuses": [idle, busy, idle, idle | read],
        "listedStatuses": [busy, idle],
        "isRead": True,
    }


async def test_a_tool_a_cancel_and_a_restart_on_the_real_host(tmp_path):
    vscode_host.assert_isolated()
    script, store = Path(__file__).parent / "host/vscode_session.mjs", tmp_path / "sessions.db"
    async with HostProcess(store) as host:
        command = (vscode_host.node(), script, os.environ["VSCODE_CLIENT"], host.url)
        client = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        try:
            async with asyncio.timeout(120):
                assert await client.stdout.readline() == b"kill the host\n"
                await host.kill()
                await host.start()
                printed, _ = await client.communicate()
        finally:
            if client.returncode is None:
                client.kill()
                await client.wait()
    seen = json.loads(printed)
    session, chat = seen.pop("session"), seen.pop("chat")
    async with Host(stored_host.agent, store=store) as host:
        assert session == ahp.encode(host.state(seen.pop("uri"), ahp.SessionState))
        assert chat == ahp.encode(host.state(chat["resource"], ahp.ChatState))
    endings = [turn["state"] for turn in chat["turns"]]
    assert endings == ["complete", "complete", "cancelled", "error", "complete"]
    _, call, _, greeting = chat["turns"][1]["responseParts"]
    assert (call["toolCall"]["success"], greeting["content"]) == (True, "Hello, Ada.")
    assert seen == {
        "version": "1.0.0",
        "texts": ["One ", "One two ", "One two three"],
        "connection": ["connected", "reconnecting", "connected"],
        "settings": {},
        "titles": ["hello"],
    }
