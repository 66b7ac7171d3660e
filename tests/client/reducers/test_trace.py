"""A recording of VS Code's agent host, folded and compared with the host's own last snapshots."""

from ahp_client.reducers import reduce
from ahp_types import ActionEnvelope, Snapshot, decode, encode
from tests.client.reducers.support import differences
from tests.support.corpus import read_trace

WORKING_CLIENT = (8, 9)
OBSERVER = (10,)


def received(connections):
    for entry in read_trace():
        if entry["conn"] not in connections or entry["dir"] != "in":
            continue
        frame = entry["frame"]
        if frame.get("method") == "action":
            yield decode(ActionEnvelope, frame["params"])
        elif isinstance(result := frame.get("result"), dict):
            snapshots = (
                [result["snapshot"]] if "snapshot" in result else result.get("snapshots", [])
            )
            yield from (decode(Snapshot, each) for each in snapshots)
            yield from (decode(ActionEnvelope, each) for each in result.get("actions", []))


def fold(connections):
    states, since = {}, {}
    for message in received(connections):
        if isinstance(message, Snapshot):
            states[message.resource], since[message.resource] = message.state, message.from_seq
        elif message.rejection_reason is None and message.server_seq > since[message.channel]:
            states[message.channel] = reduce(states[message.channel], message.action)
    return states


def test_the_trace_folds_to_the_hosts_snapshots(shared):
    ours, hosts = fold(WORKING_CLIENT), fold(OBSERVER)
    assert ours.keys() == hosts.keys()
    found = {
        type(state).__name__: differences(encode(state), encode(hosts[channel]))
        for channel, state in ours.items()
    }
    # The host changes these four fields without sending an action for them.
    assert found == {
        "RootState": [],
        "TerminalState": [],
        "ResourceWatchState": [],
        "SessionState": [".chats[0].modifiedAt", ".status"],
        "ChatState": [".modifiedAt"],
        "AnnotationsState": [],
        "ChangesetState": [],
        "AutomationState": ["._meta"],
        "AutomationRunState": [],
    }
