"""The official JSON Schema Test Suite: models alter no valid instance, and refuse few."""

import json
import re
from dataclasses import replace

import pytest
from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, ValidationError
from jsonschema.validators import extend

from ahpgen.diagnostics import Report
from ahpgen.draft import Draft
from ahpgen.frontends.json_schema.resolve.keywords import ARRAY_KEYWORDS, OBJECT_KEYWORDS
from ahpgen.frontends.schemas import read_json_schemas
from ahpgen.options import ReadOptions
from ahpgen.passes import build_protocol
from tests.support.corpus import same_json
from tests.support.packages import import_package, write_protocol

DRAFTS = {
    "draft4": Draft4Validator,
    "draft7": Draft7Validator,
    "draft2020-12": Draft202012Validator,
}
DESCRIBED = {dict: OBJECT_KEYWORDS | {"unevaluatedProperties"}, list: ARRAY_KEYWORDS}
WHOLE_FLOAT = re.compile(r"expected (-?\d+|an integer with no point), got -?\d+\.0$")


def with_implied_types(validator):
    """The same validator, but a schema without `type` takes only what its keywords are about."""

    def strict(check):
        def checked(self, value, instance, schema):
            if "type" not in schema and DESCRIBED.get(type(instance), set()).isdisjoint(schema):
                yield ValidationError("another type")
            yield from check(self, value, instance, schema) or ()

        return checked

    keywords = (DESCRIBED[dict] | DESCRIBED[list]) & validator.VALIDATORS.keys()
    return extend(validator, {each: strict(validator.VALIDATORS[each]) for each in keywords})


def read_groups(suite, draft, folder):
    """Each schema that needs no remote file, and one protocol that holds them all."""
    groups, definitions = {}, []
    for file in sorted((suite / "tests" / draft).glob("*.json")):
        for group in json.loads(file.read_bytes()):
            name, schema, report = f"Case{len(groups)}Root", group["schema"], Report()
            if isinstance(schema, dict):
                schema = {"$schema": DRAFTS[draft].META_SCHEMA["$schema"], **schema, "title": name}
            # Alone in its folder, so that no other schema's `$id` can answer a reference.
            path = folder / name / f"{name}.json"
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps(schema))
            found = read_json_schemas([path], frozenset(), ReadOptions(), report).definitions
            if errors := [each for each in report.diagnostics if each.severity == "error"]:
                assert "localhost:1234" in json.dumps(schema), errors
            else:
                definitions += (replace(each, path=folder / path.name) for each in found)
                groups[name] = group
    return groups, build_protocol(Draft(definitions), [folder], ReadOptions(), Report())


@pytest.mark.parametrize("draft", DRAFTS)
def test_a_valid_instance_is_kept_or_refused_as_the_manual_says(draft, shared, tmp_path):
    groups, protocol = read_groups(shared / "json-schema-suite", draft, tmp_path)
    package = import_package(write_protocol(protocol, tmp_path / "out", f"suite_{len(groups)}"))
    oracle, kept = with_implied_types(DRAFTS[draft]), 0
    for name, group in groups.items():
        for value in (test["data"] for test in group["tests"] if test["valid"]):
            try:
                assert same_json(package.encode(package.decode(name, value)), value), group
                kept += 1
            except package.DecodeError as error:
                schema = {key: it for key, it in group["schema"].items() if key != "$schema"}
                assert WHOLE_FLOAT.search(str(error)) or not oracle(schema).is_valid(value), group
    assert kept > 300
