"""What the generator fills in: a discriminator, and the only value of an enum."""

import pytest

from ahpgen import ir
from ahpgen.pipeline import load_protocol
from tests.python.test_strict import TEXT, record, ref


def only(value):
    return {"enum": [value]}


@pytest.fixture(scope="module")
def wire(from_schemas):
    mapping = {name.lower(): f"#/$defs/{name}" for name in ("Cat", "Dog", "Fish")}
    return from_schemas(
        {
            "Pet": {
                "oneOf": [ref("Cat"), ref("Dog"), ref("Fish")],
                "discriminator": {"propertyName": "petType", "mapping": mapping},
            },
            "Cat": record("petType", "name", petType=TEXT, name=TEXT),
            "Dog": record("petType", petType={"enum": ["cat", "dog"]}),
            "Fish": record(petType=TEXT),
            "Home": record(pet=ref("Pet")),
            "Event": {"oneOf": [ref("Opened"), ref("Closed")]},
            "Opened": record("action", "v", action=only("opened"), v=only("1")),
            "Closed": record("action", "v", action=only("closed"), v=only("1")),
            "Team": record(
                "type",
                "version",
                type=only("Team"),
                version=only(1),
                state=only("active"),
                scopes={"type": "array", "items": only("read")},
                named=ref("Kind"),
            ),
            "Kind": only("a"),
        }
    )


def test_a_discriminator_typed_as_a_string_is_filled_in(wire):
    assert wire.encode(wire.Cat(name="a")) == {"petType": "cat", "name": "a"}
    assert wire.dumps(wire.Home(pet=wire.Dog())) == '{"pet":{"petType":"dog"}}'
    assert wire.decode(wire.Pet, wire.encode(wire.Fish())) == wire.Fish(pet_type="fish")


def test_a_tag_that_came_or_did_not_is_kept(wire):
    assert (
        wire.encode(wire.decode(wire.Cat, {"petType": "tabby", "name": "a"}))["petType"] == "tabby"
    )
    assert wire.dumps(wire.decode(wire.Fish, {})) == "{}"


def test_a_tag_that_leads_to_a_member_that_refuses_the_body_is_refused(wire):
    with pytest.raises(wire.EncodeError, match=r"\$\.pet\.name: this required key is missing"):
        wire.dumps(wire.Home(pet=wire.Fish(pet_type="cat")))


def test_an_enum_of_one_value_is_open_unless_it_is_a_tag(wire):
    newer = {"type": "Org", "version": 2, "state": "gone", "scopes": ["write"], "named": "b"}
    assert wire.encode(wire.decode(wire.Team, newer)) == newer
    assert wire.encode(wire.Team()) == {"type": "Team", "version": 1}
    for key, value in newer.items():
        with pytest.raises(wire.DecodeError):
            wire.decode(wire.Team, {"type": "Team", "version": 1, key: value}, strict=True)
    assert wire.Opened.action == "opened"
    assert wire.decode(wire.Event, {"action": "closed", "v": "2"}) == wire.Closed(v="2")
    with pytest.raises(wire.DecodeError):
        wire.decode(wire.Opened, {"action": "closed", "v": "1"})


def test_void_and_undefined_mean_no_params_and_no_result(tmp_path):
    (tmp_path / "api.ts").write_text("""
        type Nothing = void;
        export interface CallMap {
          "a/void": { params: void; result: void };
          "a/undefined": { params: undefined; result: undefined };
          "a/alias": { params: Nothing; result: Nothing };
          "a/maybe": { params: string[] | undefined; result: string | void };
        }
    """)
    protocol = load_protocol([tmp_path / "api.ts"])
    *empty, maybe = protocol.method_maps[0].methods
    assert [(each.params, each.result) for each in empty] == [(None, ir.Primitive.NULL)] * 3
    assert (maybe.params_required, maybe.result) == (False, ir.Nullable(ir.Primitive.STRING))
