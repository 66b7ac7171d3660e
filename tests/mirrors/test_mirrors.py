"""Every mirror compiles, and treats the whole corpus as the Python models do."""

from pathlib import Path

import pytest

from tests.mirrors.corpus import exact_suite
from tests.mirrors.harness import Limit, judge, run_corpus
from tests.mirrors.toolchains import LANGUAGES, language
from tests.support.packages import build_package


@pytest.mark.mirrors
@pytest.mark.parametrize("name", LANGUAGES)
def test_mirror(name, suites, tmp_path, record_property):
    mirror = language(name)
    mirror.install()
    outcome = run_corpus(mirror.build(suites, tmp_path), suites, mirror.LIMITS)
    totals = {"past a limit": outcome.refused_by_limit.total(), "failed": len(outcome.failures)}
    record_property("mirror", (name, {**outcome.passed, **totals}))
    assert not outcome.failures, "\n".join(failure[:1500] for failure in outcome.failures[:15])


def test_python_treats_the_exact_values_as_the_mirrors_do(tmp_path):
    wire = build_package([Path(__file__).with_name("exact.ts")], tmp_path)

    def answer(check):
        try:
            model = wire.loads(check.type, check.text)
        except wire.DecodeError as error:
            return f"refused\t{error}"
        return f"ok\t\t{wire.dumps(model)}"

    suite = exact_suite()
    answers = [answer(check) for check in suite.checks]
    outcome = judge([(suite, check) for check in suite.checks], answers, {Limit.PAST_DOUBLE_RANGE})
    assert not outcome.failures, "\n".join(outcome.failures[:15])
