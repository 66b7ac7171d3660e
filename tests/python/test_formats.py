"""`formats: true`, and what encoders take for a format without it."""

import copy
import json
import pickle
import typing
from datetime import UTC, date, datetime, timedelta, timezone
from uuid import UUID

import pytest
from pydantic import TypeAdapter

ID = "123e4567-e89b-12d3-a456-426614174000"


def text(format_):
    return {"type": "string", "format": format_}


DEFINITIONS = {
    "Stamp": text("date-time"),
    "Event": {
        "properties": {
            "at": text("date-time"),
            "date": text("date"),
            "uuid": text("uuid"),
            "bytes": text("byte"),
            "link": text("uri"),
            "maybe": {**text("date-time"), "type": ["string", "null"]},
            "days": {"type": "array", "items": text("date")},
            "ids": {"type": "object", "additionalProperties": text("uuid")},
            "either": {"oneOf": [{"type": "integer"}, text("date-time")]},
            "named": {"$ref": "#/$defs/Stamp"},
            "short": {**text("byte"), "maxLength": 4},
        }
    },
}


@pytest.fixture(scope="module")
def typed(from_schemas):
    return from_schemas(DEFINITIONS, formats=True)


@pytest.fixture(scope="module")
def plain(from_schemas):
    return from_schemas(DEFINITIONS)


NOON = datetime(2025, 1, 2, 12, tzinfo=UTC)
FIELDS = {
    "at": NOON,
    "date": date(2025, 1, 2),
    "uuid": UUID(ID),
    "bytes": b"\xfb\xff",
    "maybe": NOON,
    "days": [date(2025, 1, 2)],
    "ids": {"a": UUID(ID)},
    "either": NOON,
    "named": NOON,
}
DATA = {
    "at": "2025-01-02T12:00:00Z",
    "date": "2025-01-02",
    "uuid": ID,
    "bytes": "+/8=",
    "maybe": "2025-01-02T12:00:00Z",
    "days": ["2025-01-02"],
    "ids": {"a": ID},
    "either": "2025-01-02T12:00:00Z",
    "named": "2025-01-02T12:00:00Z",
}


def test_formats_are_read_as_their_classes(typed):
    event = typed.decode(typed.Event, DATA)
    assert event == typed.Event(**FIELDS) == TypeAdapter(typed.Event).validate_python(DATA)
    assert type(event.at) is datetime
    assert TypeAdapter(typed.Event).dump_python(event, mode="json") == DATA
    assert typed.dumps(typed.decode(typed.Stamp, DATA["at"])) == json.dumps(DATA["at"])
    assert typed.decode(typed.Event, {"either": 5, "link": "a:b"}).either == 5


def test_annotations_name_the_classes(typed):
    hints = typing.get_type_hints(typed.Event)
    assert (hints["date"], hints["uuid"], hints["bytes"]) == (
        date | None,
        UUID | None,
        bytes | None,
    )
    assert (hints["days"], hints["either"]) == (list[date] | None, int | datetime | None)
    assert (hints["named"], hints["link"]) == (datetime | None, str | None)


def test_an_encoder_takes_the_classes_with_or_without_the_setting(typed, plain):
    for wire in (typed, plain):
        event = wire.Event(**FIELDS)
        assert wire.encode(event) == json.loads(wire.dumps(event)) == DATA
    assert plain.decode(plain.Event, DATA).at == DATA["at"]


@pytest.mark.parametrize(
    ("key", "written", "value"),
    [
        ("at", "2025-01-02T12:00:00+00:00", NOON),
        ("at", "2025-01-02t12:00:00.000z", NOON),
        ("at", "2025-01-02T12:00:00.000000999-00:00", NOON),
        ("at", "2025-01-02 13:00:00+01:00", NOON),
        ("at", "2025-01-02T12:00:00", NOON.replace(tzinfo=None)),
        ("at", "2016-12-31T23:59:60Z", datetime(2016, 12, 31, 23, 59, 59, tzinfo=UTC)),
        ("date", "20250102", date(2025, 1, 2)),
        ("uuid", ID.upper(), UUID(ID)),
        ("bytes", "-_8", b"\xfb\xff"),
        ("bytes", "+/9=\n", b"\xfb\xff"),
    ],
)
def test_a_value_is_written_as_it_came(typed, key, written, value):
    event = typed.decode(typed.Event, {key: written})
    assert getattr(event, key) == value
    for twin in (event, copy.deepcopy(event), pickle.loads(pickle.dumps(event))):
        assert typed.encode(twin) == json.loads(typed.dumps(twin)) == {key: written}


def test_a_changed_value_is_written_afresh(typed):
    event = typed.decode(typed.Event, {"at": "2025-01-02T12:00:00.000+00:00"})
    for changed in (event.at + timedelta(hours=1), event.at.replace(hour=13)):
        assert typed.encode(typed.Event(at=copy.deepcopy(changed))) == {
            "at": "2025-01-02T13:00:00Z"
        }
    moved = event.at.astimezone(timezone(timedelta(hours=2)))
    assert typed.encode(typed.Event(at=moved)) == {"at": "2025-01-02T14:00:00+02:00"}


@pytest.mark.parametrize("key", ["at", "date", "uuid", "bytes", "either"])
def test_text_that_the_class_cannot_hold_is_refused_both_ways(typed, key):
    with pytest.raises(typed.DecodeError, match=rf"\$\.{key}: expected"):
        typed.decode(typed.Event, {key: "s3cret!"})
    with pytest.raises(typed.EncodeError, match=rf"\$\.{key}: ") as caught:
        typed.dumps(typed.Event(**{key: "s3cret!"}))
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    "fields",
    [{"at": NOON.replace(tzinfo=None)}, {"at": NOON.date()}, {"date": NOON}, {"link": NOON}],
)
def test_a_value_that_would_lose_something_is_refused(typed, plain, fields):
    for wire in (typed, plain):
        with pytest.raises(wire.EncodeError) as caught:
            wire.dumps(wire.Event(**fields))
        assert caught.value.path == f"$.{next(iter(fields))}"


def test_constraints_apply_to_the_text(typed):
    assert typed.decode(typed.Event, {"short": "YWJj"}, strict=True).short == b"abc"
    with pytest.raises(typed.DecodeError, match="at most 4 characters"):
        typed.decode(typed.Event, {"short": "YWJjZA=="}, strict=True)
