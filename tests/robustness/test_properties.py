"""The fuzzers' harnesses on fixed seeds. Each must both take and refuse a fair share."""

import random

import pytest

from tests.fuzz.harnesses import HARNESSES

RUNS = {"typescript": 60, "json-schema": 60, "decoders": 2000}


@pytest.mark.parametrize("name", HARNESSES)
@pytest.mark.slow
def test_seeded_inputs(name, tmp_path):
    taken = sum(HARNESSES[name](random.Random(seed), tmp_path) for seed in range(RUNS[name]))
    assert 0.2 < taken / RUNS[name] < 0.8
