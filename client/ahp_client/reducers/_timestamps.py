"""Timestamp arithmetic that gives the same text as a JavaScript host's `Date`."""

import re
from datetime import datetime, timedelta

_TIMESTAMP = re.compile(
    r"""
    (?P<year>\d{4}|(?!-0{6})[+-]\d{6})
    (?:-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>0[1-9]|[12]\d|3[01]))?)?
    (?:
        [T ](?P<hour>[01]\d|2[0-3]|24(?=:00(?::00(?:\.0+)?)?(?![:.\d]))):(?P<minute>[0-5]\d)
        (?::(?P<second>[0-5]\d)(?:\.(?P<fraction>\d+))?)?
        (?:Z|(?P<sign>[+-])(?P<zone_hours>[01]\d|2[0-3]):?(?P<zone_minutes>[0-5]\d))?
    )?
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)

_MILLISECOND = timedelta(milliseconds=1)
_EPOCH = datetime(1970, 1, 1)
_DATE_LIMIT = 8_640_000_000_000_000
# `datetime` has fewer years than `Date`, but the calendar repeats every 400 of them.
_CYCLE_YEARS = 400
_CYCLE = timedelta(days=146_097) // _MILLISECOND


def add_milliseconds(timestamp: str, duration: float) -> str | None:
    """The later time in UTC, or `None` if `timestamp` is not ISO 8601 or a time is out of range."""
    start = _parse(timestamp)
    if start is None or abs(start) > _DATE_LIMIT or not abs(start + duration) <= _DATE_LIMIT:
        return None
    cycles, rest = divmod(int(start + duration), _CYCLE)
    moment = _EPOCH + rest * _MILLISECOND
    year = moment.year + cycles * _CYCLE_YEARS
    year_text = f"{year:04}" if 0 <= year <= 9999 else f"{year:+07}"
    return f"{year_text}{moment.isoformat(timespec='milliseconds')[4:]}Z"


def _parse(timestamp: str) -> int | None:
    """Milliseconds since 1970. A time without an offset is UTC, so no machine setting matters."""
    found = _TIMESTAMP.fullmatch(timestamp)
    if found is None:
        return None
    cycles, years = divmod(int(found["year"]) - _EPOCH.year, _CYCLE_YEARS)
    month = datetime(_EPOCH.year + years, int(found["month"] or 1), 1)
    into_month = timedelta(
        days=int(found["day"] or 1) - 1,
        hours=int(found["hour"] or 0),
        minutes=int(found["minute"] or 0),
        seconds=int(found["second"] or 0),
        milliseconds=int((found["fraction"] or "")[:3].ljust(3, "0")),
    )
    zone = timedelta(hours=int(found["zone_hours"] or 0), minutes=int(found["zone_minutes"] or 0))
    moment = month + into_month + (zone if found["sign"] == "-" else -zone)
    return cycles * _CYCLE + (moment - _EPOCH) // _MILLISECOND
