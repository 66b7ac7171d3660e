"""The two things that are compared: sources on disk, sources at a commit, or the last release."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Finding, Site
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report, Source, Span
from ahpgen.history import gaps
from ahpgen.history.moves import Past
from ahpgen.history.packages import StandIn, stand_ins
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
    stand_ins: dict[str, StandIn] = field(default_factory=dict)

    def path(self, span: Span) -> str:
        """Where a span's file lies in the work tree."""
        path = Path(os.path.abspath(span.source.path))
        if self.folders and path.is_relative_to(self.folders[0]):
            return display_path(self.folders[1] / path.relative_to(self.folders[0]))
        return span.source.path

    def file(self, span: Span) -> str:
        return f"{self.ref}:{self.path(span)}" if self.ref else self.path(span)


ReadConfig: TypeAlias = Callable[[Path], Config]
"""Reads the copy of a commit's config, and applies this run's flags to it."""


def on_disk(config: Config, *, is_old: bool) -> Revision:
    protocol, warnings = _load(config.sources, config.read, is_old)
    return Revision(", ".join(map(display_path, config.sources)), protocol, warnings)


def at_commit(ref: str, config: Config, read_config: ReadConfig, *, is_old: bool) -> Revision:
    """The commit's own config says what its sources are and how to read them, if it has one."""
    repository = _repository(config)
    commit = repository.commit(ref)
    if commit is None:
        hint = "Name a branch, tag or commit. A shallow clone may need `git fetch` first."
        raise InputError(Diagnostic(f"`{ref}` names no commit", hint=hint))
    for source in config.sources:
        repository.relative(source)  # No commit holds one that lies outside.
    past = Past(repository, commit, config.file)
    names = list(dict.fromkeys(map(repository.relative, past.former_sources(config.sources))))
    with copy_of(repository, commit, names) as (root, snapshot):
        revision = Revision(f"git:{ref}", ref=ref, folders=(root, repository.root))
        sources = [root / name for name in names if (root / name).exists()]
        missing = [name for name in names if root / name not in sources]
        if problems := [*gaps.submodules(snapshot, ref, names), *gaps.ignored(repository, missing)]:
            raise InputError(*problems)
        if not sources:
            message = f"there is no {', '.join(map(display_path, config.sources))} at {ref}"
            return replace(revision, warnings=(Diagnostic(message, severity="warning"),))
        own_config = past.config_file and root / repository.relative(past.config_file)
        try:
            if own_config and own_config.is_file():
                config = read_config(own_config)
            protocol = _load(sources, config.read, is_old)[0]
        except InputError as error:
            errors = [_relabel(each, revision) for each in error.diagnostics]
            raise InputError(*errors, *gaps.likely_causes(snapshot, ref, errors)) from None
        parts = (*protocol.types.values(), *protocol.constants, *protocol.apis)
        paths = {each.span.source.path for each in parts}
        if problems := list(gaps.read_from_today(snapshot, ref, paths)):
            raise InputError(*problems)
        copies = (Path(os.path.abspath(each)) for each in paths)
        users = [each.relative_to(root).as_posix() for each in copies if each.is_relative_to(root)]
        packages = stand_ins(snapshot, paths, [*names, *users])
        return replace(revision, protocol=protocol, stand_ins=packages)


def last_release(config: Config, read_config: ReadConfig) -> Revision | None:
    release = find_release(config.changelog, config.file)
    if release is None:
        return None
    revision = at_commit(release.commit[:_SHORT_ID], config, read_config, is_old=True)
    stated = revision.protocol.version
    if stated is not None and stated.removeprefix("v") != release.version:
        message = f"{revision.ref} dates {release.version}, but its sources say {stated}"
        warning = Diagnostic(message, severity="warning")
        revision = replace(revision, warnings=(*revision.warnings, warning))
    return revision


def uncompared_packages(old: Revision, new: Revision) -> Iterator[Finding]:
    """Both sides read the one version that is installed, so a change between versions is unseen."""
    for package, found in (old.stand_ins | new.stand_ins).items():
        before, after = (
            str(each.stand_ins[package].then) if package in each.stand_ins else found.now
            for each in (old, new)
        )
        if before != after:
            site = Site(package, found.span)
            message = (
                f"The package {site} changed from {code(before)} to {code(after)}, and only the "
                "installed version can be read, so the diff cannot tell what that breaks."
            )
            yield Finding(rules.NOT_COMPARED, site, message, frozenset(ir.Peer))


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
    options = replace(options, tags_may_miss=is_old, keep_unmodelled=True)
    protocol = load_protocol(sources, options, report)
    return protocol, tuple(report.diagnostics)


def _relabel(diagnostic: Diagnostic, revision: Revision) -> Diagnostic:
    assert revision.folders is not None
    copy = f"{display_path(revision.folders[0])}/"
    span = diagnostic.span
    return replace(
        diagnostic,
        message=diagnostic.message.replace(copy, f"{revision.ref}:"),
        hint=diagnostic.hint.replace(copy, f"{revision.ref}:"),
        span=span and Span(Source(revision.file(span), span.source.text), *span.position),
    )
