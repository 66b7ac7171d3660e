"""`generate` and `check`: render every target, then write the difference or report it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ahpgen.api.reading import read_options
from ahpgen.api.settings import Names, PathLike, Reading, Sources, resolve_config
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.output.git import untracked
from ahpgen.output.owner import Project
from ahpgen.output.plan import Change, Drift, Plan, plan_output
from ahpgen.output.write import locked, write_output
from ahpgen.sources import display_path, recording_reads
from ahpgen.targets import Files, render_target, target_warnings
from ahpgen.wording import count


@dataclass(frozen=True)
class Folder:
    """What `generate` did in one target's folder."""

    path: Path
    written: tuple[Path, ...]
    removed: tuple[Path, ...]
    unchanged: tuple[Path, ...]


@dataclass(frozen=True)
class GenerateResult:
    """What `generate` did. Paths are absolute."""

    out: Path
    folders: tuple[Folder, ...]
    warnings: tuple[Diagnostic, ...]

    @property
    def written(self) -> tuple[Path, ...]:
        return tuple(path for folder in self.folders for path in folder.written)

    @property
    def removed(self) -> tuple[Path, ...]:
        return tuple(path for folder in self.folders for path in folder.removed)

    @property
    def unchanged(self) -> tuple[Path, ...]:
        return tuple(path for folder in self.folders for path in folder.unchanged)


@dataclass(frozen=True)
class CheckResult:
    """How the output folder differs from what `generate` would write. Paths are absolute."""

    out: Path
    files: tuple[Path, ...]
    """Every file that belongs there."""
    changes: tuple[Change, ...]
    untracked: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]

    @property
    def ok(self) -> bool:
        return not self.changes and not self.untracked

    def __bool__(self) -> bool:
        """So that `assert check()` can fail."""
        return self.ok


def generate(
    sources: Sources | None = None,
    *,
    config: PathLike | Config | None = None,
    out: PathLike | None = None,
    package: str | None = None,
    targets: Names | None = None,
    on_progress: Callable[[str], object] | None = None,
    **reading: Unpack[Reading],
) -> GenerateResult:
    """Write each target to `out/<target>/`, and remove the files that it no longer has.

    With no `sources`, the settings are those of `config`, which defaults to the nearest
    `ahpgen.yaml`. If a source has an error, `InputError` is raised and nothing is written.
    `on_progress` is told, in a few words, of each step as it starts.
    """
    settings = resolve_config(sources, config, out=out, package=package, targets=targets, **reading)
    folder = output_folder(settings)
    is_complete = sources is None and targets is None
    with _planned(settings, on_progress, complete=is_complete, writing=True) as (plans, warnings):
        write_output(plans)
    warnings += (warning for plan in plans for warning in _warnings(plan))
    return GenerateResult(folder, tuple(map(_done, plans)), tuple(warnings))


def check(
    sources: Sources | None = None,
    *,
    config: PathLike | Config | None = None,
    out: PathLike | None = None,
    package: str | None = None,
    targets: Names | None = None,
    tracked: bool = False,
    on_progress: Callable[[str], object] | None = None,
    **reading: Unpack[Reading],
) -> CheckResult:
    """Compare the disk with what `generate` would write for the same arguments. Write nothing.

    With `tracked`, a generated file that git does not track is a finding too.
    """
    settings = resolve_config(sources, config, out=out, package=package, targets=targets, **reading)
    folder = output_folder(settings)
    is_complete = sources is None and targets is None
    with _planned(settings, on_progress, complete=is_complete, writing=False) as (plans, warnings):
        files = tuple(path for plan in plans for path in plan.paths)
        changes = tuple(change for plan in plans for change in plan.findings)
    not_in_git = tuple(untracked(folder, files)) if tracked else ()
    return CheckResult(folder, files, changes, not_in_git, tuple(warnings))


def output_folder(config: Config) -> Path:
    if config.out is None:
        hint = "Add --out DIR, such as --out generated. In Python, pass `out`."
        raise InputError(Diagnostic("sources named without a config need --out", hint=hint))
    return Path(os.path.abspath(config.out))


@contextmanager
def _planned(
    config: Config, on_progress: Callable[[str], object] | None, *, complete: bool, writing: bool
) -> Iterator[tuple[list[Plan], list[Diagnostic]]]:
    """What would make the output folder right, and the warnings. The folder is locked meanwhile."""
    with recording_reads() as inputs:
        project, rendered, warnings = _render(config, on_progress)
    folder = output_folder(config)
    with locked(folder, writing=writing):
        plans = plan_output(folder, rendered, complete=complete, project=project, inputs=inputs)
        yield plans, warnings


def _render(
    config: Config, on_progress: Callable[[str], object] | None
) -> tuple[Project, dict[str, Files], list[Diagnostic]]:
    from ahpgen.pipeline import load_protocol

    announce = on_progress or (lambda step: None)
    announce("reading the sources")
    report = Report()
    protocol = load_protocol(config.sources, read_options(config), report)
    warnings = report.diagnostics
    rendered = {}
    for target in config.targets:
        announce(f"rendering {count(len(protocol.types), 'type')} as {target}")
        rendered[target] = render_target(target, protocol, config.target_options(target))
        warnings += target_warnings(target, protocol, config.target_options(target))
    announce("comparing with the disk")
    project = Project(config.package, protocol.types, config.file, config.file_from_out)
    return project, rendered, warnings


def _done(plan: Plan) -> Folder:
    made = [change for change in plan.changes if not change.obstacle]
    written = {change.path: None for change in made if change.drift is not Drift.STALE}
    return Folder(
        plan.folder,
        written=tuple(written),
        removed=tuple(change.path for change in made if change.drift is Drift.STALE),
        unchanged=tuple(path for path in plan.paths if path not in written),
    )


def _warnings(plan: Plan) -> Iterator[Diagnostic]:
    for change in plan.changes:
        if change.obstacle:
            message = f"kept {display_path(change.path)}, which looks generated: {change.obstacle}"
            hint = "Delete it, or take out its header to make it yours."
            yield Diagnostic(message, hint=hint, severity="warning")
        elif change.was_edited:
            verb = "removed" if change.drift is Drift.STALE else "replaced"
            message = f"{verb} {display_path(change.path)}, which was edited by hand"
            hint = "To keep such a change, make it in the source or in a template of your own."
            yield Diagnostic(message, hint=hint, severity="warning")
