"""A temporary copy of all in a commit that could be a source, since imports lead anywhere."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ahpgen.history.links import make_links
from ahpgen.history.repository import Entry, Repository

SUFFIXES = (".ts", ".mts", ".cts", ".tsx", ".json", ".yaml", ".yml")
PACKAGES = "node_modules"
DEPENDENCY_FILES = (
    *("package.json", "package-lock.json", "npm-shrinkwrap.json"),
    *("pnpm-lock.yaml", "yarn.lock", "bun.lock"),
)


@dataclass
class Snapshot:
    work_tree: Path
    files: dict[str, bytes] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    lost_submodules: dict[str, str] = field(default_factory=dict)
    """For each submodule that cannot be read, why."""
    workspace_packages: dict[str, str] = field(default_factory=dict)
    """For each package that is installed as a link into the work tree, its folder there."""

    def add_commit(self, repository: Repository, commit: str, prefix: str = "") -> None:
        entries = [each for each in repository.entries(commit) if _stays_inside(each.name)]
        readable = [
            each
            for each in entries
            if not each.is_submodule and (each.is_link or _is_wanted(each.name))
        ]
        contents = repository.contents(commit, {each.id for each in readable})
        for entry in readable:
            if entry.is_link:
                self._add_link(prefix + entry.name, os.fsdecode(contents[entry.id]))
            else:
                self.files[prefix + entry.name] = contents[entry.id]
        for entry in entries:
            if entry.is_submodule:
                self._add_submodule(prefix + entry.name, entry)

    def _add_link(self, name: str, target: str) -> None:
        if _stays_inside(posixpath.normpath(posixpath.join(posixpath.dirname(name), target))):
            self.links[name] = target

    def _add_submodule(self, name: str, entry: Entry) -> None:
        if not os.path.exists(self.work_tree / name / ".git"):
            self.lost_submodules[name] = "is not checked out"
        elif (submodule := Repository(self.work_tree / name)).commit(entry.id):
            self.add_commit(submodule, entry.id, f"{name}/")
        else:
            self.lost_submodules[name] = f"lacks the commit {entry.id[:10]}"

    def add_installed_packages(self, sources: list[str]) -> None:
        """Packages are rarely committed, so those that are installed now stand in."""
        names = map(PurePosixPath, [*self.files, *sources])
        for folder in sorted({each for name in names for each in name.parents}):
            if PACKAGES not in folder.parts:
                for package in _packages_in(self.work_tree / folder / PACKAGES):
                    self._add_package(package)

    def _add_package(self, package: Path) -> None:
        """One whose files are in the repository itself is read at the commit, as they are."""
        name = package.relative_to(self.work_tree).as_posix()
        real = Path(os.path.realpath(package))
        inside = real.relative_to(self.work_tree) if real.is_relative_to(self.work_tree) else None
        if inside is None or PACKAGES in inside.parts:
            self.links.setdefault(name, str(package))
        else:
            self.links.setdefault(name, os.path.relpath(real, package.parent))
            self.workspace_packages[name.rpartition(f"{PACKAGES}/")[2]] = inside.as_posix()


@contextmanager
def copy_of(
    repository: Repository, commit: str, sources: list[str]
) -> Iterator[tuple[Path, Snapshot]]:
    snapshot = Snapshot(repository.root)
    snapshot.add_commit(repository, commit)
    snapshot.add_installed_packages(sources)
    with TemporaryDirectory(prefix="ahpgen-") as folder:
        root = Path(folder).resolve()
        for name, content in snapshot.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        # Links come last, so that nothing is written through one.
        make_links(root, snapshot.links, _is_wanted)
        yield root, snapshot


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(SUFFIXES + DEPENDENCY_FILES)


def _packages_in(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()) if os.path.isdir(folder) else ():
        yield from _packages_in(entry) if entry.name[0] == "@" else [entry]


def _stays_inside(name: str) -> bool:
    parts = name.replace("\\", "/").split("/")
    return not os.path.splitdrive(name)[0] and not {"", ".."} & set(parts)
