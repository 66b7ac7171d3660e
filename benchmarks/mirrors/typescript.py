"""Both sides check a value whenever they read or write it."""

import shutil
from pathlib import Path

from benchmarks.processes import Command
from tests.mirrors.languages.typescript import install
from tests.mirrors.toolchains import run
from tests.support.npm import PINNED, run_npm

BASELINE = "JSON with ajv"


def build(generated: Path, folder: Path) -> Command:
    run_npm("install", "--prefix", ".", "--no-audit", "--no-fund", PINNED["ajv"], cwd=folder)
    package = folder / "node_modules" / "ahp-types"
    run(install(), cwd=shutil.copytree(generated / "typescript", package))
    return ["node", shutil.copy(Path(__file__).parent / "programs" / "main.mjs", folder)]
