"""`listCanvasTypes`, `openCanvas` and native opens, over a WebSocket."""

import asyncio
from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client import (
    ConflictError,
    InvalidParamsError,
    NotFoundError,
    PermissionDeniedError,
    SessionNotFoundError,
)
from ahp_client.canvas import CanvasPolicy
from tests.client.canvas.support import (
    BLOCKED,
    CANVAS,
    EXTENSION,
    ICON,
    PACKAGE,
    Endpoint,
    declare,
    ready,
    staged,
)
from tests.client.scripts import SESSION, received, until

LIST = "listCanvasTypes"
OTHER = "ahp-canvas:/other"


class Refusing(CanvasPolicy):
    def admit(self, identity):
        raise PermissionDeniedError("not here")


async def test_types_come_in_pages_and_start_nothing():
    async with staged(opened=False) as stage:
        first = await stage.send(LIST, limit=2)
        last = await stage.send(LIST, limit=2, cursor=first.next_cursor)
        assert (len(first.types), last.next_cursor) == (2, None)
        assert first.types + last.types == stage.provider.declarations
        stage.provider.declarations = [declare(f"t{n}") for n in range(130)]
        assert len((await stage.send(LIST, limit=1000)).types) == 64
        assert await stage.client.canvases.types(stage.chat) == stage.provider.declarations
        assert (stage.provider.calls, stage.listed) == ({}, [])


async def test_what_listing_refuses():
    async with staged(opened=False) as stage:
        cursor = (await stage.send(LIST, limit=1)).next_cursor
        elsewhere = {"channel": stage.add_chat("ahp-chat:/two"), "cursor": cursor}
        for change in ({"cursor": "made up"}, {"cursor": ""}, elsewhere, {"limit": 0}):
            with pytest.raises(InvalidParamsError):
                await stage.send(LIST, **change)
        for channel in (SESSION, "ahp-chat:/none"):
            with pytest.raises(NotFoundError):
                await stage.send(LIST, channel=channel)


async def test_subscribing_admits_nothing():
    async with staged(opened=False) as stage:
        with pytest.raises(NotFoundError):
            await stage.follow()
        assert (stage.provider.calls, stage.listed) == ({}, [])


async def test_a_canvas_is_listed_while_it_loads_and_bound_to_the_chat_named():
    async with staged(opened=False, policy=None) as stage:
        identity = stage.identity(chat=stage.add_chat("ahp-chat:/not-the-default"))
        async with stage.client.subscribe(SESSION, ahp.SessionState) as session:
            gate = stage.provider.gate("open")
            opening = await gate.hold(stage.open(identity=identity, icon=ICON, input={"n": 1}))
            await session.wait_for(lambda s: s.canvases and s.canvases[0].availability == "loading")
            gate.opened.set()
            entry = await opening
            assert session.state.canvases == [entry]
        assert (entry.resource, entry.identity.chat, entry.icon) == (CANVAS, identity.chat, ICON)
        assert (entry.availability, entry.trust.status) == ("ready", "pending")
        assert stage.provider.inputs == [{"n": 1}]
        assert stage.provider.contexts[0].identity == entry.identity


async def test_a_later_open_gets_the_same_resource_and_may_rename_it():
    async with staged() as stage:
        [first] = stage.listed
        assert await stage.open(canvas="not even a URI") == first
        newer = stage.identity(source=replace(EXTENSION, version="2"))
        entry = await stage.open(canvas=OTHER, identity=newer, title="Plan", icon=ICON)
        assert entry == replace(first, title="Plan", icon=ICON, revision=first.revision + 2)
        assert (stage.listed, stage.provider.calls["open"]) == ([entry], 1)
        assert OTHER not in stage.host.channels


async def test_two_concurrent_opens_give_one_canvas():
    async with staged(opened=False) as stage:
        clients, gate = [stage.client, await stage.connect()], stage.provider.gate("open")
        opens = asyncio.gather(
            *(each.canvases.open(SESSION, stage.identity(), title="Board") for each in clients)
        )
        await until(lambda: len(received(stage.host, "openCanvas")) == 2)
        gate.opened.set()
        one, two = await opens
        assert len({params.canvas for params in received(stage.host, "openCanvas")}) == 2
        assert stage.listed == [one] == [two]
        assert (one.availability, stage.provider.calls["open"]) == ("ready", 1)


async def test_an_instance_id_alone_is_no_key():
    async with staged() as stage:
        changes = [{"chat": stage.add_chat("ahp-chat:/two")}, {"source": PACKAGE}]
        changes += [{"canvas_type": "chart"}, {"instance_id": "second"}]
        for number, change in enumerate(changes):
            await stage.open(canvas=f"ahp-canvas:/{number}", identity=stage.identity(**change))
        assert len(stage.listed) == 5


async def test_a_runtime_can_demand_session_wide_instance_ids():
    policy = CanvasPolicy()
    policy.session_wide_instance_ids = True
    async with staged(policy=policy) as stage:
        with pytest.raises(ConflictError, match="'main'"):
            await stage.open(canvas=OTHER, identity=stage.identity(canvas_type="chart"))
        elsewhere = stage.identity(chat=stage.host.add_session("ahp-session:/two"))
        await stage.open(channel="ahp-session:/two", canvas=OTHER, identity=elsewhere)


async def test_a_client_cannot_choose_the_name_of_a_source():
    async with staged(opened=False) as stage:
        claimed = replace(PACKAGE, package_name="Official")
        assert (
            await stage.open(identity=stage.identity(source=claimed))
        ).identity.source == PACKAGE


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("canvasType", lambda text: {"canvas_type": text}),
        ("instanceId", lambda text: {"instance_id": text}),
        ("extensionId", lambda text: {"source": replace(EXTENSION, extension_id=text)}),
        ("sourceId", lambda text: {"source": replace(PACKAGE, source_id=text)}),
    ],
)
async def test_an_identity_field_may_be_256_units_long(name, change):
    async with staged(opened=False) as stage:
        with pytest.raises(InvalidParamsError, match=f"{name} is 257 UTF-16 units"):
            await stage.open(identity=stage.identity(**change("🍞" * 128 + "x")))
        assert stage.listed == []
        longest = stage.identity(**change("🍞" * 128))
        stage.provider.declarations = [declare(longest.canvas_type, longest.source)]
        entry = await stage.open(identity=longest)
        assert ahp.encode(longest).items() <= ahp.encode(entry.identity).items()


async def test_what_an_open_refuses():
    async with staged() as stage:
        foreign = stage.host.add_session("ahp-session:/two")
        unknown = ahp.decode("CanvasSource", {"kind": "web"})
        for error, change in [
            (SessionNotFoundError, {"channel": stage.chat}),
            (InvalidParamsError, {"identity": stage.identity(chat=foreign)}),
            (NotFoundError, {"identity": stage.identity(canvas_type="map")}),
            (NotFoundError, {"identity": stage.identity(source=unknown)}),
            (ConflictError, {"canvas": CANVAS}),
            *(
                (InvalidParamsError, {"canvas": uri})
                for uri in (SESSION, "ahp-canvas:/", "ahp-canvas://a/b", "ahp-canvas:/a?b")
            ),
        ]:
            fresh = {"canvas": OTHER, "identity": stage.identity(instance_id="second")}
            with pytest.raises(error):
                await stage.open(**fresh | change)
        assert (len(stage.listed), stage.provider.calls["open"]) == (1, 1)


async def test_the_policy_can_refuse_either_kind_of_open():
    async with staged(opened=False, policy=Refusing()) as stage:
        with pytest.raises(PermissionDeniedError):
            await stage.open()
        with pytest.raises(PermissionDeniedError):
            stage.canvases.adopt(SESSION, stage.identity(), Endpoint(stage.provider), title="Mine")
        assert (stage.provider.calls, stage.listed) == ({}, [])


async def test_a_native_open_is_listed_once_without_a_second_open_or_more_trust():
    async with staged(opened=False, policy=None) as stage:
        endpoint = Endpoint(stage.provider)
        context = stage.canvases.adopt(SESSION, stage.identity(), endpoint, title="Board")
        canvas = await stage.follow(context.resource)
        assert (canvas.state.availability.status, canvas.state.trust.status) == ("empty", "pending")
        assert await canvas.resolve()
        context.set_availability(ready("echo"))
        stage.canvases.set_trust(context.resource, BLOCKED)
        assert stage.canvases.adopt(SESSION, stage.identity(), endpoint, title="Board") is context
        entry = await stage.open()
        assert (entry.resource, entry.trust) == (context.resource, BLOCKED)
        assert (stage.listed, stage.provider.calls["open"]) == ([entry], 0)
    assert endpoint.is_closed


async def test_the_runtimes_echo_of_a_clients_open_is_correlated():
    async with staged(opened=False) as stage:
        gate = stage.provider.gate("open")
        opening = await gate.hold(stage.open())
        echo = stage.canvases.adopt(SESSION, stage.identity(), Endpoint(stage.provider), title="")
        gate.opened.set()
        assert [await opening] == stage.listed
        assert stage.provider.contexts == [echo]


async def test_unmatched_and_conflicting_reports_are_refused():
    async with staged() as stage:
        listed, endpoint = stage.listed, Endpoint(stage.provider)
        for error, session, change in [
            (SessionNotFoundError, "ahp-session:/none", {}),
            (InvalidParamsError, SESSION, {"chat": "ahp-chat:/none"}),
            (InvalidParamsError, SESSION, {"instance_id": "x" * 257}),
            (NotFoundError, SESSION, {"source": replace(EXTENSION, extension_id="other")}),
            (NotFoundError, SESSION, {"canvas_type": "map"}),
            (ConflictError, SESSION, {}),
        ]:
            with pytest.raises(error):
                stage.canvases.adopt(session, stage.identity(**change), endpoint, title="Mine")
        assert await stage.open() == listed[0]
        assert stage.listed == listed
