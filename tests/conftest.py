import pytest

from tests.support import SHARED


@pytest.fixture(scope="session")
def shared():
    """The folder of upstream's fixtures, which is not part of this repository."""
    if not (SHARED / "ahp-0.9.0").is_dir():
        pytest.skip("needs upstream's fixtures in ../shared")
    return SHARED
