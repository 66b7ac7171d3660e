"""The host's side of one running turn. All that an agent does passes through here."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import ahp_types as ahp
from ahp_host._connection import Client
from ahp_host._hub import Hub


@dataclass(eq=False)
class Run:
    hub: Hub
    session: str
    chat: str
    turn_id: str
    sender: Client | None
    """Who sent the prompt, unless it was queued before a restart."""
    is_over: bool = False
    last_part: ahp.ResponsePart | None = None
    """The part that more text would continue. A tool call or a question ends it."""
    _loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    _started: float = field(default_factory=time.monotonic)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def milliseconds(self) -> int:
        return round((time.monotonic() - self._started) * 1000)

    @property
    def state(self) -> ahp.ChatState:
        self.check()
        return self.hub.state(self.chat, ahp.ChatState)

    @property
    def session_state(self) -> ahp.SessionState:
        self.check()
        return self.hub.state(self.session, ahp.SessionState)

    def check(self) -> None:
        """This also stops an agent that ignored its cancellation, and tasks that it left behind."""
        if self.is_over:
            raise asyncio.CancelledError("the turn is over")

    def publish(self, *actions: ahp.StateAction) -> None:
        self.check()
        if _running_loop() is not self._loop:
            raise RuntimeError("a turn can be used only on the host's event loop, not in a thread")
        with self.hub.transaction():
            for action in actions:
                self.hub.publish(self.chat, action)
                if isinstance(action, ahp.ChatResponsePartAction):
                    self.last_part = action.part
                elif isinstance(action, ahp.ChatToolCallStartAction | ahp.ChatInputRequestedAction):
                    self.last_part = None
        # The store may just have failed.
        self.check()

    async def wait_until(self, condition: Callable[[], Any]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()
            self.check()

    def wake(self) -> None:
        self._changed.set()

    def end(self) -> None:
        self.is_over = True
        self.wake()


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
