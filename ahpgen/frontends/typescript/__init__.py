"""The TypeScript front end.

`parse` turns a file into `nodes`, `program` connects the names in those files, `evaluate` works
out the types that the names stand for, and `emit` writes the wanted ones into a draft.
"""

from collections.abc import Sequence
from pathlib import Path

from ahpgen.diagnostics import Report
from ahpgen.draft import Draft
from ahpgen.frontends.typescript.emit import Emitter
from ahpgen.frontends.typescript.limits import room_to_recurse
from ahpgen.frontends.typescript.program import Program
from ahpgen.options import ReadOptions

__all__ = ["read_typescript"]


def read_typescript(files: Sequence[Path], options: ReadOptions, report: Report) -> Draft:
    """Read what the files export, and all that it reaches. Problems go to `report`."""
    with room_to_recurse():
        return Emitter(Program(files, report), options, report).draft()
