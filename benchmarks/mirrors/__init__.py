"""The mirrors beside what a developer would write by hand. `make bench-mirrors` runs it.

A language is a module here, named after its target, with:

- `BASELINE`, a few words for the hand-written side.
- `build(generated, folder)`, which installs the compiler, builds a program in that empty folder
  with the mirror under `generated`, and returns the program's command.
- Optionally `more(folder)`, which returns further `Comparison`s.

The program is run as `COMMAND SIDE TYPE FILE COUNT`. SIDE is `ahpgen` or `baseline`, TYPE is
`ActionEnvelope` or `ChatState`, and FILE holds such a value. After warming up, it times several
batches of COUNT calls. For each it prints `decode WALL CPU` or `encode WALL CPU`, in seconds for
the whole batch. Its last line is the value, decoded and encoded again.
"""

import shutil
from pathlib import Path

from benchmarks import REPO
from benchmarks.processes import run


def generated_at(commit: str, scratch: Path) -> Path:
    """A copy of the folder `generated` as a commit has it."""
    archive = scratch / f"{commit}.tar"
    run(["git", "archive", "-o", archive, commit, "generated"], REPO)
    shutil.unpack_archive(archive, scratch / commit)
    return scratch / commit / "generated"
