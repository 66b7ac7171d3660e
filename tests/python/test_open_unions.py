"""Unions without a tag: what an open one keeps and refuses, and how a closed one says no."""

import jsonschema
import pytest

import ahp_types
from ahpgen import ir
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import SchemaBuilder
from tests.support import REPO
from tests.support.corpus import OWN_FIXTURES, read_fixtures
from tests.support.packages import build_package

SOURCE = REPO / "tests/mirrors/unions.ts"
CAT = {"id": "c", "name": "Tib", "lives": 9}
DOG = {"id": "d", "name": "Rex", "bark": "loud", "bite": False}
PETS = [
    (CAT, "Cat"),
    (DOG, "Dog"),
    (DOG | {"age": 1}, "Pup"),
    ({}, "UnknownPet"),
    ({"id": "f", "name": "Wanda", "fins": 5}, "UnknownPet"),
    ({"lives": 9}, "UnknownPet"),
    (CAT | {"lives": "nine"}, "$.lives"),
    ({"id": "c", "lives": 9}, "$.name"),
    ({"id": "p", "bark": "soft", "bite": True, "age": 1}, "$.name"),
    (DOG | {"bite": 1}, "$.bite"),
    (7, "$"),
]


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    return build_package([SOURCE], tmp_path_factory.mktemp("pets"))


def outcome(wire, name, value):
    try:
        model = wire.decode(name, value)
    except wire.DecodeError as error:
        return error.path
    assert wire.encode(model) == value
    return type(model).__name__


@pytest.mark.parametrize(("value", "expected"), PETS, ids=str)
def test_an_object_is_a_member_that_it_resembles_or_else_unknown(pets, value, expected):
    assert outcome(pets, "Pet", value) == expected


def test_the_schema_takes_the_same_values():
    protocol = load_protocol([SOURCE])
    builder = SchemaBuilder(protocol)
    definitions = {name: builder.declaration(each) for name, each in protocol.types.items()}
    check = jsonschema.Draft202012Validator({**builder.type(ir.Ref("Pet")), "$defs": definitions})
    assert [check.is_valid(value) for value, _ in PETS] == [e[0] != "$" for _, e in PETS]


def test_the_unknown_variant_has_no_tag(pets):
    assert pets.decode("Pet", {"": 1}).raw_tag is None


def test_a_field_can_open_its_own_union_and_forbid_its_key(pets):
    assert type(pets.decode("Kennel", {"guest": {"fins": 5}}).guest) is pets.UnknownKennelGuest
    assert [outcome(pets, "Kennel", {"cat": each}) for each in (CAT, None)] == ["$.cat"] * 2


def test_a_closed_union_says_that_no_member_fits():
    with pytest.raises(ahp_types.DecodeError, match=r"^\$: .* no member fits"):
        ahp_types.decode("JsonRpcMessage", {"other": 1})


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("snapshot-chat-turns-a-number", "$.state.turns"),
        ("snapshot-chat-without-a-title", "$.state.title"),
        ("request-id-a-string", "$.id"),
        ("request-id-null", "$.id"),
    ],
)
def test_a_malformed_member_is_refused_at_its_fault(name, path):
    fixture = read_fixtures(OWN_FIXTURES / "refusals")[name]
    assert outcome(ahp_types, fixture["type"], fixture["input"]) == path
