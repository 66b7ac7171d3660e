"""The client against the core install of VS Code's host. `test_vscode_host.py` runs this."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

import pytest

import ahp_client
import ahp_types as ahp
from ahp_client import ROOT, AhpClient, BadFrame, Connected, Disconnected, WebSocket
from ahp_client.canvas import CanvasUnsupportedError
from tests.client.programs import EXAMPLES, run_python
from tests.client.scripts import AT_ONCE, TERMINAL, next_event, output

VERSION = os.environ.get("VSCODE_HOST_PROTOCOL", "0.9.0")
UTF8 = ahp.ContentEncoding.UTF8


class Cable:
    """A connector that can be unplugged, and that notes how the host answered each reconnect."""

    def __init__(self, url):
        self.connect = WebSocket(url)
        self.plugged = asyncio.Event()
        self.plugged.set()
        self.answers = []

    async def __call__(self):
        await self.plugged.wait()
        inner = await self.connect()
        self.send, self.aclose, self.read = inner.send, inner.aclose, inner.receive
        return self

    async def receive(self):
        frame = await self.read()
        if kind := (json.loads(frame).get("result") or {}).get("type"):
            self.answers.append(kind)
        return frame

    @asynccontextmanager
    async def unplugged(self, client):
        async with client.events() as events:
            self.plugged.clear()
            await self.aclose()
            await next_event(events, Disconnected)
            yield
            self.plugged.set()
            self.reconnection = await next_event(events, Connected)


@asynccontextmanager
async def strict_client(address, **options):
    """Every frame in both directions has to fit the models and the schema."""
    client = AhpClient(address, validate=True, backoff=AT_ONCE, **options)
    events = client.events()
    async with client:
        yield client
    assert [event async for event in events if isinstance(event, BadFrame)] == []


async def open_terminal(client):
    claim = ahp.TerminalClientClaim(client_id=client.client_id)
    await client.create_terminal(channel=TERMINAL, claim=claim, cols=80, rows=24)
    return await client.subscribe(TERMINAL, ahp.TerminalState)


async def run(terminal, command, expected):
    await terminal.dispatch(ahp.TerminalInputAction(data=f"{command}\r"))
    await terminal.wait_for(lambda state: expected in output(state))


async def assert_equal_to_host(url, subscription):
    async with AhpClient(url) as witness:
        for _ in range(50):
            async with witness.subscribe(subscription.channel) as fresh:
                if fresh.state == subscription.state:
                    return
            await asyncio.sleep(0.1)
    assert subscription.state == fresh.state


async def test_the_handshake_and_the_root_state(vscode_url):
    async with strict_client(vscode_url) as client:
        assert client.handshake.protocol_version == VERSION
        assert [agent.provider for agent in client.root.agents] == ["copilotcli"]
        assert await client.ping() is None
        with pytest.raises(ahp_client.SessionNotFoundError):
            await client.subscribe("ahp-session:/none")
    with pytest.raises(ahp_client.UnsupportedProtocolVersionError) as caught:
        await AhpClient(vscode_url, protocol_versions=["0.8.0"]).__aenter__()
    supported = {"0.9.0": ["^0.9.0"], "1.0.0": ["1.0.0", "0.10.0", "0.9.0"]}
    assert caught.value.data.supported_versions == supported[VERSION]
    with pytest.raises(ahp_client.TransportError, match="HTTP 403"):
        await AhpClient(vscode_url + "wrong").__aenter__()


async def test_canvases_are_unsupported(vscode_url):
    key = {
        "chat": "ahp-chat:/one",
        "source": {"kind": "extension", "extensionId": "bakery.boards"},
        "canvasType": "board",
        "instanceId": "main",
    }
    entry = ahp.CanvasEntry(
        resource="ahp-canvas:/one",
        identity=ahp.decode(ahp.CanvasIdentity, key | {"incarnation": "a"}),
        title="Board",
        trust=ahp.CanvasTrustedState(),
        availability="ready",
        revision=1,
    )
    capabilities = ahp.ClientCapabilities(canvases={})
    async with strict_client(vscode_url, capabilities=capabilities) as client:
        canvases = client.canvases
        assert (canvases.is_supported, canvases.availability(entry)) == (False, "unsupported")
        for call in (
            canvases.types(key["chat"]),
            canvases.open("ahp-session:/one", entry.identity, title="Board"),
            canvases.follow(entry.resource),
        ):
            with pytest.raises(CanvasUnsupportedError, match=f"the host, on protocol {VERSION}"):
                await call
        with pytest.raises(ahp_client.MethodNotFoundError):
            await client.list_canvas_types(channel=key["chat"])
        async with await open_terminal(client) as terminal:
            await run(terminal, "echo $((6*7))x", "42x")


async def test_a_terminal_command(vscode_url):
    async with strict_client(vscode_url) as client, await open_terminal(client) as terminal:
        await run(terminal, "echo $((6*7))x", "42x")
        assert [each.resource for each in client.root.terminals] == [TERMINAL]
        await assert_equal_to_host(vscode_url, terminal)
    example = EXAMPLES / "run_command.py"
    assert "42x" in await run_python(example, vscode_url, "echo $((6*7))x; (exit 3)", status=3)


async def test_files_and_a_watch(vscode_url, tmp_path):
    folder = tmp_path / "watched"
    folder.mkdir()
    uri = (folder / "a.txt").as_uri()
    async with strict_client(vscode_url) as client:
        watch = await client.create_resource_watch(uri=folder.as_uri())
        async with client.subscribe(watch.channel, ahp.ResourceWatchState) as changes:
            assert (await anext(changes)).state.root == folder.as_uri()
            # The host does not say when its watcher has started.
            change = asyncio.ensure_future(anext(changes))
            while not change.done():
                await client.resource_write(uri=uri, data="héllo", encoding=UTF8)
                await asyncio.wait([change], timeout=1)
            assert uri in [each.uri for each in change.result().action.changes.items]
        assert (folder / "a.txt").read_bytes().decode() == "héllo"
        assert (await client.resource_read(uri=uri)).data == "héllo"
        with pytest.raises(ahp_client.NotFoundError):
            await client.resource_read(uri=uri + "x")
        with pytest.raises(ahp_client.AlreadyExistsError):
            await client.resource_write(uri=uri, data="", encoding=UTF8, create_only=True)
        with pytest.raises(ahp_client.ConflictError):
            await client.resource_write(uri=uri, data="", encoding=UTF8, if_match="stale")


async def test_the_host_reads_a_file_from_the_client(vscode_url):
    async def read(params):
        return ahp.ResourceReadResult(data=f"this is {params.uri}", encoding=UTF8)

    async def resolve(params):
        return ahp.ResourceResolveResult(uri=params.uri, type=ahp.ResourceType.FILE)

    uri = "vscode-agent-client://me/file/-/note.txt"
    async with strict_client(vscode_url, client_id="me") as client:
        with pytest.raises(ahp_client.RpcError):
            await client.resource_read(uri=uri)
        client.handlers.update(resourceRead=read, resourceResolve=resolve)
        assert (await client.resource_read(uri=uri)).data == "this is file:///note.txt"


@pytest.mark.parametrize(("missed", "answer"), [(1, "replay"), (1100, "snapshot")])
async def test_both_kinds_of_reconnect(vscode_url, missed, answer):
    cable = Cable(vscode_url)
    async with strict_client(cable) as client, await open_terminal(client) as terminal:
        await run(terminal, "echo $((6*7))x", "42x")
        async with (
            cable.unplugged(client),
            AhpClient(vscode_url) as other,
            other.subscribe(TERMINAL, ahp.TerminalState) as shared,
        ):
            for _ in range(missed):
                await shared.dispatch(ahp.TerminalInputAction(data=""), wait=False)
            await run(shared, "echo $((7*7))y", "49y")
        assert (cable.answers, cable.reconnection) == ([answer], Connected(resumed=True))
        await run(terminal, "echo $((8*7))z", "56z")
        assert output(terminal.state).count("49y") == 1
        await assert_equal_to_host(vscode_url, terminal)
        await assert_equal_to_host(vscode_url, await client.subscribe(ROOT))
    kinds = [update.kind async for update in terminal]
    assert kinds.count("snapshot") == (1 if answer == "replay" else 2)


async def test_a_restarted_host_is_greeted_again(vscode):
    with vscode() as url:
        client = await AhpClient(url).__aenter__()
        terminal = await open_terminal(client)
        events = client.events()
    try:
        with vscode():
            assert await next_event(events, Connected) == Connected(resumed=False)
            with pytest.raises(ahp_client.ChannelGoneError):
                await terminal.wait_for(lambda _: False)
            await run(await open_terminal(client), "echo $((6*7))x", "42x")
    finally:
        await client.aclose()


async def test_an_automation_is_created_without_an_echo(vscode_url):
    definition = {
        "title": "nightly",
        "message": {"text": "hello", "origin": {"kind": "automation"}},
        "session": {"provider": "copilotcli"},
        "enabled": False,
        "triggers": [],
    }
    create = ahp.AutomationCreateRequestedAction(
        resource="ahp-automation:/a", definition=ahp.decode(ahp.AutomationDefinition, definition)
    )
    async with (
        strict_client(vscode_url) as client,
        client.subscribe("ahp-automations://", ahp.AutomationState) as automations,
    ):
        await automations.dispatch(create)
        assert [each.resource for each in automations.state.entries] == [create.resource]
        with pytest.raises(ahp_client.ActionRejectedError):
            await automations.dispatch(
                ahp.AutomationUpdateRequestedAction(
                    resource="ahp-automation:/none", changes=ahp.AutomationDefinitionPatch()
                )
            )
