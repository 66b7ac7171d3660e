"""What `reduce` promises beyond the fixtures: coverage, cost, and behaviour on odd input."""

import dataclasses
import typing

import pytest

import ahp_types as ahp
from ahp_client import reducers
from ahp_client.reducers import ChannelState, reduce
from ahp_types import decode, encode

MESSAGE = {"text": "Bake a loaf", "origin": {"kind": "user"}}
EARLIER = "2031-01-01T00:00:00.000Z"
CALL = {"toolCallId": "call", "toolName": "weigh", "displayName": "Weigh"}
TEXT_PARTS = [
    {"kind": "markdown", "id": "text", "content": ""},
    {"kind": "reasoning", "id": "why", "content": ""},
    {"kind": "toolCall", "toolCall": CALL | {"status": "streaming"}},
]
DELTAS = [
    {"type": "chat/delta", "partId": "text"},
    {"type": "chat/reasoning", "partId": "why"},
    {"type": "chat/toolCallDelta", "toolCallId": "call"},
]
END = {"type": "chat/turnComplete", "turnId": "turn", "duration": 1500}


def chat(*parts, started_at=EARLIER, **fields):
    turn = {"id": "turn", "startedAt": started_at, "message": MESSAGE, "responseParts": list(parts)}
    plain = {"resource": "c", "title": "", "status": 8, "modifiedAt": EARLIER, "turns": []}
    return decode(ahp.ChatState, plain | {"activeTurn": turn} | fields)


def session(**fields):
    plain = {"provider": "p", "title": "", "status": 1, "lifecycle": "ready"}
    return decode(ahp.SessionState, plain | {"activeClients": [], "chats": []} | fields)


def fold(state, *actions):
    for action in actions:
        state = reduce(state, decode("StateAction", action))
    return state


def test_every_action_has_a_handler():
    assert reducers._HANDLERS.keys() == ahp.ACTION_TYPES.keys()


def test_every_state_in_a_snapshot_has_a_reducer():
    states = set(typing.get_args(typing.get_type_hints(ahp.Snapshot)["state"]))
    assert states == set(typing.get_args(ChannelState))
    reduced = {handler.state_class for handler in reducers._HANDLERS.values()}
    assert states - reduced == {ahp.UnknownSnapshotState}


def test_json_in_place_of_a_model_is_named():
    with pytest.raises(TypeError, match=r"an action .* not dict"):
        reduce(chat(), END)
    with pytest.raises(TypeError, match=r"a channel's state .* not dict"):
        reduce(encode(chat()), decode("StateAction", END))


def test_a_subclass_keeps_its_class_and_fields():
    @dataclasses.dataclass(kw_only=True)
    class Labelled(ahp.RootState):
        label: str

    state = Labelled(
        agents=[],
        active_sessions=None,
        terminals=None,
        config=None,
        meta=None,
        extra_fields=None,
        label="mine",
    )
    reduced = reduce(state, ahp.RootActiveSessionsChangedAction(active_sessions=2))
    assert (type(reduced), reduced.label, reduced.active_sessions) == (Labelled, "mine", 2)


class Untouchable:
    """Stands for a history that cannot be read, copied, measured or compared without an error."""

    def __bool__(self):
        raise AssertionError("the finished turns were looked at")

    def __eq__(self, other):
        return bool(self)


@pytest.mark.parametrize("delta", DELTAS, ids=lambda delta: delta["type"])
def test_a_delta_never_touches_finished_turns_or_other_parts(delta):
    state = dataclasses.replace(chat(*TEXT_PARTS), turns=Untouchable())
    reduced = fold(state, delta | {"turnId": "turn", "content": "word"})
    assert reduced.turns is state.turns
    pairs = zip(state.active_turn.response_parts, reduced.active_turn.response_parts, strict=True)
    assert [old is not new for old, new in pairs] == [each is delta for each in DELTAS]


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["a\ud83c", "\udf5eb"], "a🍞b"),
        (["\ud83c", "", "\udf5e\ud83c", "\udf5e"], "🍞🍞"),
        (["\udbff", "\udfff"], "\U0010ffff"),
        (["\ud83c", "x"], "\ud83cx"),
        (["\udf5e", "\ud83c"], "\udf5e\ud83c"),
        (["🍞", "\udf5e"], "🍞\udf5e"),
    ],
    ids=ascii,
)
def test_only_the_two_halves_of_a_character_are_joined(pieces, text):
    deltas = [each | {"turnId": "turn", "content": piece} for piece in pieces for each in DELTAS]
    answer, reasoning, call = fold(chat(*TEXT_PARTS), *deltas).active_turn.response_parts
    assert [answer.content, reasoning.content, call.tool_call.partial_input] == [text] * 3


@pytest.mark.parametrize(
    ("started_at", "duration", "modified_at"),
    [
        ("2032-02-28T23:59:59Z", 1500, "2032-02-29T00:00:00.500Z"),
        ("2031-05-06T07:08:09.987654+05:30", 0.9, "2031-05-06T01:38:09.987Z"),
        ("2031-05-06T07:08", 0, "2031-05-06T07:08:00.000Z"),
        ("9999-12-31T23:59:59.999Z", 1, "+010000-01-01T00:00:00.000Z"),
        ("after breakfast", 1, EARLIER),
        ("", 1, EARLIER),
        ("2031-05-06T07:08:09Z", 10**400, EARLIER),
        ("2031-05-06T07:08:09Z", 1e308, EARLIER),
    ],
    ids=lambda value: str(value)[:32],
)
def test_a_turn_ends_whatever_its_times(started_at, duration, modified_at):
    ended = fold(chat(started_at=started_at), END | {"duration": duration})
    assert (ended.active_turn, len(ended.turns), ended.modified_at) == (None, 1, modified_at)


def test_a_null_stays_until_its_field_is_written():
    state = session(activity=None, defaultChat=None)
    busy = fold(state, {"type": "session/activityChanged", "activity": "Kneading"})
    idle = fold(busy, {"type": "session/activityChanged"})
    assert encode(idle) == encode(session(defaultChat=None))


def test_a_partial_update_clears_with_null_but_never_breaks_a_required_field():
    summary = {"resource": "c", "title": "Dough", "status": 1, "modifiedAt": EARLIER}
    changes = {"title": None, "activity": None, "status": 8, "x-new": None}
    update = {"type": "session/chatUpdated", "chat": "c", "changes": changes}
    [updated] = fold(session(chats=[summary | {"activity": "Rising"}]), update).chats
    assert encode(updated) == summary | {"activity": None, "status": 8, "x-new": None}


def test_a_results_unknown_key_never_breaks_the_call():
    call = CALL | {"status": "running", "invocationMessage": "Weighing", "confirmed": "setting"}
    extras = {"_meta": {"grams": 498}, "toolName": 7, "status": "x-odd", "x-new": 1}
    result = {"success": True, "pastTenseMessage": "Weighed"}
    action = {"type": "chat/toolCallComplete", "turnId": "turn", "toolCallId": "call"}
    state = fold(chat({"kind": "toolCall", "toolCall": call}), action | {"result": result | extras})
    kept = {"status": "completed", "_meta": {"grams": 498}, "x-new": 1}
    assert encode(state.active_turn.response_parts[0].tool_call) == call | result | kept


def test_a_call_in_an_unknown_state_is_cancelled_if_it_can_be():
    calls = [CALL | {"status": "x-proofing"}, {"status": "x-proofing", "toolCallId": "nameless"}]
    [turn] = fold(chat(*({"kind": "toolCall", "toolCall": each} for each in calls)), END).turns
    cancelled = CALL | {"status": "cancelled", "reason": "skipped", "invocationMessage": ""}
    assert [encode(part.tool_call) for part in turn.response_parts] == [cancelled, calls[1]]


@pytest.mark.parametrize("children", [None, 7, "id", [7], [{"type": "skill"}], [{"type": 7}]])
def test_an_unknown_container_may_hold_anything(children):
    state = session(customizations=[{"type": "x-crate", "id": "tins", "children": children}])
    assert fold(state, {"type": "session/customizationRemoved", "id": "fold"}) is state


def test_the_highest_status_bit_stays_unsigned():
    state = fold(session(status=2**31 + 33), {"type": "session/isReadChanged", "isRead": False})
    assert encode(state)["status"] == 2**31 + 1


def test_deep_untyped_data_is_compared_without_recursion():
    def nested():
        value = {}
        for _ in range(5000):
            value = {"in": value}
        return value

    state = dataclasses.replace(session(), meta=nested())
    assert reduce(state, ahp.SessionMetaChangedAction(meta=nested())) is state
