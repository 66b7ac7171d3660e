"""Making and joining sessions, and the life of a prompt."""

import asyncio
from dataclasses import replace

import pytest

import ahp_client
import ahp_types as ahp
from ahp_client import ClosedError, TextEvent, TurnCancelledError, TurnFailedError
from ahp_client.reducers._parts import _Parts
from ahp_client.reducers._text import _Rope
from ahp_client.testing import ScriptedHost
from tests.client import scripts
from tests.client.scripts import SESSION, connected, received, until
from tests.client.sessions.support import add, echo, endings, hang, host_with, talking


@pytest.mark.parametrize("version", ahp_client.PROTOCOL_VERSIONS)
async def test_a_turn_gives_events_text_and_a_reply(version):
    usage = ahp.UsageInfo(input_tokens=3)

    async def script(agent):
        thought = ahp.ReasoningResponsePart(id="r", content="H")
        agent.emit(ahp.ChatResponsePartAction(turn_id=agent.id, part=thought))
        agent.emit(ahp.ChatReasoningAction(turn_id=agent.id, part_id="r", content="m"))
        agent.say("One ", "two")
        await agent.confirm(agent.begin_call("shell"), tool_input='{"line": "ls"}')
        await agent.ask()
        agent.emit(ahp.ChatUsageAction(turn_id=agent.id, usage=usage))
        return "!"

    async with talking(script, {"protocol_versions": [version], "validate": True}) as (_, session):
        turn = session.prompt("Go")
        assert [text async for text in turn.text_stream] == ["One ", "two", "\n\n!"]
        events, reply = [event async for event in turn], await turn
    assert [type(each).__name__.removesuffix("Event") for each in events] == [
        *("Reasoning", "Reasoning", "Text", "Text", "ToolCall", "ToolCall", "ToolCall"),
        *("Question", "Usage", "Text"),
    ]
    assert [each.call.status for each in events[4:7]] == [
        *("streaming", "pending-confirmation", "cancelled")
    ]
    assert (reply.text, str(reply)) == ("One two\n\n!", "One two\n\n!")
    assert (reply.final_text, reply.reasoning, reply.tool_calls[0].result) == ("!", "Hm", None)
    assert (reply.usage, reply.tool_calls[0].arguments) == (usage, {"line": "ls"})


async def test_the_options_reach_the_host(tmp_path):
    async def script(agent):
        return agent.message.model.id

    host = host_with(script)
    agents = host.channels[ahp_client.ROOT].agents
    agents.append(replace(agents[0], provider="second"))
    async with connected(host) as (_, client):
        options = {"title": "T", "model": "m", "working_directory": tmp_path}
        async with client.session(agent="second", **options) as session:
            assert (session.state.provider, session.state.title) == ("second", "T")
            assert session.state.working_directories == [tmp_path.as_uri()]
            assert [str(await session.prompt("", model=each)) for each in (None, "n")] == ["m", "n"]
        async with client.session() as session:
            assert session.state.provider == "scripted"
            await session.dispose()
        assert session.uri not in host.channels
        with pytest.raises(ahp_client.ProviderNotFoundError, match="offers 'scripted', 'second'"):
            await client.session(agent="third").__aenter__()
        with pytest.raises(TypeError, match="'tool'"):
            client.session(tool=[])
        with pytest.raises(ValueError, match="is for a new session"):
            client.session(SESSION, agent="second")
        with pytest.raises(ahp_client.NotFoundError):
            await client.session(SESSION).__aenter__()


async def test_a_joined_session_waits_for_anothers_turn_and_leaves_it_alone():
    async with connected(host_with(echo)) as (host, client):
        chat = host.add_session(SESSION)
        host.emit(chat, scripts.start_turn(), *scripts.reply("t1", ["theirs"]))
        host.emit(chat, *scripts.ask_for_tool("t1"))
        async with client.session(SESSION) as session:
            turn = session.prompt("mine")
            for _ in range(5):
                await client.ping()
            assert received(host, "dispatchAction") == []
            host.emit(chat, ahp.ChatTurnCompleteAction(turn_id="t1", duration=1))
            assert [text async for text in turn.text_stream] == ["mine"]
            assert len(session.chat.turns) == 2


async def test_prompts_run_in_order_whichever_is_awaited():
    async with talking(echo) as (_, session):
        turns = [session.prompt(text) for text in "abcd"]
        turns[1].cancel()
        assert (await turns[3]).text == "d"
        assert [turn.message.text for turn in session.chat.turns] == ["a", "c", "d"]
        with pytest.raises(TurnCancelledError):
            await turns[1]


@pytest.mark.parametrize("closes", ["session", "client"])
async def test_closing_cancels_the_turn_and_drops_the_queue(closes):
    async with connected(host_with(hang)) as (host, client), client.session() as session:
        running, queued = session.prompt("first"), session.prompt("second")
        await anext(running.text_stream)
        await (session if closes == "session" else client).aclose()
        assert endings(host, session) == ["cancelled"]
        assert host.channels[session.chat.resource].active_turn is None
        with pytest.raises(TurnCancelledError):
            await anext(running.text_stream)
        with pytest.raises(ClosedError):
            await queued
        with pytest.raises(ClosedError):
            session.prompt("third")


async def test_closing_does_not_wait_for_a_host_that_is_away():
    options = {"backoff": ahp_client.Backoff(initial=600, maximum=600), "timeout": None}
    async with talking(hang, options) as (host, session):
        turn = session.prompt("")
        await anext(turn.text_stream)
        host.cut()
        await until(lambda: not session._client.is_connected)
    assert turn.is_done


@pytest.mark.parametrize("steps", range(12))
async def test_a_turn_can_be_cancelled_at_any_moment(steps):
    async with talking(hang) as (host, session):
        turn = session.prompt("")
        for _ in range(steps):
            await asyncio.sleep(0)
        await turn.cancel()
        with pytest.raises(TurnCancelledError) as caught:
            await turn
        assert "".join([text async for text in turn.text_stream]) == caught.value.reply.text
        assert endings(host, session) in ([], ["cancelled"])
        assert (await session.prompt("ping")).text == "pong"


async def test_giving_up_on_the_reply_cancels_the_turn():
    async with talking(hang) as (host, session):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(session.prompt(""), 0.05)
        await session.prompt("ping")
        assert endings(host, session)[-1:] == ["complete"]


async def read_text(turn):
    async for _ in turn.text_stream:
        pass


async def read_events(turn):
    async for _ in turn:
        pass


async def forward_slowly(turn):
    async for _ in turn.text_stream:
        await asyncio.Future()


@pytest.mark.parametrize("read", [read_text, read_events, forward_slowly])
async def test_a_timeout_around_a_loop_cancels_the_turn(read):
    async with talking(hang) as (host, session):
        turn = session.prompt("")
        await anext(aiter(turn))
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.01):
                await read(turn)
        assert (await session.prompt("ping")).text == "pong"
        assert endings(host, session) == ["cancelled", "complete"]


async def test_leaving_a_loop_does_not_cancel_the_turn():
    async with talking(hang) as (host, session):
        turn = session.prompt("")
        async for _ in turn.text_stream:
            break
        await asyncio.sleep(0.01)
        host.emit(session.chat.resource, ahp.ChatTurnCompleteAction(turn_id=turn.id, duration=1))
        assert (await turn).text == "so far"


async def test_a_prompts_timeout_covers_its_turn_and_its_wait():
    async with talking(hang) as (host, session):
        running = session.prompt("", timeout=0.5)
        with pytest.raises(ahp_client.TurnTimeoutError, match=r"within 0\.01 s"):
            await session.prompt("queued", timeout=0.01)
        with pytest.raises(TimeoutError) as caught:
            await read_text(running)
        assert (caught.value.reply.text, endings(host, session)) == ("so far", ["cancelled"])
        assert (await session.prompt("ping", timeout=60)).text == "pong"
        with pytest.raises(ValueError, match="timeout"):
            session.prompt("", timeout=float("nan"))


async def test_a_timeout_does_not_wait_for_a_host_that_is_away():
    options = {"backoff": ahp_client.Backoff(initial=600, maximum=600), "timeout": None}
    async with talking(hang, options) as (host, session):
        turn = session.prompt("", timeout=0.5)
        await anext(turn.text_stream)
        host.cut()
        with pytest.raises(ahp_client.TurnTimeoutError) as caught:
            await turn
    assert caught.value.reply.text == "so far"


async def test_a_calls_result_and_the_final_answer():
    async def script(agent):
        agent.say("Let me ", "see.")
        await agent.call("add", {"a": 2, "b": 3})
        agent.say("")
        agent.say("It is 5.")
        return "Anything else?"

    async with talking(script, tools=[add]) as (_, session):
        turn = session.prompt("")
        streamed = "".join([text async for text in turn.text_stream])
        reply = await turn
    assert streamed == reply.text == "Let me see.\n\nIt is 5.\n\nAnything else?"
    assert reply.final_text == "It is 5.\n\nAnything else?"
    [call] = reply.tool_calls
    assert (call.result.success, call.output) == (True, "5")


def without_chat(host, **fields):
    chat = host.add_session(SESSION)
    whole = host.channels[SESSION]
    host.channels[SESSION] = replace(whole, chats=[], default_chat=None, **fields)
    return host.channels.pop(chat), whole.chats[0]


@pytest.mark.parametrize("lifecycle", ["ready", "creating"])
async def test_a_session_without_a_chat_gets_one(lifecycle):
    async with connected(host_with(echo)) as (host, client):
        state, summary = without_chat(host, lifecycle=ahp.SessionLifecycle(lifecycle))

        @host.command("createChat")
        def create(_, params):
            host.channels[params.chat] = replace(state, resource=params.chat)
            added = ahp.SessionChatAddedAction(summary=replace(summary, resource=params.chat))
            host.emit(params.channel, added)

        for _ in range(2):
            async with client.session(SESSION) as session:
                assert (await session.prompt("hi")).text == "hi"
        assert len(received(host, "createChat")) == 1


async def test_a_host_that_refuses_to_create_a_chat_is_reported():
    async with connected() as (host, client):
        without_chat(host)

        @host.command("createChat")
        def refuse(*_):
            raise ahp_client.PermissionDeniedError("not here")

        with pytest.raises(ahp_client.PermissionDeniedError, match="has no chat"):
            await client.session(SESSION).__aenter__()


async def test_a_turn_of_many_parts_is_not_read_whole_for_each(monkeypatch):
    """That would cost the square of their number."""
    reads, read = [], _Parts.read
    monkeypatch.setattr(_Parts, "read", lambda parts: reads.append(1) or read(parts))
    result = ahp.ToolCallResult(success=True, past_tense_message="Ran")

    async def script(agent):
        for count in range(200):
            agent.say("a", "b")
            ids = agent.begin_call("shell")
            agent.emit(
                ahp.ChatToolCallReadyAction(**ids, invocation_message="", confirmed="not-needed"),
                ahp.ChatToolCallCompleteAction(**ids, result=result),
                ahp.ChatUsageAction(turn_id=agent.id, usage=ahp.UsageInfo(output_tokens=count)),
            )

    async with talking(script, tools=[add]) as (_, session):
        turn = session.prompt("")
        assert len([event async for event in turn]) == 200 * 6
        assert (await turn).text.split() == ["ab"] * 200
    assert 0 < len(reads) < 20


async def test_an_agents_exception_fails_the_turn_at_once(caplog):
    async def script(agent):
        agent.say("half")
        raise KeyError("oops")

    with pytest.RaisesGroup(KeyError, KeyError):
        async with talking(script) as (_, session):
            turn, texts = session.prompt(""), []
            with pytest.raises(TurnFailedError, match="KeyError: 'oops'") as caught:
                async for text in turn.text_stream:
                    texts.append(text)
            assert "a script of the scripted host failed" in caplog.text
            await session.prompt("unwatched")._wait()
    assert (texts, caught.value.reply.text) == (["half"], "half")
    assert caught.value.error.error_type == "KeyError"
    assert caplog.text.count("nothing waited for it") == 1


async def test_a_refused_prompt_raises():
    async with talking(echo) as (host, session):

        @host.guard(ahp.ChatTurnStartedAction)
        def refuse(connection, chat, action):
            if action.message.text == "bad":
                raise ahp_client.ActionRejectedError("not that")

        bad, good = session.prompt("bad"), session.prompt("good")
        with pytest.raises(ahp_client.ActionRejectedError, match="not that"):
            await bad
        assert (await good).text == "good"


@pytest.mark.parametrize("loss", ["truncated", "not created", "gone", "disposed"])
async def test_a_turn_that_the_host_loses_raises(loss):
    async with talking(hang) as (host, session):
        turn, chat = session.prompt(""), session.chat.resource
        await anext(turn.text_stream)
        if loss == "truncated":
            host.emit(chat, ahp.ChatTruncatedAction())
        elif loss == "not created":
            error = ahp.ErrorInfo(error_type="x", message="no disk")
            host.emit(session.uri, ahp.SessionCreationFailedAction(error=error))
        elif loss == "gone":
            del host.channels[chat]
            host.restart()
        else:
            await session._client.dispose_session(channel=session.uri)
        is_gone = loss in ("gone", "disposed")
        with pytest.raises(ahp_client.ChannelGoneError if is_gone else TurnFailedError):
            await asyncio.wait_for(turn, 10)


async def test_text_is_whole_across_a_lag():
    pieces = [f"{n} " for n in range(300)]

    async def script(agent):
        await asyncio.sleep(0.01)
        agent.host.cut()  # A replay arrives all at once.
        agent.say(*pieces)

    async with talking(script, {"buffer_size": 16}) as (_, session):
        texts = [text async for text in session.prompt("").text_stream]
    assert "".join(texts) == "".join(pieces)
    assert len(texts) < len(pieces)


async def test_text_is_not_repeated_when_a_restarted_host_renames_the_parts():
    async with talking(hang) as (host, session):
        turn, chat = session.prompt(""), session.chat.resource
        assert await anext(turn.text_stream) == "so far"
        parts = [ahp.MarkdownResponsePart(id=text, content=text) for text in ("so ", "far, good")]
        state = host.channels[chat]
        host.channels[chat] = replace(
            state, active_turn=replace(state.active_turn, response_parts=parts)
        )
        host.restart()
        assert await anext(turn.text_stream) == ", good"


async def test_a_character_that_the_host_cuts_in_two_arrives_whole():
    async def script(agent):
        agent.say("a\ud83d", "\ude00b\ud83d")
        agent.emit(ahp.ChatUsageAction(turn_id=agent.id, usage=ahp.UsageInfo()))
        agent.more("\ude01")

    async with talking(script) as (_, session):
        turn = session.prompt("")
        texts = [event.text async for event in turn if isinstance(event, TextEvent)]
        assert (texts, (await turn).text) == (["a", "😀b", "😁"], "a😀b😁")


async def test_a_long_answer_is_not_read_whole_for_each_piece(monkeypatch):
    """That would cost the square of its length."""
    reads, read = [], _Rope.read
    monkeypatch.setattr(_Rope, "read", lambda rope: reads.append(1) or read(rope))

    async def script(agent):
        agent.say("")
        for count in range(500):
            agent.more("x" * 100)
            usage = ahp.UsageInfo(output_tokens=count)
            agent.emit(ahp.ChatUsageAction(turn_id=agent.id, usage=usage))

    async with talking(script, tools=[add]) as (_, session):
        assert len((await session.prompt("")).text) == 50_000
    assert 0 < len(reads) < 10


async def test_the_scripted_host_keeps_only_the_latest_messages():
    async with connected(ScriptedHost(received_limit=2)) as (host, client):
        await client.ping()
        await client.list_sessions()
        assert [method for method, _ in host.received] == ["ping", "listSessions"]
