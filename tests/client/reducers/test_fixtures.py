"""Upstream's reducer fixtures and our own, which share one format."""

import copy

import pytest

from ahp_client.reducers import _parts, reduce
from ahp_types import ACTION_TYPES, decode, encode
from tests.client import scripts
from tests.client.reducers.support import WITHOUT_EFFECT, without_nulls
from tests.support.corpus import OWN_FIXTURES, UPSTREAM, read_fixtures, same_json, state_type

OURS = read_fixtures(OWN_FIXTURES / "reducers")
THEIRS = read_fixtures(UPSTREAM / "reducers")


def steps(fixture):
    """Each action with the states around it, having checked that nothing was changed in place."""
    state = decode(state_type(fixture["reducer"]), copy.deepcopy(fixture["initial"]))
    for raw in fixture["actions"]:
        action = decode("StateAction", copy.deepcopy(raw))
        before = copy.deepcopy(encode(state))
        reduced = reduce(state, action)
        assert same_json(encode(state), before)
        assert same_json(encode(action), raw)
        assert (reduced is state) == same_json(encode(reduced), before)
        yield state, raw["type"], reduced
        state = reduced


def final_state(fixture):
    *_, (_, _, state) = steps(fixture)
    assert state == decode(type(state), encode(state)), "a value has the wrong model class"
    return encode(state)


@pytest.mark.parametrize("name", OURS)
def test_our_fixture(name):
    state, expected = final_state(OURS[name]), OURS[name]["expected"]
    assert state == expected
    assert same_json(state, expected)


@pytest.mark.parametrize("name", THEIRS)
def test_upstream_fixture(name):
    # Upstream writes null for a key that is absent.
    state, expected = map(without_nulls, (final_state(THEIRS[name]), THEIRS[name]["expected"]))
    assert state == expected
    assert same_json(state, expected)


@pytest.mark.parametrize("chunk", [1, 2])
def test_the_index_of_a_long_turn_changes_no_result(monkeypatch, chunk):
    fixtures = [each for each in (OURS | THEIRS).values() if each["reducer"] == "chat"]
    expected = [final_state(each) for each in fixtures]
    monkeypatch.setattr(_parts, "_FEW", 0)
    monkeypatch.setattr(_parts, "_CHUNK", chunk)
    assert [final_state(each) for each in fixtures] == expected


def test_two_futures_of_one_long_turn_stay_apart():
    def added(state, part_id):
        return reduce(state, scripts.reply("t1", [part_id], part_id)[0])

    def texts(state):
        delta = scripts.reply("t1", ["", "!"], "left")[1]
        return [part.content for part in reduce(state, delta).active_turn.response_parts[299:]]

    raw = {"resource": "c", "title": "", "status": 1, "modifiedAt": "", "turns": []}
    state = reduce(decode("ChatState", raw), scripts.start_turn())
    for number in range(300):
        state = added(state, str(number))
    left, right = added(state, "left"), added(state, "right")
    assert [texts(each) for each in (state, left, right)] == [
        ["299"],
        ["299", "left!"],
        ["299", "right"],
    ]
    assert copy.deepcopy(left) == left == decode("ChatState", encode(left))


def test_all_of_upstreams_fixtures_are_there(shared):
    assert len(THEIRS) == 248


def test_our_fixtures_show_the_effect_of_every_action():
    taken = [step for fixture in OURS.values() for step in steps(fixture)]
    assert {action for _, action, _ in taken} >= ACTION_TYPES.keys()
    effective = {action for before, action, after in taken if after is not before}
    assert effective == ACTION_TYPES.keys() - WITHOUT_EFFECT
