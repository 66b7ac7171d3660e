"""Our reducers against upstream's of 0.9.0 and of 1.2.0, compared after every action.

The comparison is exact, with these exceptions:

1. A null in an optional field means absent. Upstream's types allow no such null and its own fixture
   runner removes them, so they are removed from what the reference gets and from both results.
   The nulls that clear a field in a partial update stay, and so do nulls in untyped data.
2. Where the reference throws on a time that `Date` cannot handle, the sequence ends, and our
   reducer must have ended the turn and kept `modifiedAt`.
3. The npm package has no resource watch reducer, so only fixtures cover that channel's one action.
   The same goes for the seven actions of the draft canvas, which neither version has.
4. The two versions keep steering messages differently, so against 1.2.0 ours are told `one_queue`.
   Untold, they follow 1.2.0 if a waiting message has a `kind`, and otherwise 0.9.0.
5. 0.9.0 gets no field or action of a later version. It would ignore them, and we do not.
"""

import collections
import itertools
import json
import os
import subprocess
from pathlib import Path

import pytest

from ahp_client.reducers import reduce, shows_one_queue
from ahp_types import WireModel, decode, encode
from tests.client.reducers.sequences import UPSTREAM_ACTIONS, Sequences, tag_prefix
from tests.client.reducers.support import WITHOUT_EFFECT, differences
from tests.protocol import canvas_additions
from tests.support.corpus import OWN_FIXTURES, read_fixtures, same_json, state_type
from tests.support.npm import upstream_ahp

pytestmark = pytest.mark.interop

SEED = int(os.environ.get("AHP_REDUCER_SEED", "1"))
LENGTH = 16
SEQUENCES = {
    "root": 100,
    "session": 800,
    "chat": 2500,
    "terminal": 300,
    "changeset": 300,
    "annotations": 300,
    "automation": 100,
    "automationRun": 200,
}
REDUCERS = {"0.9.0": SEQUENCES, "1.2.0": SEQUENCES | {"chatCanvas": 50}}
# For each partial update: where its fields are, and the ones that a null clears.
CLEARED_BY_NULL = {
    "session/chatUpdated": (
        "changes",
        ["activity", "origin", "interactivity", "workingDirectories", "changes", "movable"],
    ),
    "chat/toolCallComplete": ("result", ["content"]),
    "annotations/updated": (None, ["range"]),
}
TOOL_CALL_MOVES = {
    "streaming": ["pending-confirmation", "running"],
    "pending-confirmation": ["running", "cancelled", "completed", "pending-result-confirmation"],
    "running": [
        "pending-confirmation",
        "auth-required",
        "completed",
        "pending-result-confirmation",
    ],
    "auth-required": ["running", "completed"],
    "pending-result-confirmation": ["completed", "cancelled"],
}


def reference(sequences, version="0.9.0"):
    """For each sequence, the state after each action."""
    done = subprocess.run(
        ["node", Path(__file__).with_name("reference.mjs"), upstream_ahp(version)],
        input="".join(json.dumps(each) + "\n" for each in sequences).encode(),
        capture_output=True,
        env=os.environ | {"TZ": "UTC"},
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    return map(json.loads, done.stdout.splitlines())


def forget_nulls(value):
    if isinstance(value, WireModel):
        extras = (value.extra_fields or {}).items()
        declared = dict(value.__slots__).values()
        value.extra_fields = {key: each for key, each in extras if key not in declared}
        forget_nulls([getattr(value, name) for name in value.__slots__])
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            forget_nulls(each)


def normal(type_name, raw):
    """The JSON without the nulls in its optional fields. It must be valid."""
    model = decode(type_name, raw)
    forget_nulls(model)
    return encode(model)


def for_reference(sequence):
    actions = []
    for raw in sequence["actions"]:
        action = normal("StateAction", raw)
        place, keys = CLEARED_BY_NULL.get(raw["type"], (None, []))
        sent, kept = (raw[place], action[place]) if place else (raw, action)
        kept.update({key: None for key in keys if key in sent and sent[key] is None})
        actions.append(action)
    initial = normal(state_type(sequence["reducer"]), sequence["initial"])
    return sequence | {"initial": initial, "actions": actions}


def compare(sequence, expected_states, *, one_queue=False):
    """Yield each step as (JSON before, action, JSON after), having compared it."""
    type_name = state_type(sequence["reducer"])
    pristine = json.dumps(sequence)
    state, before = decode(type_name, sequence["initial"]), sequence["initial"]
    for raw, expected in itertools.zip_longest(sequence["actions"], expected_states):
        action = decode("StateAction", raw)
        reduced = reduce(state, action, one_queue=one_queue)
        after = encode(reduced)
        assert same_json(encode(state), before), raw
        assert same_json(encode(action), raw)
        if expected is None:
            assert reduced.active_turn is None and len(reduced.turns) == len(state.turns) + 1
            assert reduced.modified_at == state.modified_at
            break
        assert not differences(normal(type_name, after), normal(type_name, expected)), (before, raw)
        assert (reduced is state) == same_json(after, before), (before, raw)
        assert reduced == decode(type_name, after), "a value has the wrong model class"
        yield before, raw["type"], after
        state, before = reduced, after
    assert json.dumps(sequence) == pristine


def tool_call_moves(before, after):
    old, new = ((each.get("activeTurn") or {}).get("responseParts", []) for each in (before, after))
    pairs = zip(old, new, strict=False)
    return [(a["toolCall"]["status"], b["toolCall"]["status"]) for a, b in pairs if is_call(a)]


def is_call(part):
    return part["kind"] == "toolCall"


@pytest.mark.parametrize(
    ("version", "reducer"), [(version, name) for version in REDUCERS for name in REDUCERS[version]]
)
def test_random_sequences_agree(protocol, version, reducer):
    source = Sequences(protocol, SEED, version)
    sequences = [source.sequence(reducer, LENGTH) for _ in range(REDUCERS[version][reducer])]
    results = reference(map(for_reference, sequences), version)
    effects, misses, moves = collections.Counter(), collections.Counter(), set()
    for sequence, expected in zip(sequences, results, strict=True):
        for before, action, after in compare(sequence, expected, one_queue=version != "0.9.0"):
            # Even an action that fits no tool call refreshes the status, which proves little.
            is_flag = action in ("chat/isReadChanged", "chat/isArchivedChanged")
            ignored = {"status": None} if reducer == "chat" and not is_flag else {}
            changed = not same_json(before | ignored, after | ignored)
            (effects if changed else misses)[action] += 1
            if action.startswith("chat/toolCall"):
                moves.update(tool_call_moves(before, after))

    print(f"{effects.total()} actions had an effect and {misses.total()} had none")
    print("the rarest effects:", effects.most_common()[-3:])
    own = {name for name in UPSTREAM_ACTIONS[version] if name.startswith(tag_prefix(reducer))}
    assert effects.keys() == own - WITHOUT_EFFECT
    assert {name: count for name, count in effects.items() if count < 10} == {}
    assert misses.keys() - own, "no unknown or foreign action was tried"
    if reducer == "chat":
        assert moves >= {(old, new) for old, news in TOOL_CALL_MOVES.items() for new in news}


@pytest.mark.parametrize("version", REDUCERS)
def test_every_channel_with_a_reference_is_compared(version):
    folders = upstream_ahp(version).glob("channels-*/reducer.js")
    names = {each.parent.name.removeprefix("channels-").replace("-", "") for each in folders}
    assert names == {tag_prefix(name).lower().rstrip("/") for name in REDUCERS[version]}


def queue_steps(protocol):
    """Single actions on waiting messages, each with whether its state shows the newer rule."""
    source = Sequences(protocol, SEED, "1.2.0")
    tags = ("chat/pendingMessageSet", "chat/pendingMessageRemoved", "chat/turnStarted")
    for sequence in (source.sequence("chat", 8) for _ in range(400)):
        shows = shows_one_queue(decode("ChatState", sequence["initial"]))
        for action in sequence["actions"]:
            if action["type"] in tags:
                yield sequence | {"actions": [action]}, shows


@pytest.mark.parametrize(("shown", "version"), [(True, "1.2.0"), (False, "0.9.0")])
def test_the_state_chooses_the_queue_rule(protocol, shown, version):
    steps = [step for step, shows in queue_steps(protocol) if shows == shown]
    pairs = zip(steps, reference(map(for_reference, steps), version), strict=True)
    assert sum(len(list(compare(*pair))) for pair in pairs) > 30


@pytest.mark.parametrize("version", REDUCERS)
def test_the_reference_passes_our_fixtures(version):
    fixtures = [
        fixture
        for name, fixture in read_fixtures(OWN_FIXTURES / "reducers").items()
        if fixture["reducer"] in REDUCERS[version] and not on_canvases(fixture)
        if ("-later-" in name) == (version != "0.9.0")
    ]
    assert fixtures
    for fixture, states in zip(fixtures, reference(fixtures, version), strict=True):
        assert not differences(states[-1], fixture["expected"]), fixture["description"]


def on_canvases(fixture):
    return all(action["type"] in canvas_additions.ACTIONS for action in fixture["actions"])


def test_end_times_agree():
    dates = ["2031", "2031-07", "2032-02-29", "2031-02-31", "1900-03-01", "0000-01-01"]
    dates += ["9999-12-31", "+012345-06-07", "-000001-12-31", "+275760-09-13", "2031-01-32"]
    times = ["T00:00", "T23:59:59.9999", "T24:00", "T24:00:00.0", "T24:00:01", "T23:59:60"]
    starts = dates + [
        date + time + zone
        for date, time, zone in itertools.product(dates, times, ["", "Z", "-03:30", "+0100"])
    ]
    starts += ["2031-05-06t07:08:09z", "2031-05-06 07:08:09Z", "2031-05-06T07:08+24:00", ""]
    sequences = [
        ending(start, duration) for start in starts for duration in (0, 0.5, 1, 10**11, 10**16)
    ]
    pairs = zip(sequences, reference(sequences), strict=True)
    readable = sum(len(list(compare(*pair))) for pair in pairs)
    assert 500 < readable < len(sequences)


def ending(started_at, duration):
    message = {"text": "", "origin": {"kind": "user"}}
    turn = {"id": "t", "startedAt": started_at, "message": message, "responseParts": []}
    chat = {"resource": "c", "title": "", "status": 8, "modifiedAt": "", "turns": []}
    action = {"type": "chat/turnComplete", "turnId": "t", "duration": duration}
    return {"reducer": "chat", "initial": chat | {"activeTurn": turn}, "actions": [action]}
