"""The handshake, requests in both directions, errors and closing."""

import asyncio
import logging
import traceback

import pytest

import ahp_client
import ahp_types as ahp
from ahp_client import AhpClient, ClosedError, Notification, ProtocolError, RpcError
from ahp_client.errors import rpc_error
from ahp_client.testing import ScriptedHost
from tests.client.scripts import SESSION, connected, following, next_event, received, title, until


async def never(*_):
    await asyncio.Event().wait()


@pytest.mark.parametrize("websocket", [False, True])
async def test_the_handshake_gives_the_version_and_the_root_state(websocket):
    info = ahp.Implementation(name="tests")
    async with connected(websocket=websocket, client_info=info, locale="de") as (host, client):
        assert client.is_connected
        assert client.handshake.protocol_version == ahp.PROTOCOL_VERSION
        assert client.root == host.channels[ahp_client.ROOT]
        [hello] = received(host, "initialize")
        assert (hello.client_id, hello.client_info, hello.locale) == (client.client_id, info, "de")
        assert hello.protocol_versions[-1] == "0.9.0"
        host.emit(ahp_client.ROOT, ahp.RootActiveSessionsChangedAction(active_sessions=3))
        assert await client.ping() is None
        assert client.root.active_sessions == 3
    assert not client.is_connected


async def test_no_version_in_common_is_a_typed_error():
    with pytest.raises(ahp_client.UnsupportedProtocolVersionError) as caught:
        async with connected(ScriptedHost(protocol_versions=["2.0.0"])):
            pass
    assert caught.value.data.supported_versions == ["2.0.0"]


async def test_a_version_that_was_not_offered_is_refused():
    host = ScriptedHost()
    host.commands["initialize"] = lambda *_: ahp.InitializeResult(
        protocol_version="0.8.0", server_seq=0, snapshots=[]
    )
    with pytest.raises(ahp_client.UnsupportedProtocolVersionError, match=r"0\.8\.0"):
        async with connected(host):
            pass


async def test_commands_take_keywords_and_return_models():
    async with connected() as (host, client):
        for number in range(120):
            await client.create_session(channel=f"{SESSION}{number}")
        page = await client.list_sessions(limit=2)
        assert [each.resource for each in page.items] == [f"{SESSION}0", f"{SESSION}1"]
        assert ahp.encode(received(host, "listSessions")) == [
            {"channel": "ahp-root://", "limit": 2}
        ]
        assert len({each.resource for each in await client.all_sessions()}) == 120


async def test_a_cursor_that_never_ends_is_an_error():
    async with connected() as (host, client):
        host.commands["listSessions"] = lambda *_: {"items": [], "nextCursor": "again"}
        with pytest.raises(ProtocolError, match="same cursor"):
            await client.all_sessions()


async def test_methods_outside_the_protocol_pass_as_raw_json():
    async with connected() as (host, client), client.events() as events:
        host.commands["x/double"] = lambda _, params: params * 2
        await client.notify("x/poke", {"a": 1})
        assert await client.request("x/double", [1]) == [1, 1]
        assert received(host, "x/poke") == [{"a": 1}]
        host.notify("x/news", {"b": 2})
        host.add_session(SESSION)
        assert await anext(events) == Notification("x/news", {"b": 2})
        assert (await anext(events)).params.summary.resource == SESSION


@pytest.mark.parametrize(("code", "name"), ahp.ERROR_CODES.items())
def test_every_error_code_has_a_class(code, name):
    error = rpc_error(code, "no", None)
    assert type(error) is not RpcError, name
    assert type(error).code == code
    assert type(error) is getattr(ahp_client, type(error).__name__)


@pytest.mark.parametrize(
    ("code", "raw", "expected"),
    [
        (-32007, {"resources": []}, ahp.AuthRequiredErrorData(resources=[])),
        (-32007, {"resources": 1}, None),
        (-1, {"any": "thing"}, {"any": "thing"}),
    ],
)
async def test_errors_carry_their_data(code, raw, expected):
    async with connected() as (host, client):

        @host.command("ping")
        def refuse(*_):
            raise RpcError("no", raw, code=code)

        with pytest.raises(RpcError) as caught:
            await client.ping()
        assert (caught.value.code, caught.value.data, caught.value.raw_data) == (
            code,
            expected,
            raw,
        )


async def test_a_bad_result_fails_its_request_only():
    async with connected() as (host, client):
        host.commands["listSessions"] = lambda *_: {"items": 1}
        with pytest.raises(ProtocolError, match=r"listSessions: \$\.items"):
            await client.list_sessions()
        await client.ping()


async def test_a_request_times_out_and_its_late_answer_is_ignored():
    async with connected() as (host, client):
        release = asyncio.Event()
        host.commands["x/slow"] = lambda *_: release.wait()
        with pytest.raises(ahp_client.RequestTimeoutError, match="x/slow"):
            await client.request("x/slow", timeout=0.01)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.request("x/slow"), 0.01)
        release.set()
        assert await client.request("x/slow") is True


async def test_a_silent_host_fails_the_handshake():
    host = ScriptedHost()
    host.commands["initialize"] = never
    with pytest.raises(ahp_client.RequestTimeoutError, match="initialize"):
        async with connected(host, timeout=0.05):
            pass


@pytest.mark.parametrize("websocket", [False, True])
async def test_cancelling_at_any_step_leaves_no_task(websocket):
    async def use(address):
        async with AhpClient(address) as client, client.subscribe(SESSION) as session:
            await session.dispatch(ahp.SessionTitleChangedAction(title="a"))

    async with ScriptedHost() as host:
        host.add_session(SESSION)
        address = await host.listen() if websocket else host.connect
        for steps in range(1000):
            task = asyncio.create_task(use(address))
            for _ in range(steps):
                await asyncio.sleep(0)
            if task.done():
                break
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled()
            assert not [t for t in asyncio.all_tasks() if "Link.run" in repr(t.get_coro())]
            await until(lambda: not host.connections)
        assert steps > 10
        await task


async def test_closing_ends_what_is_waiting_and_sends_what_is_queued():
    async with following() as (host, client, terminal):
        host.commands["x/slow"] = never
        slow = asyncio.create_task(client.request("x/slow"))
        events = client.events()
        await until(lambda: received(host, "x/slow"))
        await terminal.dispatch(title("last words"), wait=False)
        await client.aclose()
        with pytest.raises(ahp_client.ConnectionLostError):
            await slow
        assert [each async for each in terminal] == [each async for each in events] == []
        await until(lambda: received(host, "dispatchAction"))
        for use in (client.ping(), terminal.dispatch(title("b")), client.__aenter__()):
            with pytest.raises(ClosedError):
                await use


async def test_a_client_that_was_not_opened_says_so():
    client = AhpClient("ws://127.0.0.1:1")
    for use in (client.ping(), client.subscribe(SESSION)):
        with pytest.raises(ClosedError, match="async with"):
            await use


async def test_the_hosts_requests_are_refused_unless_registered():
    async with connected() as (host, _):
        with pytest.raises(ahp_client.MethodNotFoundError):
            await host.connections[0].resource_read(uri="file:///a")


@pytest.mark.parametrize("validate", [False, True])
async def test_handlers_answer_the_host(validate):
    async def read(params):
        if params.uri == "file:///none":
            raise ahp_client.NotFoundError("nothing there")
        if params.uri == "file:///bug":
            raise KeyError("private")
        await client.ping()
        return ahp.ResourceReadResult(data=params.uri, encoding=ahp.ContentEncoding.UTF8)

    async with connected(handlers={"resourceRead": read}, validate=validate) as (host, client):
        [peer] = host.connections
        assert (await peer.request("resourceRead", {"uri": "no channel"})).data == "no channel"
        with pytest.raises(ahp_client.NotFoundError):
            await peer.resource_read(uri="file:///none")
        with pytest.raises(ahp_client.InvalidParamsError, match="uri"):
            await peer.request("resourceRead", {})
        with pytest.raises(ahp_client.InternalError) as caught:
            await peer.resource_read(uri="file:///bug")
        assert "private" not in str(caught.value)


async def test_a_flood_of_requests_is_bounded():
    async with connected(handlers={"x/wait": never}) as (host, _):
        calls = [asyncio.create_task(host.connections[0].request("x/wait")) for _ in range(257)]
        with pytest.raises(ahp_client.InternalError, match="too many"):
            await calls[-1]
    await asyncio.gather(*calls, return_exceptions=True)


async def test_a_handler_may_close_the_client():
    async with connected() as (host, client):
        client.handlers["x/quit"] = lambda _: client.aclose()
        with pytest.raises(ahp_client.ConnectionLostError):
            await host.connections[0].request("x/quit")
        assert not client.is_connected


async def test_tokens_stay_out_of_logs_and_errors(caplog):
    caplog.set_level(logging.DEBUG)
    secret, shown = "s3" + "cret", []
    async with ScriptedHost() as host:

        @host.command("authenticate")
        def refuse(_, params):
            raise RpcError(f"bad token {params.token}", {"was": [params.token]}, code=-1)

        url = f"{await host.listen()}{secret}?tkn={secret}"
        connector = ahp_client.WebSocket(url, headers={"Authorization": f"Bearer {secret}"})
        async with AhpClient(connector, validate=True) as client, client.events() as events:
            for options in ({}, {"expires_in": 0}):
                with pytest.raises(ahp_client.AhpClientError) as caught:
                    await client.authenticate(resource="r", token=secret, **options)
                shown += [*traceback.format_exception(caught.value), repr(vars(caught.value))]
            host.connections[0].send_raw(f'"{secret}"')
            shown.append(repr(await next_event(events, ahp_client.BadFrame)))
    for bad in (connector, url.replace("ws:", "http:")):
        with pytest.raises((ahp_client.TransportError, ValueError)) as caught:
            await AhpClient(bad).__aenter__()
        shown += traceback.format_exception(caught.value)
    text = "\n".join([*shown, repr(connector), caplog.text])
    assert "bad token ***" in text
    assert secret not in text


async def test_validation_checks_bounds_in_both_directions():
    async with connected(validate=True) as (host, client), client.events() as events:
        with pytest.raises(ProtocolError, match=r"\$\.params\.expiresIn \(minimum: 1\)"):
            await client.authenticate(resource="r", token="t", expires_in=0)
        assert received(host, "authenticate") == []
        host.connections[0].send_raw('{"jsonrpc": "1.0", "method": "x/news"}')
        assert isinstance(await anext(events), ahp_client.BadFrame)


async def test_a_failing_script_fails_the_test():
    with pytest.raises(ZeroDivisionError):
        async with following() as (host, client, terminal):
            host.on_action(ahp.TerminalTitleChangedAction)(lambda *_: 1 / 0)
            await terminal.dispatch(title("a"))
            await client.ping()
