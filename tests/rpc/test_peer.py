"""JSON-RPC 2.0, the order of handlers, cancellation and bounds, over the in-memory pair."""

import asyncio
import json

import pytest

from ahp_types._jsonrpc import (
    Cancellation,
    ConnectionLostError,
    InternalError,
    Limits,
    MethodNotFoundError,
    ProtocolError,
    RequestTimeoutError,
    RpcError,
    TransportError,
    memory_pair,
)
from tests.rpc.support import Raw, facing, frame, joined, message, settled, until


def outcome(response):
    if isinstance(response, list):
        return sorted(map(outcome, response), key=repr)
    assert response["jsonrpc"] == "2.0"
    assert ("error" in response) != ("result" in response)
    return response["id"], response["error"]["code"] if "error" in response else response["result"]


MIXED = [
    message("echo", [1], id="a"),
    message("note", {"text": "b"}),
    {"foo": "boo"},
    message("nothing", id=5),
]


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (frame("echo", [1], id=0), [(0, [1])]),
        (frame("echo", id=""), [("", None)]),
        (frame("echo", {}, id=None), [(None, {})]),
        (frame("echo", {}, id=1.5), [(1.5, {})]),
        (frame("nothing", id="1"), [("1", -32601)]),
        (frame("nothing"), []),
        (frame("fail"), []),
        ('{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]', [(None, -32700)]),
        ('{"jsonrpc": "2.0", "method": "echo", "params": [NaN], "id": 1}', [(None, -32700)]),
        (b"\xff", [(None, -32700)]),
        ("[" * 100_000, [(None, -32700)]),
        ('{"jsonrpc": "2.0", "method": 1, "params": "bar"}', [(None, -32600)]),
        ('{"method": "echo", "id": 7}', [(7, -32600)]),
        (frame("echo", id=True), [(None, -32600)]),
        (frame("echo", id=[1]), [(None, -32600)]),
        ("7", [(None, -32600)]),
        ("[]", [(None, -32600)]),
        ("[1]", [[(None, -32600)]]),
        ("[1, [], null]", [[(None, -32600)] * 3]),
        (json.dumps([1] * 20_000), [(None, -32600)]),
        (json.dumps(MIXED), [[("a", [1]), (5, -32601), (None, -32600)]]),
        (json.dumps([message("nothing")] * 2), []),
        (json.dumps([message("echo", [1], id=1)] * 2), [[(1, [1])] * 2]),
        ('{"jsonrpc": "2.0", "id": 99, "result": 1}', []),
        ('{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "no"}}', []),
    ],
    ids=lambda value: repr(value)[:50],
)
async def test_each_frame_gets_the_answer_that_the_specification_asks_for(sent, expected):
    async with facing(Raw()) as wire:
        await wire.send(sent)
        await settled()
        await wire.send(frame("echo", id="last"))
        answers = []
        while (answer := outcome(json.loads(await wire.receive()))) != ("last", None):
            answers.append(answer)
        assert answers == expected


async def test_a_handlers_exception_is_logged_and_not_sent(caplog):
    async with joined() as (left, _):
        with pytest.raises(InternalError) as caught:
            await left.request("fail")
        with pytest.raises(MethodNotFoundError):
            await left.request("nothing")
    assert "private" not in repr(vars(caught.value))
    assert "KeyError: 'private'" in caplog.text


@pytest.mark.parametrize("fault", ["result", "data", "cancelled"])
async def test_a_handler_that_goes_wrong_in_another_way_is_still_answered(fault):
    class Odd(Raw):
        async def do_odd(self, params):
            if fault == "data":
                raise RpcError("no", object(), code=1)
            if fault == "cancelled":
                raise asyncio.CancelledError
            return object()

    async with joined(right=Odd()) as (left, _):
        with pytest.raises(InternalError):
            await left.request("odd")


@pytest.mark.parametrize("body", [{"error": "no"}, {"error": {"code": "1"}}, {"error": None}, {}])
async def test_a_malformed_response_fails_its_call(body):
    endpoint = Raw()
    async with facing(endpoint) as wire:
        call = asyncio.create_task(endpoint.request("echo"))
        request = json.loads(await wire.receive())
        await wire.send(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}))
        with pytest.raises(ProtocolError):
            await call


async def test_requests_run_side_by_side_and_beyond_the_limit_take_turns():
    async with joined(right=Raw(limits=Limits(running_requests=10))) as (left, right):
        calls = asyncio.gather(*(left.request("wait") for _ in range(500)))
        await settled()
        assert len(right.seen) == 10
        assert await right.request("echo", [1]) == [1]
        right.release.set()
        assert await calls == [None] * 500


async def test_notifications_keep_their_order_and_a_request_sees_their_effects():
    async with joined() as (left, _):
        await left.notify("note", {"text": "a", "after": 0.02})
        await left.notify("fail")
        await left.notify("note", {"text": "b"})
        seen = asyncio.create_task(left.request("seen"))
        await asyncio.sleep(0)
        await left.notify("note", {"text": "c", "after": 0.02})
        assert await seen == ["a", "b"]


async def test_a_notifications_handler_may_call_back_and_forth():
    async with joined() as (left, right):
        back = {"method": "relay", "params": {"method": "echo", "params": [1]}}
        await left.notify("relay", back)
        await until(lambda: right.seen == [[1]])


@pytest.mark.parametrize("by_timeout", [False, True])
async def test_giving_up_cancels_the_handler(by_timeout):
    async with joined(Raw(timeout=0.05 if by_timeout else None)) as (left, right):
        call = asyncio.create_task(left.request("wait"))
        await until(lambda: right.seen)
        if not by_timeout:
            call.cancel()
        with pytest.raises(RequestTimeoutError if by_timeout else asyncio.CancelledError):
            await call
        await until(lambda: right.seen == ["waiting", "cancelled"])
        assert await left.request("echo", [], timeout=None) == []


@pytest.mark.parametrize(("code", "expected"), [(-32800, [(2, -32800), (1, -32800)]), (None, [])])
async def test_a_cancelled_request_is_answered_as_the_protocol_says(code, expected):
    class Custom(Raw):
        _cancellation = Cancellation("stop", "which", code)

    endpoint = Custom(limits=Limits(running_requests=1))
    async with facing(endpoint) as wire:
        await wire.send(frame("wait", id=1))
        await wire.send(frame("wait", id=2))
        for which in (2, "1", True, [1], 1, 1):
            await wire.send(frame("stop", {"which": which}))
        await wire.send(frame("echo", id=3))
        answers = [outcome(json.loads(await wire.receive())) for _ in range(len(expected) + 1)]
        assert answers == [*expected, (3, None)]
        assert endpoint.seen == ["waiting", "cancelled"]


async def test_a_closed_connection_fails_every_call_and_cancels_the_handlers():
    async with joined() as (left, right):
        calls = [asyncio.create_task(left.request("wait")) for _ in range(3)]
        await until(lambda: len(right.seen) == 3)
        await right.aclose()
        for call in (*calls, left.request("echo")):
            with pytest.raises(ConnectionLostError):
                await call
        with pytest.raises(TransportError):
            await left.notify("note")
        assert right.seen.count("cancelled") == 3


async def test_notifications_that_came_before_the_end_are_handled():
    ours, theirs = memory_pair()
    server = Raw()
    serving = asyncio.create_task(server.serve(theirs))
    async with Raw().connect(ours) as client:
        for number in range(200):
            await client.notify("note", {"text": number})
    await serving
    assert server.seen == list(range(200))


@pytest.mark.parametrize("more", [{}, {"id": 1}])
async def test_a_handler_may_close_its_connection(more):
    ours, theirs = memory_pair()
    await ours.send(frame("close", **more))
    await Raw(limits=Limits(closing_seconds=1000)).serve(theirs)
    with pytest.raises(TransportError):
        await ours.receive()


async def test_a_slow_handler_slows_the_sender():
    limits = Limits(high_water=1000)
    async with joined(Raw(limits=limits), Raw(limits=limits)) as (left, right):
        sent = []

        async def flood():
            for number in range(2000):
                await left.notify("wait", {"number": number})
                sent.append(number)

        flooding = asyncio.create_task(flood())
        await settled()
        assert len(sent) < 200
        right.release.set()
        await flooding
        await until(lambda: len(right.seen) == 2000)


async def test_a_peer_that_does_not_read_is_no_longer_read():
    async with facing(Raw(limits=Limits(running_requests=4, high_water=1000))) as wire:
        sent = []

        async def flood():
            for number in range(1000):
                await wire.send(frame("big", {"size": 500}, id=number))
                sent.append(number)

        flooding = asyncio.create_task(flood())
        await settled()
        assert len(sent) < 300
        assert len({json.loads(await wire.receive())["id"] for _ in range(1000)}) == 1000
        await flooding


async def test_a_flood_that_cannot_be_slowed_ends_the_connection():
    endpoint = Raw(limits=Limits(high_water=100, backlog=1000))
    async with facing(endpoint) as wire:
        for _ in range(50):
            await wire.send(frame("relay", {"method": "echo"}))
        with pytest.raises(TransportError, match="faster than"):
            await endpoint.wait_closed()


async def test_an_endpoint_has_one_connection_at_a_time():
    endpoint = Raw()
    with pytest.raises(TransportError, match="not connected"):
        await endpoint.request("echo")
    for _ in range(2):
        async with joined(endpoint):
            with pytest.raises(RuntimeError, match="connected already"):
                await endpoint.serve(memory_pair()[0])
            assert await endpoint.request("echo", [1]) == [1]
