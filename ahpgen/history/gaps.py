"""What a commit cannot tell about the sources, put into words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from ahpgen.diagnostics import Diagnostic
from ahpgen.history.repository import Repository
from ahpgen.history.snapshot import Snapshot

_FETCH = "Run `git submodule update --init --recursive`, and `git fetch` in the submodule."


def submodules(snapshot: Snapshot, ref: str, sources: Sequence[str]) -> Iterator[Diagnostic]:
    """The unreadable submodules that hold a source, or that lie in one."""
    for name, reason in snapshot.lost_submodules.items():
        if any(_overlap(name, source) for source in sources):
            yield Diagnostic(f"cannot read {name} at {ref}: the submodule {reason}", hint=_FETCH)


def ignored(repository: Repository, missing: Sequence[str]) -> Iterator[Diagnostic]:
    """A source that is never committed would seem new at every commit, and so never broken."""
    for name in missing:
        if (repository.root / name).exists() and repository.ignores(repository.root / name):
            hint = "Name the files that it is built from, or compare two folders."
            yield Diagnostic(f"git ignores {name}, so no commit holds it", hint=hint)


def likely_causes(
    snapshot: Snapshot, ref: str, errors: Sequence[Diagnostic]
) -> Iterator[Diagnostic]:
    """Why files may be missing from a commit that could not be read."""
    yield from submodules(snapshot, ref, list(snapshot.lost_submodules))
    for package, folder in snapshot.workspace_packages.items():
        mention = re.compile(rf"[`\"']{re.escape(package)}[`\"'/]")
        if any(mention.search(error.message) for error in errors):
            message = f"`{package}` links to {folder}, so it was read as committed at {ref}"
            hint = "Built files are not in a commit: let its `types` name a committed file."
            yield Diagnostic(message, hint=hint)


def read_from_today(snapshot: Snapshot, ref: str, paths: Iterable[str]) -> Iterator[Diagnostic]:
    """Changed files that were reached in the work tree itself, so that both sides seem alike."""
    for path in sorted(Path(each).resolve() for each in paths):
        if path.is_relative_to(snapshot.work_tree):
            name = path.relative_to(snapshot.work_tree).as_posix()
            then = snapshot.files.get(name)
            if then is not None and then.splitlines() != path.read_bytes().splitlines():
                hint = (
                    "An absolute path or an installed package leads to it. Compare two checkouts."
                )
                yield Diagnostic(f"cannot read {name} as it was at {ref}", hint=hint)


def _overlap(one: str, two: str) -> bool:
    return PurePosixPath(one).is_relative_to(two) or PurePosixPath(two).is_relative_to(one)
