"""`validate --exact`: a JSON Schema's own verdict, with one error for each mistake."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import validators

from ahpgen import load
from ahpgen.api.settings import resolve_config
from ahpgen.api.validating import exact_checker
from ahpgen.cli import main
from ahpgen.diagnostics import InputError, Report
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
        status = main(["validate", name, "value.json", "--source=s.json", "--exact", *flags])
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
            checker = exact_checker("#", resolve_config(source, None), report := Report())
            try:
                verdicts = [not checker.faults(test["data"]) for test in case["tests"]]
            except InputError:
                verdicts = None
            if verdicts == [test["valid"] for test in case["tests"]]:
                judged += 1
            elif (verdicts and not report.diagnostics) or "localhost:1234" not in str(schema):
                wrong.append((file.name, case["description"]))
    assert wrong == []
    assert judged > 140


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
        ({"multipleOf": 0.01}, 19.99, []),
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
    assert main(["validate", "S", "pet.yaml", "--source=s.json", "--exact"]) == 1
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
    schemas = {"A": record(a={**TEXT, "nullable": True}, b=TEXT)}
    document = {"openapi": "3.0.3", "paths": {}, "components": {"schemas": schemas}}
    found = validate(document, {"a": None, "b": None}, name="A")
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
    ("schema", "flags", "message"),
    [
        ({"$ref": "https://example.invalid/a.json"}, [], "s.json:1:10: error: the schema cannot"),
        ({"$ref": "#"}, [], "go round in a circle"),
        ({"pattern": "("}, [], "the pattern `(` cannot be read"),
        ({"minLength": "1"}, [], "s.json:1:15: error: the schema cannot be applied"),
        (TEXT, ["--closed"], "--exact cannot be combined"),
        (TEXT, ["--log"], "--exact cannot be combined"),
    ],
)
def test_no_verdict_is_not_a_pass(validate, monkeypatch, schema, flags, message):
    monkeypatch.setattr("socket.socket", None)
    status, errors, err = validate(schema, "a", *flags)
    assert (status, errors) == (2, [])
    assert message in err


def test_names_that_find_no_schema(validate, capsys):
    assert "Did you mean `Pet`" in validate({"$defs": {"Pet": PET}}, {}, name="Pets")[2]
    assert "no schema is at `#/x`" in validate(PET, {}, name="#/x")[2]
    Path("a.ts").write_text("export interface A { a: string }")
    assert main(["validate", "A", "value.json", "--source=a.ts", "--exact"]) == 2
    assert "--exact needs a JSON Schema source" in capsys.readouterr().err
