"""A scripted agent, written as one async function for each turn."""

import asyncio
import json
from contextlib import asynccontextmanager

import ahp_types as ahp
from ahp_client.testing import ScriptedHost
from tests.client import scripts
from tests.client.scripts import connected

GITHUB = ahp.ProtectedResourceMetadata(resource="https://api.example.test")


def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


class Agent:
    """The host's side of one turn."""

    def __init__(self, host, chat, turn_id, message=None):
        self.host, self.chat, self.id, self.message = host, chat, turn_id, message
        self.count = 0

    @property
    def text(self):
        return self.message.text

    def emit(self, *actions):
        self.host.emit(self.chat, *actions)

    def say(self, *pieces):
        self.count += 1
        self.emit(*scripts.reply(self.id, pieces, f"p{self.count}"))

    def more(self, text):
        self.emit(ahp.ChatDeltaAction(turn_id=self.id, part_id=f"p{self.count}", content=text))

    def parts(self):
        state = self.host.state(self.chat, ahp.ChatState)
        turns = [*state.turns, *filter(None, [state.active_turn])]
        return next(turn for turn in turns if turn.id == self.id).response_parts

    def begin_call(self, name, contributor=None):
        self.count += 1
        ids = {"turn_id": self.id, "tool_call_id": f"c{self.count}"}
        self.emit(
            ahp.ChatToolCallStartAction(
                **ids, tool_name=name, display_name=name, contributor=contributor
            )
        )
        return ids

    async def state_after(self, ids, *statuses):
        def state():
            calls = (p.tool_call for p in self.parts() if isinstance(p, ahp.ToolCallResponsePart))
            return next(call for call in calls if call.tool_call_id == ids["tool_call_id"])

        while state().status in statuses:
            await asyncio.sleep(0)
        return state()

    async def confirm(self, ids, message="Run it?", **fields):
        self.emit(ahp.ChatToolCallReadyAction(**ids, invocation_message=message, **fields))
        return await self.state_after(ids, "pending-confirmation")

    async def call(self, name, arguments=None, *, ask=False):
        """Call a client's tool, and return the call's last state."""
        sessions = (s for s in self.host.channels.values() if isinstance(s, ahp.SessionState))
        [owner] = next(s for s in sessions if s.default_chat == self.chat).active_clients
        ids = self.begin_call(name, ahp.ToolCallClientContributor(client_id=owner.client_id))
        given = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        await self.confirm(ids, tool_input=given, confirmed=None if ask else "not-needed")
        return await self.state_after(ids, "running")

    async def ask(self, *questions):
        request = ahp.ChatInputRequest(id="q", questions=list(questions))
        self.emit(ahp.ChatInputRequestedAction(request=request))
        while self.parts()[-1].response is None:
            await asyncio.sleep(0)
        return self.parts()[-1]


def host_with(script, **options):
    """A host that ends each turn when `script(agent)` returns, and says what it returned."""
    host = ScriptedHost(**options)

    @host.on_action(ahp.ChatTurnStartedAction)
    async def run(chat, action):
        agent = Agent(host, chat, action.turn_id, action.message)
        if text := await script(agent):
            agent.say(text)
        agent.emit(ahp.ChatTurnCompleteAction(turn_id=agent.id, duration=1))

    return host


def protect(host, *resources):
    """Have the agent need tokens. Returns the list of those that the host is sent."""
    tokens = []
    host.state("ahp-root://", ahp.RootState).agents[0].protected_resources = [*resources]
    host.commands["authenticate"] = lambda _, params: tokens.append(params.token) or {}
    return tokens


async def echo(agent):
    return agent.text


async def hang(agent):
    """Answers nothing but "ping"."""
    if agent.text == "ping":
        return "pong"
    agent.say("so far")
    return await asyncio.Future()


async def calculator(agent):
    if "+" not in agent.text:
        return "It is 10."
    call = await agent.call("add", {"a": 2, "b": 3}, ask=True)
    agent.say("It ", "is ", call.content[0].text if call.status == "completed" else "denied", ".")


@asynccontextmanager
async def talking(script, client_options=None, **options):
    async with (
        connected(host_with(script), **client_options or {}) as (host, client),
        client.session(**options) as session,
    ):
        yield host, session


def endings(host, session):
    return [turn.state for turn in host.channels[session.chat.resource].turns]
