"""Several hosts at once, and the file of client ids."""

import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ahp_types as ahp
from ahp_client import (
    ClientIdFile,
    ClientIdFileError,
    ClosedError,
    Connected,
    HostEvent,
    MethodNotFoundError,
    MultiHostClient,
    TransportError,
)
from ahp_client.testing import ScriptedHost
from tests.client.scripts import SESSION, received, until
from tests.support import REPO

CRASH = """
import os, sys
sys.path[:0] = ["client", "generated/python"]
from ahp_client import ClientIdFile

def die(descriptor):
    os.ftruncate(descriptor, 10)
    os._exit(9)

os.fsync = die
ClientIdFile(sys.argv[1]).get("second")
"""


async def test_each_host_has_its_own_replicas():
    async with ScriptedHost() as one, ScriptedHost() as two, MultiHostClient() as hosts:
        events = hosts.events()
        for name, host in {"one": one, "two": two}.items():
            host.add_session(SESSION, title=name)
            await hosts.add(name, host.connect)
            assert await anext(events) == HostEvent(name, Connected(resumed=False))
        sessions = [await each.subscribe(SESSION, ahp.SessionState) for each in hosts.values()]
        await sessions[0].dispatch(ahp.SessionTitleChangedAction(title="renamed"))
        assert [each.state.title for each in sessions] == ["renamed", "two"]

        del two.commands["listSessions"]
        listed = await hosts.all_sessions()
        assert [each.title for each in listed["one"]] == ["renamed"]
        assert isinstance(listed["two"], MethodNotFoundError)

        await hosts.remove("two")
        assert list(hosts) == ["one"]
        await until(lambda: not two.connections)


async def test_a_host_that_cannot_be_added_leaves_the_others_alone():
    async with ScriptedHost() as up, ScriptedHost() as down, MultiHostClient() as hosts:
        await down.aclose()
        await hosts.add("up", up.connect)
        with pytest.raises(TransportError):
            await hosts.add("down", down.connect)
        with pytest.raises(ValueError, match="already"):
            await hosts.add("up", up.connect)
        assert [client.is_connected for client in hosts.values()] == [True]


async def test_closing_ends_a_connection_attempt():
    async with MultiHostClient() as hosts:
        adding = asyncio.create_task(hosts.add("slow", asyncio.Event().wait))
        await asyncio.sleep(0)
    with pytest.raises(ClosedError):
        await adding


async def test_client_ids_last_from_run_to_run(tmp_path):
    path = tmp_path / "new" / "ids.json"
    async with ScriptedHost() as host:
        for _ in range(2):
            async with MultiHostClient(path) as hosts:
                await hosts.add("a", host.connect)
                await hosts.add("../b", host.connect)
    a, b, *again = [hello.client_id for hello in received(host, "initialize")]
    assert again == [a, b] and a != b
    assert json.loads(path.read_text()) == {"version": 1, "clientIds": {"a": a, "../b": b}}


def test_a_crash_in_the_middle_of_a_write_loses_nothing(tmp_path):
    ids = ClientIdFile(tmp_path / "ids.json")
    first = ids.get("first")
    crash = subprocess.run([sys.executable, "-c", CRASH, ids.path], cwd=REPO, check=False)
    assert crash.returncode == 9
    assert ids.get("second") != first == ids.get("first")


def test_writers_take_turns_and_keep_unknown_keys(tmp_path):
    path = tmp_path / "ids.json"
    path.write_text('{"version": 1, "clientIds": {}, "note": "mine"}')
    names = [str(number % 12) for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        given = list(pool.map(lambda name: ClientIdFile(path).get(name), names))
    stored = json.loads(path.read_text())
    assert (given, stored["note"]) == ([stored["clientIds"][name] for name in names], "mine")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is not JSON"),
        (b"\xff{", "is not JSON"),
        (b"[]", "is not a file of client ids"),
        (b'{"version": 1, "clientIds": {"a": 1}}', "is not a file of client ids"),
        (b'{"version": 2}', "has format version 2"),
    ],
)
def test_an_unreadable_file_is_named_and_left_alone(tmp_path, content, problem):
    path = tmp_path / "ids.json"
    path.write_bytes(content)
    with pytest.raises(ClientIdFileError, match=f"ids.json {problem}"):
        ClientIdFile(path).get("b")
    assert path.read_bytes() == content
