"""`ahpgen diff`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ahpgen.cli import console, flags
from ahpgen.cli.build import read_options
from ahpgen.config import Config, find_config
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.sources import display_path

if TYPE_CHECKING:
    from ahpgen.compat.revisions import Revision

_GIT = "git:"

Old = Annotated[
    str | None,
    typer.Argument(
        metavar="[OLD]", help="A source, or git:REF. Default: the changelog's last release."
    ),
]
New = Annotated[
    str | None,
    typer.Argument(metavar="[NEW]", help="A source, or git:REF. Default: the config's sources."),
]


def diff(
    old: Old = None,
    new: New = None,
    format_: Annotated[
        Literal["text", "json", "markdown", "github"],
        typer.Option("--format", help="`github` prints annotations for GitHub Actions."),
    ] = "text",
    fail_on: Annotated[
        Literal["wire", "code", "any", "never"],
        typer.Option("--fail-on", help="The mildest class of change that gives exit status 1."),
    ] = "wire",
    version_gate: Annotated[
        bool,
        typer.Option(
            "--version-gate",
            help="Let breaks pass if the version allows them, and check new actions' @since.",
        ),
    ] = False,
    show_rules: Annotated[bool, typer.Option("--rules", help="List the rules.")] = False,
    config_file: flags.ConfigFile = None,
    numbers: flags.Numbers = None,
    exclude: flags.Exclude = None,
) -> None:
    """Say what a protocol change breaks, and for whom.

    Compares wire shapes, not text. git:REF names the configured sources at a commit.
    """
    from ahpgen.compat.formats import FORMATS, rule_reference
    from ahpgen.compat.rules import Impact
    from ahpgen.compat.verdict import judge

    if show_rules:
        console.say(rule_reference())
        return
    paths = [Path(each) for each in (old, new) if each and not each.startswith(_GIT)]
    # Two named sources need no config, and a named source can stand in for one.
    is_bare = not config_file and (len(paths) == 2 or (new and not find_config(Path.cwd())))
    config = flags.resolve_config(
        paths[-1:] if is_bare else None, config_file, numbers=numbers, exclude=exclude
    )
    before, after = read_revisions(old, new, config)
    line = None if fail_on == "never" else Impact("compatible" if fail_on == "any" else fail_on)
    verdict = judge(before, after, config.accepted, line=line, gate=version_gate)
    console.say(*FORMATS[format_](verdict))
    console.report(
        Diagnostic(
            f"nothing matches the accepted `{each.rule}` at `{each.at}`",
            hint="Take it out of `diff.accept` once the break is released.",
            severity="warning",
        )
        for each in verdict.unused
    )
    if verdict.failed:
        raise typer.Exit(console.FINDING)


def read_revisions(old: str | None, new: str | None, config: Config) -> tuple[Revision, Revision]:
    """Read both sides, and report the problems of both in one run."""
    revisions: list[Revision] = []
    problems: list[Diagnostic] = []
    for argument, is_old in ((old, True), (new, False)):
        try:
            revisions.append(_read(argument, config, is_old))
            console.report(revisions[-1].warnings)
        except InputError as error:
            problems += error.diagnostics
    if problems:
        raise InputError(*dict.fromkeys(problems))
    return revisions[0], revisions[1]


def _read(argument: str | None, config: Config, is_old: bool) -> Revision:
    from ahpgen.compat.revisions import at_commit, last_release, on_disk

    if argument in ("", _GIT):
        message = f"{'OLD' if is_old else 'NEW'} is empty"
        raise InputError(Diagnostic(message, hint="Name a source, or a commit as in git:main."))
    if argument and argument.startswith(_GIT):
        return at_commit(argument.removeprefix(_GIT), config, read_options(config), is_old=is_old)
    if argument:
        config = replace(config, sources=(Path(argument),))
    if argument or not is_old:
        return on_disk(config.sources, read_options(config), is_old=is_old)
    if found := last_release(config, read_options(config)):
        return found
    message = f"no release to compare with: {display_path(config.changelog)} has no dated heading"
    hint = "Name the old side, as in `ahpgen diff git:main`, or commit a release."
    raise InputError(Diagnostic(f"{message} in git", hint=hint))
