"""Runs on one output folder take turns."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock


@contextmanager
def turn_at(out: Path) -> Iterator[None]:
    """Wait for this user's other runs. The system lets go of the lock when its process dies."""
    key = os.path.normcase(f"{os.path.expanduser('~')}\n{os.path.realpath(out)}")
    name = f"ahpgen-{sha256(os.fsencode(key)).hexdigest()[:16]}.lock"
    with ExitStack() as stack:
        # Not in `out`, which is committed and which `check` must leave alone. Where no temporary
        # file can be made, each output file is still replaced whole.
        with suppress(OSError):
            stack.enter_context(FileLock(Path(gettempdir(), name)))
        yield
