"""The generated package as its users call it."""

import collections
import copy
import dataclasses
import json
import pickle
import typing
import weakref

import pytest

from tests.support.corpus import same_json

DELTA = {"type": "chat/delta", "turnId": "t1", "partId": "p1", "content": "hi"}
ENVELOPE = {"channel": "ahp-chat:/c", "serverSeq": 7, "action": DELTA}


@pytest.mark.parametrize(
    "dress",
    [str, str.encode, lambda t: f" {t}\n", lambda t: f"\ufeff{t}".encode()],
    ids=["text", "bytes", "spaced", "marked"],
)
def test_loads_then_match(ahp, dress):
    envelope = ahp.loads(ahp.ActionEnvelope, dress(json.dumps(ENVELOPE)))
    match envelope.action:
        case ahp.ChatDeltaAction(content=text):
            assert text == "hi"
        case other:
            pytest.fail(f"decoded to {other}")
    assert same_json(ahp.encode(envelope), ENVELOPE)


def test_the_tag_is_filled_in(ahp):
    action = ahp.ChatDeltaAction(turn_id="t1", part_id="p1", content="hi")
    assert same_json(ahp.encode(action), DELTA)
    assert action.type == ahp.ActionType.CHAT_DELTA


def test_a_type_is_found_by_name_by_union_and_inside_containers(ahp):
    action = ahp.decode(ahp.ChatDeltaAction, DELTA)
    assert ahp.decode("StateAction", DELTA) == ahp.decode(ahp.StateAction, DELTA) == action
    assert ahp.decode(list[ahp.StateAction | None], [DELTA, None]) == [action, None]
    assert ahp.decode(dict[str, ahp.ChatDeltaAction], {"a": DELTA}) == {"a": action}
    assert ahp.decode(ahp.Icon | ahp.ChatDeltaAction, DELTA) == action
    assert ahp.decode(None, None) is None


def test_the_first_member_wins_a_tie_whatever_was_decoded_before(models):
    wire = models("export interface A { x: string } export interface B { x: string }")
    assert type(wire.decode(wire.A | wire.B, {"x": ""})) is wire.A
    assert type(wire.decode(wire.B | wire.A, {"x": ""})) is wire.B


def test_a_misspelt_type_is_not_a_decode_error(ahp):
    with pytest.raises(LookupError, match="did you mean 'StateAction'"):
        ahp.decode("StateActoin", DELTA)


def test_an_unknown_action_keeps_its_json(ahp):
    action = ahp.decode("StateAction", {"type": "future/thing", "n": [1]})
    assert action == ahp.UnknownStateAction({"type": "future/thing", "n": [1]})
    assert (action.type, action.raw_tag) == (None, "future/thing")
    assert pickle.loads(pickle.dumps(action)) == action


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({**DELTA, "turnId": 7}, "$.action.turnId: expected a string, got a number"),
        ({"type": "chat/delta"}, "$.action.turnId: this required key is missing, and so are"),
        ({**DELTA, "type": 7}, '$.action.type: expected "root/'),
        ([], "$.action: expected an object, got an array"),
        (
            {"type": "root/agentsChanged", "agents": [None]},
            "$.action.agents[0]: expected an object, got null",
        ),
    ],
)
def test_an_error_says_where_what_was_expected_and_what_came(ahp, action, message):
    with pytest.raises(ValueError) as caught:
        ahp.decode(ahp.ActionEnvelope, {**ENVELOPE, "action": action})
    assert isinstance(caught.value, ahp.DecodeError)
    assert str(caught.value).startswith(message)
    assert caught.value.path == message.partition(":")[0]
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


PARTS = """
    export interface Rich { markdown: string }
    export type Part = { kind: "a"; text: string | Rich } | { kind: "b"; first?: 1; last?: string }
    export interface Reply { parts: Part[] }
"""


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("a", "$.parts[1]: expected an object, got a string"),
        ({}, '$.parts[1].kind: this required key is missing; it must be "a" or "b"'),
        ({"kind": []}, '$.parts[1].kind: expected "a" or "b", got an array'),
        ({"kind": "a"}, "$.parts[1].text: this required key is missing"),
        ({"kind": "a", "text": 1}, "$.parts[1].text: expected a string or an object, got a number"),
        ({"kind": "a", "text": {"markdown": 1}}, "$.parts[1].text.markdown: expected a string"),
        ({"kind": "b", "first": 1, "last": 1}, "$.parts[1].last: expected a string"),
        ({"kind": "b", "first": None, "last": 1}, "$.parts[1].last: expected a string"),
    ],
)
def test_the_shortcuts_for_unions_and_optional_keys_locate_errors(models, part, message):
    wire = models(PARTS)
    with pytest.raises(wire.DecodeError) as caught:
        wire.decode(wire.Reply, {"parts": [{"kind": "b"}, part]})
    assert str(caught.value).startswith(message)


def test_the_shortcuts_accept_what_the_long_way_does(models):
    wire = models(PARTS)
    rich = collections.OrderedDict(kind="a", text=collections.OrderedDict(markdown="m"))
    parts = [rich, {"kind": "new"}, {"kind": "b", "first": None, "last": "z", "new": 1}]
    reply = wire.decode(wire.Reply, {"parts": parts})
    assert reply == wire.decode(wire.Reply, {"parts": tuple(parts)})
    assert reply.parts[0].text == wire.Rich(markdown="m")
    assert wire.encode(reply) == {"parts": parts}


def test_an_odd_key_is_quoted_in_a_path(models):
    wire = models("export type Rows = Record<string, [string, number]>")
    with pytest.raises(wire.DecodeError) as caught:
        wire.decode("Rows", {"a.b": ["x", "y"]})
    assert caught.value.path == '$["a.b"][1]'


@pytest.mark.parametrize(
    "text",
    ["", "{", "1 2", "NaN", '{"a":-Infinity}', "1e" + "9" * 30, b"\xff", "[" * 100_000],
    ids=lambda text: repr(text[:16]),
)
def test_text_that_cannot_be_written_back_is_a_decode_error(models, text):
    wire = models("export type Anything = unknown")
    with pytest.raises(wire.DecodeError):
        wire.loads("Anything", text)


def test_deep_data_is_a_decode_error(models):
    wire = models("export interface Link { next?: Link }")
    data = {}
    for _ in range(100_000):
        data = {"next": data}
    with pytest.raises(wire.DecodeError, match="too deep"):
        wire.decode(wire.Link, data)


def test_dead_cycles_are_collected_in_a_loop_over_long_frames(ahp):
    class Node:
        pass

    frame = json.dumps({**DELTA, "content": "x" * 110_000})
    alive = weakref.WeakSet()
    for _ in range(2000):
        nodes = [Node() for _ in range(20)]
        nodes[0].cycle = nodes
        alive.add(nodes[0])
        ahp.loads(ahp.StateAction, frame)
    assert len(alive) < 1000


def test_a_lone_surrogate_survives_text_and_bytes(ahp):
    text = ahp.dumps(ahp.decode("StateAction", {**DELTA, "content": "\ud83d"}))
    assert ahp.loads("StateAction", text.encode()).content == "\ud83d"


def test_unknown_keys_and_nulls_survive_replace_copy_and_pickle(ahp):
    data = {"src": "a", "theme": None, "new": {"deep": [None]}}
    icon = ahp.decode(ahp.Icon, data)
    assert icon.theme is None
    for twin in (copy.copy(icon), copy.deepcopy(icon), pickle.loads(pickle.dumps(icon))):
        assert twin == icon
        assert same_json(ahp.encode(twin), data)
    assert ahp.encode(dataclasses.replace(icon, src="b")) == {**data, "src": "b"}


def test_a_value_replaces_a_null_that_came(ahp):
    icon = ahp.decode(ahp.Icon, {"src": "a", "theme": None})
    assert icon != ahp.Icon(src="a")
    dark = dataclasses.replace(icon, theme="dark")
    assert dark == ahp.Icon(src="a", theme="dark")
    assert ahp.encode(dark) == {"src": "a", "theme": "dark"}


def test_three_states(models):
    wire = models("export interface Patch { name?: string | null }")
    assert wire.Patch().name is wire.UNSET
    assert wire.encode(wire.Patch()) == {}
    cleared = wire.decode(wire.Patch, {"name": None, "new": 1})
    assert cleared.name is None
    assert wire.encode(dataclasses.replace(cleared, name=wire.UNSET)) == {"new": 1}


def test_secrets_stay_out_of_repr_and_errors(models):
    wire = models("""
        export interface Login { user: string; token?: string; /** @sensitive */ pin?: number }
        export interface Ping { kind: "ping"; params?: unknown }
        export type Call = Ping | { kind: "pong" }
    """)
    login = wire.decode(wire.Login, {"user": "u", "token": "hush", "pin": 1234})
    assert repr(login) == "Login(user='u', token='***', pin='***')"
    assert wire.encode(login)["token"] == "hush"
    for kind in ("ping", "pong", "new"):
        assert "hush" not in repr(
            wire.decode("Call", {"kind": kind, "params": [{"token": "hush"}]})
        )
    with pytest.raises(wire.DecodeError) as caught:
        wire.decode(wire.Login, {"user": "u", "pin": "hush"})
    assert "hush" not in str(caught.value)


def test_a_subclass_encodes_as_its_model(ahp):
    class Mine(ahp.ChatDeltaAction):
        pass

    assert ahp.encode(Mine(turn_id="t1", part_id="p1", content="hi")) == DELTA


def test_a_model_may_stand_in_an_untyped_field(ahp):
    request = ahp.JsonRpcRequest(id=1, method="m", params=ahp.Icon(src="a"))
    assert ahp.encode(request)["params"] == {"src": "a"}


def test_a_wrong_object_in_a_model_is_a_type_error(ahp):
    with pytest.raises(TypeError, match="dict stands for a model"):
        ahp.encode(ahp.TextSelection(range={}))
    with pytest.raises(TypeError, match="cannot encode a set"):
        ahp.encode([{1}])


def test_decoding_leaves_a_default_dict_alone(ahp):
    data = collections.defaultdict(str)
    with pytest.raises(ahp.DecodeError):
        ahp.decode(ahp.Icon, data)
    assert data == {}


def test_type_hints_resolve_for_every_model(ahp):
    classes = [getattr(ahp, name) for name in ahp.__all__]
    models = [each for each in classes if isinstance(each, type) and dataclasses.is_dataclass(each)]
    assert all(map(typing.get_type_hints, models))
    assert typing.get_type_hints(ahp.ActionEnvelope)["action"] == ahp.StateAction


def test_modules_follow_the_source_folders(ahp):
    assert ahp.chat.ChatDeltaAction is ahp.ChatDeltaAction
    assert ahp.ResourceWatchState.__module__.endswith(".resource_watch")
