"""Published schemas: each generates with no config, imports and passes `mypy --strict`."""

import json
import re
import subprocess
import sys

import pytest
from jsonschema import Draft7Validator, FormatChecker

from ahpgen.pipeline import load_protocol
from tests.support.corpus import same_json
from tests.support.packages import build_package, write_package
from tests.support.real_sources import SCHEMAS, installed_package, real_source

pytestmark = pytest.mark.interop


def test_every_package_imports_and_passes_mypy(tmp_path):
    packages = [
        write_package([real_source(it)], tmp_path, package=f"{it}_types").name for it in SCHEMAS
    ]
    for arguments in (
        ["-c", f"import {', '.join(packages)}"],
        ["-m", "mypy", "--strict", *packages],
    ):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_githubs_valid_examples_round_trip(tmp_path):
    wire = build_package([real_source("webhooks")], tmp_path)
    schema = json.loads(real_source("webhooks").read_bytes())
    index = installed_package("@octokit/webhooks-examples@7.6.1") / "api.github.com/index.json"
    events = json.loads(index.read_bytes())
    examples = [(event["name"], each) for event in events for each in event["examples"]]
    # One `oneOf` takes "" or a URI, and so needs to know that "" is no URI.
    formats = FormatChecker(())
    formats.checks("uri")(lambda value: value != "")
    oracle, valid = Draft7Validator(schema, format_checker=formats), 0
    for event, example in examples:
        [own] = schema["definitions"].keys() & {f"{event}_event", f"{event}$event"}
        if oracle.evolve(schema=schema["definitions"][own]).is_valid(example):
            valid += 1
            assert same_json(wire.encode(wire.decode(own, example)), example), event
    assert (valid, len(examples)) == (278, 329)


def test_acps_catch_all_takes_only_new_tags(tmp_path):
    wire = build_package([real_source("acp_v2")], tmp_path)
    assert wire.decode("ContentBlock", {"type": "hologram", "text": 5}).type == "hologram"
    with pytest.raises(wire.DecodeError, match=r"\$\.text"):
        wire.decode("ContentBlock", {"type": "text", "text": 5})
    assert wire.ErrorCode.PARSE_ERROR == -32700


def test_figma_has_the_responses_that_its_typescript_has():
    declared = real_source("figma_ts").read_text(encoding="utf-8")
    names = set(re.findall(r"export type (\w+Response) =(?! void)", declared))
    assert len(names) == 59  # The sixtieth has no body.
    assert names <= load_protocol([real_source("figma")]).types.keys()
