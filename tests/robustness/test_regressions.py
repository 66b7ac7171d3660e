"""Small sources that once hung, ran out of memory or gave a wrong answer in a late stage."""

import json
import random
import re

import pytest

from ahpgen.comparison.compare import compare
from ahpgen.pipeline import load_protocol
from ahpgen.targets import TARGETS
from tests.cli.projects import write_tree
from tests.fuzz.properties import check_source
from tests.robustness.child import ahpgen

VAST = 10**30


@pytest.mark.parametrize(
    "params",
    [
        f"/** @minLength {VAST} */ type P = string",
        f"/** @minItems {VAST} */ type P = string[]",
        f"/** @minItems {VAST} */ type P = [1, ...2[]]",
        f"type P = [{{ /** @minLength {VAST} */ a: string }}]",
    ],
    ids=["text", "array", "tuple", "inside a tuple"],
)
def test_a_vast_bound_costs_the_docs_only_an_example(tmp_path, params):
    source = f"{params}; export interface CommandMap {{ call: {{ params: P }} }}"
    write_tree(tmp_path, {"a.ts": source})
    ahpgen("generate", "a.ts", "--out=out", "--target=docs", cwd=tmp_path)
    pages = "".join(path.read_text("utf-8") for path in tmp_path.glob("out/docs/*.md"))
    assert "call" in pages and '"params":' not in pages


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps({"enum": ["a", "b"], "x-enum-varnames": ["X", "X"]})),
        ("a.ts", "enum E { X = 'e' } enum F { X = 'f' } export type Both = E | F"),
    ],
)
def test_members_that_share_a_name_are_no_change(tmp_path, name, text):
    write_tree(tmp_path, {name: text})
    assert check_source(tmp_path / name, ["python"], random.Random(0))


def test_a_lone_surrogate_in_a_description_or_a_name(tmp_path):
    described = {"description": "\ud800", "properties": {"a": {"description": "\udfff"}}}
    write_tree(
        tmp_path, {"a.json": json.dumps({"$defs": {"A": described, "\ud800": {"properties": {}}}})}
    )
    assert check_source(tmp_path / "a.json", TARGETS, random.Random(0))


@pytest.mark.parametrize("opening", ["/* ", "= /["])
def test_a_file_full_of_things_that_never_end(tmp_path, opening):
    write_tree(tmp_path, {"a.ts": "export type A = 1;\n" + opening * 500_000})
    result = ahpgen("inspect", "--source=a.ts", cwd=tmp_path, status=2)
    assert re.match(r"a.ts:\d+:\d+: error: too many syntax errors", result.err)


def test_one_change_in_a_long_untagged_union_is_found(tmp_path):
    for name, last in (("old.ts", "string"), ("new.ts", "number")):
        members = [f"{{ key{n}: string }}" for n in range(200)] + [f"{{ last: {last} }}"]
        write_tree(tmp_path, {name: f"export type A = {' | '.join(members)}"})
    findings = compare(*(load_protocol([tmp_path / name]) for name in ("old.ts", "new.ts")))
    assert [(each.rule.id, each.site.path) for each in findings] == [("type-changed", ("last",))]
