"""Real schemas, edited at random and judged by `jsonschema`.

`AHPGEN_MUTATIONS` sets how many edits each schema gets.
"""

import json
import os
import random
import re
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator
from referencing.exceptions import Unresolvable

from ahpgen import ir
from ahpgen.comparison.compare import compare
from ahpgen.diagnostics import InputError
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import SchemaBuilder, pointer
from tests.comparison.mutations import Sampler, Subject, at
from tests.support.real_sources import real_source

pytestmark = pytest.mark.interop

MUTATIONS = int(os.environ.get("AHPGEN_MUTATIONS", "15"))
VALUES = 20
LARGEST = 60_000
"""A definition is left out if it and what it uses are longer than this, to save time."""
SCHEMAS = (
    *("acp_v1", "acp_v2", "buildkite", "circle_ci", "citation_file_format", "compose_spec"),
    *("cyclonedx", "dependabot", "github_workflows", "gitlab_ci", "mergify", "nbformat"),
    *("readthedocs", "taskfile", "vega_lite", "webhooks"),
)


def subjects(name, dice):
    document = json.loads(real_source(name).read_text(encoding="utf-8"))
    names = [None, *document.get("$defs", document.get("definitions", ()))]
    while True:
        subject = Subject(document, dice.choice(names))
        text = json.dumps(subject.document)
        if len(text) <= LARGEST and not re.search(r'"\$ref": "[^#]', text):
            yield subject


def load(document, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document, indent=1))
    return load_protocol([path])


def samples(subject, document, path, dice):
    sampler = Sampler(document, dice)
    return [sampler.reaching(at(document, subject.home), path) for _ in range(VALUES)]


@pytest.mark.parametrize("name", SCHEMAS)
def test_an_edit_that_changes_a_verdict_has_a_finding(name, tmp_path, record_property):
    dice, shown, missed = random.Random(name), 0, []
    for _, subject in zip(range(MUTATIONS), subjects(name, dice), strict=False):
        old, (new, path, edit) = subject.document, subject.mutated(dice)
        before, after = subject.validator(old), subject.validator(new)
        try:
            values = [each for side in (old, new) for each in samples(subject, side, path, dice)]
            witnesses = [each for each in values if before.is_valid(each) != after.is_valid(each)]
            protocols = witnesses and (
                load(old, tmp_path / "old/root.json"),
                load(new, tmp_path / "new/root.json"),
            )
        except (InputError, Unresolvable, RecursionError):
            continue  # The edit broke the schema, which is an error and no verdict.
        if protocols:
            shown += 1
            if not compare(*protocols):
                missed.append(f"{subject.home + path} {edit}: {json.dumps(witnesses[0])}"[:600])
    record_property("edits that changed a verdict", shown)
    assert not missed, "\n".join(missed)
    assert shown >= MUTATIONS // 5


@pytest.mark.parametrize("name", SCHEMAS)
def test_constraints_in_a_bundle_refuse_nothing_that_the_source_takes(name, tmp_path):
    dice, judged = random.Random(name), 0
    for _, subject in zip(range(MUTATIONS // 2), subjects(name, dice), strict=False):
        protocol = load(subject.document, tmp_path / "root.json")
        root = subject.document.get("title", "root")
        reference = pointer(protocol.find(subject.home[1] if subject.home else root).name)
        full, bare = (
            Draft202012Validator({"$defs": SchemaBuilder(each).definitions(), "$ref": reference})
            for each in (protocol, unconstrained(protocol))
        )
        source, (_, path, _) = subject.validator(subject.document), subject.mutated(dice)
        for value in samples(subject, subject.document, path, dice):
            if source.is_valid(value) and bare.is_valid(value):
                judged += 1
                assert full.is_valid(value), (subject.home, value)
    assert judged


def unconstrained(protocol):
    def bare(each):
        if isinstance(each, ir.Struct):
            each = replace(each, fields=tuple(map(bare, each.fields)))
        return replace(each, constraints=ir.UNCONSTRAINED)

    return replace(protocol, types={name: bare(each) for name, each in protocol.types.items()})
