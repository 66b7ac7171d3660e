"""The live list of sessions."""

import pytest

import ahp_types as ahp
from ahp_client import ROOT, ClosedError, InternalError, TransportError
from tests.client.scripts import connected


def rename(host, uri, title):
    changes = {"channel": ROOT, "session": uri, "changes": {"title": title}}
    host.notify("root/sessionSummaryChanged", ahp.decode(ahp.SessionSummaryChangedParams, changes))


async def test_it_follows_the_host_across_a_reconnect():
    async with connected() as (host, client):
        host.add_session("s:/a")
        async with client.watch_sessions() as sessions:
            changes = sessions.changes()
            assert [each.resource for each in await anext(changes)] == ["s:/a"]
            host.add_session("s:/b")
            assert len(await anext(changes)) == 2
            rename(host, "s:/unknown", "U")
            rename(host, "s:/b", "B")
            await client.dispose_session(channel="s:/a")
            await sessions.wait_for(lambda _: "s:/a" not in sessions)
            assert {uri: each.title for uri, each in sessions.items()} == {"s:/b": "B"}

            listing = host.commands["listSessions"]

            @host.command("listSessions")
            def fail_once(*_):
                host.commands["listSessions"] = listing
                raise InternalError("not yet")

            host.cut()
            del host.channels["s:/b"]
            host.add_session("s:/c")
            await sessions.wait_for(lambda _: list(sessions) == ["s:/c"])
        assert [each async for each in changes] == []
        with pytest.raises(ClosedError):
            await sessions.wait_for(lambda _: False)


async def test_it_recovers_from_a_lag_and_raises_when_the_client_gives_up():
    async with connected(buffer_size=1, backoff=None) as (host, c), c.watch_sessions() as sessions:
        for number in range(60):
            host.add_session(f"s:/{number}")
        await sessions.wait_for(lambda _: len(sessions) == 60)
        host.cut()
        with pytest.raises(TransportError):
            async for _ in sessions.changes():
                pass
