"""The example and the programs in the manual run."""

from tests.client.programs import run_python
from tests.support import REPO
from tests.support.markdown import code_blocks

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
    [program] = code_blocks("docs/canvas.md", "python")
    assert await run_python("-c", program) == "HELLO\nCanvasSourcePresentation(url='***')\n"
