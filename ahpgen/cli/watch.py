"""`generate --watch`: run again whenever something that the last run depended on changes.

An event only says when to look. Comparing the files decides, so the run's own output starts no
further run, and a save that comes during a run is not lost.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NoReturn

import watchfiles

from ahpgen.api.generating import GenerateResult
from ahpgen.cli import console
from ahpgen.cli.failures import explain
from ahpgen.config import Config
from ahpgen.pipeline import SCHEMA_SUFFIXES, TYPESCRIPT_SUFFIXES
from ahpgen.sources import Stamp, recording_reads, stamp

_SUFFIXES = (*TYPESCRIPT_SUFFIXES, ".tsx", *SCHEMA_SUFFIXES, ".j2")
_MOST_FOLDERS_NEARBY = 2000
_FIRST_LOOK_MS = 200


@dataclass
class _Inputs:
    read: dict[Path, Stamp]
    trees: list[Path] = field(default_factory=list)
    """The sources and templates, where a file may come or go."""
    nearby: list[Path] = field(default_factory=list)
    """After an error, the folders below which a file that is missing may turn up."""
    listed: set[Path] = field(default_factory=set)

    def listing(self) -> set[Path]:
        return {file for _, files in self._walk() for file in files}

    def changed(self) -> bool:
        edited = any(stamp(path) != before for path, before in self.read.items())
        return edited or self.listing() != self.listed

    def folders(self) -> set[Path]:
        """Editors save by replacing a file, so its folder is watched, and that of a link's end."""
        paths = [*self.read, *self.trees]
        parents = {
            next(filter(os.path.isdir, each.parents), each)
            for path in paths
            for each in (path, Path(os.path.realpath(path)))
        }
        return parents | {folder for folder, _ in self._walk()}

    def _walk(self) -> Iterator[tuple[Path, list[Path]]]:
        yield from _walk(self.trees)
        yield from islice(_walk(self.nearby), _MOST_FOLDERS_NEARBY)


def watch(settings: Callable[[], Config], run: Callable[[], GenerateResult]) -> NoReturn:
    """Call `run` now and after each change, until interrupted."""
    inputs = _attempt(settings, run, earlier=None)
    while True:
        console.say("watching for changes; Ctrl-C stops")
        while not inputs.changed():
            _wait(inputs)
        inputs = _attempt(settings, run, inputs)


def _attempt(
    settings: Callable[[], Config], run: Callable[[], GenerateResult], earlier: _Inputs | None
) -> _Inputs:
    with recording_reads() as read:
        inputs = _Inputs(read)
        try:
            config = settings()
            roots = filter(None, (*config.sources, config.templates))
            inputs.trees = [Path(os.path.abspath(root)) for root in roots]
            inputs.listed = inputs.listing()
            result = run()
        except Exception as error:
            if not (earlier or read or inputs.trees):
                raise  # Bad usage, which no edit can put right.
            console.report(explain(error))
            for path in earlier.read if earlier else ():
                read.setdefault(path, stamp(path))
            inputs.nearby = sorted({path.parent for path in [*read, *inputs.trees]})
            inputs.listed = inputs.listing()
        else:
            inputs.listed -= set(result.removed)
            inputs.listed |= inputs.listing() & set(result.written)
    return inputs


def _wait(inputs: _Inputs) -> None:
    """Return when an input has changed, or when other folders need watching."""
    folders = inputs.folders()
    try:
        events = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            ignore_permission_denied=True,
            rust_timeout=_FIRST_LOOK_MS,
            yield_on_timeout=True,
        )
        # The first look also finds what changed before the watch began.
        for number, happened in enumerate(events):
            if (happened or not number) and (inputs.changed() or inputs.folders() != folders):
                return
    except FileNotFoundError:
        if inputs.folders() == folders and not inputs.changed():
            raise


def _walk(roots: Iterable[Path]) -> Iterator[tuple[Path, list[Path]]]:
    seen: set[str] = set()
    for root in roots:
        if os.path.isfile(root):
            yield root.parent, [root]
        for parent, folders, names in os.walk(root):
            if parent in seen:
                folders.clear()
                continue
            seen.add(parent)
            folders[:] = sorted(one for one in folders if one[0] != "." and one != "node_modules")
            files = (each for each in names if each[0] != "." and each.lower().endswith(_SUFFIXES))
            yield Path(parent), [Path(parent, name) for name in files]
