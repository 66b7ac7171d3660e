"""VS Code's own client against the scripted host. `test_vscode_host.py` runs this."""

import asyncio
import json
import os
from pathlib import Path

import ahp_types as ahp
from ahp_client.testing import ScriptedHost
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
