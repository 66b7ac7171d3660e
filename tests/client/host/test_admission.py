"""Who gets in, what comes before the handshake, and what a client can cost."""

import asyncio
import json
import logging
import shutil
import ssl
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError, InvalidStatus

import ahp_types as ahp
from ahp_client import AhpClient, TransportError, WebSocket
from ahp_host import Host, Limits
from tests.client.host.support import ROOT, answer_of, chatting, echo, wire
from tests.client.scripts import SESSION, start_turn
from tests.client.test_websocket import make_certificate


async def status_of(url, **options):
    try:
        async with connect(url, proxy=None, **options):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


async def test_the_token_is_new_and_needed_and_never_logged(caplog):
    caplog.set_level(logging.DEBUG, "ahp_host")
    async with Host(echo) as host:
        url, other = await host.listen(), await host.listen()
        address, token = url.split("?tkn=")
        assert address.startswith("ws://127.0.0.1:") and len(token) >= 43 and token not in other
        for query in ("", "?tkn=", f"?tkn={token[:-1]}", f"?tkn={token}x", "?tkn=%ff%c3%a9"):
            assert await status_of(address + query) == 403
        assert await status_of(url) == 101
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        writer.write(f"GET /?tkn={token} HTTP/0.9\r\n\r\n".encode())
        await reader.read()
        writer.close()
        await writer.wait_closed()
    assert "token is wrong or missing" in caplog.text and token not in caplog.text


async def test_a_given_token_may_hold_any_character():
    async with Host(echo) as host:
        assert await status_of(await host.listen(token="a&b=c é+")) == 101
        with pytest.raises(ValueError, match="empty"):
            await host.listen(token="")


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("https://example.com", 403),
        ("null", 403),
        ("http://127.0.0.1:1", 403),
        ("https://editor.example.com.example.net", 403),
        ("https://editor.example.com", 101),
        ("vscode-file://vscode-app", 101),
    ],
)
async def test_only_named_pages_connect_even_with_the_token(origin, status):
    async with Host(echo) as host:
        url = await host.listen(origins=["https://editor.example.com/"])
        assert await status_of(url, origin=origin) == status


async def test_beyond_loopback_takes_tls_or_a_choice(monkeypatch):
    started = []

    async def record(self, listener):
        started.append(listener.address)

    monkeypatch.setattr(Host, "_listen", record)
    async with Host(echo) as host:
        for address in ("0.0.0.0", "::", "192.0.2.1"):
            with pytest.raises(ValueError, match="pass `ssl`, or `allow_plaintext=True`"):
                await host.listen(address=address)
        for address in ("", "example.com"):
            with pytest.raises(ValueError, match="must be an IP address"):
                await host.listen(address=address, allow_plaintext=True)
        await host.listen(address="localhost")
        await host.listen(address="0.0.0.0", allow_plaintext=True)
        await host.listen(address="::", ssl=ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    assert started == ["127.0.0.1", "0.0.0.0", "::"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_tls(tmp_path):
    certificate, key = make_certificate(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    async with Host(echo) as host:
        trust = ssl.create_default_context(cafile=certificate)
        connector = WebSocket(await host.listen(ssl=context), ssl=trust)
        async with AhpClient(connector) as client, client.session() as session:
            assert (await session.prompt("hi")).text == "hi"


async def test_nothing_but_ping_comes_before_the_handshake():
    async with chatting(echo) as (host, first), wire(host, None) as early:
        params = {"channel": first.chat, "clientSeq": 1, "action": start_turn()}
        await early.send("dispatchAction", params)
        assert await early.call("ping") is None
        assert await early.call("ping", channel=None) is None
        for method in ("subscribe", "listSessions", "createSession"):
            assert await early.code(method) == -32600
        hello = {"clientId": "new", "lastSeenServerSeq": 0, "subscriptions": [ROOT]}
        assert await early.code("reconnect", **hello) == -32008
        assert await early.code("initialize", clientId="", protocolVersions=["1.0.0"]) == -32602
        await early.initialize(clientId="new")
        assert await early.code("initialize", clientId="one", protocolVersions=["1.0.0"]) == -32600
        assert first.types() == []


@pytest.mark.parametrize(
    ("offered", "agreed"),
    [
        (["0.9.0", "0.10.0", "1.0.0"], "1.0.0"),
        (["0.9.0"], "0.9.0"),
        (["1.2.0", "2.0.0", "1.0.0"], "1.2.0"),
        (["0.10.0", "0.9.0"], "0.9.0"),
        (["0.10.0"], "0.10.0"),
        (["2.0.0", "0.8.0"], None),
    ],
)
async def test_the_highest_offer_within_range_is_taken(offered, agreed):
    async with Host(echo) as host, wire(host, None) as client:
        client.id = "one"
        hello = {"protocolVersions": offered, "initialSubscriptions": [ROOT]}
        answer = await client.ask("initialize", clientId="one", **hello)
        if agreed:
            assert answer["result"]["protocolVersion"] == agreed
            await client.open_session()
            assert answer_of(await client.prompt("hi")) == "hi"
        else:
            assert answer["error"]["code"] == -32005
            assert answer["error"]["data"] == {"supportedVersions": ["1.0.0", "0.9.0"]}


async def test_messages_sent_without_waiting_are_served_in_order():
    async with Host(echo) as host, wire(host, None) as client:
        hello = {"channel": ROOT, "clientId": "one", "protocolVersions": ["1.0.0"]}
        await client.send("initialize", hello, id="a")
        await client.send("createSession", {"channel": SESSION}, id="b")
        await client.send("subscribe", {"channel": SESSION}, id="c")
        action = ahp.SessionTitleChangedAction(title="x")
        await client.send("dispatchAction", {"channel": SESSION, "clientSeq": 1, "action": action})
        await client.call("ping")
        assert [each.get("id") for each in client.messages] == ["a", "b", "c", None, 1]


async def test_a_broken_frame_is_answered_and_an_oversized_one_ends_the_connection():
    async with Host(echo, limits=Limits(frame_size=1000)) as host:
        url = await host.listen()
        async with connect(url, proxy=None) as socket:
            await socket.send("{")
            assert json.loads(await socket.recv())["error"]["code"] == -32700
            await socket.send(" " * 1001)
            with pytest.raises(ConnectionClosedError, match="1009"):
                await socket.recv()


async def test_a_client_that_does_not_read_is_dropped_and_can_reconnect(caplog):
    async def flood(turn):
        for _ in range(500):
            yield "x" * 1000
            await asyncio.sleep(0)

    async with chatting(flood, limits=Limits(backlog=100_000)) as (host, one):
        stalled = await host.connect()
        hello = {"channel": ROOT, "clientId": "slow", "protocolVersions": ["1.0.0"]}
        hello["initialSubscriptions"] = [one.chat]
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        await stalled.send(json.dumps(request))
        seen = json.loads(await stalled.receive())["result"]["serverSeq"]
        assert len(answer_of(await one.prompt())) == 500_000
        assert caplog.text.count("dropped the client") == 1 and "'slow'" in caplog.text
        with pytest.raises(TransportError):
            for _ in range(100):
                await stalled.receive()
        async with wire(host, None) as back:
            again = {"clientId": "slow", "lastSeenServerSeq": seen, "subscriptions": [one.chat]}
            assert len((await back.call("reconnect", **again))["actions"]) == 502


async def test_a_frame_larger_than_the_backlog_does_not_drop_a_client_that_reads(caplog):
    async def big(turn):
        async with turn.tool_call("write", {"text": "x" * 300_000}) as call:
            call.complete("y" * 300_000)

    async with Host(big, limits=Limits(backlog=100_000)) as host:
        url = await host.listen()
        async with AhpClient(url, backoff=None) as client:
            async with client.session(approve=lambda call: True) as session:
                await session.prompt("")
            async with client.session(session.uri) as joined:
                assert len(joined.chat.turns) == 1
    assert "dropped" not in caplog.text


async def test_closing_ends_serve_forever_and_every_connection():
    host = await Host(echo).__aenter__()
    url = await host.listen()
    serving = asyncio.create_task(host.serve_forever())
    async with connect(url, proxy=None) as socket:
        await host.aclose()
        await asyncio.wait_for(asyncio.gather(serving, socket.wait_closed()), 20)
    await host.aclose()
    with pytest.raises(TransportError, match="closed"):
        await host.connect()


@pytest.mark.slow
async def test_a_socket_that_is_not_read_is_let_go(caplog):
    async def flood(turn):
        while "dropped the client" not in caplog.text:
            yield "x" * 100_000

    async with Host(flood, limits=Limits(backlog=500_000)) as host, wire(host) as one:
        await one.open_session()
        stalled = await connect(await host.listen(), proxy=None)
        hello = {"channel": ROOT, "clientId": "slow", "protocolVersions": ["1.0.0"]}
        hello["initialSubscriptions"] = [one.chat]
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        await stalled.send(json.dumps(request))
        await stalled.recv()
        stalled.transport.pause_reading()
        try:
            await one.prompt()
            await one.wait(lambda: len(host._connections) == 1)
        finally:
            stalled.transport.abort()
            await stalled.wait_closed()
