"""The status of a session or chat: what it is doing in the low bits, and flags above them."""

from ahp_types import SessionStatus

ACTIVITY_BITS = 0b11111


def with_activity(status: SessionStatus, activity: SessionStatus) -> SessionStatus:
    return SessionStatus(int(status) & ~ACTIVITY_BITS | int(activity))


def with_flag(status: SessionStatus, flag: int, is_set: bool) -> SessionStatus:
    # On plain integers, because the complement of a flag leaves out bits that it does not know.
    return SessionStatus(int(status) | int(flag) if is_set else int(status) & ~int(flag))
