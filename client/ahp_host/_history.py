"""The latest actions, for clients that reconnect."""

from collections import deque
from collections.abc import Collection
from typing import NamedTuple

from ahp_host._limits import Limits
from ahp_types import ActionEnvelope


class _Details(NamedTuple):
    size: int
    only_for: str | None


class History:
    def __init__(self, limits: Limits) -> None:
        self.envelopes: deque[ActionEnvelope] = deque()
        self._details: deque[_Details] = deque()
        self._limits = limits
        self._size = 0
        self._floor = 0
        """Every action after this number is kept."""
        self._removed: dict[str, int] = {}
        """When each channel was removed. Its URI may have been used again since."""

    def reset(self, seq: int) -> None:
        self.envelopes.clear()
        self._details.clear()
        self._removed.clear()
        self._size = 0
        self._floor = seq

    def add(self, envelope: ActionEnvelope, size: int, only_for: str | None) -> None:
        self.envelopes.append(envelope)
        self._details.append(_Details(size, only_for))
        self._size += size
        limits = self._limits
        while len(self.envelopes) > limits.replay_actions or self._size > limits.replay_size:
            self._floor = self.envelopes.popleft().server_seq
            self._size -= self._details.popleft().size

    def note_removal(self, channel: str, seq: int) -> None:
        self._removed.pop(channel, None)
        self._removed[channel] = seq
        while self._removed and self._removed[oldest := next(iter(self._removed))] < self._floor:
            del self._removed[oldest]

    def after(
        self, seen: int, channels: Collection[str], client_id: str
    ) -> list[ActionEnvelope] | None:
        """All that a client has missed on these channels, or `None` if that cannot be given."""
        if seen < self._floor or any(self._removed.get(each, -1) >= seen for each in channels):
            return None
        return [
            envelope
            for envelope, details in zip(self.envelopes, self._details, strict=True)
            if envelope.server_seq > seen
            and envelope.channel in channels
            and details.only_for in (None, client_id)
        ]
