"""A constant or a key that points to one member chooses it, and a bad body is then refused."""

import json

import pytest

from tests.passes.loading import Loaded
from tests.support.packages import build_package

SOURCE = """
export interface Call { jsonrpc: "2.0"; id: string | number[]; method: string }
export interface Note { jsonrpc: "2.0"; method: string }
export type Message = Call | Note;

export interface Done { resultType: string; content: { text: string }[] }
export interface Waiting { resultType: string; state?: string }
export type Outcome = Waiting | Done;

export interface Known { kind: "known"; size: number }
export interface Other { kind: string }
export interface Unlike { kind: string; colour: string }
export type Thing = Known | Other;
export type Rivals = Known | Unlike;

export interface Free { note?: string }
export type Loose = Free | Done;
"""


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catch_alls")
    (folder / "a.ts").write_text(SOURCE)
    return build_package([folder / "a.ts"], folder)


@pytest.mark.parametrize(
    ("type_", "value", "member"),
    [
        ("Message", {"jsonrpc": "2.0", "id": "1", "method": "m"}, "Call"),
        ("Message", {"jsonrpc": "2.0", "method": "m", "more": 1}, "Note"),
        ("Outcome", {"resultType": "complete", "content": []}, "Done"),
        ("Outcome", {"resultType": "input_required"}, "Waiting"),
        ("Thing", {"kind": "new", "size": "any"}, "Other"),
        ("Rivals", {"kind": "known", "colour": "red"}, "Unlike"),
        ("Loose", {"content": 7}, "Free"),
    ],
)
def test_a_good_message_is_its_own_member(wire, type_, value, member):
    model = wire.decode(type_, value)
    assert (type(model).__name__, wire.encode(model)) == (member, value)


@pytest.mark.parametrize(
    ("type_", "value", "place"),
    [
        ("Message", {"jsonrpc": "2.0", "id": 1.5, "method": "m"}, "id"),
        ("Outcome", {"resultType": "complete", "content": [{"text": 7}]}, "text"),
        ("Thing", {"kind": "known", "size": "big"}, "size"),
    ],
)
def test_a_malformed_one_is_refused(wire, type_, value, place):
    with pytest.raises(wire.DecodeError, match=place):
        wire.loads(type_, json.dumps(value))


def test_members_that_nothing_tells_apart_get_a_warning(tmp_path):
    source = """
    export interface Labeled { event: string; label: { name: string } }
    export interface Unlabeled { event: string; label: { name: string } }
    export interface Renamed { event: string; label: { name: number } }
    export type Event = Labeled | Unlabeled | Renamed;
    """
    assert Loaded(tmp_path, source).warnings == [
        "nothing tells `Unlabeled` from `Labeled` in `Event`"
    ]
    constants = {"Labeled.event": '"labeled"', "Unlabeled.event": '"unlabeled"'}
    assert Loaded(tmp_path, source, overrides=constants).warnings == []
