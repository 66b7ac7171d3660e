"""What only the WebSocket transport has: TLS, headers, redirects, proxies and the keepalive."""

import asyncio
import importlib.util
import shutil
import ssl
import subprocess
import time

import pytest
from websockets.asyncio.server import serve

from ahp_client import AhpClient, Disconnected, TransportError, WebSocket
from ahp_client.testing import ScriptedHost
from ahp_client.transports import WebSocketTransport
from ahp_types._jsonrpc.websocket import _is_loopback
from tests.client.scripts import AT_ONCE


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_tls_checks_the_certificate(tmp_path):
    certificate, key = make_certificate(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    async with ScriptedHost() as host:
        url = await host.listen(ssl=context)
        async with AhpClient(WebSocket(url, ssl=ssl.create_default_context(cafile=certificate))):
            assert len(host.connections) == 1
        with pytest.raises(TransportError, match="CERTIFICATE_VERIFY_FAILED"):
            await AhpClient(url).__aenter__()


def make_certificate(folder):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


async def test_headers_are_sent_and_a_refusal_ends_the_retries():
    accepted = {"Bearer one"}

    def check(socket, request):
        return None if request.headers["Authorization"] in accepted else socket.respond(401, "")

    def accept(socket):
        return host.serve(WebSocketTransport(socket))

    async with (
        ScriptedHost() as host,
        serve(accept, "127.0.0.1", 0, process_request=check) as server,
    ):
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        connector = WebSocket(url, headers={"Authorization": "Bearer one"})
        async with AhpClient(connector, backoff=AT_ONCE) as client, client.events() as events:
            accepted.clear()
            host.cut()
            lost, refused = [event async for event in events]
    assert isinstance(lost, Disconnected)
    assert (str(refused.error), refused.retry_in) == (f"cannot connect to {url}: HTTP 401", None)


async def test_the_frame_limit():
    async with ScriptedHost() as host:
        host.commands["x/big"] = lambda _, size: "x" * size
        url = await host.listen()
        async with AhpClient(url) as client:
            assert len(await client.request("x/big", 3 * 2**20)) == 3 * 2**20
        async with AhpClient(WebSocket(url, max_frame_size=2000)) as client:
            for method in ("x/big", "ping"):
                with pytest.raises(TransportError, match="max_frame_size"):
                    await client.request(method, 3000)


@pytest.mark.parametrize("url", ["", "localhost:80", "http://a", "ws://", "ws://a:b", "ws://[a"])
def test_a_bad_url_is_refused_at_once(url):
    with pytest.raises(ValueError, match="ws://HOST:PORT"):
        AhpClient(url)


def url_of(server):
    return f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@pytest.mark.parametrize("is_same_origin", [True, False])
async def test_a_redirect_is_followed_only_within_the_origin(is_same_origin):
    def redirect(socket, request):
        if request.path.startswith("/new"):
            return None
        response = socket.respond(307, "")
        response.headers["Location"] = f"{'' if is_same_origin else elsewhere}new?tkn=secret"
        return response

    def accept(socket):
        return host.serve(WebSocketTransport(socket))

    async with (
        ScriptedHost() as host,
        serve(accept, "127.0.0.1", 0, process_request=redirect) as server,
    ):
        elsewhere = await host.listen()
        client = AhpClient(WebSocket(f"{url_of(server)}/?tkn=secret", headers={"X-Key": "secret"}))
        if is_same_origin:
            async with client:
                assert len(host.connections) == 1
            return
        with pytest.raises(TransportError, match=f"redirects to {elsewhere[:-1]};") as caught:
            await client.__aenter__()
        assert (host.received, caught.value.permanent) == ([], True)
        assert "secret" not in str(caught.value)


@pytest.mark.skipif(importlib.util.find_spec("python_socks"), reason="python-socks is installed")
async def test_a_socks_proxy_names_the_package_that_it_needs(monkeypatch):
    monkeypatch.setattr("urllib.request.proxy_bypass", lambda host: False)
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"socks": "socks5h://127.0.0.1:1"})
    with pytest.raises(TransportError, match="pip install python-socks"):
        await WebSocket("ws://host.invalid")()


def test_what_counts_as_loopback():
    local = ["127.0.0.1", "127.8.9.10", "::1", "0:0::1", "::ffff:127.0.0.2", "a.localhost."]
    others = ["128.0.0.1", "::2", "localhost.example", "notlocalhost", "127.0.0.1.example"]
    assert list(filter(_is_loopback, [*local, "localhost", *others])) == [*local, "localhost"]


async def test_frames_keep_a_connection_alive_without_pongs_and_silence_ends_it():
    async def talk_without_listening(socket):
        socket.transport.pause_reading()
        for _ in range(40):
            await socket.send("frame")
            await asyncio.sleep(0.01)
        await has_ended.wait()
        socket.transport.abort()

    has_ended = asyncio.Event()
    async with serve(talk_without_listening, "127.0.0.1", 0) as server:
        transport = await WebSocket(url_of(server), keepalive=0.1)()
        assert [await transport.receive() for _ in range(40)] == ["frame"] * 40
        with pytest.raises(TransportError, match="1011"):
            await transport.receive()
        has_ended.set()
        await transport.aclose()


async def test_pongs_keep_an_idle_connection_alive_though_the_loop_is_blocked():
    async with (
        ScriptedHost() as host,
        AhpClient(WebSocket(await host.listen(), keepalive=0.05), backoff=None) as client,
    ):
        await asyncio.sleep(0.3)
        time.sleep(0.3)  # noqa: ASYNC251 (blocking the loop is the point)
        await asyncio.sleep(0.1)
        await client.ping()


@pytest.mark.slow
async def test_closing_does_not_wait_for_a_host_that_has_stopped_reading():
    async def stall(socket):
        socket.transport.pause_reading()
        await has_ended.wait()
        socket.transport.abort()

    has_ended = asyncio.Event()
    async with serve(stall, "127.0.0.1", 0, compression=None) as server:
        transport = await WebSocket(url_of(server))()
        sending = asyncio.create_task(transport.send("x" * 2**25))
        try:
            await asyncio.sleep(0)
            assert not sending.done()
            await transport.aclose()
        finally:
            has_ended.set()
            await asyncio.gather(sending, return_exceptions=True)
