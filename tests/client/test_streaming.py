"""Long streams cost what they carry. Work is counted here, and timed in the benchmark."""

import asyncio
import copy
import dataclasses
import pickle
import random
import tracemalloc

import pytest

import ahp_types as ahp
from ahp_client import reduce
from tests.client.reducers.test_reduce import DELTAS, END, TEXT_PARTS, chat, fold
from tests.client.scripts import TERMINAL, data, following, output, title

LONG = "x" * 20_000


def terminal_with(*actions):
    state = ahp.TerminalState(
        title="",
        content=[],
        lifecycle=ahp.TerminalRunningLifecycleState(),
        claim=ahp.TerminalClientClaim(client_id="c"),
    )
    for action in actions:
        state = reduce(state, action)
    return state


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("delta", DELTAS, ids=lambda delta: delta["type"])
def test_a_piece_of_an_answer_copies_nothing_long(delta):
    delta = delta | {"turnId": "turn"}
    state = fold(chat(*TEXT_PARTS), delta | {"content": LONG * 100})
    assert peak_memory(lambda: fold(state, *[delta | {"content": "word "}] * 100)) < 100_000


@pytest.mark.parametrize("piece", ["word ", "\udf5e\ud83c"], ids=ascii)
def test_a_piece_of_output_copies_nothing_long(piece):
    state = terminal_with(data(LONG * 100), data("\ud83c" * 9000), *[data(piece)] * 9000)
    assert peak_memory(lambda: reduce(state, data(piece))) < 100_000


def test_every_state_keeps_its_own_text_whichever_is_read_or_extended():
    dice = random.Random(1)
    states = [(terminal_with(data(LONG)), LONG)]
    for _ in range(400):
        state, text = dice.choice(states[-3:] if dice.random() < 0.9 else states)
        piece = dice.choice(["", "a", "b" * 5000, "\udf5e", "c" * 9000 + "\ud83c", "\udf5e\ud83c"])
        states.append((reduce(state, data(piece)), (text + piece).replace("\ud83c\udf5e", "🍞")))
        if dice.random() < 0.2:
            state, text = dice.choice(states)
            assert output(state) == text
    assert all(output(state) == text for state, text in states)


def test_a_part_with_long_text_behaves_as_any_other():
    [part] = terminal_with(data(LONG), data("!")).content
    plain = ahp.TerminalUnclassifiedPart(value=LONG + "!")
    assert part == plain
    assert plain == part
    assert part != ahp.TerminalUnclassifiedPart(value=LONG)
    assert (type(part.value), repr(part), ahp.dumps([part])) == (
        str,
        repr(plain),
        ahp.dumps([plain]),
    )
    assert ahp.encode(part) == ahp.encode(plain)
    for make in (
        copy.copy,
        copy.deepcopy,
        dataclasses.replace,
        lambda p: pickle.loads(pickle.dumps(p)),
    ):
        assert (type(make(part)), make(part)) == (type(plain), plain)


def test_a_finished_turn_holds_plain_parts():
    delta = DELTAS[0] | {"turnId": "turn", "content": LONG}
    [turn] = fold(chat(*TEXT_PARTS), delta, delta, END).turns
    assert type(turn.response_parts[0]) is ahp.MarkdownResponsePart
    assert turn.response_parts[0].content == LONG * 2


async def test_updates_that_are_kept_share_their_text():
    count, piece = 500, "x" * 4096
    async with following() as (host, _, terminal):
        tracemalloc.start()
        try:
            host.emit(TERMINAL, *[data(piece)] * count)
            updates = [await anext(terminal) for _ in range(count)]
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert peak < 8 * count * len(piece)
        assert [len(output(updates[at].state)) for at in (99, 0)] == [409_600, 4096]


@pytest.mark.parametrize(
    ("action", "reads_state"),
    [(title, False), (lambda key: ahp.TerminalInputAction(data=key), True)],
)
async def test_a_burst_is_not_redone_for_the_output_between_its_echoes(
    monkeypatch, action, reads_state
):
    reduced = []
    monkeypatch.setattr(
        "ahp_client._host_rules.reduce", lambda *given: reduced.append(1) or reduce(*given)
    )
    async with following() as (host, client, terminal):
        host.guard(ahp.WireModel)(lambda *_: host.emit(TERMINAL, data(".")))
        for number in range(200):
            await terminal.dispatch(action(str(number)), wait=False)
        await terminal.wait_for(
            lambda state: len(output(terminal.state if reads_state else state)) >= 100
        )
        assert terminal.state.title == ("first" if reads_state else "199")
        await client.ping()
        assert terminal.state == host.channels[TERMINAL]
    assert len(reduced) < 10 * 200


async def test_a_backlog_lets_other_tasks_run():
    async with following() as (host, _, terminal):
        host.emit(TERMINAL, *[data("x")] * 50)
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        assert len(host.connections[0]._peer._outbox) > 40
        await terminal.wait_for(lambda state: len(output(state)) == 50)
