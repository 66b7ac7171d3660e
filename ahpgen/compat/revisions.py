"""The two things that are compared: sources on disk, sources at a commit, or the last release."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ahpgen import ir
from ahpgen.compat.changelog import Changelog
from ahpgen.compat.history import Repository
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report, Source, Span
from ahpgen.documents import load_document
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.sources import decode_source, display_path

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
    repository = Repository(config.sources[0].resolve())
    commit = repository.commit(ref)
    if commit is None:
        hint = "Name a branch, tag or commit. A shallow clone may need `git fetch` first."
        raise InputError(Diagnostic(f"`{ref}` names no commit", hint=hint))
    former = _former_sources(repository, commit, config)
    with repository.copy(commit, [*config.sources, *former]) as root:
        revision = Revision(f"git:{ref}", ref=ref, folders=(root, repository.root))
        copies = (root / repository.relative(source) for source in [*former, *config.sources])
        sources = [source for source in dict.fromkeys(copies) if source.exists()]
        if not sources:
            names = ", ".join(map(display_path, config.sources))
            warning = Diagnostic(f"there is no {names} at {ref}", severity="warning")
            return replace(revision, warnings=(warning,))
        try:
            return replace(revision, protocol=_load(sources, options, is_old)[0])
        except InputError as error:
            raise InputError(*(_relabel(each, revision) for each in error.diagnostics)) from None


def last_release(config: Config, options: ReadOptions) -> Revision | None:
    """The commit that gave the changelog its newest dated heading, if there is one."""
    repository = Repository(config.changelog.resolve())

    def released(commit: str) -> list[str]:
        content = repository.read(commit, config.changelog)
        return Changelog(decode_source(config.changelog.name, content)).released

    if not (versions := released("HEAD")):
        return None
    version = versions[0]
    commits = repository.commits_mentioning(version, config.changelog)
    commit = next((each for each in commits if version in released(each)), None)
    if commit is None or repository.is_cut_off(commit):
        hint = "Run `git fetch --unshallow`, or name the baseline: `ahpgen diff git:REF`."
        raise InputError(Diagnostic(f"cannot find the commit that released {version}", hint=hint))
    revision = at_commit(commit[:_SHORT_ID], config, options, is_old=True)
    if revision.protocol.version not in (version, None):
        message = f"{revision.ref} dates {version}, but its sources say {revision.protocol.version}"
        revision = replace(revision, warnings=(Diagnostic(message, severity="warning"),))
    return revision


def _former_sources(repository: Repository, commit: str, config: Config) -> list[Path]:
    """The sources that the commit's own config lists and that have since moved away."""
    if config.file is None or not config.file.resolve().is_relative_to(repository.root):
        return []
    try:
        content = repository.read(commit, config.file)
        settings = load_document(decode_source(config.file.name, content)).value
    except InputError:
        return []
    listed = settings.get("sources") if isinstance(settings, dict) else None
    names = listed if isinstance(listed, list) else [listed]
    paths = (
        config.file.parent / name for name in names if isinstance(name, str) and "\0" not in name
    )
    return [
        path
        for path in paths
        if not path.exists() and path.resolve().is_relative_to(repository.root)
    ]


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
