"""A scripted host with a client, and the actions that client tests share."""

import asyncio
import sys
from contextlib import asynccontextmanager

import pytest

import ahp_types as ahp
from ahp_client import AhpClient, Backoff
from ahp_client.testing import ScriptedHost

AT_ONCE = Backoff(initial=0)
SESSION = "ahp-session:/one"
TERMINAL = "ahp-terminal:/one"

posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX links, modes, paths or process groups"
)


@asynccontextmanager
async def connected(given_host=None, *, websocket=False, **options):
    async with given_host or ScriptedHost() as host:
        address = await host.listen() if websocket else host.connect
        async with AhpClient(address, **{"backoff": AT_ONCE, **options}) as client:
            yield host, client


@asynccontextmanager
async def following(given_host=None, **options):
    """A host, a client and its subscription to a terminal, with the first snapshot read."""
    async with connected(given_host, **options) as (host, client):
        claim = ahp.TerminalClientClaim(client_id=client.client_id)
        await client.create_terminal(channel=TERMINAL, claim=claim, name="first")
        async with client.subscribe(TERMINAL, ahp.TerminalState) as terminal:
            assert (await anext(terminal)).kind == "snapshot"
            yield host, client, terminal


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


async def next_event(events, kind):
    async for event in events:
        if isinstance(event, kind):
            return event
    raise AssertionError(f"the stream ended without a {kind.__name__}")


def received(host, method):
    return [params for name, params in host.received if name == method]


def data(text):
    return ahp.TerminalDataAction(data=text)


def title(text):
    return ahp.TerminalTitleChangedAction(title=text)


def output(state):
    return "".join(getattr(part, "value", None) or part.output for part in state.content)


def start_turn(text="hello", turn_id="t1"):
    message = ahp.Message(text=text, origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER))
    return ahp.ChatTurnStartedAction(
        turn_id=turn_id, started_at="2026-01-01T00:00:00.000Z", message=message
    )


def reply(turn_id, words, part_id="p1"):
    part = ahp.MarkdownResponsePart(id=part_id, content=words[0])
    deltas = [ahp.ChatDeltaAction(turn_id=turn_id, part_id=part_id, content=w) for w in words[1:]]
    return [ahp.ChatResponsePartAction(turn_id=turn_id, part=part), *deltas]


def ask_for_tool(turn_id):
    ids = {"turn_id": turn_id, "tool_call_id": "c1"}
    return [
        ahp.ChatToolCallStartAction(**ids, tool_name="shell", display_name="Shell"),
        ahp.ChatToolCallReadyAction(**ids, invocation_message="Run it", tool_input="ls"),
    ]


def finish_tool(turn_id):
    result = ahp.ToolCallResult(success=True, past_tense_message="Ran it")
    return ahp.ChatToolCallCompleteAction(turn_id=turn_id, tool_call_id="c1", result=result)
