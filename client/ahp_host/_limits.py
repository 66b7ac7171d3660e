"""How much a host spends on its clients."""

from dataclasses import dataclass

from ahp_client.transports import MAX_FRAME_SIZE

DEEPEST_JSON = 100
"""What comes from outside ends up in snapshots, which must stay within Python's recursion limit."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Limits:
    """Bounds on what clients can cost. Sizes are in bytes."""

    frame_size: int = MAX_FRAME_SIZE
    """The largest WebSocket message that a client may send."""
    backlog: int = 8 * 2**20
    """How far a client may fall behind before it is dropped. It can then reconnect."""
    replay_actions: int = 10_000
    """How many actions are kept for clients that reconnect. One that missed more gets snapshots."""
    replay_size: int = 8 * 2**20
    """The size of those actions together."""
    grace_seconds: float = 30
    """How long a client that offers tools may stay away before they are withdrawn."""

    def __post_init__(self) -> None:
        for name in ("frame_size", "backlog"):
            if getattr(self, name) <= 0:
                raise ValueError(f"`{name}` must be positive")
        for name in ("replay_actions", "replay_size", "grace_seconds"):
            if getattr(self, name) < 0:
                raise ValueError(f"`{name}` must not be negative")


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
        level = [
            item
            for each in level
            if isinstance(each, dict | list)
            for item in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return False
    return True
