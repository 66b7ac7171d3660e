"""Small private files that several processes may change."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Take turns at a file, through a lock file beside it.

    The system lets go of the lock when its process ends, also after a crash.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock", mode=0o600):
        yield


def replace_text(path: Path, text: str) -> None:
    """Replace a `locked` file in one step, so that a crash leaves the old one or the new one."""
    draft = Path(f"{path}.new")
    draft.unlink(missing_ok=True)
    with open(draft, "x", encoding="utf-8", opener=private) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
