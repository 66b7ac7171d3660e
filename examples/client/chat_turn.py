"""Stream one turn of a new session, and ask before each tool call: python chat_turn.py URL TEXT"""

import asyncio
import sys
import uuid
from datetime import UTC, datetime

import ahp_types as ahp
from ahp_client import AhpClient, Subscription


async def main(url: str, text: str) -> None:
    uri = f"ahp-session:/{uuid.uuid4()}"
    async with AhpClient(url) as client:
        await client.create_session(channel=uri, provider=client.root.agents[0].provider)
        async with client.subscribe(uri, ahp.SessionState) as session:
            await session.dispatch(ahp.SessionTitleChangedAction(title=text[:40]))
            # Do not wait for the session to be ready: VS Code's is so only after its first turn.
            state = await session.wait_for(lambda state: state.default_chat)
            assert state.default_chat
            async with client.subscribe(state.default_chat, ahp.ChatState) as chat:
                await run_turn(chat, text)


async def run_turn(chat: Subscription[ahp.ChatState], text: str) -> None:
    turn_id = str(uuid.uuid4())
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    message = ahp.Message(text=text, origin=ahp.MessageOrigin(kind=ahp.MessageKind.USER))
    await chat.dispatch(ahp.ChatTurnStartedAction(turn_id=turn_id, started_at=now, message=message))

    # Going by the state, not by single actions, stays right when a snapshot replaces some of them.
    printed = 0
    asked: set[str] = set()
    async for update in chat:
        turn = update.state.active_turn or next(reversed(update.state.turns), None)
        if turn is None or turn.id != turn_id:
            continue
        reply = "".join(map(text_of, turn.response_parts))
        print(reply[printed:], end="", flush=True)
        printed = len(reply)
        if isinstance(turn, ahp.Turn):
            print(f"\n[{turn.state}]")
            return
        for part in turn.response_parts:
            match part:
                case ahp.ToolCallResponsePart(
                    tool_call=ahp.ToolCallPendingConfirmationState() as call
                ) if call.tool_call_id not in asked:
                    asked.add(call.tool_call_id)
                    await chat.dispatch(await ask(turn_id, call))


def text_of(part: ahp.ResponsePart) -> str:
    if isinstance(part, ahp.ErrorResponsePart):
        return part.error.message
    return part.content if isinstance(part, ahp.MarkdownResponsePart) else ""


async def ask(turn_id: str, call: ahp.ToolCallPendingConfirmationState) -> ahp.StateAction:
    question = f"\nAllow {call.display_name} with {call.tool_input!r}? [y/N] "
    if (await asyncio.to_thread(input, question)).lower().startswith("y"):
        return ahp.ChatToolCallApprovedAction(
            turn_id=turn_id,
            tool_call_id=call.tool_call_id,
            confirmed=ahp.ToolCallConfirmationReason.USER_ACTION,
        )
    return ahp.ChatToolCallDeniedAction(
        turn_id=turn_id,
        tool_call_id=call.tool_call_id,
        reason=ahp.ToolCallCancellationReason.DENIED,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1], sys.argv[2]))
