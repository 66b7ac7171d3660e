"""Resolve, invoke, restart and close, as the host serves them over a WebSocket."""

import asyncio

import pytest

import ahp_types as ahp
from ahp_client import (
    ConflictError,
    InternalError,
    InvalidParamsError,
    MethodNotFoundError,
    NotFoundError,
    PermissionDeniedError,
)
from ahp_client.canvas import CanvasHost
from tests.client.canvas.support import (
    BLOCKED,
    CANVAS,
    FAILED,
    ICON,
    Trusting,
    ready,
    staged,
)
from tests.client.scripts import SESSION, until

RESOLVE, INVOKE, RESTART, CLOSE = CanvasHost.METHODS[2:]
LONGEST = "🍞" * 32767
"""With its quotes, 65,536 units of JSON."""


@pytest.mark.parametrize("method", CanvasHost.METHODS)
async def test_every_command_takes_meta_and_needs_the_capability(method):
    async with staged() as stage:
        client = await stage.connect(capabilities=None)
        assert client.handshake.canvases is None
        with pytest.raises(MethodNotFoundError, match="capability"):
            await stage.send(method, client)
        await stage.send(method, _meta={"trace": 1})


@pytest.mark.parametrize("version", ["0.9.0", "0.10.0", "1.0.0"])
async def test_the_version_has_no_say_in_the_capability(version):
    async with staged() as stage:
        client = await stage.connect(protocol_versions=[version])
        assert (client.handshake.protocol_version, client.canvases.is_supported) == (version, True)
        await stage.send(RESOLVE, client)


@pytest.mark.parametrize("method", [RESOLVE, INVOKE, RESTART])
async def test_an_unknown_canvas_is_not_found(method):
    async with staged() as stage:
        for channel in ("ahp-canvas:/none", SESSION):
            with pytest.raises(NotFoundError):
                await stage.send(method, channel=channel)
        assert (len(stage.listed), stage.provider.calls) == (1, {"open": 1})


@pytest.mark.parametrize("method", ["openCanvas", INVOKE])
async def test_input_may_be_65536_units_of_json(method):
    async with staged(opened=method == INVOKE) as stage:
        calls = stage.provider.calls.copy()
        with pytest.raises(InvalidParamsError, match="input as JSON is 65537 UTF-16 units"):
            await stage.send(method, input=LONGEST + "x")
        assert stage.provider.calls == calls
        await stage.send(method, input=LONGEST)


async def test_fresh_credentials_bump_nothing():
    async with staged() as stage:
        state, seq = stage.state, stage.host.server_seq
        first, second = await stage.send(RESOLVE), await stage.send(RESOLVE)
        assert first.source.url != second.source.url
        for each in (first, second):
            assert (each.revision, each.incarnation) == (state.revision, state.identity.incarnation)
        assert (stage.state, stage.host.server_seq) == (state, seq)


async def test_only_an_empty_or_ready_canvas_has_a_source():
    async with staged() as stage:
        for availability, has_source in [
            (ahp.CanvasEmptyAvailabilityState(), True),
            (ahp.CanvasLoadingAvailabilityState(), False),
            (FAILED, False),
            (ready(), True),
        ]:
            stage.provider.contexts[0].set_availability(availability)
            result = await stage.send(RESOLVE)
            assert (result.availability, bool(result.source)) == (availability.status, has_source)
        assert stage.provider.calls["resolve"] == 2


async def test_no_credential_is_made_for_a_client_that_may_not_view():
    class OnlyOwner(Trusting):
        def may_view(self, caller, canvas):
            return caller.client_id == "owner"

    async with staged(policy=OnlyOwner()) as stage:
        result = await stage.send(RESOLVE)
        assert (result.availability, result.source) == ("ready", None)
        assert stage.provider.calls["resolve"] == 0
        assert (await stage.send(RESOLVE, await stage.connect(client_id="owner"))).source


@pytest.mark.parametrize(
    ("move", "has_source"),
    [
        (lambda stage: stage.provider.contexts[0].set_title("Plan"), True),
        (lambda stage: stage.provider.contexts[0].set_availability(FAILED), False),
        (lambda stage: stage.canvases.set_trust(CANVAS, BLOCKED), False),
    ],
)
async def test_a_resolve_describes_one_state_though_it_moved(move, has_source):
    async with staged() as stage:
        gate = stage.provider.gate("resolve")
        resolving = await gate.hold(stage.send(RESOLVE))
        move(stage)
        gate.opened.set()
        result, [entry] = await resolving, stage.listed
        assert (result.revision, result.availability) == (entry.revision, entry.availability)
        assert bool(result.source) == has_source


async def test_a_resolve_never_pairs_an_old_url_with_a_new_incarnation():
    async with staged() as stage:
        resolving = await stage.provider.gate("resolve").hold(stage.send(RESOLVE))
        gate = stage.provider.gate("open")
        restarting = await gate.hold(stage.send(RESTART))
        assert await resolving == ahp.ResolveCanvasSourceResult(
            availability="loading",
            incarnation=stage.state.identity.incarnation,
            revision=stage.state.revision,
        )
        gate.opened.set()
        await restarting


@pytest.mark.parametrize("value", [{"cards": [1]}, None, False, 0, ""])
async def test_a_result_is_any_json_and_never_enters_state(value):
    async with staged() as stage:
        seq = stage.host.server_seq
        answer = await stage.send(INVOKE, input=value)
        assert (answer.result, type(answer.result)) == (value, type(value))
        assert stage.host.server_seq == seq


async def test_only_a_trusted_canvas_runs_actions():
    async with staged() as stage:
        future = ahp.decode("CanvasTrustState", {"status": "sandboxed"})
        for trust in (ahp.CanvasPendingTrustState(), BLOCKED, future):
            stage.canvases.set_trust(CANVAS, trust)
            with pytest.raises(PermissionDeniedError):
                await stage.send(INVOKE)
            assert stage.state.availability == ready("echo")
        assert stage.provider.calls["invoke"] == 0


async def test_only_an_action_that_is_declared_now_runs():
    async with staged() as stage:
        stage.provider.declarations[0].declared_actions = ready("echo").actions
        for availability in (ready("other"), ahp.CanvasEmptyAvailabilityState(), FAILED):
            stage.provider.contexts[0].set_availability(availability)
            with pytest.raises(NotFoundError, match="'echo'"):
                await stage.send(INVOKE)
        assert stage.provider.calls["invoke"] == 0


@pytest.mark.parametrize("method", [INVOKE, RESTART])
async def test_another_incarnation_is_a_conflict(method):
    async with staged() as stage:
        retired = stage.state.identity.incarnation
        await stage.send(RESTART)
        calls = stage.provider.calls.copy()
        for incarnation in (retired, "made up"):
            with pytest.raises(ConflictError, match="incarnation"):
                await stage.send(method, incarnation=incarnation)
        assert stage.provider.calls == calls


@pytest.mark.parametrize(
    ("result", "message"),
    [(LONGEST + "x", "65537 UTF-16 units"), ({1}, "not JSON"), (float("nan"), "not JSON")],
    ids=["long", "set", "nan"],
)
async def test_a_result_that_cannot_travel_is_withheld(result, message):
    async with staged() as stage:
        stage.provider.answer = lambda _: result
        with pytest.raises(InternalError, match=f"'echo' ran, but .*{message}"):
            await stage.send(INVOKE)


@pytest.mark.parametrize("method", [RESTART, CLOSE])
async def test_replies_and_callbacks_of_a_retired_incarnation_are_dropped(method):
    async with staged() as stage:
        invoking = await stage.provider.gate("invoke").hold(stage.send(INVOKE))
        await stage.send(method)
        with pytest.raises(ConflictError, match="during the call"):
            await invoking
        old, seq = stage.provider.contexts[0], stage.host.server_seq
        old.set_title("Late")
        old.set_icon(ICON)
        old.set_availability(FAILED)
        assert (old.is_retired, stage.host.server_seq) == (True, seq)


async def test_a_restart_announces_its_steps_and_replays_nothing():
    async with staged(opened=False) as stage:
        first = await stage.open(input="start")
        await stage.send(INVOKE)
        await stage.send(RESOLVE)
        await stage.open(title="Plan", input="ignored")
        assert stage.state.identity == first.identity
        async with stage.client.subscribe(CANVAS) as canvas:
            assert await stage.send(RESTART) is None
        *_, not_loaded, loading, renewed, loaded = [update.action async for update in canvas]
        statuses = [each.availability.status for each in (not_loaded, loading, loaded)]
        assert statuses == ["notLoaded", "loading", "ready"]
        assert first.identity.incarnation != renewed.incarnation
        assert stage.provider.contexts[1].identity.incarnation == renewed.incarnation
        assert (stage.provider.calls["invoke"], stage.provider.inputs) == (1, ["start", "start"])
        assert [endpoint.is_closed for endpoint in stage.provider.endpoints] == [True, False]


async def test_of_two_concurrent_restarts_one_wins():
    async with staged() as stage:
        both = stage.send(RESTART), stage.send(RESTART, await stage.connect())
        outcomes = await asyncio.gather(*both, return_exceptions=True)
        assert {type(each) for each in outcomes} == {type(None), ConflictError}
        assert stage.provider.calls["open"] == 2


async def test_incarnations_never_overlap():
    async with staged() as stage:
        gate = stage.provider.gate("aclose")
        first = await gate.hold(stage.send(RESTART))
        second = asyncio.create_task(stage.send(RESTART))
        await first
        await stage.client.ping()
        assert stage.provider.calls["open"] == 1
        gate.opened.set()
        await second
        assert (stage.state.availability.status, stage.provider.calls["open"]) == ("ready", 2)


async def test_a_close_needs_the_very_revision():
    async with staged() as stage:
        for offset in (-1, 1):
            with pytest.raises(ConflictError, match="revision"):
                await stage.send(CLOSE, revision=stage.state.revision + offset)
        async with stage.client.subscribe(SESSION, ahp.SessionState) as session:
            assert await stage.send(CLOSE) is None
        *_, last = [update async for update in session]
        assert last.action == ahp.SessionCanvasRemovedAction(resource=CANVAS)
        assert last.state.canvases == []
        assert stage.provider.endpoints[0].is_closed
        assert CANVAS not in stage.host.channels


async def test_closing_what_is_not_open_does_nothing():
    async with staged() as stage:
        seq = stage.host.server_seq
        for channel in ("ahp-canvas:/none", SESSION):
            assert await stage.send(CLOSE, channel=channel) is None
        assert stage.host.server_seq == seq


async def test_a_late_close_spares_the_next_canvas_at_that_uri():
    async with staged() as stage:
        revision = stage.state.revision
        await stage.send(CLOSE)
        await stage.open()
        with pytest.raises(ConflictError):
            await stage.send(CLOSE, revision=revision)


async def test_a_provider_that_hangs_in_open_can_be_closed():
    async with staged(opened=False) as stage:
        opening = await stage.provider.gate("open").hold(stage.open())
        await stage.send(CLOSE)
        with pytest.raises(ConflictError, match="closed while it loaded"):
            await opening
        assert stage.listed == []


async def test_neither_hiding_nor_leaving_is_a_close():
    async with staged() as stage:
        await (await stage.follow()).aclose()
        await stage.client.aclose()
        await until(lambda: not stage.host.connections)
        assert (len(stage.listed), stage.provider.calls["aclose"]) == (1, 0)
