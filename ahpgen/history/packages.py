"""Installed packages stand in for those of a commit. Are they the versions that it asked for?"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ahpgen.diagnostics import Source, Span
from ahpgen.history.snapshot import DEPENDENCY_FILES, PACKAGES, Snapshot
from ahpgen.sources import display_path

_INSTALLED = re.compile(rf"(?:.*/)?{PACKAGES}/((?:@[^/]+/)?[^/]+)(?=/)")
_EXACT = re.compile(r"\d+\.\d+\.\d+[\w.+-]*")
_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Demand(NamedTuple):
    """What the manifests and lock files ask of one package."""

    ranges: frozenset[str]
    locked: frozenset[str]

    def __str__(self) -> str:
        return " or ".join(sorted(self.locked or self.ranges)) or "no version"

    def agrees_with(self, other: "Demand") -> bool:
        if self.locked and other.locked:
            return self.locked == other.locked
        return self.ranges == other.ranges


class StandIn(NamedTuple):
    """A package that was read as it is installed, though a commit asks for another version."""

    then: Demand
    now: str
    span: Span
    """Where the work tree asks for it."""


def stand_ins(snapshot: Snapshot, read: Iterable[str], users: Iterable[str]) -> dict[str, StandIn]:
    """`read` are the paths of the files that were read, and `users` those in the repository."""
    folders = {folder for each in users for folder in (PurePosixPath(each) / "_").parents}
    folders = {each for each in folders if PACKAGES not in each.parts}
    names = sorted(str(folder / name) for folder in folders for name in DEPENDENCY_FILES)
    installed = {match[1]: match[0] for each in read if (match := _INSTALLED.match(each))}
    if not installed:
        return {}
    past = {name: _text(snapshot.files[name]) for name in names if name in snapshot.files}
    today = dict(_read_all(snapshot.work_tree, names))
    found = {}
    for package, folder in sorted(installed.items()):
        if any(
            str(each / PACKAGES / package / "package.json") in snapshot.files for each in folders
        ):
            continue  # It is committed.
        then = _demand(package, past)
        now = _demand(package, today)
        manifest = dict(_read_all(Path(folder), ["package.json"])).get("package.json", "")
        version = str(_object(manifest).get("version", ""))
        is_other = bool(version and then.locked) and version not in then.locked
        if is_other or not then.agrees_with(now):
            span = _place(package, snapshot.work_tree, today)
            found[package] = StandIn(then, version if is_other else str(now), span)
    return found


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def _read_all(root: Path, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        with suppress(OSError):
            yield name, _text((root / name).read_bytes())


def _object(text: str) -> dict[str, Any]:
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _demand(package: str, files: Mapping[str, str]) -> Demand:
    ranges: set[str] = set()
    locked: set[str] = set()
    for name, text in files.items():
        if PurePosixPath(name).name == "package.json":
            manifest = _object(text)
            tables = (_table(manifest.get(each)) for each in _SECTIONS)
            ranges.update(str(each[package]) for each in tables if package in each)
        elif name.endswith(".json"):
            locked.update(_locked_by_npm(package, _object(text)))
        else:
            locked.update(_locked_in_text(package, text))
    return Demand(frozenset(ranges), frozenset(locked or filter(_EXACT.fullmatch, ranges)))


def _locked_by_npm(package: str, lock: Mapping[str, Any]) -> Iterator[str]:
    packages = _table(lock.get("packages"))
    entries = [it for path, it in packages.items() if f"/{path}".endswith(f"/{PACKAGES}/{package}")]
    for each in entries or [_table(lock.get("dependencies")).get(package)]:
        if "version" in _table(each):
            yield str(_table(each)["version"])


def _locked_in_text(package: str, text: str) -> list[str]:
    """Yarn puts the version below the name and a range. pnpm and Bun put it after the name."""
    name = rf"(?<![\w@.-])(?<!\w/){re.escape(package)}"
    below = re.findall(rf"{name}@.*:\r?\n\s+version:? \"?({_EXACT.pattern})", text)
    return below or re.findall(rf"{name}[@/]({_EXACT.pattern})", text)


def _place(package: str, root: Path, files: Mapping[str, str]) -> Span:
    for name in sorted(files, key=lambda each: not each.endswith("package.json")):
        before, mention, _ = files[name].partition(package)
        if mention:
            return Span(Source(display_path(root / name), ""), before.count("\n") + 1)
    return Span(Source(display_path(root / PACKAGES / package), ""))
