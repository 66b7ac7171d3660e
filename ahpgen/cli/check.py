"""`ahpgen check`: the drift gate."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ahpgen.api import generating
from ahpgen.cli import console, flags, shell
from ahpgen.cli.progress import showing_steps
from ahpgen.output.excerpt import first_difference
from ahpgen.output.plan import Change, Drift
from ahpgen.sources import display_path
from ahpgen.wording import count

_MAX_DIFFS = 5


def check(
    context: typer.Context,
    sources: flags.Sources = None,
    out: flags.Out = None,
    package: flags.Package = None,
    targets: flags.Targets = None,
    config_file: flags.ConfigFile = None,
    numbers: flags.Numbers = None,
    exclude: flags.Exclude = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
    tracked: Annotated[
        bool, typer.Option("--tracked", help="Also fail if git does not track a generated file.")
    ] = False,
    all_warnings: flags.AllWarnings = False,
) -> None:
    """Fail if the generated code is out of date.

    Takes the arguments of `generate`. Names each changed, missing and stale file; writes nothing.
    """
    with showing_steps() as on_progress:
        result = generating.check(
            sources,
            config=config_file,
            out=out,
            package=package,
            targets=targets,
            tracked=tracked,
            numbers=numbers,
            exclude=exclude,
            include=include,
            skip_unsupported=skip_unsupported,
            on_progress=on_progress,
        )
    console.report(result.warnings, unfolded=all_warnings)
    if result.ok:
        total = count(len(result.files), "file")
        console.say(f"{display_path(result.out)} is up to date ({total})")
        return
    _list_changes(result.changes)
    console.say(*(f"untracked: {display_path(path)}" for path in result.untracked), "")
    if changes := result.changes:
        command = _generate_command(context.obj)
        first = "Move away what is marked, then run" if any(c.obstacle for c in changes) else "Run"
        console.say(f"{count(len(changes), 'file')} out of date. {first}: {command}")
    if result.untracked:
        _advise_adding(result.out, len(result.untracked))
    raise typer.Exit(console.FINDING)


def _list_changes(changes: Sequence[Change]) -> None:
    diffs_left = _MAX_DIFFS
    for change in changes:
        note = f" (generate will not touch it: {change.obstacle})" if change.obstacle else ""
        console.say(f"{change.drift}: {display_path(change.path)}{note}")
        if change.drift is Drift.CHANGED and not change.obstacle and diffs_left:
            diffs_left -= 1
            console.say(*(f"    {line}" for line in first_difference(change.old, change.new)))


def _generate_command(arguments: list[str]) -> str:
    """This run's own command line, turned into the one that fixes what it found."""
    rest = [each for each in arguments[arguments.index("check") + 1 :] if each != "--tracked"]
    return shell.command_line(["ahpgen", "generate", *rest])


def _advise_adding(folder: Path, number: int) -> None:
    console.say(
        f"{count(number, 'file')} not in git. See that .gitignore allows them, "
        f"then run: {shell.command_line(['git', 'add', display_path(folder)])}"
    )
