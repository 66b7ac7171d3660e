"""Strict reading and writing, in the package's own functions and under FastAPI."""

import importlib
import inspect
import json
from typing import Annotated

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator

import ahpgen
from tests.python.test_pydantic import echoing

TEXT = {"type": "string"}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


DEFINITIONS = {
    "Order": {
        **record(
            "itemCount",
            itemCount={"type": "integer", "minimum": 1, "description": "How many."},
            sku={**TEXT, "pattern": r"^\w+$", "maxLength": 8},
            role={"enum": ["user", "guest"]},
            price={"type": "number", "multipleOf": 0.01, "maximum": 100},
            tags={"type": "array", "items": {**TEXT, "minLength": 2}, "uniqueItems": True},
            placed={**TEXT, "format": "date-time"},
            pet=ref("Pet"),
            size={"anyOf": [{"enum": ["s", "m"]}, TEXT]},
        ),
        "description": "What was asked for.",
        "additionalProperties": False,
    },
    "Pet": {"oneOf": [ref("Cat"), ref("Dog")]},
    "Cat": record("kind", kind={"const": "cat"}, lives={"type": "integer", "maximum": 9}),
    "Dog": record("kind", kind={"const": "dog"}),
    "Narrow": record("n", n={"type": "integer", "minimum": 0}, note=TEXT),
    "Wide": record("n", n={"type": "integer"}),
    "Either": {"anyOf": [ref("Narrow"), ref("Wide")]},
    "Only": {"oneOf": [ref("Narrow"), ref("Wide")]},
    "Few": {"type": "array", "items": TEXT, "maxItems": 1},
    "Rows": {"type": "array", "items": {"type": "object"}, "uniqueItems": True},
    "Tree": {"oneOf": [record(next=ref("Tree"), l=TEXT), record(next=ref("Tree"), r=TEXT)]},
}
HOSTILE = {"itemCount": -5, "sku": "x;drop", "role": "admin", "isAdmin": True}


@pytest.fixture(scope="module")
def wire(from_schemas):
    return from_schemas(DEFINITIONS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"itemCount": 0', "$.itemCount: expected at least 1, got a smaller number"),
        ('"sku": "x;drop"', r"$.sku: expected a string that matches ^\w+$, got one that does not"),
        ('"sku": "ab\\n"', "$.sku: expected a string that matches"),
        ('"sku": "\\u0661"', "$.sku: expected a string that matches"),
        ('"sku": "abcdefghi"', "$.sku: expected at most 8 characters, got 9"),
        ('"sku": null', "$.sku: expected a string, got null"),
        ('"role": "admin"', '$.role: expected "user" or "guest", got "admin"'),
        ('"isAdmin": true', "$.isAdmin: this key is not allowed here"),
        ('"price": 19.995', "$.price: expected a multiple of 0.01"),
        ('"price": 1e-999999999', "$.price: expected a multiple of 0.01"),
        ('"price": 100.00000000000000000001', "$.price: expected at most 100"),
        ('"tags": ["ab", "c"]', "$.tags[1]: expected at least 2 characters, got 1"),
        ('"tags": ["ab", "ab"]', "$.tags[1]: expected unique items, got a repeat of item 0"),
        ('"pet": {"kind": "cat", "lives": 10}', "$.pet.lives: expected at most 9"),
        ('"pet": {"kind": "fish"}', '$.pet.kind: expected "cat" or "dog", got "fish"'),
    ],
)
def test_what_only_strict_refuses(wire, text, message):
    text = f"{{{text}}}" if "itemCount" in text else f'{{"itemCount": 1, {text}}}'
    order = wire.loads(wire.Order, text)
    assert json.loads(wire.dumps(order)) == json.loads(text)
    with pytest.raises(wire.DecodeError) as caught:
        wire.loads(wire.Order, text, strict=True)
    assert str(caught.value).startswith(message)
    for write in (wire.encode, wire.dumps):
        with pytest.raises(wire.EncodeError) as refusal:
            write({"all": [order]}, strict=True)
        assert refusal.value.path == "$.all[0]" + caught.value.path[1:]


def test_a_valid_value_is_the_same_model_in_both_modes(wire):
    pet = {"kind": "cat", "later": 1}
    data = {"itemCount": 1, "price": 19.99, "pet": pet, "size": "xl", "placed": "no date"}
    order = wire.decode(wire.Order, data, strict=True)
    assert order == wire.decode(wire.Order, data)
    assert wire.encode(order, strict=True) == data


def test_a_key_may_not_come_twice_with_two_values(wire):
    text = '{"itemCount": -5, "itemCount": 1}'
    assert wire.loads(wire.Order, text).item_count == 1
    with pytest.raises(wire.DecodeError, match='"itemCount" twice'):
        wire.loads(wire.Order, text, strict=True)


def test_the_member_is_chosen_before_constraints_apply(wire):
    data = {"n": -5, "note": "a"}
    assert type(wire.decode(wire.Either, data)) is wire.Narrow
    with pytest.raises(wire.DecodeError, match=r"\$\.n: expected at least 0"):
        wire.decode(wire.Either, data, strict=True)


def test_one_of_refuses_what_fits_two_members(wire):
    assert wire.decode("Either", {"n": 1}, strict=True)
    with pytest.raises(wire.DecodeError, match="only one member"):
        wire.decode("Only", {"n": 1}, strict=True)


def test_an_alias_has_its_constraints_and_an_equal_type_does_not(wire):
    assert wire.decode(list[str], ["a", "b"], strict=True) == ["a", "b"]
    for type_ in (wire.Few, "Few"):
        with pytest.raises(wire.DecodeError, match="at most 1 item,"):
            wire.decode(type_, ["a", "b"], strict=True)


def test_large_and_deep_values_take_no_quadratic_or_exponential_time(wire):
    tree = {"l": 1}
    for _ in range(50):
        tree = {"next": tree, "l": 1}
    assert wire.decode("Rows", [{"n": n} for n in range(20_000)], strict=True)
    assert wire.decode("Tree", tree, strict=True)


def test_typescript_stays_open_unless_it_says_otherwise(models):
    wire = models("""
        export type Pet = { kind: "cat" } | { kind: "dog" };
        export interface Box {
          side?: "l" | "r"; pet?: Pet; /** @minimum 1 */ n?: number; id?: `id-${number}`
        }
    """)
    data = {"side": "up", "pet": {"kind": "fish"}, "n": None, "later": 1}
    assert wire.encode(wire.decode(wire.Box, data, strict=True), strict=True) == data
    for bad in ({"n": 0}, {"id": "x"}):
        with pytest.raises(wire.DecodeError):
            wire.decode(wire.Box, bad, strict=True)


def test_a_handlers_params_meet_the_constraints_and_may_be_newer(wire):
    runtime = importlib.import_module(f"{wire.__name__}._wire")
    newer = {"itemCount": 1, "role": "admin", "pet": {"kind": "fish"}, "sku": None, "later": 1}
    assert runtime.decode_as("Order", newer, runtime.Mode.CONSTRAINED).role == "admin"
    faults = runtime.faults_in("Order", HOSTILE, runtime.Mode.CONSTRAINED)
    assert [each.path for each in faults] == ["$.itemCount", "$.sku"]


def test_what_cannot_be_checked_is_named_at_generation(tmp_path):
    schema = {"title": "Code", **record(a={**TEXT, "pattern": "(?<=a+)b"})}
    (tmp_path / "code.json").write_text(json.dumps(schema, indent=1))
    result = ahpgen.generate([tmp_path / "code.json"], out=tmp_path / "out", targets=["python"])
    [warning] = [each for each in result.warnings if each.kind == "unchecked in Python"]
    assert "`strict=True` in Python will not check" in warning.message
    assert "(?<=a+)b" in warning.message and warning.span.line == 7


def test_docstrings_give_bounds_and_formats(wire):
    source = inspect.getsource(wire.models)
    assert "How many.\n\n    At least 1.\n" in source
    assert r'"""At most 8 characters, matches `^\\w+$`."""' in source
    assert '"""Format: date-time."""' in source


@pytest.fixture(scope="module")
def client(wire):
    return echoing(
        order=wire.Order,
        relay=Annotated[wire.Order, wire.Tolerant],
        pet=wire.Pet,
        orders=Annotated[list[wire.Order], wire.AsWire],
    )


def test_a_route_reports_every_fault(client):
    answer = client.post("/order", json={**HOSTILE, "tags": ["a", "ab", "b"]})
    assert answer.status_code == 422
    places = [each["loc"][1:] for each in answer.json()["detail"]]
    assert places == [["itemCount"], ["sku"], ["role"], ["isAdmin"], ["tags", 0], ["tags", 2]]
    assert "x;drop" not in answer.text
    errors = client.post("/orders", json=[{"sku": 1}, {"itemCount": 0}]).json()["detail"]
    assert [each["loc"][1:] for each in errors] == [[0, "sku"], [0, "itemCount"], [1, "itemCount"]]
    assert client.post("/pet", json={"kind": "fish"}).status_code == 422
    assert len(client.post("/orders", json=[{}] * 5000).json()["detail"]) == 100


def test_a_relay_passes_everything_on(client):
    assert client.post("/relay", json=HOSTILE).json() == HOSTILE
    assert client.post("/relay", json={"itemCount": "5"}).status_code == 422


def test_a_response_does_not_fail_over_a_bound(wire):
    app = FastAPI()
    app.get("/", response_model=wire.Order)(lambda: wire.Order(item_count=0))
    assert TestClient(app).get("/").json() == {"itemCount": 0}


def test_openapi_shows_bounds_formats_and_descriptions(client):
    document = client.get("/openapi.json").json()
    order = document["components"]["schemas"]["Order"]
    assert order["description"].startswith("What was asked for.")
    assert order["additionalProperties"] is False
    fields = order["properties"]
    assert fields["itemCount"]["minimum"] == 1
    assert fields["itemCount"]["description"].startswith("How many.")
    assert (fields["sku"]["pattern"], fields["placed"]["format"]) == (r"^\w+$", "date-time")
    assert fields["tags"]["items"]["minLength"] == 2
    for route, good, bad in [
        ("order", {"itemCount": 1, "size": "xl"}, {"itemCount": 1, "role": "admin"}),
        ("pet", {"kind": "cat"}, {"kind": "fish"}),
    ]:
        body = document["paths"][f"/{route}"]["post"]["requestBody"]["content"]["application/json"]
        validator = Draft202012Validator({**document, **body["schema"]})
        assert (validator.is_valid(good), validator.is_valid(bad)) == (True, False)
