"""Carry out plans, so that no failure leaves half a file, or one that ahpgen has lost track of."""

import glob
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.output.lock import turn_at
from ahpgen.output.manifest import MANIFEST_NAME
from ahpgen.output.plan import Change, Drift, Plan
from ahpgen.sources import display_path

_STAGING_PREFIX = ".ahpgen-staging-"
_NOTHING_CHANGED = "No generated file was changed."
_RUN_AGAIN = "Fix that, then run `ahpgen generate` again to finish."


@contextmanager
def locked(out: Path, *, writing: bool) -> Iterator[None]:
    """Have the output folder to oneself, and make it if it is to be written."""
    if writing:
        if os.path.lexists(out) and not out.is_dir():
            raise InputError(_cannot_write(out, "it is not a folder", "Choose another name."))
        with _explained(out, _NOTHING_CHANGED):
            out.mkdir(parents=True, exist_ok=True)
    with turn_at(out):
        yield


def write_output(plans: Sequence[Plan]) -> None:
    """Stage every new file first, so that a full disk changes nothing. Then rename them all."""
    refusals = [_refusal(change) for plan in plans for change in _due(plan)]
    if any(refusals):
        raise InputError(*dict.fromkeys(filter(None, refusals)))
    busy = [plan for plan in plans if _due(plan)]
    try:
        for plan in busy:
            _stage(plan)
        for plan in busy:
            _commit(plan)
    finally:
        for plan in plans:
            _clear_staging(plan.folder)
            with suppress(OSError):
                plan.folder.rmdir()


def _due(plan: Plan) -> list[Change]:
    """A stale file that may not be removed stands in nobody's way."""
    return [each for each in plan.changes if not (each.drift is Drift.STALE and each.obstacle)]


def _refusal(change: Change) -> Diagnostic | None:
    if change.obstacle:
        hint = f"Move it away, or choose another output folder. {_NOTHING_CHANGED}"
        return _cannot_write(change.path, change.obstacle, hint)
    folder = next(parent for parent in change.path.parents if parent.is_dir())
    if not os.access(folder, os.W_OK | os.X_OK):
        return _cannot_write(folder, "the folder is read-only", _NOTHING_CHANGED)
    return None


def _staged(plan: Plan, name: int | str) -> Path:
    return plan.folder / f"{_STAGING_PREFIX}{os.getpid()}" / str(name)


def _stage(plan: Plan) -> None:
    _clear_staging(plan.folder)
    interim = _staged(plan, "interim")
    with _explained(plan.folder, _NOTHING_CHANGED):
        interim.parent.mkdir(parents=True)
        interim.write_bytes(plan.interim_manifest.text().encode())
    for number, change in enumerate(_due(plan)):
        if change.drift is not Drift.STALE:
            with _explained(change.path, _NOTHING_CHANGED):
                _staged(plan, number).write_bytes(change.new)
                if change.drift is Drift.CHANGED:
                    shutil.copymode(change.path, _staged(plan, number))


def _commit(plan: Plan) -> None:
    """Removals free names for new files, and the manifest covers both sets until the end."""
    manifest = plan.folder / MANIFEST_NAME
    changes = _due(plan)
    if any(change.path == manifest for change in changes):
        with _explained(manifest, _RUN_AGAIN):
            os.replace(_staged(plan, "interim"), manifest)
    for path in plan.vanished:
        _tidy_after(path, plan.folder)

    def turn(number: int) -> tuple[bool, bool]:
        return changes[number].path == manifest, changes[number].drift is not Drift.STALE

    for number in sorted(range(len(changes)), key=turn):
        path = changes[number].path
        with _explained(path, _RUN_AGAIN):
            if changes[number].drift is Drift.STALE:
                path.unlink(missing_ok=True)
                _tidy_after(path, plan.folder)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                os.replace(_staged(plan, number), path)


def _tidy_after(path: Path, root: Path) -> None:
    """Remove the folders that a removed file leaves empty."""
    # Bytecode would keep an emptied package's folder there, and importable.
    cache = path.parent / "__pycache__"
    if path.suffix == ".py" and not cache.is_symlink():
        with suppress(OSError):
            for bytecode in cache.glob(f"{glob.escape(path.stem)}.*.pyc"):
                bytecode.unlink()
            cache.rmdir()
    for folder in takewhile(lambda parent: parent != root, path.parents):
        with suppress(OSError):
            folder.rmdir()


def _clear_staging(folder: Path) -> None:
    """Also clears what a killed run left."""
    if folder.is_dir() and not folder.is_symlink():
        for staging in folder.glob(f"{_STAGING_PREFIX}*"):
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _explained(path: Path, hint: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(_cannot_write(path, error.strerror or str(error), hint)) from None


def _cannot_write(path: Path, reason: str, hint: str) -> Diagnostic:
    return Diagnostic(f"cannot write {display_path(path)}: {reason}", hint=hint)
