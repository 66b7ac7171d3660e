"""The example and the programs in the manual run."""

from tests.client.programs import python_blocks, run_python
from tests.support import REPO

PAGE = "Checklist (1): <ul><li>Salt &amp; pepper</li></ul>"


async def test_the_example():
    assert (await run_python(REPO / "examples" / "canvas" / "demo.py")).splitlines() == [
        "Opened: ready, trust pending",
        "Refused until the host trusts it",
        "Added: {'count': 1}",
        PAGE,
        "Restarted; the old URL is now None",
        PAGE,
        "Still open: []",
    ]


async def test_the_manual():
    [program] = python_blocks("docs/canvas.md")
    assert await run_python("-c", program) == "HELLO\nCanvasSourcePresentation(url='***')\n"
