"""Strings in the formats `date-time`, `date`, `uuid` and `byte`, as Python's own classes.

Where writing such a value would not give the text that came, it is of a subclass that keeps the
text. A value made from it by arithmetic or `replace` has none, and is written afresh.
"""

import base64
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from .._errors import DecodeError
from .values import Codec

_LEAP_SECOND = re.compile(r"(?<=\d\d:\d\d:)60")
_URL_SAFE = str.maketrans("-_", "+/", " \r\n")


class _KeepsText:
    wire_text: str | None = None

    def __reduce_ex__(self, protocol: Any) -> Any:
        name = next(name for name, it in _FORMATS.items() if type(self) is it.keeping)
        if self.wire_text is None:
            return super().__reduce_ex__(protocol)
        return parse, (self.wire_text, name)


class WireDateTime(_KeepsText, datetime):
    pass


class WireDate(_KeepsText, date):
    pass


class WireUUID(_KeepsText, UUID):
    pass


class WireBytes(_KeepsText, bytes):
    pass


def _read_date_time(class_: Any, text: str) -> Any:
    if len(text) <= len("2000-01-01"):
        raise ValueError("it has no time")
    # Python has no leap second, and reads only the capital `Z`.
    return class_.fromisoformat(_LEAP_SECOND.sub("59", text.upper(), 1))


def _write_date_time(value: datetime) -> str:
    offset = value.utcoffset()
    if offset is None:
        raise DecodeError("one with a time zone", "a naive datetime")
    if offset % timedelta(minutes=1):
        raise DecodeError("an offset in whole minutes", "a datetime with another")
    text = datetime.isoformat(value)
    return text if offset else text.removesuffix("+00:00") + "Z"


def _write_date(value: date) -> str:
    if isinstance(value, datetime):
        raise DecodeError("a date, which has no time", "a datetime")
    return value.isoformat()


def _read_bytes(class_: Any, text: str) -> Any:
    """Peers also use the URL-safe alphabet, break lines, and leave the padding out."""
    letters = text.translate(_URL_SAFE).rstrip("=")
    return class_(base64.b64decode(letters + "=" * (-len(letters) % 4), validate=True))


class _Format(NamedTuple):
    expected: str
    plain: type
    keeping: type
    read: Callable[[Any, str], Any]
    write: Callable[[Any], str]


# A datetime is a date too, so it comes first.
_FORMATS = {
    "date-time": _Format(
        "a date and time", datetime, WireDateTime, _read_date_time, _write_date_time
    ),
    "date": _Format(
        "a date", date, WireDate, lambda cls, text: cls.fromisoformat(text), _write_date
    ),
    "uuid": _Format("a UUID", UUID, WireUUID, lambda cls, text: cls(text), str),
    "byte": _Format(
        "base64",
        bytes,
        WireBytes,
        _read_bytes,
        lambda it: base64.b64encode(it).decode(),
    ),
}


def parse(text: str, name: str) -> Any:
    format_ = _FORMATS[name]
    try:
        value = format_.read(format_.plain, text)
    except ValueError:
        raise DecodeError(format_.expected, "a string that is not") from None
    if not _is_written_as(format_, value, text):
        value = format_.read(format_.keeping, text)
        vars(value)["wire_text"] = text
    return value


def _is_written_as(format_: _Format, value: Any, text: str) -> bool:
    try:
        return format_.write(value) == text
    except DecodeError:
        return False


def parsing(decoder: Codec, name: str) -> Codec:
    """Where `decoder` gives a string, this gives the format's class."""

    def decode(data: Any) -> Any:
        value = decoder(data)
        return parse(value, name) if isinstance(value, str) else value

    return decode


def name_of(class_: type) -> str | None:
    """The format that a class stands for."""
    names = (name for name, it in _FORMATS.items() if issubclass(class_, it.plain))
    return next(names, None)


def as_text(value: Any, name: str) -> Any:
    """The text of a value of the format's class. Any other value is returned as it is."""
    format_ = _FORMATS[name]
    if not isinstance(value, format_.plain):
        return value
    if isinstance(value, _KeepsText) and type(value) is format_.keeping:
        return value.wire_text or format_.write(value)
    return format_.write(value)
