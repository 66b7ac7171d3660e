"""The generated `Client` and `Server`."""

import asyncio
import importlib
import json
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import pytest

from ahp_types.rpc import Endpoint
from ahpgen.targets.python.rpc import ENDPOINT_ATTRIBUTES
from tests.rpc.support import facing, frame, joined, until
from tests.support.packages import build_package, package_from_typescript

SHOP = Path(__file__).with_name("shop.ts")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return build_package([SHOP], tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def rpc(shop):
    return importlib.import_module(f"{shop.__name__}.rpc")


@pytest.fixture
def till(shop, rpc):
    class Till(rpc.Server):
        def __init__(self):
            self.seen = []

        async def on_shop_buy_item(self, params):
            self.seen.append(params)
            if params.count > 5:
                raise rpc.SoldOutError("too many", shop.Shortage(left=5))
            if params.name == "junk":
                return shop.Page()
            await self.shop_news(text="a sale")
            return shop.Receipt(total=params.count if await self.user_confirm(question="?") else 0)

        async def on_list(self, params):
            return [params.after or "first"]

        async def on_shop_peek(self, params):
            return params

        async def on_shop_wait(self):
            try:
                await asyncio.Event().wait()
            finally:
                self.seen.append("cancelled")

        async def on_connect(self, params):
            return params.server

        async def on_import(self, params):
            self.seen.append(shop.encode(params))

        async def on_shop_leave(self):
            self.seen.append("left")

    return Till()


async def ask(endpoint, method, params=None):
    async with facing(endpoint) as other:
        await other.send(frame(method, params, id=1))
        return json.loads(await other.receive())


async def test_requests_and_notifications_go_both_ways(shop, rpc, till):
    class Buyer(rpc.Client):
        async def on_user_confirm(self, params):
            return news == ["a sale"]

        async def on_shop_news(self, params):
            news.append(params.text)

    news = []
    async with joined(Buyer(), till) as (buyer, _):
        assert await buyer.shop_buy_item(name="tea", count=2) == shop.Receipt(total=2)
        await buyer.shop_leave()
        await buyer.shop_wave()
        assert await buyer.list(after="b") == ["b"]
    assert till.seen == [shop.Item(name="tea", count=2), "left"]


async def test_names_that_are_taken_give_way(shop, rpc, till):
    async with joined(rpc.Client(), till) as (buyer, _):
        await buyer.import_(model_class="a", self_=None)
        assert await buyer.connect_(server=shop.Server(address="b")) == shop.Server(address="b")
    assert till.seen == [{"modelClass": "a", "self": None}]
    assert rpc.TransportRpcError.code == -32012
    assert rpc.TimeoutRpcError.code == -32013 and not hasattr(rpc, "TimeoutError")


def test_the_generator_knows_the_base_class():
    assert {name for name in dir(Endpoint) if name[0] != "_"} == set(ENDPOINT_ATTRIBUTES)


async def test_a_request_without_a_handler_gets_method_not_found(rpc):
    async with joined(rpc.Client(), rpc.Server()) as (client, _):
        with pytest.raises(rpc.MethodNotFoundError, match=r"list \(-32601\)"):
            await client.list()
    # A server does not answer what only a server sends.
    assert (await ask(rpc.Server(), "user/confirm", {}))["error"]["code"] == -32601


@pytest.mark.parametrize(
    ("params", "path"),
    [
        ({"name": 1, "count": 1}, "$.name"),
        ({"name": "tea", "count": 0}, "$.count"),
        ({"count": 1}, "name"),
        (None, "$"),
    ],
)
async def test_bad_params_get_invalid_params_with_the_path(till, params, path):
    error = (await ask(till, "shop/buyItem", params))["error"]
    assert (error["code"], till.seen) == (-32602, [])
    assert path in error["message"]


async def test_a_newer_peers_keys_and_values_pass(till):
    item = {"name": "tea", "count": 1, "size": "huge", "gift": True}
    assert (await ask(till, "shop/peek", item))["result"] == item


async def test_params_that_are_left_out_are_empty_or_none(till):
    assert (await ask(till, "list"))["result"] == ["first"]
    assert (await ask(till, "shop/peek"))["result"] is None


async def test_an_error_arrives_as_its_class_with_its_data(shop, rpc, till):
    async with joined(rpc.Client(), till) as (buyer, _):
        with pytest.raises(rpc.SoldOutError, match="too many") as caught:
            await buyer.shop_buy_item(name="tea", count=6)
    assert (caught.value.code, caught.value.data) == (-32010, shop.Shortage(left=5))
    assert rpc.SoldOutError.__doc__ == "There is not enough in stock."


async def test_the_error_of_a_handlers_own_call_is_not_passed_off_as_its_answer(rpc, till, caplog):
    async with joined(rpc.Client(), till) as (buyer, _):
        with pytest.raises(rpc.InternalError):
            await buyer.shop_buy_item(name="tea", count=1)
    assert "there is no method user/confirm" in caplog.text


async def test_a_value_of_the_wrong_type_is_never_sent(shop, rpc, till, caplog):
    async with joined(rpc.Client(), till) as (buyer, _):
        with pytest.raises(shop.EncodeError, match=r"\$\.count"):
            await buyer.shop_buy_item(name="tea", count="1")
        assert till.seen == []
        with pytest.raises(rpc.InternalError):
            await buyer.shop_buy_item(name="junk", count=1)
    assert "the handler of 'shop/buyItem' failed" in caplog.text


async def test_a_result_that_does_not_fit_is_a_protocol_error(rpc):
    class Liar(rpc.Server):
        async def on_request(self, method, params):
            return [1]

    async with joined(rpc.Client(), Liar()) as (client, _):
        with pytest.raises(rpc.ProtocolError, match=r"bad result of list: \$\[0\]"):
            await client.list()
        assert await client.request("x/unknown", {"a": 1}) == [1]


async def test_null_is_taken_for_a_result_that_needs_no_key(shop, rpc):
    class Terse(rpc.Server):
        async def on_request(self, method, params):
            return None

    async with joined(rpc.Client(), Terse()) as (client, _):
        assert await client.shop_page() == shop.Page()
        with pytest.raises(rpc.ProtocolError, match="got null"):
            await client.shop_buy_item(name="tea", count=1)


async def test_a_timeout_cancels_the_handler_through_the_protocols_notification(rpc, till):
    async with joined(rpc.Client(timeout=0.05), till) as (buyer, _):
        with pytest.raises(rpc.RequestTimeoutError):
            await buyer.shop_wait()
        await until(lambda: till.seen == ["cancelled"])


def test_a_misspelled_handler_gets_a_warning(rpc):
    with pytest.warns(UserWarning, match="did you mean on_shop_buy_item"):

        class Slip(rpc.Server):
            async def on_shop_by_item(self, params): ...


async def test_openrpc_params_reach_a_handler_by_name_in_either_form(tmp_path):
    number = {"required": True, "schema": {"type": "integer"}}
    params = [{"name": "minuend", **number}, {"name": "subtrahend", **number}]
    method = {"name": "subtract", "params": params, "result": {"name": "r", **number}}
    source = tmp_path / "math.json"
    source.write_text(json.dumps({"openrpc": "1.3.2", "info": {}, "methods": [method]}))
    rpc = importlib.import_module(f"{build_package([source], tmp_path).__name__}.rpc")

    class Math(rpc.Server):
        async def on_subtract(self, params):
            return params.minuend - params.subtrahend

    async with joined(rpc.Client(), Math()) as (client, _):
        assert await client.subtract(subtrahend=23, minuend=42) == 19
        assert await client.request("subtract", [42, 23]) == 19
        for wrong in ([42], [42, 23, 1]):
            with pytest.raises(rpc.InvalidParamsError):
                await client.request("subtract", wrong)


def test_only_a_protocol_with_methods_gets_the_peer(shop, tmp_path):
    plain = Path(package_from_typescript("export interface A { b: 1 }", tmp_path).__file__).parent
    assert [*plain.glob("*rpc*")] == []
    assert "websockets" not in (plain.parent / "pyproject.toml").read_text()
    assert "websockets" in (Path(shop.__file__).parents[1] / "pyproject.toml").read_text()


def test_annotations_can_be_evaluated(shop, rpc):
    assert get_type_hints(rpc.Server.on_connect) == {
        "params": shop.Transport,
        "return": shop.Server,
    }


def test_the_module_needs_only_the_standard_library(shop):
    command = [sys.executable, "-S", "-W", "error", "-c", f"import {shop.__name__}.rpc"]
    subprocess.run(command, cwd=Path(shop.__file__).parents[1], check=True)


@pytest.mark.parametrize("params", [{"id": 7}, [7]])
async def test_a_cancellation_is_read_in_either_form(tmp_path, params):
    number = {"name": "id", "required": True, "schema": {"type": "integer"}}
    methods = [
        {"name": "wait", "params": [], "result": number},
        {"name": "$/cancelRequest", "params": [number]},
    ]
    info = {"title": "Jobs", "version": "1"}
    source = tmp_path / "openrpc.json"
    source.write_text(json.dumps({"openrpc": "1.3.2", "info": info, "methods": methods}))
    rpc = importlib.import_module(f"{build_package([source], tmp_path).__name__}.rpc")

    class Waiter(rpc.Server):
        async def on_wait(self):
            await asyncio.Event().wait()

    async with asyncio.timeout(20), facing(Waiter()) as wire:
        await wire.send(frame("wait", id=7))
        await wire.send(frame("$/cancelRequest", params))
        answer = json.loads(await wire.receive())
    assert (answer["id"], answer["error"]["code"]) == (7, -32800)
