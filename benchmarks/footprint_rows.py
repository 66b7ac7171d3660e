"""The row that weighs the Python for GitHub's REST API: on disk, and imported without bytecode."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import contestants
from benchmarks.contestants import PACKAGE, Outputs
from benchmarks.processes import run
from benchmarks.report import MIB, Comparison, Memory, Target

_MOST_SOURCE = Memory(9_000_000)
_MOST_MEMORY = Memory(300 * MIB)
# `-B` writes no bytecode. A process's own high-water mark does not include its parent's.
_FIRST_DECODE = f"""
import json, sys
import {PACKAGE} as models
text = sys.argv[1]
assert json.loads(models.dumps(models.loads(models.Issue, text))) == json.loads(text)
with open("/proc/self/status") as status:
    print(*(line.split()[1] for line in status if line.startswith("VmHWM")))
"""


def footprint(outputs: Outputs, rounds: int) -> Iterator[Comparison]:
    folder = Path(tempfile.mkdtemp(dir=outputs.scratch))
    run(contestants.ahpgen_to_python(contestants.GITHUB), folder)
    package = folder / "out" / "python"
    size = Memory(sum(each.stat().st_size for each in package.rglob("*.py")))
    within = Target("at most", 1)
    yield Comparison("Source, GitHub's REST API", size, "the limit", _MOST_SOURCE, within)

    examples = json.loads(contestants.GITHUB.read_bytes())["components"]["examples"]
    example = json.dumps(examples["issue"]["value"])
    kib = run([sys.executable, "-B", "-c", _FIRST_DECODE, example], package)
    measure = "Cold import and first decode, GitHub's REST API"
    yield Comparison(measure, Memory(int(kib) * 1024), "the limit", _MOST_MEMORY, within)
