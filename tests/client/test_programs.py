"""The examples and every program in the client's manual run, and its types hold."""

import asyncio
import os
import subprocess
import sys

import pytest

import ahp_types as ahp
from ahp_client.testing import ScriptedHost
from tests.client import scripts
from tests.client.programs import EXAMPLES, TOKEN, run_python, run_readme
from tests.client.sessions.support import GITHUB, calculator, echo, host_with, protect, talking
from tests.support import REPO
from tests.support.markdown import code_blocks

TYPED_CODE = """
from typing import assert_type

import ahp_types as ahp
from ahp_client import AhpClient, AuthRequiredError, Reply, TurnEvent, sync


async def use(client: AhpClient, error: AuthRequiredError) -> None:
    assert_type(await client.list_sessions(limit=1), ahp.ListSessionsResult)
    assert_type(error.data, ahp.AuthRequiredErrorData | None)
    assert_type((await client.subscribe("a", ahp.RootState)).state, ahp.RootState)
    async with client.subscribe("a", ahp.ChatState) as chat:
        async for update in chat:
            assert_type(update.state, ahp.ChatState)
    async with client.session(tools=[len], approve=lambda call: call.name == "len") as session:
        assert_type(await session.prompt("a"), Reply)
        assert_type([text async for text in session.prompt("a").text_stream], list[str])
        assert_type([event async for event in session.prompt("a")], list[TurnEvent])
    with sync.AhpClient("a", timeout=1) as twin, twin.session(title="a") as blocking:
        assert_type(blocking.prompt("a").result(), Reply)
        assert_type(blocking.chat, ahp.ChatState)
        assert_type(next(blocking.follow()), sync.Turn)
        assert_type(twin.list_sessions(limit=1), ahp.ListSessionsResult)
        assert_type(twin.canvases.types("a"), list[ahp.CanvasTypeDeclaration])
        with twin.subscribe("a", ahp.ChatState) as followed:
            assert_type(next(iter(followed)).state, ahp.ChatState)
        twin.no_such_method()  # type: ignore[attr-defined]
        twin.resource_read(url="a")  # type: ignore[call-arg]
    client.session(tool=[])  # type: ignore[call-arg]
    await client.resource_read(url="a")  # type: ignore[call-arg]
"""


@pytest.mark.parametrize("blocking", [False, True])
async def test_the_readme(blocking):
    async with host_with(calculator) as host:
        tokens = protect(host, GITHUB)
        printed = await run_readme(await host.listen(), GITHUB.resource, blocking=blocking)
    assert printed == 'Allow add with {"a": 2, "b": 3}? [y/N] It is 5.It is 10.\n'
    assert tokens == [TOKEN]


async def test_the_readme_on_the_echo_host():
    folders = os.pathsep.join(str(REPO / each) for each in ("client", "generated/python"))
    host = await asyncio.create_subprocess_exec(
        sys.executable,
        EXAMPLES / "echo_host.py",
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": folders},
    )
    try:
        url = (await host.stdout.readline()).decode().strip()
        printed = await run_readme(url, GITHUB.resource, blocking=False)
    finally:
        host.terminate()
        await host.communicate()
    assert printed == "You said: What is 2 + 3?You said: And twice that?\n"


async def test_the_manuals_sessions(capsys):
    first, follower, _, blocking = code_blocks("docs/sessions.md", "python")
    defined = {}
    exec(follower, defined)  # noqa: S102
    async with talking(echo) as (host, session):
        url = await host.listen()
        assert await run_python("-c", first, url) == "Hello\n0 tool calls\n"
        assert await run_python("-c", blocking, url) == "Hello\n"
        async with session._client.session(session.uri) as watching:
            mirroring = asyncio.create_task(defined["mirror"](watching))
            await session.prompt("Hi")
            await session._client.ping()
        await mirroring
    assert capsys.readouterr().out == "> Hi\nHi"


async def test_the_manuals_tools():
    async def script(agent):
        calls = [await agent.call("forecast", {"city": "Oslo"}), await agent.call("weekday")]
        return f"{calls[0].structured_content['high']} on {calls[1].content[0].text}"

    defined = {}
    exec(code_blocks("docs/sessions.md", "python")[2], defined)  # noqa: S102
    async with talking(script, tools=defined["tools"]) as (_, session):
        assert (await session.prompt("")).text == "21 on Tuesday"


async def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = ("docs/client.md", "docs/client-testing.md", "docs/client-reconnect.md")
    programs = [program for page in pages for program in code_blocks(page, "python")]
    async with ScriptedHost() as host:
        url = await host.listen()
        assert [await run_python("-c", program, url) for program in programs] == [
            "100\n",
            "{'laptop': [], 'server': []}\n",
            "[TerminalUnclassifiedPart(value='HELLO')]\n",
            "Offline\nBack\n",
        ]


async def test_list_sessions():
    async with ScriptedHost() as host:
        host.add_session("ahp-session:/a", title="First")
        printed = await run_python(EXAMPLES / "list_sessions.py", await host.listen())
    assert printed == "ahp-session:/a\tscripted\tFirst\n"


async def test_run_command():
    async with ScriptedHost() as host:

        @host.on_action(ahp.TerminalInputAction)
        def shell(channel, action):
            host.emit(channel, scripts.data(action.data), ahp.TerminalExitedAction(exit_code=3))

        url = await host.listen()
        assert await run_python(EXAMPLES / "run_command.py", url, "ls", status=3) == "ls; exit\r"
        assert len(scripts.received(host, "disposeTerminal")) == 1


@pytest.mark.parametrize(("typed", "ending"), [("y\n", "Done."), ("\n", "Skipped.")])
async def test_chat_turn(typed, ending):
    async with ScriptedHost() as host:

        @host.on_action(ahp.ChatTurnStartedAction)
        def begin(chat, action):
            host.emit(chat, *scripts.reply(action.turn_id, ["You said ", action.message.text]))
            host.emit(chat, *scripts.ask_for_tool(action.turn_id))

        @host.on_action(ahp.ChatToolCallConfirmedAction)
        def finish(chat, action):
            words = ["Done." if action.approved else "Skipped."]
            host.emit(chat, *scripts.reply(action.turn_id, words, "p2"))
            host.emit(chat, ahp.ChatTurnCompleteAction(turn_id=action.turn_id, duration=1))

        printed = await run_python(
            EXAMPLES / "chat_turn.py", await host.listen(), "hi", typed=typed
        )
    assert printed == f"You said hi\nAllow Shell with 'ls'? [y/N] \n\n{ending}\n[complete]\n"


@pytest.mark.slow
def test_mypy_infers_states_and_results(tmp_path):
    folders = os.pathsep.join(str(REPO / each) for each in ("client", "generated/python"))
    command = [sys.executable, "-m", "mypy", "--strict", "-c", TYPED_CODE]
    environment = os.environ | {"MYPYPATH": folders}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode()
