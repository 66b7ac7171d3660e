"""The core knows nothing of the layers above it, and optional ones load only when used."""

import re

from tests.client.programs import run_python
from tests.support import REPO

PACKAGE = REPO / "client" / "ahp_client"
LAYERS = ["canvas", "folder", "mcp", "sessions", "testing", "tools"]
ON_TOP = ["client", "hosts", "sync"]


def imported_parts(path):
    files = path.rglob("*.py") if path.is_dir() else [path]
    code = "".join(file.read_text("utf-8") for file in files)
    return set(re.findall(r"^ *(?:from|import) ahp_client\.(\w+)", code, re.MULTILINE))


def test_nothing_imports_what_is_above_it():
    parts = {
        path.stem: imported_parts(path) for path in PACKAGE.iterdir() if path.suffix != ".typed"
    }
    assert "core" in parts["canvas"]
    for name, imported in parts.items():
        if name not in ("__init__", *ON_TOP):
            assert not imported & {*ON_TOP, *(() if name in LAYERS else LAYERS)}, name


async def test_a_plain_import_loads_no_canvas_and_no_extra():
    unwanted = {"ahp_client.canvas", "mcp", "pydantic", "jsonschema"}
    program = f"import sys, ahp_client.sync; print(sorted(sys.modules.keys() & {unwanted}))"
    assert await run_python("-c", program) == "[]\n"


async def test_a_function_without_the_extra_names_it():
    program = """
import sys
sys.modules["docstring_parser"] = None
from ahp_client import AhpClient
try:
    AhpClient("ws://127.0.0.1:1").session(tools=[len])
except ImportError as error:
    print(error)
"""
    assert "install `ahp-client[tools]`" in await run_python("-c", program)
