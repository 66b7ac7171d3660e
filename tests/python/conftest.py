import json

import pytest

from ahpgen.options import ReadOptions
from tests.support import REPO
from tests.support.packages import build_package, package_from_typescript


@pytest.fixture(scope="session")
def ahp(tmp_path_factory):
    """The models of `types/`, generated afresh."""
    options = ReadOptions(numbers="integer")
    return build_package([REPO / "types"], tmp_path_factory.mktemp("ahp"), options)


@pytest.fixture
def models(tmp_path):
    """Generate and import the models of some TypeScript."""
    return lambda text, **options: package_from_typescript(text, tmp_path, ReadOptions(**options))


@pytest.fixture(scope="session")
def from_schemas(tmp_path_factory):
    """Generate and import the models of some JSON Schema definitions."""

    def build(definitions, **settings):
        folder = tmp_path_factory.mktemp("schema")
        (folder / "api.json").write_text(json.dumps({"$defs": definitions}))
        return build_package([folder / "api.json"], folder, settings=settings)

    return build
