"""Times as the protocol writes them."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def timestamp(seconds: float | None = None) -> str:
    """A POSIX time, or the present, in ISO 8601."""
    # On Windows, `fromtimestamp` refuses a time before 1970, which a file can have.
    moment = datetime.now(UTC) if seconds is None else _EPOCH + timedelta(seconds=seconds)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
