"""What the scripted host refuses."""

import json

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

import ahp_types as ahp
from ahp_client.testing import ScriptedHost
from tests.client.scripts import SESSION, start_turn


@pytest.mark.parametrize("origin", ["https://example.com", "null", "http://127.0.0.1:1"])
async def test_a_page_cannot_connect(origin):
    async with ScriptedHost() as host:
        with pytest.raises(InvalidStatus, match="403"):
            await connect(await host.listen(), origin=origin, proxy=None)


async def test_programs_and_vs_codes_window_can_connect():
    async with ScriptedHost() as host:
        url = await host.listen()
        own = url.replace("ws:", "http:").rstrip("/")
        for origin in (None, own, "vscode-file://vscode-app"):
            async with connect(url, origin=origin, proxy=None) as socket:
                await socket.send('{"jsonrpc": "2.0", "id": 1, "method": "x"}')
                assert json.loads(await socket.recv())["id"] == 1


async def test_nothing_is_served_before_the_handshake():
    async with ScriptedHost() as host:
        chat = host.add_session(SESSION)
        transport = await host.connect()
        params = {"channel": chat, "clientSeq": 1, "action": ahp.encode(start_turn())}
        for message in (
            {"method": "dispatchAction", "params": params},
            {"method": "subscribe", "params": {"channel": chat}, "id": 1},
        ):
            await transport.send(json.dumps({"jsonrpc": "2.0", **message}))
        assert "error" in json.loads(await transport.receive())
        assert host.state(chat, ahp.ChatState).active_turn is None
