"""Starting, stopping and discovery, with real processes and a clock that the test moves."""

import asyncio

import pytest

from ahp_client import ClosedError
from ahp_client.mcp import Discovery, McpConfigError
from ahp_mcp_config import LocalServer, Timeouts
from tests.client.mcp.support import (
    data,
    eventually,
    is_alive,
    local,
    names,
    plain,
    reach,
    skip,
    starts,
)
from tests.client.scripts import posix_only

pytestmark = posix_only


async def start_hanging(servers):
    """A server reads its calls in order, so the second answer shows that it has the first."""
    await data(servers, "p__about")
    call = asyncio.create_task(servers.call("p__hang"))
    await asyncio.sleep(0)
    await data(servers, "p__about")
    return call


async def test_a_server_starts_on_first_use_and_once(tmp_path):
    async with local(tmp_path, {"p": plain()}) as servers:
        [probe] = starts(tmp_path)
        await eventually(lambda: not is_alive(probe))
        answers = await asyncio.gather(*(data(servers, "p__about") for _ in range(5)))
        assert starts(tmp_path) == [probe, *{answer["pid"] for answer in answers}]
    assert not any(map(is_alive, starts(tmp_path)))


@pytest.mark.parametrize("ending", ["timeout", "abort"])
async def test_a_call_that_is_given_up_is_cancelled_by_its_id(ending, tmp_path):
    async with local(tmp_path, {"p": plain(timeouts=Timeouts(call=50))}) as servers:
        call = await start_hanging(servers)
        await skip(50) if ending == "timeout" else call.cancel()
        await asyncio.wait([call])
        seen = (await data(servers, "p__about"))["seen"]
    [request] = [each for each in seen if each.get("params", {}).get("name") == "hang"]
    [notice] = [each for each in seen if each["method"] == "notifications/cancelled"]
    assert notice["params"]["requestId"] == request["id"]


async def test_a_start_that_hangs_times_out(tmp_path):
    async with local(tmp_path, {"p": plain()}) as servers:
        (tmp_path / "mute").touch()
        call = asyncio.create_task(servers.call("p__about"))
        await eventually(lambda: len(starts(tmp_path)) == 2)
        assert servers.status()["p"].state == "starting"
        await skip(30)
        assert (await call).error.message == "The MCP server p did not start within 30 seconds"
        assert not is_alive(starts(tmp_path)[1])
        (tmp_path / "mute").unlink()
        await data(servers, "p__about")


async def test_an_exit_is_reported_with_the_tail_and_takes_the_children(tmp_path):
    async with local(tmp_path, {"p": plain()}) as servers:
        child = (await data(servers, "p__child"))["pid"]
        waiting = await start_hanging(servers)
        words = "".join(f"line {n}\n" for n in range(100)) + "x" * 70_000 + "\nunfinished"
        result = await servers.call("p__crash", {"last_words": words})
        assert result.error.message.splitlines() == [
            "The MCP server p exited with status 7",
            "Its last output:",
            *(f"line {n}" for n in range(82, 100)),
            "[a very long line]",
            "unfinished",
        ]
        assert (await waiting).error == result.error
        await eventually(lambda: not is_alive(child))
        await servers.stop("p")
        assert (servers.status()["p"].state, servers.status()["p"].error) == ("stopped", None)
        await data(servers, "p__about")


async def test_an_idle_server_stops_and_a_busy_one_does_not(tmp_path):
    async with local(tmp_path, {"p": plain()}, timeouts=Timeouts(idle=40)) as servers:
        call = await start_hanging(servers)
        await skip(50)
        pid = (await data(servers, "p__about"))["pid"]
        assert starts(tmp_path)[1:] == [pid]
        call.cancel()
        await asyncio.wait([call])
        await skip(40)
        await reach(servers, "p", "stopped")
        assert not is_alive(pid)
        assert (await data(servers, "p__about"))["pid"] != pid


async def test_stop_is_reusable_and_close_idempotent(tmp_path):
    async with local(tmp_path, {"p": plain()}) as servers:
        for _ in range(2):
            child = (await data(servers, "p__child"))["pid"]
            call = await start_hanging(servers)
            await asyncio.gather(servers.stop(), servers.stop("p"))
            assert (await call).error.message == "The MCP server p was stopped"
            assert not any(map(is_alive, starts(tmp_path)[1:]))
            await eventually(lambda child=child: not is_alive(child))
        with pytest.raises(McpConfigError, match="no server has that name"):
            await servers.stop("q")
        await data(servers, "p__about")
        await asyncio.gather(servers.aclose(), servers.aclose())
    assert servers.tools == []
    with pytest.raises(ClosedError):
        await servers.call("p__about")


@pytest.mark.parametrize("is_cancelled", [False, True])
async def test_stubborn_servers_are_shut_down_together(is_cancelled, tmp_path, monkeypatch):
    # Until the clock moves, none of them ends. One after another, only the first would be asked.
    monkeypatch.setattr("ahp_client.mcp._process._GRACE_SECONDS", 40)
    configs = {name: plain(name, quirks=["stubborn"]) for name in "abc"}
    async with local(tmp_path, configs) as servers:
        children = [(await data(servers, f"{name}__child"))["pid"] for name in configs]
        closing = asyncio.create_task(servers.aclose())
        await eventually(lambda: len(list(tmp_path.glob("closing-*"))) == 6)
        if is_cancelled:
            closing.cancel()
        else:
            await skip(40)
            await skip(40)
        await asyncio.wait([closing])
        assert not any(map(is_alive, starts(tmp_path)))
        await eventually(lambda: not any(map(is_alive, children)))


@pytest.mark.parametrize("steps", [0, 1, 2, 3, 5, 8, 13, 21, 34, 55])
async def test_closing_at_any_point_of_a_start_leaves_nothing(steps, tmp_path):
    async with local(tmp_path, {"p": plain(listing=["hang"])}) as servers:
        call = asyncio.create_task(servers.call("p__hang"))
        for _ in range(steps + 1):
            await asyncio.sleep(0)
    assert (await call).error.message == "The MCP server p was stopped"
    assert not any(map(is_alive, starts(tmp_path)))


async def test_discovery_is_shared_and_outlives_a_caller_that_gives_up(tmp_path):
    async with Discovery() as discovery:
        first, second, third = (
            local(tmp_path, {name: plain(listing=["about"])}, discovery=discovery) for name in "abc"
        )
        opening = asyncio.create_task(first.__aenter__())
        while not first.status():
            await asyncio.sleep(0)
        await asyncio.sleep(0)
        opening.cancel()
        async with second, third:
            assert names(second) + names(third) == ["b__about", "c__about"]
        assert len(starts(tmp_path)) == 1
        async with local(tmp_path, {"d": plain("other")}, discovery=discovery):
            assert len(starts(tmp_path)) == 2


async def test_a_failure_is_remembered_for_a_minute_and_then_tried_again(tmp_path):
    (tmp_path / "broken").touch()
    async with (
        Discovery() as discovery,
        local(tmp_path, {"p": plain()}, discovery=discovery) as servers,
    ):
        assert servers.status()["p"].error.endswith("cannot find my database")
        (tmp_path / "broken").unlink()
        before = starts(tmp_path)
        await skip(30)
        async with local(tmp_path, {"p": plain()}, discovery=discovery) as other:
            assert other.status()["p"] == servers.status()["p"]
        assert starts(tmp_path) == before
        await skip(30)
        await servers.wait_for(names)
        assert servers.status()["p"].state == "stopped"


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        (LocalServer(command="./missing"), "cannot start ./missing: No such file or directory"),
        (LocalServer(command="a\0b"), "embedded null byte"),
        (plain(cwd="nowhere"), "nowhere is not a folder"),
        (LocalServer(command="true"), "exited with status 0"),
    ],
)
async def test_a_program_that_cannot_start_is_reported(config, reason, tmp_path):
    async with local(tmp_path, {"p": config}) as servers:
        assert servers.status()["p"].error.endswith(reason)


@pytest.mark.parametrize("quirk", ["strict", "banner"])
async def test_a_server_with_old_habits_works(quirk, tmp_path):
    async with local(tmp_path, {"p": plain(quirks=[quirk])}) as servers:
        # Discovery has shown that there is no point in probing it for a newer protocol.
        assert (await data(servers, "p__about"))["seen"][0]["method"] == "initialize"
        assert len(starts(tmp_path)) == (3 if quirk == "strict" else 2)
        assert servers.status()["p"].stderr == (("Welcome!",) if quirk == "banner" else ())


async def test_a_message_over_the_limit_ends_the_server(tmp_path, monkeypatch):
    monkeypatch.setattr("ahp_client.mcp._process.MAX_MESSAGE_SIZE", 2**20)
    async with local(tmp_path, {"p": plain()}) as servers:
        result = await servers.call("p__reply", {"text": "x" * 2**20})
        assert result.error.message == "The MCP server p sent a message of more than 1 MiB"
