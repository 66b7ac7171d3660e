"""Every mirror compiles, and treats the whole corpus as the Python models do."""

import pytest

from tests.mirrors.harness import run_corpus
from tests.mirrors.toolchains import LANGUAGES, language


@pytest.mark.mirrors
@pytest.mark.parametrize("name", LANGUAGES)
def test_mirror(name, suites, tmp_path, record_property):
    mirror = language(name)
    mirror.install()
    outcome = run_corpus(mirror.build(suites, tmp_path), suites, mirror.LIMITS)
    totals = {"past a limit": outcome.refused_by_limit.total(), "failed": len(outcome.failures)}
    record_property("mirror", (name, {**outcome.passed, **totals}))
    assert not outcome.failures, "\n".join(failure[:1500] for failure in outcome.failures[:15])
