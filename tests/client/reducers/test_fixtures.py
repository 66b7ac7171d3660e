"""Upstream's reducer fixtures and our own, which share one format."""

import copy

import pytest

from ahp_client.reducers import reduce
from ahp_types import ACTION_TYPES, decode, encode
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


def test_all_of_upstreams_fixtures_are_there(shared):
    assert len(THEIRS) == 248


def test_our_fixtures_show_the_effect_of_every_action():
    taken = [step for fixture in OURS.values() for step in steps(fixture)]
    assert {action for _, action, _ in taken} >= ACTION_TYPES.keys()
    effective = {action for before, action, after in taken if after is not before}
    assert effective == ACTION_TYPES.keys() - WITHOUT_EFFECT
