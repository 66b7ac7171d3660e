"""The two things that are compared: sources on disk, sources at a commit, or the last release."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ahpgen import ir
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report, Source, Span
from ahpgen.history import gaps
from ahpgen.history.moves import Past
from ahpgen.history.repository import Repository
from ahpgen.history.snapshot import copy_of
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.release.baseline import find_release
from ahpgen.sources import display_path

_SHORT_ID = 10


@dataclass(frozen=True)
class Revision:
    label: str
    protocol: ir.Protocol = field(default_factory=lambda: ir.Protocol(types={}))
    warnings: tuple[Diagnostic, ...] = ()
    ref: str | None = None
    """The commit, as the user named it."""
    folders: tuple[Path, Path] | None = None
    """Where the commit was copied to, and the work tree that it stands for."""

    def path(self, span: Span) -> str:
        """Where a span's file lies in the work tree."""
        path = Path(os.path.abspath(span.source.path))
        if self.folders and path.is_relative_to(self.folders[0]):
            return display_path(self.folders[1] / path.relative_to(self.folders[0]))
        return span.source.path

    def file(self, span: Span) -> str:
        return f"{self.ref}:{self.path(span)}" if self.ref else self.path(span)


def on_disk(sources: Sequence[Path], options: ReadOptions, *, is_old: bool) -> Revision:
    protocol, warnings = _load(sources, options, is_old)
    return Revision(", ".join(map(display_path, sources)), protocol, warnings)


def at_commit(ref: str, config: Config, options: ReadOptions, *, is_old: bool) -> Revision:
    repository = _repository(config)
    commit = repository.commit(ref)
    if commit is None:
        hint = "Name a branch, tag or commit. A shallow clone may need `git fetch` first."
        raise InputError(Diagnostic(f"`{ref}` names no commit", hint=hint))
    former = Past(repository, commit, config.file).former_sources(config.sources)
    names = list(dict.fromkeys(map(repository.relative, [*former, *config.sources])))
    with copy_of(repository, commit, names) as (root, snapshot):
        revision = Revision(f"git:{ref}", ref=ref, folders=(root, repository.root))
        sources = [root / name for name in names if (root / name).exists()]
        missing = [name for name in names if root / name not in sources]
        if problems := [*gaps.submodules(snapshot, ref, names), *gaps.ignored(repository, missing)]:
            raise InputError(*problems)
        if not sources:
            message = f"there is no {', '.join(map(display_path, config.sources))} at {ref}"
            return replace(revision, warnings=(Diagnostic(message, severity="warning"),))
        try:
            protocol = _load(sources, options, is_old)[0]
        except InputError as error:
            errors = [_relabel(each, revision) for each in error.diagnostics]
            raise InputError(*errors, *gaps.likely_causes(snapshot, ref, errors)) from None
        paths = {each.span.source.path for each in protocol.types.values()}
        if problems := list(gaps.read_from_today(snapshot, ref, paths)):
            raise InputError(*problems)
        warnings = gaps.installed_packages(repository, commit, ref, paths)
        return replace(revision, protocol=protocol, warnings=tuple(warnings))


def last_release(config: Config, options: ReadOptions) -> Revision | None:
    release = find_release(config.changelog, config.file)
    if release is None:
        return None
    revision = at_commit(release.commit[:_SHORT_ID], config, options, is_old=True)
    if (stated := revision.protocol.version) not in (release.version, None):
        message = f"{revision.ref} dates {release.version}, but its sources say {stated}"
        warning = Diagnostic(message, severity="warning")
        revision = replace(revision, warnings=(*revision.warnings, warning))
    return revision


def _repository(config: Config) -> Repository:
    """The sources' own, unless they are in a submodule of the one that holds the config."""
    innermost = Repository(config.sources[0].resolve())
    found: Repository | None = innermost
    while found and config.file and not config.file.resolve().is_relative_to(found.root):
        found = found.superproject()
    return found or innermost


def _load(
    sources: Sequence[Path], options: ReadOptions, is_old: bool
) -> tuple[ir.Protocol, tuple[Diagnostic, ...]]:
    report = Report()
    protocol = load_protocol(sources, replace(options, tags_may_miss=is_old), report)
    return protocol, tuple(report.diagnostics)


def _relabel(diagnostic: Diagnostic, revision: Revision) -> Diagnostic:
    assert revision.folders is not None
    copy = f"{display_path(revision.folders[0])}/"
    span = diagnostic.span
    return replace(
        diagnostic,
        message=diagnostic.message.replace(copy, f"{revision.ref}:"),
        hint=diagnostic.hint.replace(copy, f"{revision.ref}:"),
        span=span and span._replace(source=Source(revision.file(span), span.source.text)),
    )
