"""`validate` gives a JSON Schema's own verdict, with one error for each mistake."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import validators

from ahpgen import load
from ahpgen.api.settings import resolve_config
from ahpgen.api.validating import Judges
from ahpgen.cli import main
from ahpgen.diagnostics import Report
from tests.cli.projects import write_tree

DRAFTS = {
    "draft4": validators.Draft4Validator,
    "draft7": validators.Draft7Validator,
    "draft2020-12": validators.Draft202012Validator,
}
TEXT = {"type": "string"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


CAT = record(["kind", "lives"], kind={"const": "cat"}, lives={"type": "integer", "maximum": 9})
DOG = record(["kind", "breed"], kind={"enum": ["dog", "hound"]}, breed=TEXT)
FISH = record(["kind"], kind={"const": "fish"})
PET = {"oneOf": [CAT, DOG, FISH]}


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AHPGEN_TRACEBACK", "1")

    def run(schema, value, *flags, name="#", **others):
        files = {"s": schema, "value": value, **others}
        write_tree(tmp_path, {f"{stem}.json": json.dumps(each) for stem, each in files.items()})
        status = main(["validate", name, "value.json", "--source=s.json", *flags])
        out, err = capsys.readouterr()
        return status, re.findall("error: (.*)", out), err

    return run


@pytest.mark.parametrize("draft", DRAFTS)
def test_the_official_suite(shared, tmp_path, draft):
    """Every verdict is the suite's. A schema that needs a remote file may say so instead."""
    stated = {"$schema": DRAFTS[draft].ID_OF(DRAFTS[draft].META_SCHEMA)}
    source, wrong, judged = tmp_path / "s.json", [], 0
    for file in sorted((shared / "json-schema-suite/tests" / draft).glob("*.json")):
        for case in json.loads(file.read_bytes()):
            schema = case["schema"]
            source.write_text(json.dumps(stated | schema if isinstance(schema, dict) else schema))
            judge = Judges(resolve_config(source, None), report := Report()).of_type("#")
            found = [judge(test["data"]) for test in case["tests"]]
            is_undecided = any(fault.unchecked for faults in found for fault in faults)
            if not is_undecided and [not it for it in found] == [
                it["valid"] for it in case["tests"]
            ]:
                judged += 1
            elif not (is_undecided or report.diagnostics) or "localhost:1234" not in str(schema):
                wrong.append((file.name, case["description"]))
    assert wrong == []
    assert judged >= {"draft4": 140, "draft7": 240, "draft2020-12": 350}[draft]


@pytest.mark.parametrize(
    ("schema", "value", "errors"),
    [
        (PET, {"kind": "cat", "lives": 10}, ["$.lives: expected at most 9, got 10"]),
        (PET, {"kind": "hound"}, ['$: missing required key "breed"']),
        (PET, {"kind": "cat", "Lives": 1}, ['$.Lives: expected the key "lives"']),
        (PET, {"kind": "ox"}, ['$.kind: expected "cat", "dog", "hound" or "fish", got "ox"']),
        (PET, {}, ['$: missing required key "kind"']),
        ({"anyOf": [PET, TEXT]}, 1, ["$: expected an object or a string, got a number"]),
        ({"anyOf": [TEXT, {"items": PET}]}, [{}], ['$[0]: missing required key "kind"']),
        ({"oneOf": [record("a"), record("b")]}, {}, ['$: missing key "a", or key "b"']),
        ({"oneOf": [TEXT, {"minLength": 1}]}, "a", ["$: fits more than one branch of `oneOf`"]),
        ({"type": "string", "enum": ["a"]}, 1, ["$: expected a string, got a number"]),
        (record(a=TEXT), {"a": None}, ["$.a: expected a string, got null"]),
        (record(a=True, b=False), {"a": 1, "b": 1}, ["$.b: no value is allowed here"]),
        (
            {**record("ab", c=TEXT), "additionalProperties": False},
            {"c": 1, "x": 1, "y": 1},
            [
                '$: missing required keys "a", "b"',
                "$.c: expected a string, got a number",
                "$.x: unknown key",
                "$.y: unknown key",
            ],
        ),
        (
            {"allOf": [record(a=TEXT, b=TEXT)], "unevaluatedProperties": False},
            {"a": 1, "b": ""},
            ["$.a: expected a string, got a number"],
        ),
        ({**FISH, "unevaluatedProperties": False}, {"kind": "fish", "x": 1}, ["$.x: unknown key"]),
        (
            {**record(run=TEXT), "additionalProperties": False, "anyOf": [record(["run"]), FISH]},
            {"runn": ""},
            ["$.runn: unknown key"],
        ),
        (
            {"anyOf": [{"pattern": "^\n"}, {"const": "inherit"}]},
            "inherits",
            ['$: expected "inherit", got "inherits"'],
        ),
        ({"pattern": "^\n"}, "a", ["$: expected a string that matches ^\\n"]),
        ({"pattern": r"^\d+$"}, "12\n", [r"$: expected a string that matches ^\d+$"]),
        ({"pattern": r"^\d+$"}, "\u0661", [r"$: expected a string that matches ^\d+$"]),
        (
            {"patternProperties": {r"^\d$": True}, "unevaluatedProperties": False},
            {"1": 0, "\u0661": 0},
            ['$["\u0661"]: unknown key'],
        ),
        ({"multipleOf": 0.01}, 19.99, []),
        (
            {"uniqueItems": True},
            [{"a": 1, "b": [True]}, {"a": 1, "b": [1]}, {"b": [1.0], "a": 1}],
            ["$: expected no item twice, but [1] and [2] are equal"],
        ),
        (
            {"items": [TEXT], "additionalItems": False},
            ["", 1],
            ["$: expected at most 1 item, got 2"],
        ),
    ],
)
def test_one_mistake_is_one_error(validate, schema, value, errors):
    assert validate(schema, value) == (1 if errors else 0, errors, "")


def test_an_error_has_its_line(validate, capsys):
    validate(PET, {})
    Path("pet.yaml").write_text("# mine\nkind: cat\nlives: many\n")
    assert main(["validate", "S", "pet.yaml", "--source=s.json"]) == 1
    assert capsys.readouterr().out.startswith("pet.yaml:3:8: error: $.lives: expected an integer")


@pytest.mark.parametrize("name", ["my-pet", "MyPet", "#/$defs/my-pet", "s.json#/$defs/my-pet"])
def test_it_works_where_no_model_can_be_made(validate, name):
    schema = {"$defs": {"my-pet": PET, "broken": {"$ref": "gone.json"}}}
    assert validate(schema, {"kind": "fish"}, name=name) == (0, [], "")
    assert validate(schema, {}, name=name)[0] == 1
    assert main(["inspect", "--source=s.json"]) == 2


@pytest.mark.parametrize("identifier", [{}, {"$id": "https://example.invalid/v1/s.json"}])
def test_references_lead_to_local_files_of_any_draft(validate, identifier):
    old = {"$schema": "http://json-schema.org/draft-04/schema#", "maximum": 1}
    schema = {**identifier, "items": {"$ref": "old.json"}}
    found = validate(schema, [0, 1], old={**old, "exclusiveMaximum": True})
    assert found == (1, ["$[1]: expected less than 1, got 1"], "")


def test_openapi_3_0_has_nullable(validate):
    wrapped = {"allOf": [TEXT], "nullable": True}
    schemas = {"A": record(a={**TEXT, "nullable": True}, b=TEXT, c=wrapped)}
    document = {"openapi": "3.0.3", "paths": {}, "components": {"schemas": schemas}}
    found = validate(document, {"a": None, "b": None, "c": None}, name="A")
    assert found == (1, ["$.b: expected a string, got null"], "")


def test_an_operations_types_have_names(validate):
    response = {"description": "", "content": {"application/json": {"schema": record("a")}}}
    operation = {
        "operationId": "getA",
        "parameters": [{"name": "n", "in": "query", "required": True, "schema": TEXT}],
        "responses": {"200": {"$ref": "#/components/responses/GetAResponse"}},
    }
    components = {"responses": {"GetAResponse": response}}
    document = {"openapi": "3.1.0", "paths": {"/a": {"get": operation}}, "components": components}
    assert validate(document, {}, name="GetAResponse")[1] == ['$: missing required key "a"']
    [name] = [each for each in load("s.json").types if each != "GetAResponse"]
    assert validate(document, {"n": 1}, name=name)[1] == ["$.n: expected a string, got a number"]


def test_a_secret_is_never_quoted(validate):
    choice = {"enum": ["a"]}
    schema = record(token=choice, pin={**choice, "x-sensitive": True}, key={"pattern": "^a"})
    status, errors, _ = validate(schema, dict.fromkeys(schema["properties"], "hunter2"))
    assert (status, len(errors), "hunter2" in str(errors)) == (1, 3, False)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"$ref": "https://example.invalid/a.json"}, "s.json:1:10: error: cannot resolve"),
        ({"$ref": "#"}, "go round in a circle"),
        ({"pattern": "("}, "s.json:1:13: error: the pattern `(` cannot be applied"),
        ({"minLength": "1"}, "s.json:1:15: error: `minLength` must be a whole number"),
        ({"multipleOf": 0}, "`multipleOf` must be a number above 0"),
        ({"not": {"pattern": "("}}, "cannot be applied"),
        ({"if": {"pattern": "("}, "then": False}, "cannot be applied"),
        ({"oneOf": [TEXT, {"pattern": "("}]}, "cannot be applied"),
        ({"anyOf": [{"type": "null"}, {"pattern": "("}]}, "cannot be applied"),
        ({"allOf": [1]}, "this is not a schema"),
    ],
)
def test_no_verdict_is_not_a_pass(validate, monkeypatch, schema, message):
    monkeypatch.setattr("socket.socket", None)
    status, errors, err = validate(schema, "a")
    assert (status, errors) == (2, [])
    assert message in err
    assert "no verdict on $ at value.json:1:1" in err


@pytest.mark.parametrize("flags", [[], ["--tolerant"], ["--closed"]])
def test_an_unusable_constraint_spoils_only_the_values_that_need_it(validate, flags):
    schema = record(a={**TEXT, "pattern": "(?<=a+)b"}, b=TEXT)
    assert validate(schema, {"b": ""}, *flags, name="S")[0] == 0
    assert validate(schema, {"a": ""}, *flags, name="S")[0] == 2
    status, errors, err = validate(schema, {"a": "", "b": 1}, *flags, name="S")
    assert (status, len(errors), "cannot be applied" in err) == (1, 1, True)


def test_a_branch_that_fits_needs_no_verdict_on_the_others(validate):
    assert validate({"anyOf": [{"pattern": "("}, TEXT]}, "a") == (0, [], "")


ORDER = {
    "title": "Order",
    **record(role={"enum": ["a", "b"]}, note=TEXT, pet=PET, open=record(a=TEXT)),
    "additionalProperties": False,
}


@pytest.mark.parametrize("name", ["Order", "Holder"])
@pytest.mark.parametrize(
    ("value", "statuses"),
    [
        ({"role": "a"}, [0, 0, 0, 0]),
        ({"role": "admin"}, [1, 1, 0, 1]),
        ({"isAdmin": True}, [1, 1, 0, 1]),
        ({"pet": {"kind": "ox"}}, [1, 1, 0, 1]),
        ({"note": None}, [1, 1, 0, 1]),
        ({"open": {"typo": 1}}, [0, 0, 0, 1]),
        ({"pet": {"kind": "cat", "lives": 10}}, [1, 1, 1, 1]),
    ],
)
def test_the_modes(validate, name, value, statuses):
    """`Holder` has the same fields, but is a name that only the models have."""
    schema = ORDER
    if name == "Holder":
        name = "OuterHolder"
        inline = {key: each for key, each in ORDER.items() if key != "title"}
        schema = {"title": "Outer", **record(holder=inline)}
    modes = [[], ["--exact"], ["--tolerant"], ["--closed"]]
    assert [validate(schema, value, *flags, name=name)[0] for flags in modes] == statuses


def test_closed_reports_unknown_keys_beside_the_schemas_faults(validate):
    errors = validate(ORDER, {"note": 1, "open": {"x": 1}}, "--closed", name="Order")[1]
    assert errors == ["$.note: expected a string, got a number", "$.open.x: unknown key"]


def test_a_schema_beside_typescript_still_gives_its_verdict(validate):
    Path("a.ts").write_text("export interface A { a?: string }")
    assert validate(ORDER, {"role": "admin"}, "--source=a.ts", name="Order")[0] == 1
    assert validate(ORDER, {"a": None, "new": 1}, "--source=a.ts", name="A")[0] == 0


def test_a_log_gets_the_schemas_verdict(validate, capsys):
    params = [{"name": "order", "required": True, "schema": ORDER}]
    method = {"name": "buy", "params": params, "result": {"name": "r", "schema": TEXT}}
    Path("rpc.json").write_text(json.dumps({"openrpc": "1.3.2", "methods": [method]}))
    calls = [{"order": {"role": "a"}}, [{"note": None}], {"order": {"role": "admin"}}]
    lines = [{"jsonrpc": "2.0", "id": 1, "method": "buy", "params": each} for each in calls]
    Path("log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert main(["validate", "--log", "log.jsonl", "--source=rpc.json"]) == 1
    assert re.findall(r"log.jsonl:(\d)", capsys.readouterr().out) == ["2", "3"]
    assert main(["validate", "--log", "log.jsonl", "--source=rpc.json", "--tolerant"]) == 0


def test_a_request_needs_no_read_only_key_at_any_depth(validate):
    base = record(id={"$ref": "#/components/schemas/Id"}, name=TEXT)
    pet = {"allOf": [base, {"required": ["id", "name"]}]}
    body = {
        "content": {
            "application/json": {"schema": record(pet={"$ref": "#/components/schemas/Pet"})}
        }
    }
    operation = {"operationId": "add", "requestBody": body, "responses": {"200": body}}
    schemas = {"Pet": pet, "Id": {**TEXT, "readOnly": True}}
    paths = {"/": {"post": operation}}
    document = {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}
    assert validate(document, {"pet": {}}, name="AddRequestBody")[1] == [
        '$.pet: missing required key "name"'
    ]
    missing = ['$.pet: missing required keys "id", "name"']
    assert validate(document, {"pet": {}}, name="AddResponse")[1] == missing


def test_what_a_draft_ignores_is_named(validate):
    status, _, err = validate({"$schema": "http://json-schema.org/draft-04/schema#", "const": 1}, 2)
    assert status == 0
    assert "`const` has no effect in draft 4" in err


def test_the_configs_overrides_correct_the_schema(validate):
    assert validate(ORDER, {"note": 1}, name="Order")[0] == 1
    Path("ahpgen.yaml").write_text("sources: [s.json]\noverrides: {Order.note: number}\n")
    assert main(["validate", "Order", "value.json"]) == 0


def test_unique_items_compares_no_pairs(validate):
    """Pair by pair, this many would take hours."""
    items = [{"id": number, "tags": [number]} for number in range(30_000)]
    assert validate({"uniqueItems": True}, items)[0] == 0


def test_a_recursive_choice_does_not_take_exponential_time(validate):
    branches = [record(["op"], op={"const": op}, left={"$ref": "#"}) for op in "+-*"]
    value = {"op": 1}
    for _ in range(190):
        value = {"left": value, "op": "*"}
    [error] = validate({"oneOf": branches}, value)[1]
    assert error.startswith(f"${'.left' * 190}.op: expected")


def test_names_that_find_no_schema(validate):
    assert "Did you mean `Pet`" in validate({"$defs": {"Pet": PET}}, {}, name="Pets")[2]
    assert "no schema is at `#/x`" in validate(PET, {}, name="#/x")[2]
    assert "only a type's name finds a model" in validate(PET, {}, "--tolerant")[2]
