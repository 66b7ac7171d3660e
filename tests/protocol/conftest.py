import pytest

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support import REPO


@pytest.fixture(scope="session")
def protocol():
    """The IR of `types/`, read with AHP's convention that a plain `number` is an integer."""
    return load_protocol([REPO / "types"], ReadOptions(numbers="integer"))
