"""Questions to the real TypeScript compiler, for `interop` tests."""

import json
import subprocess
from pathlib import Path

from tests.support.npm import npm_package


def ask_compiler(question, *files):
    """One answer for each file. `compiler.cjs` lists the questions."""
    script, library = Path(__file__).with_suffix(".cjs"), npm_package("typescript-api")
    done = subprocess.run(
        ["node", script, library, question, *files], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
