import pytest

from tests.cli.conftest import empty, run

__all__ = ["empty", "run"]


@pytest.fixture
def diff(tmp_path):
    """Compare two TypeScript texts. Each declaration is exported."""
    from tests.comparison.pairs import findings

    return lambda old, new: findings(tmp_path, old, new)
