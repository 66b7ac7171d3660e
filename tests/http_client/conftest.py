from pathlib import Path

import pytest

from tests.http_client.support import Api


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    text = Path(__file__).with_name("shop.yaml").read_text("utf-8")
    return Api(text, tmp_path_factory.mktemp("shop"))
