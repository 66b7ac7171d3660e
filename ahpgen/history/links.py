"""Links in the copy of a commit, also where a user may not make symbolic ones, as on Windows."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path


def make_links(root: Path, links: Mapping[str, str], is_wanted: Callable[[str], bool]) -> None:
    """`links` has the target of each, as a symbolic link would. Only wanted files must show."""
    refused = {}
    for name, target in links.items():
        path = root / name
        if _is_free(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if not _link(path, target):
                refused[path] = Path(os.path.normpath(path.parent / target))
    # A link may lead to another, which has to be there first.
    while ready := [path for path, target in refused.items() if target.exists()]:
        for path in ready:
            if _is_free(path):
                _stand_in(path, refused[path], is_wanted)
            del refused[path]


def _is_free(path: Path) -> bool:
    return path.parent.resolve() == path.parent and not os.path.lexists(path)


def _link(path: Path, target: str) -> bool:
    if sys.platform == "win32":
        return False  # It takes a privilege that few users have.
    try:
        path.symlink_to(target)
    except OSError:
        return False
    return True


def _stand_in(path: Path, target: Path, is_wanted: Callable[[str], bool]) -> None:
    if target.is_file():
        shutil.copyfile(target, path)
    elif sys.platform == "win32":
        import _winapi

        # As npm links its packages there. It needs no privilege, and is deleted like a link.
        _winapi.CreateJunction(str(target), str(path))
    elif not path.is_relative_to(target):
        for folder, _, names in os.walk(target):
            copy = path / Path(folder).relative_to(target)
            for name in filter(is_wanted, names):
                copy.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(Path(folder, name), copy / name)
