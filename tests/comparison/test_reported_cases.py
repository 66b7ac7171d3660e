"""Pairs of documents, each modelled on a public bug report. The verdicts are model-labelled."""

import json

import pytest

from tests.support import REPO

CASES = sorted((REPO / "tests/diff-cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda each: each.name)
def test_the_exit_status(run, case):
    is_breaking = json.loads((case / "case.json").read_text(encoding="utf-8"))["breaking"]
    for flags in ([], ["--protect", "clients"]):
        result = run("diff", case / "old.yaml", case / "new.yaml", *flags)
        assert result.status == int(is_breaking), result
