"""`client.canvases`, also against hosts that answer late or out of order."""

import logging
from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client import (
    ClosedError,
    ConflictError,
    InvalidParamsError,
    NotFoundError,
    ProtocolError,
    RequestTimeoutError,
)
from ahp_client.canvas import CanvasUnsupportedError, RetiredIncarnationError
from tests.client.canvas.support import BLOCKED, CANVAS, CAPABLE, FAILED, Gate, staged
from tests.client.scripts import SESSION, connected, received


def delay_answer(host, method):
    """The host works out its next answer at once, but sends it only when the gate opens."""
    gate, command = Gate(), host.commands[method]

    @host.command(method)
    async def late(connection, params):
        host.commands[method] = command
        result = await command(connection, params)
        await gate.pass_through()
        return result

    return gate


def withhold_actions(host):
    """Returns the function that sends the canvas's actions after all."""
    [connection], seen = host.connections, host.server_seq
    connection.subscriptions.remove(CANVAS)

    def release():
        connection.subscriptions.add(CANVAS)
        for envelope in host.history:
            if envelope.server_seq > seen and envelope.channel == CANVAS:
                connection.notify("action", envelope)

    return release


async def test_the_versions_offered():
    async with staged() as stage:
        [hello] = received(stage.host, "initialize")
        assert hello.protocol_versions == ["1.0.0", "0.10.0", "0.9.0"]
        assert stage.client.handshake.protocol_version == "1.0.0"


@pytest.mark.parametrize(("lacking", "message"), [("client", "was made"), ("host", "not offer")])
async def test_without_either_capability_nothing_is_sent(lacking, message):
    async with staged() as stage:
        identity, [entry] = stage.identity(), stage.listed
    async with connected(websocket=True, capabilities=None if lacking == "client" else CAPABLE) as (
        host,
        client,
    ):
        if lacking == "client":
            client.handshake.canvases = ahp.CanvasCapabilities()
        canvases = client.canvases
        assert (canvases.is_supported, canvases.availability(entry)) == (False, "unsupported")
        for call in (
            canvases.types(identity.chat),
            canvases.open(SESSION, identity, title="Board"),
            canvases.follow(CANVAS),
        ):
            with pytest.raises(CanvasUnsupportedError, match=message):
                await call
        await client.ping()
        assert [method for method, _ in host.received] == ["initialize", "ping"]


async def test_a_reconnect_can_take_the_capability_away():
    async with staged() as stage:
        canvas = await stage.follow()
        await canvas.resolve()
        greet = stage.host.commands["initialize"]
        stage.host.commands["initialize"] = lambda *hello: replace(greet(*hello), canvases=None)
        stage.host.restart()
        await canvas.wait_for(lambda state: state.availability.status == "notLoaded")
        assert stage.client.canvases.availability(canvas.state) == "unsupported"
        for call in (canvas.resolve(), canvas.invoke("echo"), canvas.restart(), canvas.close()):
            with pytest.raises(CanvasUnsupportedError):
                await call


async def test_availability_reads_either_form_and_unknown_statuses():
    async with staged() as stage:
        read = stage.client.canvases.availability
        assert read(stage.state) is read(stage.listed[0]) is ahp.CanvasAvailabilityStatus.READY
        future = ahp.encode(stage.state) | {"availability": {"status": "asleep"}}
        assert read(ahp.decode(ahp.CanvasState, future)) == "asleep"


async def test_it_supplies_ids_the_incarnation_and_the_revision():
    async with staged(opened=False) as stage:
        entry = await stage.client.canvases.open(SESSION, stage.identity(), title="Board")
        assert await stage.client.canvases.open(SESSION, entry.identity, title="Board") == entry
        assert received(stage.host, "openCanvas")[1].identity == stage.identity()
        canvas = await stage.follow(entry.resource)
        assert await canvas.invoke("echo", [1]) == [1]
        await canvas.restart()
        assert await canvas.invoke("echo") is None
        await canvas.close()
        ids = [p.request_id for _, p in stage.host.received if hasattr(p, "request_id")]
        assert (len(set(ids)), stage.listed) == (6, [])
        with pytest.raises(ClosedError):
            await canvas.invoke("echo")


async def test_a_request_over_a_limit_is_not_sent():
    async with staged() as stage:
        canvas, open_canvas = await stage.follow(), stage.client.canvases.open
        sent, circle = len(stage.host.received), []
        circle.append(circle)
        for call in (
            canvas.invoke("echo", "x" * 65535),
            canvas.invoke("echo", circle),
            canvas.invoke("echo", b"bytes"),
            open_canvas(SESSION, stage.identity(), title="", input="x" * 65535),
            open_canvas(SESSION, stage.identity(instance_id="x" * 257), title=""),
        ):
            with pytest.raises(InvalidParamsError):
                await call
        assert len(stage.host.received) == sent


async def test_a_cursor_that_repeats_ends_the_listing():
    async with staged() as stage:
        stage.host.commands["listCanvasTypes"] = lambda *_: {"types": [], "nextCursor": "again"}
        with pytest.raises(ProtocolError, match="same cursor"):
            await stage.client.canvases.types(stage.chat)


@pytest.mark.parametrize("method", ["invokeCanvasAction", "resolveCanvasSource"])
async def test_an_answer_for_a_retired_incarnation_is_dropped(method):
    async with staged() as stage:
        canvas, gate = await stage.follow(), delay_answer(stage.host, method)
        call = canvas.invoke("echo") if method == "invokeCanvasAction" else canvas.resolve()
        late = await gate.hold(call)
        await canvas.restart()
        gate.opened.set()
        with pytest.raises(RetiredIncarnationError):
            await late
        assert canvas.source is None


@pytest.mark.parametrize("between", ["nothing", "restart", "block"])
async def test_an_older_resolve_never_replaces_a_newer_one(between):
    async with staged() as stage:
        canvas, gate = await stage.follow(), delay_answer(stage.host, "resolveCanvasSource")
        older = await gate.hold(canvas.resolve())
        if between == "restart":
            await canvas.restart()
        elif between == "block":
            stage.canvases.set_trust(CANVAS, BLOCKED)
        newer = await canvas.resolve()
        gate.opened.set()
        assert await older == newer == canvas.source
        assert newer is None if between == "block" else newer.url.endswith("secret2")


async def test_an_earlier_resolve_that_saw_a_later_state_wins():
    async with staged() as stage:
        canvas, gate = await stage.follow(), stage.provider.gate("resolve")
        slow = await gate.hold(canvas.resolve())
        assert await canvas.resolve()
        stage.canvases.set_trust(CANVAS, BLOCKED)
        gate.opened.set()
        assert (await slow, canvas.source) == (None, None)


async def test_a_source_lasts_while_its_incarnation_is_live():
    async with staged() as stage:
        canvas = await stage.follow()
        source = await canvas.resolve()
        stage.provider.contexts[0].set_title("Plan")
        await canvas.wait_for(lambda state: state.title == "Plan")
        assert canvas.source is source
        stage.provider.contexts[0].set_availability(FAILED)
        await canvas.wait_for(lambda state: state.availability == FAILED)
        assert canvas.source is None


async def test_a_resolve_that_is_ahead_of_the_actions_counts():
    async with staged() as stage:
        canvas = await stage.follow()
        withhold_actions(stage.host)
        await stage.send("restartCanvasProvider")
        with pytest.raises(ConflictError):
            await canvas.close()
        assert await canvas.resolve()
        assert await canvas.invoke("echo", 1) == 1
        await canvas.close()
        assert stage.listed == []


async def test_a_restart_waits_for_actions_that_follow_its_answer():
    async with staged() as stage:
        canvas, gate = await stage.follow(), delay_answer(stage.host, "restartCanvasProvider")
        release = withhold_actions(stage.host)
        gate.opened.set()
        restarting = await gate.hold(canvas.restart())
        await stage.client.ping()
        assert not restarting.done()
        release()
        await restarting
        assert canvas.state.identity == stage.state.identity
        withhold_actions(stage.host)
        with pytest.raises(RequestTimeoutError, match="restartCanvasProvider"):
            await canvas.restart(timeout=0.01)


async def test_a_close_by_another_client_takes_the_source_away():
    async with staged() as stage:
        canvas = await stage.follow()
        await canvas.resolve()
        await stage.send("closeCanvas", await stage.connect())
        await canvas.wait_for(lambda state: state.availability.status == "notLoaded")
        assert canvas.source is None
        with pytest.raises(NotFoundError):
            await canvas.invoke("echo")
        await canvas.close()


async def test_urls_stay_out_of_logs_reprs_and_state(caplog):
    caplog.set_level(logging.DEBUG)
    async with staged() as stage:
        canvas = await stage.follow()
        source, result = await canvas.resolve(), await stage.send("resolveCanvasSource")
        assert "secret" in source.url
        shown = [source, str(source), result, canvas, vars(canvas)]
        shown += [ahp.dumps([stage.host.channels, list(stage.host.history)])]
        stage.host.commands["resolveCanvasSource"] = lambda *_: (
            ahp.encode(result) | {"source": source.url}
        )
        with pytest.raises(ProtocolError) as caught:
            await canvas.resolve()
    assert "secret" not in repr([shown, caught.value]) + caplog.text
