"""Which generated files git does not know."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError


def untracked(out: Path, paths: Iterable[Path]) -> list[Path]:
    """Those of the files in `out` that exist but are not in git's index."""
    present = [path for path in paths if path.exists()]
    if not present:
        return []
    # Git starts hooks with variables that hold only for the folder that they start in.
    in_hook = "GIT_DIR" in os.environ or "GIT_INDEX_FILE" in os.environ
    start = (Path.cwd() if in_hook else out).resolve()
    command = ["git", "--literal-pathspecs", "ls-files", "-z", "--recurse-submodules", "--"]
    try:
        done = subprocess.run(
            [*command, out.resolve()], cwd=start, capture_output=True, check=False
        )
    except OSError as error:
        raise InputError(Diagnostic(f"--tracked cannot run git: {error.strerror}")) from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(Diagnostic("--tracked needs a git repository", hint=f"git: {reason}"))
    names = map(os.fsdecode, done.stdout.split(b"\0"))
    tracked = {Path(os.path.normpath(start / name)) for name in names}
    return [path for path in present if path.parent.resolve() / path.name not in tracked]
