"""Strict reading gives the JSON Schema Test Suite's verdicts."""

import json

import pytest

from ahpgen.options import TargetOptions
from ahpgen.targets import target_warnings
from tests.frontends.test_json_schema_suite import DRAFTS, read_groups
from tests.support.packages import import_package, write_protocol

LEAST_JUDGED = {"draft4": 410, "draft7": 630, "draft2020-12": 950}


def takes(package, name, value, **mode):
    try:
        package.decode(name, value, **mode)
    except package.DecodeError:
        return False
    return True


@pytest.mark.parametrize("draft", DRAFTS)
def test_strict_gives_the_suites_verdict_on_all_that_the_models_hold(draft, shared, tmp_path):
    groups, protocol = read_groups(shared / "json-schema-suite", draft, tmp_path)
    package = import_package(write_protocol(protocol, tmp_path / "out", f"strict_{len(groups)}"))
    assert target_warnings("python", protocol, TargetOptions(package="strict")) == []
    cases = [
        (name, group["schema"], test)
        for name, group in groups.items()
        # A meta-schema of its own, which is a remote file, may turn keywords off.
        if "localhost:1234" not in json.dumps(group["schema"])
        for test in group["tests"]
        if takes(package, name, test["data"])
    ]
    wrong = [
        (schema, test)
        for name, schema, test in cases
        if takes(package, name, test["data"], strict=True) != test["valid"]
    ]
    assert wrong == []
    assert len(cases) >= LEAST_JUDGED[draft]
