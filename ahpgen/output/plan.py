"""Compare rendered files with the output folder. Nothing here writes."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.output.manifest import (
    HEADER_BYTES,
    MANIFEST_NAME,
    Entry,
    Manifest,
    digest,
    has_header,
    header_line,
    read_manifest,
    stays_inside,
)
from ahpgen.output.owner import Project
from ahpgen.sources import display_path
from ahpgen.targets import TARGETS, Files

# Build tools leave copies of generated files in these, header and all.
_BUILD_FOLDERS = ("__pycache__", "bin", "build", "dist", "node_modules", "obj", "target", "venv")

_Identity: TypeAlias = tuple[int, int]


class Drift(StrEnum):
    CHANGED = "changed"
    MISSING = "missing"
    STALE = "stale"


@dataclass(frozen=True)
class Change:
    drift: Drift
    path: Path
    old: bytes = b""
    new: bytes = b""
    obstacle: str = ""
    """Why ahpgen may not make this change."""
    was_edited: bool = False
    """The file is not as ahpgen left it."""


@dataclass(frozen=True)
class Plan:
    """What it takes to bring one target's folder up to date."""

    folder: Path
    paths: tuple[Path, ...]
    """Every file that belongs there, the manifest included."""
    changes: tuple[Change, ...]
    interim_manifest: Manifest
    """Lists the old files and the new, for the time that both may be on disk."""
    vanished: tuple[Path, ...]
    """Listed files that are gone already. A killed run may have left their folders."""

    @property
    def findings(self) -> list[Change]:
        """The changes, less that of the manifest where it only follows changed files."""
        others = [each for each in self.changes if each.path.name != MANIFEST_NAME]
        if others and all(each.drift is Drift.CHANGED for each in self.changes):
            return others
        return list(self.changes)


def plan_output(
    out: Path,
    rendered: Mapping[str, Files],
    *,
    complete: bool,
    project: Project | None = None,
    inputs: Iterable[Path] = (),
) -> list[Plan]:
    """Plan each target. If these are the `complete` set, the project's other files are stale.

    The `inputs` are the files that were read, which are never written or removed.
    """
    read = {_identity(path) for path in inputs if os.path.isfile(path)}
    plans = [_Folder(out, target, project, read).plan(files) for target, files in rendered.items()]
    if complete:
        # A dropped target may have lost its manifest, so every target's folder is looked into.
        others = sorted({*targets_in(out), *TARGETS} - rendered.keys())
        dropped = (
            _Folder(out, name, project, read) for name in others if os.path.isdir(out / name)
        )
        leftovers = (folder.plan({}) for folder in dropped if folder.may_be_ours)
        plans += [plan for plan in leftovers if plan.changes]
    return plans


def targets_in(out: Path) -> dict[str, Manifest]:
    """The targets that were written here before. A renamed or linked copy is not one."""
    folders = sorted(out.iterdir()) if out.is_dir() else []
    manifests = {
        folder.name: read_manifest(folder)
        for folder in folders
        if not folder.is_symlink() and os.path.isfile(folder / MANIFEST_NAME)
    }
    return {name: manifest for name, manifest in manifests.items() if manifest.target == name}


class _Folder:
    def __init__(
        self, out: Path, target: str, project: Project | None, inputs: set[_Identity]
    ) -> None:
        self._inputs = inputs
        self._out = out
        self._target = target
        self._root = out / target
        self._manifest = read_manifest(self._root)
        self._owner = project.signature(self._manifest.owner, out) if project else None
        self._other_owner = project.other_owner(self._manifest.owner, out) if project else ""

    @property
    def may_be_ours(self) -> bool:
        is_copy = self._manifest.intact and self._manifest.target != self._target
        return not (self._other_owner or is_copy or self._root.is_symlink())

    def plan(self, files: Files) -> Plan:
        _check_names(self._target, files)
        wanted = {name: _encode(text) for name, text in sorted(files.items())}
        listed = {
            name: Entry(has_header(content), frozenset({digest(content)}))
            for name, content in wanted.items()
        }
        stale = {
            name: entry
            for name, entry in self._manifest.files.items()
            if name not in wanted and self._is_still_ours(name, entry.has_header)
        }
        unlisted = sorted(self._unlisted_with_header(wanted))
        if files:
            wanted[MANIFEST_NAME] = Manifest(self._target, listed, self._owner).text().encode()
        leaving = {self._root / name for name in stale}
        changes = [
            change
            for name, content in wanted.items()
            if (change := self._compare(name, content, leaving))
        ]
        changes += map(self._removal, sorted(stale))
        if changes and self._other_owner:
            raise InputError(self._taken())
        changes += [
            Change(Drift.STALE, self._root / name, obstacle="no manifest lists it")
            for name in unlisted
        ]
        if not files and self._is_still_ours(MANIFEST_NAME, had_header=False):
            changes.append(Change(Drift.STALE, self._root / MANIFEST_NAME))
        paths = tuple(self._root / name for name in wanted)
        either = {
            name: entry.or_as(self._manifest.files.get(name)) for name, entry in listed.items()
        }
        interim = Manifest(self._target, stale | either, self._owner)
        return Plan(self._root, paths, tuple(changes), interim, tuple(self._vanished()))

    def _taken(self) -> Diagnostic:
        folder = display_path(self._root)
        hint = (
            f"Give each an output folder of its own. If that output is not wanted, delete {folder}."
        )
        return Diagnostic(f"{folder} holds the output of {self._other_owner}", hint=hint)

    def _vanished(self) -> Iterator[Path]:
        for name in self._manifest.files:
            if not os.path.lexists(self._root / name) and not self._link_to(name):
                yield self._root / name

    def _compare(self, name: str, new: bytes, leaving: set[Path]) -> Change | None:
        path = self._root / name
        # Where case is ignored, a file renamed from `A` to `a` seems to be there until `A` goes.
        if not path.is_file() or any(
            _fold(str(old)) == _fold(str(path)) and old.samefile(path) for old in leaving
        ):
            return Change(Drift.MISSING, path, new=new, obstacle=self._in_the_way(name, leaving))
        old = _content(path)
        if old == new:
            return None
        obstacle = self._link_to(name)
        if _identity(path) in self._inputs:
            obstacle = "it is one of the sources"
        elif not (obstacle or self._may_replace(name, old, new)):
            obstacle = "ahpgen did not write the file that is there"
        return Change(Drift.CHANGED, path, old, new, obstacle, self._was_edited(name, old))

    def _removal(self, name: str) -> Change:
        path = self._root / name
        return Change(Drift.STALE, path, was_edited=self._was_edited(name, _content(path)))

    def _was_edited(self, name: str, content: bytes) -> bool:
        known = self._manifest.files.get(name, Entry(has_header=False)).digests
        return bool(known) and digest(content) not in known

    def _may_replace(self, name: str, old: bytes, new: bytes) -> bool:
        if name == MANIFEST_NAME or name in self._manifest.files:
            return True
        # Where the list is lost, it takes our own name for the file and our "Do not edit" in it.
        header = header_line(new)
        return not self._manifest.intact and header is not None and header_line(old) == header

    def _in_the_way(self, name: str, leaving: set[Path]) -> str:
        if link := self._link_to(name):
            return link
        path = self._root / name
        if path.is_dir():
            inside = {each for each in path.rglob("*") if not each.is_dir()}
            return "" if inside and inside <= leaving else "a folder has that name"
        if path.exists() and not path.is_file():
            return "it is not a regular file"
        parent = next(each for each in path.parents if os.path.lexists(each))
        if parent.is_dir() or parent in leaving:
            return ""
        return f"{display_path(parent)} is not a folder"

    def _link_to(self, name: str) -> str:
        """A link below the output folder could lead anywhere, so nothing is changed through one."""
        path = self._out
        for part in (self._target, *name.split("/")):
            path /= part
            if path.is_symlink():
                return f"{display_path(path)} is a symbolic link"
        return ""

    def _is_still_ours(self, name: str, had_header: bool) -> bool:
        """A file that has lost its header, or is now a source, has been taken over by the user."""
        path = self._root / name
        if not os.path.isfile(path) or self._link_to(name) or _identity(path) in self._inputs:
            return False
        if not had_header:
            return True
        with path.open("rb") as file:
            return has_header(file.read(HEADER_BYTES))

    def _unlisted_with_header(self, wanted: Mapping[str, bytes]) -> Iterator[str]:
        known = {*wanted, *self._manifest.files}
        folded = {_fold(name) for name in known}
        suffixes = {PurePosixPath(name).suffix for name in known}
        for parent, folders, names in os.walk(self._root):
            folders[:] = [each for each in folders if _may_hold_ours(Path(parent, each))]
            for path in (Path(parent, each) for each in names if each[0] != "."):
                name = path.relative_to(self._root).as_posix()
                if (
                    _fold(name) not in folded
                    and (path.suffix in suffixes or not suffixes)
                    and os.access(path, os.R_OK)
                    and self._is_still_ours(name, had_header=True)
                ):
                    yield name


def _content(path: Path) -> bytes:
    """A checkout with CRLF is no change."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _identity(path: Path) -> _Identity:
    """The same for every path to one file, through a link or in another case."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _may_hold_ours(folder: Path) -> bool:
    return not (
        folder.name[0] == "."
        or folder.name in _BUILD_FOLDERS
        or any(os.path.exists(folder / mark) for mark in (MANIFEST_NAME, "pyvenv.cfg"))
    )


def _encode(text: str) -> bytes:
    return text.replace("\r\n", "\n").encode("utf-8", "backslashreplace")


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _check_names(target: str, files: Files) -> None:
    """Refuse names that some system cannot hold, since the output is checked out on all of them."""
    hint = "Rename the type or folder that it is named after."
    seen: dict[str, str] = {}
    for name in files:
        if not stays_inside(name):
            raise InputError(Diagnostic(f"{target}: {name!r} is not a safe file name", hint=hint))
        for spelling in (name, *map(str, PurePosixPath(name).parents)):
            if (other := seen.setdefault(_fold(spelling), spelling)) != spelling:
                message = f"{target}: {other} and {spelling} are one name on macOS and Windows"
                raise InputError(Diagnostic(message, hint=hint))
