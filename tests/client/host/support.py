"""Clients for the host's tests: the real one, and one that sends whatever it is told to."""

import asyncio
import itertools
import json
import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import ahp_types as ahp
from ahp_client import AhpClient, TransportError
from ahp_client.reducers import reduce
from ahp_host import Host
from tests.client.scripts import AT_ONCE, SESSION, start_turn, until
from tests.support import REPO

ROOT = "ahp-root://"


async def echo(turn):
    yield turn.text


async def hang(turn):
    """Answers "ping" and nothing else."""
    yield "pong" if turn.text == "ping" else "so far"
    if turn.text != "ping":
        await asyncio.Future()


@asynccontextmanager
async def talking(agent, /, **options):
    """The real client, which also holds each frame to the protocol's schema."""
    async with (
        Host(agent) as host,
        AhpClient(host.connect, backoff=AT_ONCE, validate=True) as client,
        client.session(**options) as session,
    ):
        yield host, session


@asynccontextmanager
async def chatting(agent, **options):
    """A host, and a wire client that follows the root, a session and its chat."""
    async with Host(agent, **options) as host, wire(host) as client:
        await client.open_session()
        yield host, client
        await client.wait(client.is_in_step)
        client.assert_in_step()


@asynccontextmanager
async def wire(host, client_id="one", **hello):
    client = Wire(host, await host.connect(), client_id)
    reading = asyncio.create_task(client.read())
    try:
        if client_id:
            await client.initialize(**hello)
        yield client
    finally:
        await client.transport.aclose()
        await reading


class Wire:
    """It reduces every action that comes, so an action out of place shows in its state."""

    def __init__(self, host, transport, client_id):
        self.host, self.transport, self.id = host, transport, client_id
        self.messages, self.envelopes, self.states = [], [], {}
        self.numbers = itertools.count(1)
        self.chat = None
        self.is_ended = False

    async def read(self):
        with suppress(TransportError):
            while True:
                self.take(json.loads(await self.transport.receive()))
        self.is_ended = True

    def take(self, message):
        self.messages.append(message)
        result = message.get("result") or {}
        for raw in filter(None, [*result.get("snapshots", ()), result.get("snapshot")]):
            self.states[raw["resource"]] = ahp.decode(ahp.Snapshot, raw).state
        for raw in [message["params"]] if message.get("method") == "action" else ():
            self.envelopes.append(raw)
            if "rejectionReason" not in raw:
                action = ahp.decode(ahp.StateAction, raw["action"])
                self.states[raw["channel"]] = reduce(self.states[raw["channel"]], action)

    async def send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": ahp.encode(params), **more}
        await self.transport.send(json.dumps(message))

    async def ask(self, method, channel=ROOT, **params):
        number = next(self.numbers)
        await self.send(method, {"channel": channel, **params}, id=number)
        return await self.find(self.messages, lambda each: each.get("id") == number)

    async def call(self, method, channel=ROOT, **params):
        answer = await self.ask(method, channel, **params)
        assert "error" not in answer, answer
        return answer["result"]

    async def code(self, method, channel=ROOT, **params):
        return (await self.ask(method, channel, **params))["error"]["code"]

    async def initialize(self, **changes):
        hello = {"protocolVersions": ["1.0.0"], "initialSubscriptions": [ROOT]}
        return await self.call("initialize", **{"clientId": self.id, **hello, **changes})

    async def open_session(self, uri=SESSION, **params):
        await self.call("createSession", uri, **params)
        await self.join(uri)

    async def join(self, uri=SESSION):
        await self.call("subscribe", uri)
        self.chat = self.states[uri].default_chat
        await self.call("subscribe", self.chat)

    async def dispatch(self, action, channel=None):
        """Gives the reason for a refusal, or `None`."""
        origin = {"clientId": self.id, "clientSeq": next(self.numbers)}
        params = {"channel": channel or self.chat, "clientSeq": origin["clientSeq"]}
        await self.send("dispatchAction", {**params, "action": action})
        echoed = await self.find(self.envelopes, lambda each: each.get("origin") == origin)
        return echoed.get("rejectionReason")

    async def do(self, action, channel=None):
        assert await self.dispatch(action, channel) is None

    async def prompt(self, text="hello"):
        """Runs a turn to its end."""
        turn_id = f"t{next(self.numbers)}-{len(self.state.turns)}"
        await self.do(start_turn(text, turn_id))
        return await self.ended(turn_id)

    async def ended(self, turn_id="t1"):
        await self.wait(lambda: any(turn.id == turn_id for turn in self.state.turns))
        return next(turn for turn in self.state.turns if turn.id == turn_id)

    async def need(self):
        await self.wait(lambda: self.session.input_needed)
        return self.session.input_needed[0]

    async def find(self, items, condition):
        await self.wait(lambda: any(map(condition, items)))
        return next(filter(condition, items))

    async def wait(self, condition):
        async with asyncio.timeout(20):
            await until(condition)

    def notices(self, method):
        return [each["params"] for each in self.messages if each.get("method") == method]

    def types(self, channel=None):
        channel = channel or self.chat
        return [each["action"]["type"] for each in self.envelopes if each["channel"] == channel]

    def assert_in_step(self):
        numbers = [each["serverSeq"] for each in self.envelopes]
        assert numbers == sorted(set(numbers))
        assert self.is_in_step()

    def is_in_step(self):
        channels = self.host._hub.channels
        return all(channels.get(uri, state) == state for uri, state in self.states.items())

    @property
    def state(self):
        return self.states[self.chat]

    @property
    def session(self):
        return self.states[SESSION]


def message(text, **fields):
    return ahp.Message(text=text, origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER), **fields)


def pending(text, kind="queued"):
    kind = ahp.PendingMessageKind(kind)
    return ahp.ChatPendingMessageSetAction(kind=kind, id=text, message=message(text))


def cancel(turn_id="t1"):
    return ahp.ChatTurnCancelledAction(turn_id=turn_id, duration=1)


def ids(need):
    return {"turn_id": need.turn_id, "tool_call_id": need.tool_call.tool_call_id}


def approval(need, **fields):
    confirmed = ahp.ToolCallConfirmationReason.USER_ACTION
    return ahp.ChatToolCallApprovedAction(**ids(need), confirmed=confirmed, **fields)


def completion(need, text="done", *, success=True, **fields):
    content = [ahp.ToolResultTextContent(text=text)]
    result = ahp.ToolCallResult(success=success, past_tense_message="Ran", content=content)
    return ahp.ChatToolCallCompleteAction(**ids(need), result=result, **fields)


def offer(client_id, *names):
    tools = [ahp.ToolDefinition(name=name) for name in names]
    client = ahp.SessionActiveClient(client_id=client_id, tools=tools)
    return ahp.SessionActiveClientSetAction(active_client=client)


def answer_of(turn):
    parts = turn.response_parts
    return "".join(part.content for part in parts if isinstance(part, ahp.MarkdownResponsePart))


def calls_of(turn):
    parts = turn.response_parts
    return [part.tool_call for part in parts if isinstance(part, ahp.ToolCallResponsePart)]


class HostProcess:
    """`stored_host.py`, which can be killed and started again at the same URL."""

    def __init__(self, store):
        self.store, self.port, self.process = store, 0, None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def start(self):
        folders = os.pathsep.join(str(REPO / each) for each in ("client", "generated/python"))
        program = Path(__file__).with_name("stored_host.py")
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, program, self.store, str(self.port)),
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": folders},
        )
        self.url = (await self.process.stdout.readline()).decode().strip()
        self.port = urlsplit(self.url).port
        assert self.port

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.communicate()
