"""One consumer's bounded view of a channel's changes."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from ahp_client._host_rules import Advance, HostRules
from ahp_client._log import log
from ahp_types import ActionEnvelope, StateAction

S_co = TypeVar("S_co", covariant=True)

UpdateKind: TypeAlias = Literal["action", "snapshot", "lag", "rollback"]


@dataclass(frozen=True)
class Update(Generic[S_co]):
    """One step in the life of a channel.

    - `snapshot`: the state to start from, or to start again from after a resynchronisation.
    - `action`: the host applied `action`.
    - `lag`: the consumer fell behind, so `skipped` updates were folded into `state`.
    - `rollback`: an action of this client's was refused or not answered, and is undone.
    """

    kind: UpdateKind
    state: S_co = field(repr=False)
    """The host's state just after this update, however much later it is read."""
    envelope: ActionEnvelope | None = None
    skipped: int = 0

    @property
    def action(self) -> StateAction | None:
        """The action that was applied. It is `None` for the other kinds."""
        return self.envelope.action if self.envelope and self.kind == "action" else None


class _Entry(NamedTuple):
    kind: UpdateKind
    envelope: ActionEnvelope | None
    advance: Advance
    state: Any = None
    skipped: int = 0


class Feed:
    """Queues actions, not states: each state holds its own copy of the lists that changed."""

    def __init__(self, channel: str, size: int, rules: HostRules) -> None:
        self._rules = rules
        self._channel = channel
        self._size = size
        self._entries: deque[_Entry] = deque()
        self._read_state: Any = None
        self._latest_state: Any = None
        self._changed = asyncio.Event()
        self._ended = False
        self._error: Exception | None = None

    def put(self, kind: UpdateKind, state: Any, envelope: ActionEnvelope | None = None) -> None:
        self._latest_state = state
        advance = self._rules.advance
        if len(self._entries) >= self._size:
            skipped = 1 + sum(entry.skipped or 1 for entry in self._entries)
            self._entries = deque([_Entry("lag", None, advance, state, skipped)])
        else:
            kept = state if kind == "snapshot" else None
            self._entries.append(_Entry(kind, envelope, advance, kept))
        self._changed.set()

    def end(self, error: Exception | None) -> None:
        """What is queued can still be read. After that comes the error, if there is one."""
        if not self._ended:
            self._ended = True
            self._error = error
            self._changed.set()

    async def get(self) -> Update[Any] | None:
        while not self._entries:
            if self._error:
                raise self._error
            if self._ended:
                return None
            self._changed.clear()
            await self._changed.wait()
        kind, envelope, advance, state, skipped = self._entries.popleft()
        if kind in ("snapshot", "lag"):
            self._read_state = state
        elif not self._entries:
            self._read_state = self._latest_state
        elif kind == "action" and envelope:
            self._read_state = advance(self._read_state, envelope.action)
        if skipped:
            log.warning("a consumer of %r fell %d updates behind", self._channel, skipped)
        return Update(kind, self._read_state, envelope, skipped)
