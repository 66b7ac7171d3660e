"""What only the WebSocket transport has: TLS, headers and a frame limit."""

import shutil
import ssl
import subprocess

import pytest
from websockets.asyncio.server import serve

from ahp_client import AhpClient, Disconnected, TransportError, WebSocket
from ahp_client.testing import ScriptedHost
from ahp_client.transports import WebSocketTransport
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
