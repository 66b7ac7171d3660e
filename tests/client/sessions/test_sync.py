"""The blocking client."""

import _thread
import asyncio
import inspect
import signal
import threading
import typing

import pytest

import ahp_client
import ahp_types as ahp
from ahp_client import canvas, sync
from ahp_client._loop_thread import LoopThread
from ahp_client.sync import AhpClient
from ahp_client.sync._canvas import Canvas, Canvases
from tests.client.sessions.support import add, calculator, endings, hang, host_with


@pytest.fixture
def serve():
    """Starts a host on a thread of its own, and afterwards checks that no thread is left."""
    before, thread, hosts = set(threading.enumerate()), LoopThread(), []

    def start(script):
        hosts.append(host := host_with(script))
        return host, thread.run(host.listen)

    # A test run that was started in the background ignores the signal.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread.start()
    yield start
    signal.signal(signal.SIGINT, handler)
    for host in hosts:
        thread.run(host.aclose)
    thread.stop()
    for each in set(threading.enumerate()) - before:
        each.join(10)
        assert not each.is_alive()


@pytest.mark.parametrize("is_in_a_loop", [False, True])
def test_a_conversation(serve, is_in_a_loop):
    _, url = serve(calculator)

    def talk():
        def approve(call):
            return client.ping() is None  # A plain callback may use the client.

        with AhpClient(url) as client, client.session(tools=[add], approve=approve) as session:
            first = session.prompt("2 + 3")
            assert list(first.text_stream) == ["It ", "is ", "5", "."]
            assert session.prompt("Twice?").result().text == "It is 10."
            assert len(session.chat.turns) == 2
        return first

    async def cell():
        return talk()

    first = asyncio.run(cell()) if is_in_a_loop else talk()
    assert first.result().text == "It is 5."
    assert {type(event) for event in first} == {ahp_client.TextEvent, ahp_client.ToolCallEvent}


@pytest.mark.parametrize("wait", [lambda turn: turn.result(), lambda turn: list(turn.text_stream)])
@pytest.mark.parametrize(
    "interrupt", [_thread.interrupt_main, lambda: signal.raise_signal(signal.SIGINT)]
)
def test_ctrl_c_cancels_the_turn_and_leaves_the_session_usable(serve, wait, interrupt):
    host, url = serve(hang)
    with AhpClient(url) as client, client.session() as session:
        turn = session.prompt("")
        assert next(iter(turn)).text == "so far"
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, interrupt).start()
            wait(turn)
        assert endings(host, session) == ["cancelled"]
        assert session.prompt("ping").result().text == "pong"


def test_ctrl_c_works_under_asyncio_run(serve):
    host, url = serve(hang)

    async def cell():
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        turn.result()

    with AhpClient(url) as client, client.session() as session:
        turn = session.prompt("")
        next(turn.text_stream)
        with pytest.raises(KeyboardInterrupt):
            asyncio.run(cell())
        assert endings(host, session) == ["cancelled"]


def test_the_rest_of_the_client_blocks_too(serve):
    host, url = serve(hang)
    client = AhpClient(url).open()
    session = client.session(title="T").open()
    assert client.root.agents[0].provider == "scripted"
    assert "resource_read" in dir(client) and not client.canvases.is_supported
    with pytest.raises(ahp_client.MethodNotFoundError):
        client.resource_read(uri="file:///a")
    with client.subscribe(session.uri, ahp.SessionState) as followed:
        followed.dispatch(ahp.SessionTitleChangedAction(title="U"))
        assert [next(iter(followed)).state.title for _ in range(2)] == ["T", "U"]
    with client.watch_sessions() as sessions:
        assert sessions[session.uri].title == "U"
        assert next(sessions.changes()) == client.all_sessions()
    running, queued = session.prompt(""), session.prompt("")
    next(running.text_stream)
    client.close()
    assert endings(host, session) == ["cancelled"]
    with pytest.raises(ahp_client.TurnCancelledError):
        running.result()
    for late in (queued.result, client.ping, client.open):
        with pytest.raises(ahp_client.ClosedError):
            late()


@pytest.mark.parametrize(
    ("original", "wrapper"),
    [
        (ahp_client.AhpClient, AhpClient),
        (ahp_client.Session, sync.Session),
        (ahp_client.Turn, sync.Turn),
        (ahp_client.SessionList, sync.SessionList),
        (ahp_client.Subscription, sync.Subscription),
        (ahp_client.EventStream, sync.EventStream),
        (canvas.Canvases, Canvases),
        (canvas.Canvas, Canvas),
    ],
)
def test_every_member_has_a_blocking_form(original, wrapper):
    def parameters(method):
        # Of a method with overloads, the first has every parameter.
        [first, *_] = [*typing.get_overloads(method), method]
        found = inspect.signature(first).parameters.values()
        return [(each.name, each.kind, each.default) for each in found]

    names = {name for name in dir(original) if not name.startswith("_")}
    assert names - set(dir(wrapper)) == set()
    for name in names:
        if inspect.isfunction(method := getattr(original, name)):
            assert parameters(getattr(wrapper, name)) == parameters(method), name
            assert not inspect.iscoroutinefunction(getattr(wrapper, name)), name


def test_timeouts_steering_and_following_block_too(serve):
    _, url = serve(hang)
    with (
        AhpClient(url) as client,
        client.session() as session,
        AhpClient(url) as other,
        other.session(session.uri) as watching,
    ):
        turns = watching.follow()
        assert session.steer("ping").result().text == "pong"
        assert next(turns).result().text == "pong"
        with pytest.raises(ahp_client.TurnTimeoutError):
            session.prompt("", timeout=0.05).result()
        with pytest.raises(AttributeError):
            client.no_such_method()


def test_an_async_callback_that_would_deadlock_is_refused(serve, caplog):
    _, url = serve(calculator)

    async def approve(call):
        return client.ping()

    with AhpClient(url) as client, client.session(tools=[add], approve=approve) as session:
        assert session.prompt("2 + 3").result().text == "It is denied."
    assert "cannot use the blocking client" in caplog.text


def test_a_failed_connection_leaves_no_thread(serve):
    async def refuse():
        raise ahp_client.TransportError("no")

    with pytest.raises(ahp_client.TransportError), AhpClient(refuse):
        pass
