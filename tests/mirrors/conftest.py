import pytest

from tests.mirrors.corpus import build_suites


@pytest.fixture(scope="session")
def suites(tmp_path_factory):
    return build_suites(tmp_path_factory.mktemp("models"))
