"""What pydantic and FastAPI may send of a model, and of a user's subclass of one."""

import dataclasses
import json
from typing import Any

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from tests.support.packages import build_package

SOURCE = """
$defs:
  User:
    properties:
      kind: {const: user}
      userName: {type: string}
      passwordHash: {type: string}
      note: {type: [string, "null"]}
      friends: {type: array, items: {$ref: "#/$defs/User"}}
    required: [kind, userName]
  Public:
    properties: {userName: {type: string}}
    patternProperties: {"^x-": {}}
    additionalProperties: false
  Page: {properties: {items: {type: array, items: {$ref: "#/$defs/Public"}}}}
"""
FRIEND = {"kind": "user", "userName": "bo", "passwordHash": "hunter2", "note": None}
USER = {**FRIEND, "userName": "ann", "friends": [FRIEND, FRIEND]}


class PydanticUser(BaseModel):
    kind: str
    user_name: str = Field(alias="userName")
    password_hash: str = Field(alias="passwordHash")
    note: str | None
    friends: list["PydanticUser"] = []


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    folder = tmp_path_factory.mktemp("users")
    (folder / "users.yaml").write_text(SOURCE)
    return build_package([folder / "users.yaml"], folder)


def answer_of(value, **route):
    app = FastAPI()
    app.get("/", **route)(lambda: value)
    return TestClient(app, raise_server_exceptions=False).get("/")


@pytest.mark.parametrize(
    "options",
    [
        {"exclude": {"password_hash"}},
        {"exclude": {"kind": True, "friends": {"__all__": {"password_hash"}, 0: {"note"}}}},
        {"exclude": {"friends": {-1}}},
        {"include": {"user_name"}},
        {"include": {"friends": {1: {"user_name", "note"}}}, "exclude": {"friends": {1: {"note"}}}},
        {"include": set()},
        {"exclude_none": True},
    ],
)
def test_filters_work_as_for_a_pydantic_model(wire, options):
    expected = PydanticUser(**USER).model_dump(by_alias=True, exclude_unset=True, **options)
    adapter, user = TypeAdapter(wire.User), wire.decode(wire.User, USER)
    assert adapter.dump_python(user, **options) == expected
    assert json.loads(adapter.dump_json(user, **options)) == expected


def test_filters_reach_a_model_inside_others(wire):
    class Team(BaseModel):
        users: list[wire.User | None]

    dumped = Team(users=[FRIEND]).model_dump(exclude={"users": {"__all__": {"passwordHash"}}})
    assert dumped == {"users": [{"kind": "user", "userName": "bo", "note": None}]}


def test_a_route_leaves_out_what_it_is_told_to(wire):
    route = {"response_model": wire.User}
    answer = answer_of(FRIEND, **route, response_model_exclude={"password_hash"})
    assert answer.json() == {"kind": "user", "userName": "bo", "note": None}
    answer = answer_of(FRIEND, **route, response_model_include={"user_name"})
    assert answer.json() == {"userName": "bo"}


def test_a_closed_response_never_has_another_key(wire):
    allowed = {"userName": "ann", "x-trace": 1}
    assert answer_of(allowed, response_model=wire.Public).json() == allowed
    leaky = {"userName": "ann", "password_hash": "hunter2"}
    for value, model in [(leaky, wire.Public), ({"items": [leaky]}, wire.Page)]:
        answer = answer_of(value, response_model=model)
        assert (answer.status_code, "hunter2" in answer.text) == (500, False)


def test_a_route_with_no_response_type_fails_rather_than_send_attributes(wire, ahp):
    unknown = ahp.decode(ahp.StateAction, {"type": "future/thing"})
    for value in (wire.decode(wire.User, USER), {"all": [unknown]}):
        assert answer_of(value).status_code == 500
    with pytest.raises(TypeError, match="call `encode`"):
        dataclasses.asdict(unknown)


def test_a_model_where_any_value_may_be_is_written_as_on_the_wire(wire):
    value = {"user": wire.decode(wire.User, USER)}
    assert answer_of(value, response_model=dict[str, Any]).json() == {"user": USER}


@pytest.mark.parametrize("value", [{"passwordHash": "hunter2"}, {**FRIEND, "note": ["hunter2"]}])
def test_an_error_does_not_quote_the_input(wire, value):
    with pytest.raises(ValidationError) as refusal:
        TypeAdapter(wire.User).validate_python(value)
    assert "hunter2" not in f"{refusal.value} {refusal.value.json()}"


@pytest.mark.parametrize(
    "decorate",
    [
        dataclasses.dataclass,
        dataclasses.dataclass(kw_only=True, slots=True),
    ],
)
def test_a_subclass_keeps_its_fields_and_its_secrets(wire, decorate):
    @decorate
    class Admin(wire.User):
        level: int
        api_key: str = "hunter2"
        roles: list[str] = dataclasses.field(default_factory=list)
        _cache: int = 0

    admin = Admin(user_name="ann", password_hash="hunter2", level=3)
    inherited = {"kind": "user", "userName": "ann", "passwordHash": "hunter2"}
    whole = {**inherited, "level": 3, "api_key": "hunter2", "roles": []}
    assert json.loads(wire.dumps(admin)) == whole
    assert wire.encode(wire.User(user_name="bo", friends=[admin]))["friends"] == [whole]
    assert "level=3" in repr(admin) and "hunter2" not in repr(admin)
    assert dataclasses.replace(admin, level=4) != admin == dataclasses.replace(admin)
    assert TypeAdapter(Admin).validate_python(whole) == admin
    assert answer_of(admin, response_model=Admin).json() == whole
    assert answer_of(admin, response_model=wire.User).json() == inherited
    with pytest.raises(ValidationError, match="level"):
        TypeAdapter(Admin).validate_python(inherited)
