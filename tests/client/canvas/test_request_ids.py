"""The rules that the four commands with effects share, over a WebSocket."""

import asyncio
import gc
import weakref

import pytest

from ahp_client import (
    ConflictError,
    ConnectionLostError,
    InternalError,
    InvalidParamsError,
    PermissionDeniedError,
)
from tests.client.canvas.support import BLOCKED, EFFECTS, TRUSTED, staged
from tests.client.scripts import SESSION, received, until

INVOKE = "invokeCanvasAction"
STEPS = dict(zip(EFFECTS, ["open", "invoke", "open", "aclose"], strict=True))

each_effect = pytest.mark.parametrize("method", EFFECTS)


def before(method):
    return staged(opened=method != "openCanvas")


@each_effect
async def test_an_id_may_be_256_units_long(method):
    async with before(method) as stage:
        seq = stage.host.server_seq
        for too_long in ("x" * 257, "🍞" * 128 + "x"):
            with pytest.raises(InvalidParamsError, match="requestId is 257 UTF-16 units"):
                await stage.send(method, requestId=too_long)
        assert stage.host.server_seq == seq
        await stage.send(method, requestId="🍞" * 128)


@each_effect
async def test_a_repeat_gets_the_first_answer_and_does_no_work(method):
    async with before(method) as stage:
        params = stage.params(method)
        first = await stage.client.request(method, params)
        await stage.open(title="Moved on")
        work = stage.provider.calls.copy(), stage.host.server_seq
        assert await stage.client.request(method, params) == first
        assert (stage.provider.calls, stage.host.server_seq) == work


@each_effect
async def test_a_repeat_joins_a_request_that_is_under_way(method):
    async with before(method) as stage:
        params, gate = stage.params(method), stage.provider.gate(STEPS[method])
        first = await gate.hold(stage.client.request(method, params))
        calls, sent = stage.provider.calls.copy(), len(stage.host.received)
        second = asyncio.create_task(stage.client.request(method, params))
        await until(lambda: len(stage.host.received) > sent)
        gate.opened.set()
        assert await first == await second
        assert stage.provider.calls == calls


@each_effect
async def test_an_id_with_any_param_changed_is_a_conflict(method):
    async with before(method) as stage:
        params = stage.params(method)
        await stage.client.request(method, params)
        changes = [{"_meta": {}}, {"input": None}, {"unknown": 1}]
        changes += [{k: v * 2} for k, v in params.items() if k not in ("requestId", "identity")]
        for change in changes:
            with pytest.raises(ConflictError, match="requestId"):
                await stage.client.request(method, params | change)


async def test_an_id_cannot_move_to_another_command_or_an_equal_looking_input():
    async with staged() as stage:
        params = stage.params(INVOKE, input=1)
        await stage.client.request(INVOKE, params)
        with pytest.raises(ConflictError, match="requestId"):
            await stage.client.request("restartCanvasProvider", params)
        with pytest.raises(ConflictError, match="requestId"):
            await stage.client.request(INVOKE, params | {"input": True})


async def test_a_refusal_is_repeated_too():
    async with staged() as stage:
        for trust in (BLOCKED, TRUSTED):
            stage.canvases.set_trust(stage.state.resource, trust)
            with pytest.raises(PermissionDeniedError):
                await stage.send(INVOKE, requestId="same")


async def test_a_provider_cannot_change_an_answer_that_was_given():
    async with staged() as stage:
        cards = ["rye"]
        stage.provider.answer = lambda _: cards
        await stage.send(INVOKE, requestId="same")
        cards.clear()
        assert (await stage.send(INVOKE, requestId="same")).result == ["rye"]


async def test_ids_belong_to_one_connection_and_go_with_it():
    async with staged() as stage:
        other = await stage.connect()
        await stage.send(INVOKE, requestId="same", input=1)
        assert (await stage.send(INVOKE, other, requestId="same", input=2)).result == 2
        connection = weakref.ref(stage.host.connections[1])
        await other.aclose()
        await until(lambda: len(stage.host.connections) == 1)
        await stage.client.ping()
        gc.collect()
        assert connection() is None
        assert len(stage.canvases._ledgers) == 1


async def test_only_the_latest_ids_are_remembered():
    async with staged(request_memory=2) as stage:
        for request_id in "abcbc":
            await stage.send(INVOKE, requestId=request_id)
        assert stage.provider.calls["invoke"] == 3
        await stage.send(INVOKE, requestId="a")
        assert stage.provider.calls["invoke"] == 4


async def test_a_running_request_is_never_forgotten():
    async with staged(request_memory=1) as stage:
        gate = stage.provider.gate("invoke")
        running = await gate.hold(stage.send(INVOKE, requestId="a"))
        with pytest.raises(InternalError, match="under way"):
            await stage.send(INVOKE, requestId="b")
        gate.opened.set()
        await running
        await stage.send(INVOKE, requestId="b")
        assert stage.provider.calls["invoke"] == 2


@each_effect
async def test_the_client_never_resends_after_a_lost_reply(method):
    async with before(method) as stage:
        canvas = None if method == "openCanvas" else await stage.follow()
        calls = {
            "openCanvas": lambda: stage.client.canvases.open(
                SESSION, stage.identity(), title="Board"
            ),
            INVOKE: lambda: canvas.invoke("echo"),
            "restartCanvasProvider": lambda: canvas.restart(),
            "closeCanvas": lambda: canvas.close(),
        }
        gate = stage.provider.gate(STEPS[method])
        call = await gate.hold(calls[method]())
        stage.host.cut()
        with pytest.raises(ConnectionLostError):
            await call
        gate.opened.set()
        await stage.client.ping()
        assert len(received(stage.host, method)) == 1
        assert len(stage.listed) == (0 if method == "closeCanvas" else 1)
