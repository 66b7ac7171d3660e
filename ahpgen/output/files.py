"""Single files outside the output folder: a changelog, its fragments, a copy of a commit."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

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
def scratch_tree(files: Mapping[str, bytes], links: Mapping[str, str]) -> Iterator[Path]:
    """A temporary folder of these files. Links come last, so nothing is written through one."""
    with TemporaryDirectory(prefix="ahpgen-") as name:
        root = Path(name).resolve()
        for relative, content in files.items():
            (root / relative).parent.mkdir(parents=True, exist_ok=True)
            (root / relative).write_bytes(content)
        for relative, target in links.items():
            path = root / relative
            if path.parent.resolve() == path.parent and not os.path.lexists(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(target)
        yield root


@contextmanager
def _explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot {verb} {display_path(path)}: {error.strerror}"
        raise InputError(Diagnostic(message)) from None
