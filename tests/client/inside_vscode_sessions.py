"""The client against the sessions install of VS Code's host. `test_vscode_host.py` runs this."""

import asyncio
import base64
import json
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client import (
    ActionRejectedError,
    AhpClient,
    Backoff,
    ChannelGoneError,
    TurnCancelledError,
    TurnFailedError,
    TurnTimeoutError,
)
from tests.client.inside_vscode_core import strict_client
from tests.client.programs import EXAMPLES, TOKEN, run_python, run_readme
from tests.client.scripts import start_turn
from tests.client.sessions.support import add
from tests.support import mock_model

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def calling(name, /, **arguments):
    """The prompt that has the mock model call a tool."""
    return f"CALL {json.dumps([name, arguments])}"


def model(messages):
    said = messages[-1]["content"]
    if not isinstance(said, str):
        return " ".join(each["image_url"]["url"] for each in said if "image_url" in each)
    if messages[-1]["role"] == "tool":
        return f"The tool said {said}."
    if "CALL " in said:
        return json.JSONDecoder().raw_decode(said.partition("CALL ")[2])[0]
    if "What is 2 + 3?" in said:
        return "add", {"a": 2, "b": 3}
    results = [each["content"] for each in messages if each["role"] == "tool"]
    return f"Twice that is {2 * int(results[-1])}." if "twice" in said else "Hello there."


@pytest.fixture(autouse=True)
def serve_the_model():
    with mock_model.serving(model):
        yield


async def test_the_readme_its_twin_and_the_example(vscode_url):
    async with strict_client(vscode_url) as client, client.session() as session:
        with pytest.raises(TurnFailedError, match=r"authenticate=.* gave no token for http"):
            await session.prompt("Hi")
        resource = client.root.agents[0].protected_resources[0].resource
    for blocking in (False, True):
        assert await run_readme(vscode_url, resource, blocking=blocking) == (
            'Allow add with {"a":2,"b":3}? [y/N] The tool said 5.Twice that is 10.\n'
        )
    github = {"GITHUB_API_URL": resource, "GITHUB_TOKEN": TOKEN}
    printed = await run_python(EXAMPLES / "chat_turn.py", vscode_url, "Hi", **github)
    assert printed == "Hello there.\n[complete]\n"


async def test_a_long_session(vscode, tmp_path):
    asked, tokens, started, stopped = [], [], asyncio.Event(), asyncio.Event()
    (work := tmp_path / "work").mkdir()
    (image := work / "misnamed.txt").write_bytes(base64.b64decode(PIXEL))
    # The host asks once for the command, and again for the path outside the working directory.
    shell = calling("bash", command=f"touch {tmp_path}/made && echo done", description="Touch")

    async def wait():
        """Never returns."""
        started.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    async def say(text, **options):
        asked.clear()
        return (await session.prompt(text, **options)).text

    async with AsyncExitStack() as stack:
        with vscode() as url:
            options = {"timeout": 120, "backoff": Backoff(maximum=0.5), "validate": True}
            client = AhpClient(url, authenticate=lambda _: tokens.append(1) or TOKEN, **options)
            await stack.enter_async_context(client)
            listed = await stack.enter_async_context(client.watch_sessions())
            session = client.session(
                title="Long",
                working_directory=work,
                tools=[add, wait],
                approve=lambda call: asked.append(call.name) or True,
                answer=lambda request: request.questions[0].options[1].label,
            )
            await stack.enter_async_context(session)
            assert await say("Look", attachments=image) == f"data:image/png;base64,{PIXEL}"
            assert "said done" in await say(shell) and asked == ["bash", "bash"]
            task = calling("task", name="a", description="A", agent_type="task", prompt=shell)
            assert "said done" in await say(task) and asked == ["bash", "bash"]
            assert "blue" in await say(calling("ask_user", question="?", choices=["red", "blue"]))

            turn = session.prompt(calling("wait"))
            await started.wait()
            await turn.cancel()
            await stopped.wait()
            with pytest.raises(TurnCancelledError):
                await turn
            assert await say("Hi") == "Hello there."
            await listed.wait_for(lambda _: session.uri in listed)
        with vscode():
            assert await say(calling("add", a=1, b=1)) == "The tool said 2."
            assert (len(tokens), listed[session.uri].title) == (2, "Long")
            await stack.aclose()


async def test_steering_following_and_a_timeout(vscode_url, tmp_path):
    started, released = asyncio.Event(), asyncio.Event()

    async def wait():
        """Returns when the test says so."""
        started.set()
        await released.wait()
        return "ok"

    options = {"title": "T", "working_directory": tmp_path, "approve": lambda call: True}
    async with (
        strict_client(vscode_url, authenticate=lambda _: TOKEN) as client,
        client.session(tools=[add, wait], **options) as session,
        strict_client(vscode_url) as other,
        other.session(session.uri) as watching,
    ):
        followed = watching.follow()
        first = session.prompt(calling("wait"))
        await started.wait()
        steered = session.steer(calling("add", a=1, b=2))
        async with client.subscribe(session.chat.resource, ahp.ChatState) as chat:
            await chat.wait_for(lambda state: state.steering_message)
        released.set()
        reply = await steered
        assert (reply.final_text, reply.tool_calls[0].output) == ("The tool said 3.", "3")
        for turn in (first, steered):
            seen = await anext(followed)
            assert (seen.id, (await seen).text) == (turn.id, (await turn).text)
        released.clear()
        with pytest.raises(TurnTimeoutError):
            await session.prompt(calling("wait"), timeout=2)
        assert (await session.prompt("Hi")).text == "Hello there."


async def test_a_shell_turn(vscode_url, tmp_path):
    # This host lists a session's scheme as its provider. The example uses `ahp-session:`.
    uri, folder = "copilotcli:/6f1c2f4e-0000-4000-8000-000000000001", tmp_path.as_uri()
    async with strict_client(vscode_url) as client:
        await client.create_session(
            channel=uri, provider="copilotcli", working_directories=[folder]
        )
        session = await client.subscribe(uri, ahp.SessionState)
        await session.dispatch(ahp.SessionTitleChangedAction(title="shell"))
        chat = await client.subscribe(session.state.default_chat, ahp.ChatState)
        await chat.dispatch(start_turn("!echo $((6*7))x"))
        [turn] = (await chat.wait_for(lambda state: state.turns)).turns
        assert turn.state == ahp.TurnState.COMPLETE
        assert "42x" in ahp.dumps(turn.response_parts)
        with pytest.raises(ActionRejectedError, match="Unsupported"):
            await chat.dispatch(ahp.ChatWorkingDirectorySetAction(directory=folder + "/other"))
        async with strict_client(vscode_url) as witness:
            fresh = await witness.subscribe(chat.channel, ahp.ChatState)
            # This host changes a chat's time without sending an action.
            assert replace(fresh.state, modified_at=chat.state.modified_at) == chat.state
        assert "\tcopilotcli\tshell" in await run_python(EXAMPLES / "list_sessions.py", vscode_url)
    assert "[complete]" in await run_python(EXAMPLES / "chat_turn.py", vscode_url, "!echo hello")


async def test_a_chat_that_is_followed_alone_ends_with_its_session(vscode_url, tmp_path):
    uri = "copilotcli:/6f1c2f4e-0000-4000-8000-000000000002"
    async with strict_client(vscode_url) as client:
        await client.create_session(
            channel=uri, provider="copilotcli", working_directories=[tmp_path.as_uri()]
        )
        async with client.subscribe(uri, ahp.SessionState) as session:
            chat = await client.subscribe(session.state.default_chat, ahp.ChatState)
            await chat.dispatch(start_turn("!true"))
            await chat.wait_for(lambda state: state.turns)
        await client.dispose_session(channel=uri)
        with pytest.raises(ChannelGoneError):
            await asyncio.wait_for(chat.wait_for(lambda state: False), 30)
