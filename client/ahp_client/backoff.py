"""When to try a lost connection again."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Backoff:
    """Waits that grow from `initial` to `maximum` seconds. They start over after a handshake."""

    initial: float = 0.25
    maximum: float = 30
    factor: float = 2
    jitter: float = 0.5
    """Up to this share is taken off each wait, so that clients do not all return together."""
    attempts: int | None = None
    """How many attempts in a row may fail before the client gives up. `None` is no limit."""

    def __post_init__(self) -> None:
        if not (0 <= self.initial <= self.maximum and self.factor >= 1 and 0 <= self.jitter <= 1):
            raise ValueError("expected 0 <= initial <= maximum, factor >= 1 and 0 <= jitter <= 1")

    def delays(self) -> Iterator[float]:
        delay = self.initial
        for _ in itertools.count() if self.attempts is None else range(self.attempts):
            yield delay * (1 - self.jitter * random.random())
            delay = min(delay * self.factor, self.maximum)
