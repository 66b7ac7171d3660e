import pytest

from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support import REPO


@pytest.fixture(scope="session")
def ahp():
    return load_protocol([REPO / "types"], ReadOptions(numbers="integer"))
