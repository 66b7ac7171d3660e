"""Replies to the subagents that a session's own turns started, for as long as they run."""

from collections.abc import Callable, Container
from contextlib import aclosing, suppress
from functools import partial

import ahp_types as ahp
from ahp_client._following import caught_up
from ahp_client._tasks import Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import AhpClientError, ClosedError
from ahp_client.sessions._decisions import Decisions
from ahp_client.sessions._lookup import latest_first, latest_id
from ahp_client.sessions._responder import Responder
from ahp_client.subscription import Subscription


class Subagents:
    """A subagent can outlive its turn. It stays with the client that sent that turn."""

    def __init__(
        self,
        client: CoreClient,
        chat: Subscription[ahp.ChatState],
        own_turns: Container[str],
        decisions: Decisions,
        on_error: Callable[[str, Exception], None],
    ) -> None:
        """`on_error` gets the id of the turn that started the subagent."""
        self._client = client
        self._chat = chat
        self._own_turns = own_turns
        self._decisions = decisions
        self._on_error = on_error
        self._starting_turns: dict[str, str | None] = {}
        """By the subagent's chat. `None` if there is no telling."""
        self._attended: set[str] = set()
        self._tasks = Tasks()

    async def run(self, session: Subscription[ahp.SessionState]) -> None:
        with suppress(AhpClientError):  # The turns report a session that is gone.
            async with aclosing(self._tasks):
                async for update in session:
                    chat = await caught_up(self._chat)
                    self._trace(update.state.chats, chat, is_live=update.kind == "action")
                    self._attend_the_busy(update.state)

    def _trace(self, chats: list[ahp.ChatSummary], main: ahp.ChatState, *, is_live: bool) -> None:
        new = {
            chat.resource: chat.origin
            for chat in chats
            if isinstance(chat.origin, ahp.ChatOriginTool)
            and chat.resource not in self._starting_turns
        }
        # Parents first, in whatever order the host lists them.
        while traceable := [
            uri
            for uri, origin in new.items()
            if origin.chat == self._chat.channel or origin.chat in self._starting_turns
        ]:
            for uri in traceable:
                origin = new.pop(uri)
                if origin.chat == self._chat.channel:
                    self._starting_turns[uri] = _calling_turn(main, origin.tool_call_id, is_live)
                else:
                    self._starting_turns[uri] = self._starting_turns[origin.chat]

    def _attend_the_busy(self, session: ahp.SessionState) -> None:
        waiting = {getattr(each, "chat", None) for each in session.input_needed or ()}
        for chat in session.chats:
            uri = chat.resource
            turn_id = self._starting_turns.get(uri)
            if turn_id is None or turn_id not in self._own_turns or uri in self._attended:
                continue
            if chat.status & ahp.SessionStatus.IN_PROGRESS or uri in waiting:
                self._attended.add(uri)
                self._tasks.spawn(self._attend(uri, partial(self._on_error, turn_id)))

    async def _attend(self, uri: str, on_error: Callable[[Exception], None]) -> None:
        chat = self._client.subscribe(uri, ahp.ChatState)
        try:
            await Responder(chat, None, self._decisions, on_error).run()
        except ClosedError:
            pass  # A subagent's chat may go at any time.
        except Exception as error:  # noqa: BLE001 (it is passed on)
            on_error(error)


def _calling_turn(chat: ahp.ChatState, call_id: str, is_live: bool) -> str | None:
    for turn in latest_first(chat):
        for part in turn.response_parts:
            call = part.tool_call if isinstance(part, ahp.ToolCallResponsePart) else None
            if getattr(call, "tool_call_id", None) == call_id:
                return turn.id
    # A host may announce the chat before the call. It is then the latest turn's.
    return latest_id(chat) if is_live else None
