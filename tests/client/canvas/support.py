"""A provider that a test can hold up at any step, and a host that serves it on a WebSocket."""

import asyncio
import itertools
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager

import ahp_types as ahp
from ahp_client import AhpClient, BadFrame
from ahp_client.canvas import CanvasPolicy
from ahp_client.testing import ScriptedHost
from tests.client.scripts import AT_ONCE, SESSION

CANVAS = "ahp-canvas:/board"
CAPABLE = ahp.ClientCapabilities(canvases={})
EXTENSION = ahp.CanvasExtensionSource(extension_id="bakery.boards", version="1")
PACKAGE = ahp.CanvasPackageSource(source_id="bakery.boards", package_name="Boards", version="1")
ICON = ahp.Icon(src="https://example.com/loaf.png")
TRUSTED = ahp.CanvasTrustedState()
BLOCKED = ahp.CanvasBlockedTrustState(reason="Unsigned")
FAILED = ahp.CanvasFailedAvailabilityState(error=ahp.ErrorInfo(error_type="crash", message="Out"))
EFFECTS = ["openCanvas", "invokeCanvasAction", "restartCanvasProvider", "closeCanvas"]


def ready(*ids):
    return ahp.CanvasReadyAvailabilityState(
        actions=[ahp.CanvasActionDeclaration(id=each) for each in ids]
    )


def declare(canvas_type="board", source=EXTENSION, **more):
    return ahp.CanvasTypeDeclaration(source=source, canvas_type=canvas_type, title="Board", **more)


def wide(count):
    return {"type": "object", "properties": {f"p{n}": {"type": "string"} for n in range(count)}}


def nested(maps, innermost=None):
    """This many `properties` maps, one inside the other."""
    schema = innermost or {"type": "string"}
    for _ in range(maps):
        schema = {"type": "object", "properties": {"inner": schema}}
    return schema


class Gate:
    """Holds up one call."""

    def __init__(self):
        self.reached = asyncio.Event()
        self.opened = asyncio.Event()

    async def hold(self, call):
        """Start the call, and return its task once it has got this far."""
        task = asyncio.ensure_future(call)
        await self.reached.wait()
        return task

    async def pass_through(self):
        self.reached.set()
        await self.opened.wait()


class Provider:
    def __init__(self):
        self.declarations = [declare(), declare("chart"), declare(source=PACKAGE)]
        self.calls = Counter()
        self.contexts = []
        self.inputs = []
        self.endpoints = []
        self.failures = {}
        self.answer = lambda input: input
        self._gates = {}

    def gate(self, step):
        self._gates[step] = Gate()
        return self._gates[step]

    async def step(self, name):
        self.calls[name] += 1
        if gate := self._gates.pop(name, None):
            await gate.pass_through()
        if name in self.failures:
            raise self.failures.pop(name)

    def types(self, chat):
        return self.declarations

    async def open(self, canvas, input):
        self.contexts.append(canvas)
        self.inputs.append(input)
        canvas.set_availability(ready("echo"))
        await self.step("open")
        self.endpoints.append(Endpoint(self))
        return self.endpoints[-1]


class Endpoint:
    def __init__(self, provider):
        self._provider = provider
        self.is_closed = False

    async def resolve(self):
        url = f"https://example.com/view?key=secret{self._provider.calls['resolve'] + 1}"
        await self._provider.step("resolve")
        return ahp.CanvasSourcePresentation(url=url)

    async def invoke(self, action_id, input):
        await self._provider.step("invoke")
        return self._provider.answer(input)

    async def aclose(self):
        await self._provider.step("aclose")
        self.is_closed = True


class Trusting(CanvasPolicy):
    def admit(self, identity):
        return TRUSTED


class Stage:
    """`send` makes raw requests, so that what is tested is the host and not the client's checks."""

    def __init__(self, host, url, stack, options):
        self.host, self.url, self._stack = host, url, stack
        self.provider = Provider()
        self.canvases = host.serve_canvases(self.provider, **{"policy": Trusting(), **options})
        self.chat = host.add_session(SESSION)
        self.events = []
        self._ids = itertools.count()

    async def connect(self, **options):
        options = {"capabilities": CAPABLE, "backoff": AT_ONCE, "validate": True, **options}
        client = AhpClient(self.url, **options)
        self.events.append(client.events())
        return await self._stack.enter_async_context(client)

    @property
    def state(self):
        return self.host.state(CANVAS, ahp.CanvasState)

    @property
    def listed(self):
        return self.host.state(SESSION, ahp.SessionState).canvases or []

    def identity(self, **changes):
        fields = {"source": EXTENSION, "canvas_type": "board", "instance_id": "main"}
        return ahp.CanvasIdentityKey(**{"chat": self.chat, **fields, **changes})

    def add_chat(self, uri):
        fields = {"resource": uri, "title": "", "status": 1, "modifiedAt": "2026-01-01T00:00:00Z"}
        self.host.channels[uri] = ahp.decode(ahp.ChatState, fields | {"turns": []})
        summary = ahp.decode(ahp.ChatSummary, fields)
        self.host.emit(SESSION, ahp.SessionChatAddedAction(summary=summary))
        return uri

    def params(self, method, **changes):
        """Wire params that would succeed now."""
        fields = {"channel": CANVAS}
        if method in EFFECTS:
            fields["requestId"] = f"r{next(self._ids)}"
        if method == "listCanvasTypes":
            fields["channel"] = self.chat
        elif method == "openCanvas":
            fields |= {"channel": SESSION, "canvas": CANVAS, "title": "Board"}
            fields["identity"] = self.identity()
        elif method == "closeCanvas":
            fields["revision"] = self.state.revision
        elif method in EFFECTS:
            fields["incarnation"] = self.state.identity.incarnation
        if method == "invokeCanvasAction":
            fields["actionId"] = "echo"
        return fields | changes

    def send(self, method, by=None, **changes):
        return (by or self.client).request(method, self.params(method, **changes))

    async def open(self, by=None, **changes):
        return (await self.send("openCanvas", by, **changes)).canvas

    async def follow(self, resource=CANVAS):
        return await self._stack.enter_async_context(self.client.canvases.follow(resource))


@asynccontextmanager
async def staged(*, opened=True, **options):
    """Every frame has to fit the schema, and each entry has to agree with its channel."""
    async with ScriptedHost() as host, AsyncExitStack() as stack:
        stage = Stage(host, await host.listen(), stack, options)
        stage.client = await stage.connect()
        if opened:
            await stage.open()
        yield stage
        for entry in stage.listed if SESSION in host.channels else ():
            state = ahp.encode(host.channels[entry.resource])
            assert ahp.encode(entry) == state | {"availability": state["availability"]["status"]}
    assert all(endpoint.is_closed for endpoint in stage.provider.endpoints)
    for events in stage.events:
        assert [event async for event in events if isinstance(event, BadFrame)] == []
