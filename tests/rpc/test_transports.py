"""Framing, standard streams, child processes and WebSockets."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from ahp_types._jsonrpc import ConnectionLostError, TransportError, listen
from ahp_types._jsonrpc.framing import framer
from tests.rpc import support
from tests.rpc.support import Raw, frame, until

FRAMINGS = ["lines", "content-length"]
SERVER = [sys.executable, support.__file__]
ENV = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUNBUFFERED": ""}


def spawned(framing="lines", **options):
    return Raw().spawn(*SERVER, framing, framing=framing, env=ENV, **options)


def frames_in(framing, data, step):
    reader, found = framer(framing, 100), []
    for start in range(0, len(data), step):
        reader.feed(data[start : start + step])
        found += iter(reader.next_frame, None)
    return found + list(iter(reader.last_frame, None))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("step", [1, 7, 1000])
@pytest.mark.parametrize(
    ("framing", "data"),
    [
        ("lines", '"é"\r\n\n  \n[1]'),
        ("content-length", 'Content-Length: 4\r\n\r\n"é"content-length:3\r\nOther: 1\r\n\r\n[1]'),
        ("content-length", 'A banner\n\nContent-Length: 4\n\n"é"\r\nContent-Length: 3\r\n\r\n[1]'),
    ],
)
def test_frames_are_found_however_the_bytes_are_cut(framing, data, step):
    assert frames_in(framing, data.encode(), step) == ['"é"'.encode(), b"[1]"]


@pytest.mark.parametrize(
    ("framing", "data", "complaint"),
    [
        ("lines", "x" * 101, "over the limit"),
        ("lines", "x" * 101 + "\n", "over the limit"),
        ("lines", "Content-Length: 2\r\n\r\n{}", 'the framing "content-length"'),
        ("content-length", "Content-Length: 101\r\n", "over the limit"),
        ("content-length", "Content-Length: -1\r\n", "has no length"),
        ("content-length", "Content-Length: 9\r\n\r\n{}", "middle of a frame"),
        ("content-length", "x" * 70_000, "does not end"),
        ("content-length", frame("echo") + "\n", 'the framing "lines"'),
    ],
    ids=range(8),
)
def test_a_stream_that_cannot_be_followed_says_why(framing, data, complaint):
    with pytest.raises(TransportError, match=complaint):
        frames_in(framing, data.encode(), 1000)


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.posix
async def test_a_child_is_served_whatever_it_prints(framing, caplog):
    printed = []
    async with spawned(framing, stderr=printed.append) as client:
        await client.request("noise")
        large = ["é\n" * 300_000]
        answers = await asyncio.gather(*(client.request("echo", large) for _ in range(4)))
        assert answers == [large] * 4
    expected = ["a banner", "from print", "from the descriptor", "from a child"]
    assert "".join(printed).splitlines() == expected
    assert caplog.text == ""


@pytest.mark.parametrize("through_files", [False, True])
def test_requests_before_the_end_of_input_are_answered(tmp_path, through_files):
    sent = frame("note", {"text": "a", "after": 0.05}) + "\n" + frame("seen", id=1)
    command = [*SERVER, "lines"]
    if through_files:
        (tmp_path / "in").write_text(sent)
        with open(tmp_path / "in") as source, open(tmp_path / "out", "w") as sink:
            subprocess.run(command, env=ENV, stdin=source, stdout=sink, check=True, timeout=60)
        output = (tmp_path / "out").read_text()
    else:
        output = subprocess.check_output(command, env=ENV, input=sent, text=True, timeout=60)
    assert json.loads(output) == {"jsonrpc": "2.0", "id": 1, "result": ["a"]}


async def test_a_child_that_dies_fails_the_calls_with_its_last_words():
    async with spawned(stderr=lambda text: None) as client:
        pids = await client.request("fork")
        calls = [client.request("wait"), client.request("die")]
        for error in await asyncio.gather(*calls, return_exceptions=True):
            assert isinstance(error, ConnectionLostError)
            assert "exited with status 3" in str(error)
            assert str(error).endswith("last words")
            assert len(str(error)) < 3000
        await until(lambda: not any(map(is_running, pids)))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("is_stubborn", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.posix
async def test_no_process_outlives_the_block(is_stubborn):
    printed = []
    script = "trap '' TERM; sleep 60 & echo $$ $! >&2; " + ("wait" if is_stubborn else "cat")
    async with Raw().spawn("sh", "-c", script, stderr=printed.append):
        await until(lambda: printed)
        pids = printed[0].split()
        assert all(map(is_running, pids))
    await until(lambda: not any(map(is_running, pids)))


async def test_a_handler_may_exit_the_program():
    printed = []
    async with spawned(stderr=printed.append) as child:
        await child.notify("exit", {"status": 4})
        with pytest.raises(TransportError, match="exited with status 4"):
            await child.wait_closed()
    assert "Traceback" not in "".join(printed)


async def test_a_program_that_cannot_start_or_ends_at_once_says_so():
    with pytest.raises(TransportError, match="cannot start no-such-program"):
        await Raw().spawn("no-such-program").__aenter__()
    async with Raw().spawn("sh", "-c", "echo usage >&2; exit 2") as client:
        with pytest.raises(ConnectionLostError, match=r"(?s)status 2.*usage"):
            await client.request("echo")


async def test_a_frame_over_the_limit_ends_the_connection():
    async with spawned(max_frame_size=1000) as client:
        with pytest.raises(ConnectionLostError, match="max_frame_size"):
            await client.request("big", {"size": 1_000_000})


async def test_each_websocket_has_an_endpoint_of_its_own():
    async with listen(Raw) as url, Raw().connect(url) as one, Raw().connect(url) as other:
        assert url.startswith("ws://127.0.0.1:")
        await one.notify("note", {"text": "a"})
        assert (await one.request("seen"), await other.request("seen")) == (["a"], [])


async def test_a_web_page_is_refused_unless_its_origin_is_listed():
    async with listen(Raw, origins=["https://ours.test"]) as url:
        with pytest.raises(InvalidStatus, match="403"):
            await connect(url, origin="https://other.test", proxy=None)
        async with connect(url, origin="https://ours.test", proxy=None) as socket:
            await socket.send(frame("echo", [1], id=1))
            assert json.loads(await socket.recv())["result"] == [1]
