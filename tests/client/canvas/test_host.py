"""`CanvasHost` beyond the commands: restarts of the host, and providers that misbehave."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

import pytest

import ahp_types as ahp
from ahp_client import InternalError, InvalidParamsError, reduce
from ahp_client.canvas import CanvasHost
from ahp_client.testing import ScriptedHost
from tests.client.canvas.support import (
    CANVAS,
    CAPABLE,
    ICON,
    TRUSTED,
    Endpoint,
    Provider,
    declare,
    nested,
    ready,
    staged,
    wide,
)
from tests.client.scripts import SESSION, until

RESOLVE, INVOKE, RESTART, CLOSE = CanvasHost.METHODS[2:]


def action(schema, **more):
    return ahp.decode(ahp.CanvasActionDeclaration, {"id": "a", "inputSchema": schema, **more})


@dataclass
class Store:
    """The least that a host of one's own has to be."""

    channels: dict

    def emit(self, channel, *actions):
        for each in actions:
            self.channels[channel] = reduce(self.channels[channel], each)


@dataclass(eq=False)
class Caller:
    client_id = "one"
    protocol_version = ahp.PROTOCOL_VERSION
    capabilities = CAPABLE


async def test_after_a_restart_of_the_host_a_canvas_is_listed_but_not_loaded():
    async with staged() as stage:
        canvas = await stage.follow()
        await canvas.resolve()
        stage.host.restart()
        await canvas.wait_for(lambda state: state.availability.status == "notLoaded")
        assert (canvas.source, await canvas.resolve(), canvas.state.trust) == (None, None, TRUSTED)
        assert (len(stage.listed), stage.provider.calls["open"]) == (1, 1)
        incarnation = canvas.state.identity.incarnation
        entry = await stage.open()
        assert (entry.availability, entry.identity.incarnation) == ("ready", incarnation)
        assert await canvas.invoke("echo", 1) == 1


async def test_no_incarnation_is_used_twice():
    async with staged() as stage:
        for _ in range(5):
            await stage.send(RESTART)
            await stage.send(CLOSE)
            await stage.open()
            stage.canvases.reset()
            await stage.open()
        assert len({each.identity.incarnation for each in stage.provider.contexts}) == 16


async def test_another_host_takes_over_from_stored_sessions(caplog):
    async with staged() as stage:
        [old] = stage.listed
        store = Store({uri: stage.host.channels[uri] for uri in (SESSION, stage.chat)})
    provider = Provider()
    async with CanvasHost(store, [provider]) as canvases:
        [new] = store.channels[SESSION].canvases
        assert (new.resource, new.availability) == (CANVAS, "notLoaded")
        assert new.revision > old.revision
        assert new.identity.incarnation != old.identity.incarnation
        provider.failures["open"] = OSError("no disk")
        params = ahp.RestartCanvasProviderParams(
            channel=CANVAS, incarnation=new.identity.incarnation, request_id="r"
        )
        await canvases.handle(RESTART, Caller(), params)
    assert store.channels[CANVAS].availability.status == "failed"
    assert "no disk" in caplog.text


async def test_canvases_go_with_their_chat_or_session():
    async with staged() as stage:
        second = stage.add_chat("ahp-chat:/two")
        await stage.open(canvas="ahp-canvas:/two", identity=stage.identity(chat=second))
        stage.host.emit(SESSION, ahp.SessionChatRemovedAction(chat=second))
        assert [entry.resource for entry in stage.listed] == [CANVAS]
        await stage.client.dispose_session(channel=SESSION)
        assert [uri for uri in stage.host.channels if uri.startswith("ahp-canvas:")] == []
        await until(lambda: stage.provider.calls["aclose"] == 2)


async def test_a_client_cannot_raise_trust():
    async with staged(policy=None) as stage:
        canvas = await stage.follow()
        forged = ahp.CanvasTrustChangedAction(trust=TRUSTED, revision=99)
        with pytest.raises(ValueError, match="only a host"):
            await canvas.dispatch(forged)
        params = ahp.DispatchActionParams(channel=CANVAS, client_seq=1, action=forged)
        await stage.client.notify("dispatchAction", params)
        await stage.client.ping()
        assert stage.host.history[-1].rejection_reason
        assert canvas.state.trust.status == stage.state.trust.status == "pending"


async def test_a_providers_updates_reach_the_client():
    async with staged() as stage:
        canvas, [context] = await stage.follow(), stage.provider.contexts
        declared = ready(*map(str, range(64)))
        context.set_icon(ICON)
        context.set_availability(declared)
        declared.actions.clear()
        await stage.client.ping()
        assert (canvas.state.icon, len(canvas.state.availability.actions)) == (ICON, 64)
        context.set_icon(None)
        await canvas.wait_for(lambda state: state.icon is None)
        assert canvas.state == stage.state


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        (ready(*map(str, range(65))).actions, "65 actions"),
        (ready("a", "a").actions, "'a' is declared twice"),
        ([action(wide(1), inputSchemaRef="file:///a.json")], "both"),
        ([action(wide(65))], "'a': # has more than 64"),
        ([action(nested(1, {"items": nested(4)}))], "items.* nests more than 4"),
    ],
)
async def test_actions_over_a_limit_are_never_published(actions, message):
    with pytest.raises(ValueError, match=f"canvas type 'bad': .*{message}"):
        async with staged() as stage:
            with pytest.raises(ValueError, match=message):
                stage.provider.contexts[0].set_availability(replace(ready(), actions=actions))
            assert stage.state.availability == ready("echo")
            stage.provider.declarations = [declare("bad", declared_actions=actions), declare()]
            assert await stage.client.canvases.types(stage.chat) == [declare()]


async def test_a_faulty_provider_costs_the_others_nothing():
    too_wide = ahp.decode(ahp.CanvasTypeDeclarationOpenInputSchema, wide(65))
    broken, sloppy, faults = Provider(), Provider(), []
    broken.declarations = None
    sloppy.declarations = [
        declare("x" * 257),
        declare(open_input_schema=too_wide),
        *[declare()] * 2,
    ]
    async with (
        ScriptedHost() as host,
        CanvasHost(host, [broken, sloppy], on_error=faults.append) as canvases,
    ):
        params = ahp.ListCanvasTypesParams(channel=host.add_session(SESSION))
        assert (await canvases.handle("listCanvasTypes", Caller(), params)).types == [declare()]
    assert [type(each) for each in faults] == [TypeError, ValueError, ValueError, ValueError]


async def test_a_refused_open_leaves_a_failed_canvas_that_a_restart_revives():
    async with staged(opened=False) as stage:
        stage.provider.failures["open"] = InvalidParamsError("no such board")
        assert (await stage.open()).availability == "failed"
        assert stage.state.availability.error.message == "no such board"
        await stage.send(RESTART)
        assert stage.state.availability == ready("echo")


@pytest.mark.parametrize("step", ["open", "resolve", "invoke"])
@pytest.mark.parametrize(
    ("error", "reported"), [(KeyError, KeyError), (asyncio.CancelledError, RuntimeError)]
)
async def test_a_providers_exception_stays_with_the_host(step, error, reported):
    with pytest.raises(reported):
        async with staged(opened=False) as stage:
            stage.provider.failures[step] = error("secret")
            await stage.open()
            if step == "open":
                told = stage.state.availability.error.message
            else:
                with pytest.raises(InternalError) as caught:
                    await stage.send(RESOLVE if step == "resolve" else INVOKE)
                told = caught.value.message
    assert told == f"the canvas's provider or policy failed with {reported.__name__}"


async def test_an_endpoint_that_fails_to_close_is_still_replaced():
    with pytest.raises(OSError, match="stuck"):
        async with staged() as stage:
            stage.provider.failures["aclose"] = OSError("stuck")
            await stage.send(RESTART)
    assert [each.is_closed for each in stage.provider.endpoints] == [False, True]


async def test_an_open_that_returns_nothing_fails_the_canvas():
    with pytest.raises(TypeError, match="no endpoint"):
        async with staged(opened=False) as stage:
            stage.provider.open = lambda canvas, input: asyncio.sleep(0)
            entry = await stage.open()
    assert entry.availability == "failed"


async def test_an_endpoint_that_comes_after_the_close_is_closed():
    async with staged(opened=False) as stage:
        endpoint = Endpoint(stage.provider)

        async def stubborn(canvas, input):
            with suppress(asyncio.CancelledError):
                await stage.provider.step("open")
            return endpoint

        stage.provider.open = stubborn
        opening = await stage.provider.gate("open").hold(stage.open())
        await stage.send(CLOSE)
        await asyncio.gather(opening, return_exceptions=True)
        assert (endpoint.is_closed, stage.listed) == (True, [])


async def test_closing_the_host_ends_the_calls_under_way():
    async with staged() as stage:
        invoking = await stage.provider.gate("invoke").hold(stage.send(INVOKE))
        await stage.host.aclose()
        with pytest.raises(ConnectionError):
            await invoking
