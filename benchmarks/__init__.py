"""ahpgen beside its peers, in one run and on the same input. `make bench` runs it."""

from pathlib import Path

REPO = Path(__file__).resolve().parent.parent


class BenchmarkError(Exception):
    """A contestant failed or gave a wrong answer, so its time would mean nothing."""
