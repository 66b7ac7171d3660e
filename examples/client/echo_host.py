"""A host to try the client on. It prints its URL, then repeats each prompt until Ctrl-C."""

import asyncio
from contextlib import suppress

import ahp_types as ahp
from ahp_client.testing import ScriptedHost


async def main() -> None:
    async with ScriptedHost() as host:

        @host.on_action(ahp.ChatTurnStartedAction)
        def repeat(chat: str, action: ahp.ChatTurnStartedAction) -> None:
            part = ahp.MarkdownResponsePart(id="answer", content=f"You said: {action.message.text}")
            host.emit(chat, ahp.ChatResponsePartAction(turn_id=action.turn_id, part=part))
            host.emit(chat, ahp.ChatTurnCompleteAction(turn_id=action.turn_id, duration=0))

        print(await host.listen(), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main())
