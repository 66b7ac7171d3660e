"""The rules in docs/architecture.md."""

import ast
import re

import pytest

from ahpgen.pipeline import load_protocol
from ahpgen.targets import TARGETS
from tests.support import REPO

# For each layer, the parts of ahpgen that it may not import.
LATER_LAYERS = ["targets", "output", "compat", "validation", "show", "cli", "config"]
FORBIDDEN = {
    "frontends": ["passes", *LATER_LAYERS],
    "passes": ["frontends", *LATER_LAYERS],
    **{
        f"targets/{name}": [
            *("frontends", "draft", "passes", "pipeline", "output", "cli"),
            *(f"targets.{other}" for other in TARGETS if other != name),
        ]
        for name in TARGETS
    },
}


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}." for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{each.name}." for each in node.names)


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_data_flows_one_way(layer):
    prefixes = tuple(f"ahpgen.{part}." for part in FORBIDDEN[layer])
    imports = {
        name for path in (REPO / "ahpgen" / layer).rglob("*.py") for name in imports_in(path)
    }
    assert imports
    assert [name for name in imports if name.startswith(prefixes)] == []


def test_the_generator_names_no_type_of_the_protocol():
    # A single word, such as `Message`, is also plain English.
    names = {
        name for name in load_protocol([REPO / "types"]).types if re.search("[a-z][A-Z]", name)
    }
    files = [*(REPO / "ahpgen").rglob("*.py"), *(REPO / "templates").rglob("*.j2")]
    words = {word for path in files for word in re.findall(r"\w+", path.read_text("utf-8"))}
    assert len(names) > 400
    assert names & words == {"JsonPrimitive"}  # kotlinx.serialization has a class of that name.
