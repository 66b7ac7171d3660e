"""The design's 25 cases by number. Cases 1 to 24 are fixtures, which other targets run too."""

import json

import pytest

import ahp_types as ahp
from ahp_client import is_canvas_schema_within_limits, reduce
from tests.client.canvas.support import nested, wide
from tests.support.corpus import OWN_FIXTURES, same_json, state_type

FIXTURES = {
    1: ["reducers/canvas-becoming-ready-brings-the-actions"],
    2: ["reducers/canvas-failing-leaves-no-trace-of-the-actions"],
    3: ["reducers/canvas-trust-is-replaced-whole"],
    4: ["reducers/canvas-incarnation-changes-and-the-identity-stays"],
    5: ["reducers/canvas-revision-is-copied-and-not-counted"],
    6: ["reducers/canvas-second-icon-replaces-the-first"],
    7: ["reducers/canvas-null-removes-the-icon"],
    8: ["reducers/canvas-removing-no-icon-still-takes-the-revision"],
    9: ["reducers/canvas-equal-and-lower-revisions-are-stale"],
    10: ["reducers/canvas-late-incarnation-does-not-come-back"],
    11: ["reducers/canvas-all-fields-share-one-revision"],
    12: ["reducers/canvas-unknown-action-does-not-take-the-revision"],
    13: [
        "reducers/session-first-canvas-makes-the-list",
        "reducers/session-new-canvas-goes-last-whatever-its-revision",
    ],
    14: ["reducers/session-newer-canvas-replaces-its-entry-whole"],
    15: ["reducers/session-stale-canvas-is-ignored"],
    16: [
        "reducers/session-removing-a-canvas-leaves-the-others",
        "reducers/session-removing-the-last-canvas-leaves-an-empty-list",
    ],
    17: [
        "reducers/session-removing-an-unlisted-canvas-does-nothing",
        "reducers/session-removing-a-canvas-makes-no-list",
    ],
    18: ["reducers/session-removed-canvas-can-return-at-a-lower-revision"],
    19: ["round-trips/037-canvas-icon-null"],
    20: ["round-trips/039-snapshot-canvas"],
    21: [
        f"refusals/canvas-{fault}-{route}"
        for fault in ("icon-missing", "revision-missing", "revision-null")
        for route in ("directly", "as-an-action")
    ],
    22: [
        "round-trips/040-canvas-unknown-variants",
        "round-trips/041-canvas-entry-unknown-availability",
    ],
    23: [
        "round-trips/042-canvas-client-capability",
        "round-trips/043-canvas-client-capability-absent",
        "round-trips/044-canvas-host-capability",
        "round-trips/045-canvas-host-capability-absent",
        "round-trips/046-canvas-list-empty",
    ],
    24: ["round-trips/047-canvas-set-from-a-package"],
}

CASE_25 = {
    "no properties": ({"type": "object"}, True),
    "64 keys": (wide(64), True),
    "four maps": (nested(4), True),
    "65 keys": (wide(65), False),
    "65 keys in a nested map": (nested(1, wide(65)), False),
    "five maps": (nested(5), False),
    "an empty fifth map": (nested(4, wide(0)), False),
    "65 keys under items": (nested(1, {"type": "array", "items": wide(65)}), True),
}


def read(name):
    return json.loads((OWN_FIXTURES / f"{name}.json").read_bytes())


@pytest.mark.parametrize(("number", "name"), [(n, x) for n in range(1, 25) for x in FIXTURES[n]])
def test_case(number, name):
    fixture = read(name)
    if name.startswith("reducers/"):
        state = ahp.decode(state_type(fixture["reducer"]), fixture["initial"])
        for action in fixture["actions"]:
            state = reduce(state, ahp.decode("StateAction", action))
        assert same_json(ahp.encode(state), fixture["expected"])
    elif name.startswith("round-trips/"):
        written = ahp.dumps(ahp.decode(fixture["type"], fixture["input"]))
        assert same_json(json.loads(written), fixture["input"])
    else:
        with pytest.raises(ahp.DecodeError, match=r"icon|revision"):
            ahp.decode(fixture["type"], fixture["input"])


def test_case_20_gives_a_canvas_state():
    snapshot = ahp.decode(ahp.Snapshot, read(*FIXTURES[20])["input"])
    assert isinstance(snapshot.state, ahp.CanvasState)


@pytest.mark.parametrize("name", CASE_25)
def test_case_25(name):
    schema, expected = CASE_25[name]
    assert is_canvas_schema_within_limits(schema) is expected
    for model in (ahp.CanvasActionDeclarationInputSchema, ahp.CanvasTypeDeclarationOpenInputSchema):
        assert is_canvas_schema_within_limits(ahp.decode(model, schema)) is expected
