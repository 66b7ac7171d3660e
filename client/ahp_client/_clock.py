"""Times as the protocol writes them."""

from datetime import UTC, datetime


def timestamp(seconds: float | None = None) -> str:
    """A POSIX time, or the present, in ISO 8601."""
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
