"""Real AHP payloads decode to the right classes and encode to the same JSON."""

import dataclasses
import json

import pytest

from tests.support import corpus
from tests.support.corpus import same_json

OWN_FIXTURES = corpus.read_fixtures(corpus.OWN_FIXTURES / "round-trips")


def walk(value, ahp):
    yield value
    if isinstance(value, ahp.WireModel):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item, ahp)


def assert_round_trips(ahp, payload):
    model = ahp.decode(payload.type, payload.value)
    assert same_json(ahp.encode(model), payload.value), payload.label
    assert ahp.loads(payload.type, ahp.dumps(model)) == model, payload.label
    declared = getattr(ahp, payload.type)
    assert isinstance(model, declared), payload.label
    return model


@pytest.mark.parametrize("name", OWN_FIXTURES)
def test_our_round_trip_fixtures(ahp, name):
    fixture = OWN_FIXTURES[name]
    expected = fixture.get("preservedOutput", fixture["acceptableOutputs"][0])
    assert same_json(ahp.encode(ahp.decode(fixture["type"], fixture["input"])), expected)


@pytest.mark.parametrize("payload", corpus.refused_payloads(), ids=lambda each: each.label)
def test_our_refusals(ahp, payload):
    with pytest.raises(ahp.DecodeError):
        ahp.decode(payload.type, payload.value)


def test_our_snapshot_fixtures_find_their_class(ahp):
    snapshots = [each for each in OWN_FIXTURES.values() if each["name"].startswith("snapshot-")]
    assert len(snapshots) == 11
    for fixture in snapshots:
        channel = fixture["name"].removeprefix("snapshot-").title().replace("-", "")
        assert type(ahp.decode(ahp.Snapshot, fixture["input"]).state).__name__ == f"{channel}State"


def test_upstream_round_trip_fixtures(ahp, shared):
    fixtures = corpus.read_fixtures(corpus.UPSTREAM / "round-trips")
    assert len(fixtures) == 39
    for name, fixture in fixtures.items():
        model = assert_round_trips(ahp, corpus.Payload(name, fixture["type"], fixture["input"]))
        expected = fixture.get("preservedOutput", fixture["acceptableOutputs"][0])
        assert same_json(ahp.encode(model), expected), name


def test_states_and_actions_of_the_reducer_fixtures(ahp, shared):
    actions = json.loads((corpus.UPSTREAM / "tables.json").read_bytes())["actions"]
    payloads = corpus.reducer_payloads()
    assert len({payload.label.partition(":")[0] for payload in payloads}) == 248
    for payload in payloads:
        model = assert_round_trips(ahp, payload)
        if payload.type == "StateAction":
            known = actions.get(payload.value["type"], {"interfaces": ["UnknownStateAction"]})
            assert type(model).__name__ in known["interfaces"], payload.label


def test_what_the_real_host_sent_is_all_understood(ahp, shared):
    states = set()
    for payload in corpus.trace_payloads():
        for part in walk(assert_round_trips(ahp, payload), ahp):
            assert not isinstance(part, ahp.UnknownVariant), payload.label
            if isinstance(part, ahp.Snapshot):
                states.add(type(part.state).__name__)
                if part.resource.startswith(("ahp-root:", "ahp-chat:")):
                    assert type(part.state).__name__.lower().startswith(part.resource[4:8])
    assert states == {
        f"{channel}State"
        for channel in (
            *("Root", "Session", "Chat", "Terminal", "Changeset", "Annotations"),
            *("ResourceWatch", "Automation", "AutomationRun"),
        )
    }


def test_the_hosts_resource_read_lacks_its_channel(ahp, shared):
    request = next(
        entry["frame"]
        for entry in corpus.read_trace()
        if entry["dir"] == "in" and entry["frame"].get("method") == "resourceRead"
    )
    with pytest.raises(ahp.DecodeError) as caught:
        ahp.decode(ahp.ResourceReadParams, request["params"])
    assert caught.value.path == "$.channel"


def test_snapshots_of_fixture_states_find_their_class(ahp, shared):
    for payload in corpus.reducer_payloads():
        if payload.type != "StateAction":
            snapshot = {"resource": "x:", "fromSeq": 0, "state": payload.value}
            assert type(ahp.decode(ahp.Snapshot, snapshot).state).__name__ == payload.type


def test_tables_agree_with_upstream(ahp, shared):
    tables = json.loads((corpus.UPSTREAM / "tables.json").read_bytes())
    for tag, action in tables["actions"].items():
        assert (tag in ahp.CLIENT_DISPATCHABLE) == action["clientDispatchable"]
        assert ahp.INTRODUCED_IN[tag] == action["introducedIn"]
        assert [each.__name__ for each in ahp.ACTION_TYPES[tag]] == action["interfaces"]
    for name, method in tables["methods"]["CommandMap"].items():
        assert ahp.COMMAND_MAP[name].params is getattr(ahp, method["params"])
        assert ahp.COMMAND_MAP[name].result is getattr(ahp, method["result"], None)
    codes = {code: name for each in tables["errorCodes"].values() for name, code in each.items()}
    assert codes == ahp.ERROR_CODES


def test_tables(ahp):
    ping = ahp.WireMethod("ping", ahp.PingParams, None, is_read_only=True)
    assert ahp.COMMAND_MAP["ping"] == ping
    assert ahp.SERVER_NOTIFICATION_MAP["action"].is_notification
    assert ahp.ERROR_DATA[ahp.AhpErrorCodes.AUTH_REQUIRED] is ahp.AuthRequiredErrorData
    assert "chat/turnStarted" in ahp.CLIENT_DISPATCHABLE
    assert "chat/delta" not in ahp.CLIENT_DISPATCHABLE
