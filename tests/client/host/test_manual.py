"""Every program in the host's pages runs."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager

import pytest

from ahp_client import AhpClient
from ahp_host import Host
from tests.client.host.support import talking
from tests.client.programs import run_python
from tests.client.sessions.support import add
from tests.client.test_websocket import make_certificate
from tests.support import REPO
from tests.support.markdown import code_blocks


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@asynccontextmanager
async def serving(program):
    folders = os.pathsep.join(str(REPO / each) for each in ("client", "generated/python"))
    pipe = asyncio.subprocess.PIPE
    host = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", program), stdout=pipe, env=os.environ | {"PYTHONPATH": folders}
    )
    try:
        async with AhpClient((await host.stdout.readline()).decode().strip()) as client:
            yield client
    finally:
        host.send_signal(signal.SIGTERM)
        await host.communicate()


def defined_in(page):
    names = {}
    for block in code_blocks(page, "python"):
        exec(block, names)  # noqa: S102
    return names


async def test_from_a_function_to_a_client():
    served, tried = code_blocks("docs/host.md", "python")
    async with serving(served) as client, client.session() as session:
        assert (await session.prompt("hello there")).text == "HELLO THERE "
    async with serving(served) as client, client.session(session.uri) as again:
        assert len(again.chat.turns) == 1
    assert await run_python("-c", tried) == "3 words, after 0 turns\n"


async def test_the_agents(tmp_path):
    agents = defined_in("docs/host-agents.md")
    user = {"approve": lambda call: True, "answer": lambda request: "ideas.md"}
    async with talking(agents["notes"], **user) as (_, session):
        assert (await session.prompt("an idea")).text == "Saved in `ideas.md`."
    assert (tmp_path / "ideas.md").read_text() == "an idea"
    async with talking(agents["adder"], tools=[add], **user) as (_, session):
        assert (await session.prompt("")).text == "It is 5."
    async with talking(agents["reviewer"]) as (_, session):
        assert (await session.prompt("")).text == "small gives a kind review."


@pytest.mark.slow
async def test_pydantic_ai(tmp_path):
    [program] = code_blocks("docs/host-pydantic-ai.md", "python")
    async with serving(program) as client, client.session(approve=lambda call: True) as session:
        assert "Saved." in (await session.prompt("Note this.")).text
    assert (tmp_path / "notes.md").exists()


async def test_serving_other_machines(tmp_path, monkeypatch):
    listeners = []

    async def record_and_close(host, listener):
        listeners.append((listener.address, listener.port, listener.token, bool(listener.ssl)))
        await host.aclose()

    make_certificate(tmp_path)
    monkeypatch.setenv("AGENT_TOKEN", "token")
    monkeypatch.setattr(Host, "_listen", record_and_close)
    await defined_in("docs/host-serving.md")["serve"](lambda turn: None)
    assert listeners == [("0.0.0.0", 8765, "token", True)]
