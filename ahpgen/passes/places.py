"""Which file a declaration is said to be in, and which generated module it goes to."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

_PACKAGES = "node_modules"
_LONGEST_MODULE = 100
"""In bytes, so that a file's name fits on any disk."""


class Places:
    def __init__(self, roots: Sequence[Path]) -> None:
        """`roots` has the folder of each source."""
        self._roots = [each.parts for each in dict.fromkeys(roots)]
        self._common = self._roots[0][: shared_length(self._roots)]
        self.file = cache(self._file)
        self.module = cache(self._module)

    def _file(self, path: Path) -> str:
        """The path below all sources. A file outside is named from where the two paths part."""
        return "/".join(path.parts[shared_length([path.parts, self._common]) :])

    def _module(self, path: Path) -> str:
        """The folder below its nearest source, so that adding another source moves nothing."""
        folder = path.parent.parts
        start = max(shared_length([folder, root]) for root in self._roots)
        package = _package_steps(folder)
        steps = folder[package] if start < package.stop else folder[start:]
        text = "/".join(steps).encode(errors="replace")
        return text[-_LONGEST_MODULE:].decode(errors="ignore")


def shared_length(paths: Sequence[Sequence[str]]) -> int:
    """How many steps all of them start with."""
    columns = zip(*paths, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _package_steps(folder: Sequence[str]) -> slice:
    """Where a path names the installed package that it is in, if it is in one."""
    if _PACKAGES not in folder[:-1]:
        return slice(0, 0)
    start = max(index for index, step in enumerate(folder[:-1]) if step == _PACKAGES) + 1
    is_scoped = folder[start].startswith("@")
    return slice(start, start + 2 if is_scoped else start + 1)
