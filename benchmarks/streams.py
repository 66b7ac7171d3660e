"""One stream from the scripted host to the client, over a WebSocket on loopback.

`python -m benchmarks.streams WORKLOAD CONSUMER PIECES time|memory` prints its figures as JSON.
"""

import asyncio
import json
import logging
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import ahp_types as ahp
from ahp_client import AhpClient, Subscription
from ahp_client.testing import ScriptedHost

_TERMINAL = "ahp-terminal:/bench"
_SLOW_EVERY = 8
"""A slow consumer lets this many frames arrive for each update that it takes."""


async def terminal(host: ScriptedHost, client: AhpClient, pieces: int, is_slow: bool) -> None:
    async with await _open_terminal(client) as output:
        for number in range(pieces):
            host.emit(_TERMINAL, ahp.TerminalDataAction(data=f"{number:07}\n" * 512))
        host.emit(_TERMINAL, ahp.TerminalTitleChangedAction(title="done"))
        state = await _consume(output, is_slow, lambda state: state.title == "done")
        assert len(state.content[0].value) == pieces * 4096


async def answer(host: ScriptedHost, client: AhpClient, pieces: int, is_slow: bool) -> None:
    uri = host.add_session("ahp-session:/bench")
    message = ahp.Message(text="", origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER))
    part = ahp.MarkdownResponsePart(id="p", content="")
    async with client.subscribe(uri, ahp.ChatState) as chat:
        host.emit(uri, ahp.ChatTurnStartedAction(turn_id="t", started_at="", message=message))
        host.emit(uri, ahp.ChatResponsePartAction(turn_id="t", part=part))
        for number in range(pieces):
            host.emit(uri, ahp.ChatDeltaAction(turn_id="t", part_id="p", content=f"{number:064}"))
        host.emit(uri, ahp.ChatTurnCompleteAction(turn_id="t", duration=0))
        state = await _consume(chat, is_slow, lambda state: state.turns)
        assert len(state.turns[0].response_parts[0].content) == pieces * 64


async def parts(host: ScriptedHost, client: AhpClient, pieces: int, is_slow: bool) -> None:
    @host.on_action(ahp.ChatTurnStartedAction)
    def respond(chat: str, turn: ahp.ChatTurnStartedAction) -> None:
        for name in map(str, range(pieces)):
            part = ahp.MarkdownResponsePart(id=name, content="a")
            host.emit(chat, ahp.ChatResponsePartAction(turn_id=turn.turn_id, part=part))
            host.emit(chat, ahp.ChatDeltaAction(turn_id=turn.turn_id, part_id=name, content="b"))
        host.emit(chat, ahp.ChatTurnCompleteAction(turn_id=turn.turn_id, duration=0))

    async with client.session() as session:
        assert (await session.prompt("")).text.split() == ["ab"] * pieces


async def burst(host: ScriptedHost, client: AhpClient, pieces: int, is_slow: bool) -> None:
    @host.guard(ahp.TerminalResizedAction)
    def redraw(*_: object) -> None:
        host.emit(_TERMINAL, ahp.TerminalDataAction(data="."))

    async with await _open_terminal(client) as output:
        for number in range(pieces):
            await output.dispatch(ahp.TerminalResizedAction(cols=number + 1, rows=1), wait=False)
        state = await _consume(output, is_slow, lambda state: state.cols == pieces)
        assert len(state.content[0].value) == pieces


async def _open_terminal(client: AhpClient) -> Subscription[ahp.TerminalState]:
    claim = ahp.TerminalClientClaim(client_id=client.client_id)
    await client.create_terminal(channel=_TERMINAL, claim=claim)
    return client.subscribe(_TERMINAL, ahp.TerminalState)


async def _consume(source: Subscription[Any], is_slow: bool, is_last: Callable[[Any], Any]) -> Any:
    while not is_last(state := (await anext(source)).state):
        for _ in range(_SLOW_EVERY if is_slow else 0):
            await asyncio.sleep(0)
    return state


async def main(workload: str, consumer: str, pieces: str, what: str) -> None:
    stream = {"terminal": terminal, "answer": answer, "parts": parts, "burst": burst}[workload]
    logging.disable(logging.WARNING)  # A slow consumer is told that it lags.
    async with ScriptedHost() as host, AhpClient(await host.listen(), backoff=None) as client:
        if what == "memory":
            tracemalloc.start()
        wall = time.perf_counter()
        cpu = time.process_time()
        await stream(host, client, int(pieces), consumer == "slow")
        times = [time.perf_counter() - wall, time.process_time() - cpu]
        print(json.dumps(tracemalloc.get_traced_memory()[1:] if what == "memory" else times))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
