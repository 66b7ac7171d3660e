"""Random schemas, many malformed: none crashes, and a valid one gets jsonschema's verdict."""

import json
import random

import pytest
from jsonschema import Draft202012Validator

from ahpgen.api.settings import resolve_config
from ahpgen.api.validating import Judges
from ahpgen.diagnostics import Report

KEYWORDS = """type enum const items prefixItems contains minContains maxContains properties
    patternProperties additionalProperties unevaluatedProperties unevaluatedItems propertyNames
    required dependentRequired dependentSchemas allOf anyOf oneOf not if then else minimum
    exclusiveMinimum maximum multipleOf pattern uniqueItems minLength maxItems minProperties"""
SCALARS = [None, True, False, 0, 1, -1, 2.5, "a", "b", "string", "object", "(", ""]


def random_value(chance, depth=0):
    kind = chance.random()
    if depth > 2 or kind < 0.5:
        return chance.choice(SCALARS)
    items = [random_value(chance, depth + 1) for _ in range(chance.randint(0, 3))]
    return items if kind < 0.7 else {chance.choice("ab"): each for each in items}


def random_schema(chance, depth=0):
    def inner():
        if depth > 1 or chance.random() < 0.3:
            return chance.choice([True, False, {}, {"type": "string"}])
        return random_schema(chance, depth + 1)

    makers = [
        lambda: random_value(chance, 1),
        inner,
        lambda: [inner(), inner()],
        lambda: {"a": inner()},
    ]
    keywords = chance.sample(KEYWORDS.split(), chance.randint(1, 3))
    return {"title": "T", **{keyword: chance.choice(makers)() for keyword in keywords}}


@pytest.mark.slow
def test_verdicts_agree_with_jsonschema(tmp_path):
    chance = random.Random(2020)
    source = tmp_path / "s.json"
    meta_schema = Draft202012Validator(Draft202012Validator.META_SCHEMA)
    verdicts = []
    for _ in range(3000):
        schema = random_schema(chance)
        source.write_text(json.dumps(schema))
        judge = Judges(resolve_config(source, None), Report()).of_type("#")
        has_oracle = '"("' not in json.dumps(schema) and meta_schema.is_valid(schema)
        for value in (random_value(chance) for _ in range(8)):
            is_valid = judge(value) == []
            if has_oracle:
                assert is_valid == Draft202012Validator(schema).is_valid(value), (schema, value)
                verdicts.append(is_valid)
    assert min(verdicts.count(True), verdicts.count(False)) > 200
