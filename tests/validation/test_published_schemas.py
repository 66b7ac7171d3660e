"""On published schemas, `validate` gives the verdict that the `jsonschema` package gives."""

import json

import pytest
from jsonschema import Draft202012Validator, validators

from ahpgen import ir, load
from ahpgen.api.settings import resolve_config
from ahpgen.api.validating import Judges
from ahpgen.diagnostics import Report
from tests.support.real_sources import real_source
from tests.support.values import Values

SOURCES = ["acp_v2", "compose_spec", "github_workflows", "gitlab_ci", "dependabot", "nbformat"]


@pytest.mark.interop
@pytest.mark.parametrize("name", SOURCES)
def test_verdicts_agree_with_jsonschema(name):
    path = real_source(name)
    whole = json.loads(path.read_bytes())
    oracle = validators.validator_for(whole, Draft202012Validator)(whole)
    protocol = load(path)
    values = Values(protocol, 7, depth=2)
    judges = Judges(resolve_config(path, None), Report())
    table = "$defs" if "$defs" in whole else "definitions"
    verdicts = []
    for key in whole[table]:
        if not (model := protocol.find(key)) or model.name not in values.names():
            continue
        place = f"#/{table}/{key}"
        judge = judges.of_type(place)
        for make in [values.valid, values.near_miss] * 10:
            value = make(ir.Ref(model.name))
            is_valid = next(oracle.descend(value, {"$ref": place}), None) is None
            assert (judge(value) == []) == is_valid, (key, value)
            verdicts.append(is_valid)
    assert min(verdicts.count(True), verdicts.count(False)) > 20
