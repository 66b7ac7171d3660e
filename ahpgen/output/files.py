"""Single files outside the output folder: a changelog and its fragments."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.sources import display_path


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all. A link is followed, and the mode is kept."""
    target = path.resolve()
    staged = target.with_name(f".{target.name}.{os.getpid()}")
    with _explained("write", path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            staged.write_bytes(content)
            if target.exists():
                shutil.copymode(target, staged)
            os.replace(staged, target)
        finally:
            staged.unlink(missing_ok=True)


def remove_file(path: Path) -> None:
    with _explained("remove", path):
        path.unlink(missing_ok=True)


@contextmanager
def _explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot {verb} {display_path(path)}: {error.strerror}"
        raise InputError(Diagnostic(message)) from None
