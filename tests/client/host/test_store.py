"""What outlives the process, and who may open a store."""

import asyncio
import json
import random
import shutil
import sqlite3
import stat
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, Backoff, ConnectionLostError
from ahp_host import Agent, Host, Limits, StoreError
from ahp_host._connection import HostConnection
from tests.client.host import stored_host
from tests.client.host.support import (
    ROOT,
    HostProcess,
    answer_of,
    calls_of,
    chatting,
    echo,
    hang,
    offer,
    pending,
    wire,
)
from tests.client.scripts import SESSION, posix_only, start_turn, until


@pytest.fixture
def store(tmp_path):
    return tmp_path / "sessions.db"


def stored_bytes(store):
    return b"".join(path.read_bytes() for path in store.parent.iterdir())


async def test_a_restart_keeps_sessions_fails_the_turn_and_goes_on_with_the_queue(store):
    async with chatting(hang, store=store) as (_, before):
        await before.call("createSession", "s:/gone")
        await before.call("createSession", "s:/idle")
        await before.call("disposeSession", "s:/gone")
        await before.do(start_turn("lone \ud800"))
        await before.do(pending("ping"))
        listed = (await before.call("listSessions"))["items"]
    async with Host(hang, store=store) as host, wire(host, None) as after:
        seen = before.envelopes[-1]["serverSeq"]
        again = {"clientId": "one", "lastSeenServerSeq": seen, "subscriptions": []}
        assert await after.code("reconnect", **again) == -32008
        assert (await after.initialize(clientId="one"))["serverSeq"] > seen
        await after.join()
        await after.wait(lambda: len(after.state.turns) == 2)
        failed, queued = after.state.turns
        assert (failed.state, failed.message.text) == ("error", "lone \ud800")
        assert (answer_of(failed), answer_of(queued)) == ("so far", "pong")
        now = (await after.call("listSessions"))["items"]
        assert now[1:] == listed[1:] and now[0]["createdAt"] == listed[0]["createdAt"]
        assert after.states[ROOT].active_sessions == 2


async def test_every_commit_waits_for_the_disk_unless_it_only_streams_text(store, monkeypatch):
    async def agent(turn):
        for _ in range(20):
            yield "word "

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(statements.append)
        return database

    statements = []
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", traced)
    async with chatting(agent, store=store) as (_, client):
        await client.prompt()
    commits = "\n".join(statements).split("PRAGMA synchronous = ")[1:]
    hasty = [each.splitlines()[1:] for each in commits if not each.startswith("FULL")]
    writes = [line for each in hasty for line in each if line.strip() not in ("BEGIN", "COMMIT")]
    assert writes and all('"type":"chat/delta"' in line for line in writes)
    assert any("chat/turnComplete" in each for each in commits if each.startswith("FULL"))


async def test_a_long_log_is_folded_into_its_snapshot(store):
    async def agent(turn):
        for number in range(3000):
            yield f"{number} "

    async with chatting(agent, store=store) as (_, client):
        await client.prompt()
    with closing(sqlite3.connect(store)) as database:
        assert 0 < database.execute("SELECT count(*) FROM actions").fetchone()[0] < 1000
    async with Host(agent, store=store) as host:
        assert host.state(client.chat, ahp.ChatState) == client.state


async def test_an_action_is_stored_before_it_is_sent(store, monkeypatch):
    checked = []

    def deliver(connection, frames):
        database = host._hub.store._database
        stored = {seq for [seq] in database.execute("SELECT seq FROM actions")}
        for params in (json.loads(frame)["params"] for frame in frames):
            if params["channel"] != ROOT:
                checked.append(params["serverSeq"] in stored and not database.in_transaction)
        send(connection, frames)

    send = HostConnection.deliver
    async with chatting(echo, store=store) as (host, client):
        monkeypatch.setattr(HostConnection, "deliver", deliver)
        await client.prompt()
    assert len(checked) >= 5 and all(checked)


async def test_a_full_disk_stops_the_host_and_nothing_unstored_is_seen(store):
    stopped = asyncio.Event()

    async def agent(turn):
        try:
            while True:
                yield "x" * 1000
        finally:
            stopped.set()

    async with Host(agent, store=store) as host, wire(host) as client:
        await client.open_session()
        host._hub.store._database.execute("PRAGMA max_page_count = 20")
        await client.do(start_turn())
        with pytest.raises(StoreError, match=r"cannot write .*sessions\.db: .*full"):
            await host.serve_forever()
        await client.wait(lambda: stopped.is_set() and client.is_ended)
    async with Host(agent, store=store) as host:
        [turn] = host.state(client.chat, ahp.ChatState).turns
        seen = answer_of(client.state.active_turn)
        assert seen and answer_of(turn).startswith(seen) and turn.state == "error"


def modes_in(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


async def test_no_token_is_stored_and_the_file_is_private(store):
    async def agent(turn):
        raise ValueError("key=secret-4")

    async with chatting(agent, store=store) as (host, client):
        await host.listen(token="secret-1")
        await client.ask("authenticate", resource="https://example.com", token="secret-2")
        await client.do(ahp.RootConfigChangedAction(config={"key": "secret-3"}), ROOT)
        await client.call("createSession", "s:/2", config={"key": "secret-5"})
        await client.prompt("kept")
        assert b"kept" in stored_bytes(store) and b"secret-" not in stored_bytes(store)
        assert sys.platform == "win32" or modes_in(store.parent) == {0o600}
        await client.call("disposeSession", SESSION)
        assert b"kept" not in stored_bytes(store)


@posix_only
async def test_a_file_that_came_readable_by_all_is_made_private(store, tmp_path):
    backup = tmp_path / "backup"
    async with chatting(echo, store=store) as (_, client):
        await client.prompt("kept")
        shutil.copytree(store.parent, backup, ignore=shutil.ignore_patterns("*.lock", "backup"))
    (backup / "empty.db").touch()
    for path in backup.iterdir():
        path.chmod(0o644)
    async with Host(echo, store=backup / store.name), Host(echo, store=backup / "empty.db"):
        assert (backup / f"{store.name}-wal").exists()
        assert modes_in(backup) == {0o600}


async def test_two_hosts_cannot_share_a_file(store, tmp_path):
    (tmp_path / "link.db").symlink_to(store)
    async with HostProcess(store):
        with pytest.raises(StoreError, match="in use by another host"):
            await Host(echo, store=store).__aenter__()
    async with chatting(echo, store=store) as (_, client):
        for path in (store, tmp_path / "link.db"):
            with pytest.raises(StoreError, match="in use by another host"):
                await Host(echo, store=path).__aenter__()
        assert answer_of(await client.prompt("still")) == "still"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("PRAGMA user_version = 2", "has format 2, and this release reads format 1"),
        ("PRAGMA application_id = 0", "another program's database"),
        ("UPDATE channels SET state = '{}'", "cannot read ahp-"),
        ("DELETE FROM channels WHERE kind = 'chat'", "lacks the channel ahp-chat"),
        ("DELETE FROM sessions", "does not list the session ahp-session"),
        ("DELETE FROM sequence", "lacks its sequence number"),
        (None, "not a database"),
    ],
)
async def test_a_file_that_cannot_be_read_is_left_alone(store, change, complaint):
    async with chatting(echo, store=store):
        pass
    if change:
        with closing(sqlite3.connect(store)) as database:
            database.executescript(change)
    else:
        store.write_text("notes\n" * 100)
    before = store.read_bytes()
    for _ in range(2):
        with pytest.raises(StoreError, match=complaint):
            await Host(echo, store=store).__aenter__()
    assert store.read_bytes() == before


async def test_a_session_whose_agent_is_gone_can_be_read_but_not_prompted(store):
    async with chatting(hang, store=store) as (_, client):
        await client.do(start_turn())
        await client.do(pending("later"))
    async with Host(Agent(echo, id="other"), store=store) as host, wire(host) as client:
        await client.join()
        assert (len(client.state.turns), len(client.state.queued_messages)) == (1, 1)
        assert "no longer has" in await client.dispatch(start_turn(turn_id="t2"))
        await client.do(ahp.ChatDraftChangedAction())


async def test_a_stored_client_that_does_not_return_is_removed(store):
    async with chatting(echo, store=store) as (_, client):
        await client.do(offer("one", "look"), SESSION)
    async with Host(echo, store=store, limits=Limits(grace_seconds=0.01)) as host:
        assert host.state(SESSION, ahp.SessionState).active_clients
        await until(lambda: not host.state(SESSION, ahp.SessionState).active_clients)


async def test_format_1_opens_whole(store):
    """The dump is of a host that was killed while a call awaited approval."""
    with closing(sqlite3.connect(store)) as database:
        database.executescript(Path(__file__).with_name("store_format_1.sql").read_text())
    async with Host(stored_host.agent, store=store) as host, wire(host) as client:
        await client.join()
        whole, cut = client.state.turns
        assert answer_of(whole) == "One two threeHello, Ada."
        assert calls_of(whole)[0].structured_content == {"removed": 3}
        assert (cut.state, calls_of(cut)[0].status) == ("error", "cancelled")
        assert (client.session.title, client.session.input_needed) == ("tool", None)
        [listed] = (await client.call("listSessions"))["items"]
        assert listed["status"] == ahp.SessionStatus.ERROR


def assert_kept(seen, now, seed):
    assert now.turns[: len(seen.turns)] == seen.turns, seed
    later = now.turns[len(seen.turns) :]
    if seen.active_turn:
        assert later[0].id == seen.active_turn.id, seed
        assert answer_of(later[0]).startswith(answer_of(seen.active_turn)), seed
        assert later[0].state == "error" or answer_of(later[0]).endswith("done"), seed


@pytest.mark.slow
async def test_nothing_that_a_client_saw_is_lost_in_30_kills(store):
    patient = Backoff(initial=0.02, maximum=0.05, attempts=10_000)
    queued = ahp.encode(pending("stream"))
    async with HostProcess(store) as host, AhpClient(host.url, backoff=patient) as client:
        await client.create_session(channel=SESSION)
        async with client.subscribe(SESSION, ahp.SessionState) as session:
            uri = session.state.default_chat
        outcomes = set()
        for seed in range(30):
            async with client.subscribe(uri, ahp.ChatState) as chat:
                for number in range(3):
                    await chat.dispatch(ahp.decode(ahp.StateAction, queued | {"id": str(number)}))
                for _ in range(random.Random(seed).randrange(600)):
                    await anext(chat)
                await host.kill()
                await until(lambda: not client.is_connected)
                seen = chat.confirmed_state
                await host.start()
                with suppress(ConnectionLostError):
                    await client.ping()
                # Each queued message gets its turn, and only one.
                total = 3 * (seed + 1)
                now = await chat.wait_for(lambda state, total=total: len(state.turns) >= total)
                assert (len(now.turns), now.queued_messages) == (total, None), seed
                assert_kept(seen, now, seed)
                outcomes |= {turn.state for turn in now.turns}
        assert outcomes == {"complete", "error"}
    async with Host(stored_host.agent, store=store) as reopened:
        assert reopened.state(uri, ahp.ChatState) == now
