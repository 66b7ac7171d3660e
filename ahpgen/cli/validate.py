"""`ahpgen validate`."""

import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from ahpgen.api.settings import resolve_config
from ahpgen.cli import console, flags
from ahpgen.cli.progress import Progress
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents.document import MAX_DEPTH
from ahpgen.validation.problems import Fault
from ahpgen.wording import count

_USAGE = "Write `ahpgen validate TYPE FILE...`, or `ahpgen validate --log FILE...`."
_FRAMES_PER_LEVEL = 40


def validate(
    first: Annotated[
        str | None, typer.Argument(metavar="TYPE", help="The type that each payload must have.")
    ] = None,
    others: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE", help="JSON, JSON Lines or YAML. `-` or no file is standard input."
        ),
    ] = None,
    log: Annotated[
        bool, typer.Option("--log", help="The files are a JSON-RPC log. Name no TYPE.")
    ] = False,
    closed: Annotated[
        bool, typer.Option("--closed", help="Also report unknown keys, tags, values and methods.")
    ] = False,
    tolerant: Annotated[
        bool,
        typer.Option(
            "--tolerant/--exact",
            help="Let pass what a newer peer might send, or give the source's own verdict.",
        ),
    ] = False,
    sources: flags.SourceOptions = None,
    config_file: flags.ConfigFile = None,
    exclude: flags.Exclude = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Check payloads against a type, or a whole JSON-RPC log.

    Each fault is one error with its file, line, column and JSON path.
    """
    from ahpgen.api.validating import Judges

    files = [] if first is None else [first, *(others or ())]
    if not log and not files:
        raise InputError(Diagnostic("no type is named", hint=_USAGE))
    name = "" if log else files.pop(0)
    if name == "-" or (os.path.isfile(name) and os.path.splitext(name)[1]):
        raise InputError(Diagnostic(f"`{name}` is a file, not a type", hint=_USAGE))
    config = resolve_config(
        sources,
        config_file,
        exclude=exclude,
        include=include,
        skip_unsupported=skip_unsupported,
    )
    report = Report()
    judges = Judges(config, report, tolerant=tolerant, closed=closed)
    if log:
        if files and not os.path.exists(files[0]) and judges.protocol.find(files[0]):
            raise InputError(Diagnostic("--log takes no type", hint=_USAGE))
        if not judges.protocol.method_maps:
            hint = "Name the type of its messages instead: `ahpgen validate TYPE FILE...`."
            raise InputError(Diagnostic("--log needs a source with a method map", hint=hint))
        checker = judges.of_log()
        status = _check_files(files, checker.faults, "message")
        if checker.unpaired:
            results = count(checker.unpaired, "result")
            report.warning(f"{results} not checked: no request has the id")
        if checker.unknown_calls:
            calls = count(checker.unknown_calls, "call")
            hint = "--closed shows each as an error."
            report.warning(f"{calls} not checked: the source has no such method", hint=hint)
    else:
        status = _check_files(files, judges.of_type(name), "value")
    console.report(report.diagnostics)
    raise typer.Exit(status)


def _check_files(files: list[str], faults: Callable[[Any], list[Fault]], noun: str) -> int:
    """Print each fault and the totals, and give the exit status."""
    from ahpgen.validation.run import STANDARD_INPUT, Run

    if not files and sys.stdin and sys.stdin.isatty():
        raise InputError(Diagnostic("no file is named", hint=_USAGE))
    progress = Progress(noun)

    def on_invalid(found: list[Diagnostic]) -> None:
        progress.clear()
        console.say(*map(str, found))

    def on_unreadable(found: list[Diagnostic]) -> None:
        progress.clear()
        console.report(found)

    run = Run(faults, on_invalid, on_unreadable, progress.show)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, MAX_DEPTH * _FRAMES_PER_LEVEL))
    try:
        for file in files or [STANDARD_INPUT]:
            run.check_file(file)
    finally:
        sys.setrecursionlimit(limit)
        progress.clear()
    console.report(run.unchecked.values())
    counts = {
        "invalid": run.invalid,
        "without a verdict": run.undecided,
        "unreadable": run.unreadable,
    }
    totals = ", ".join(f"{number} {label}" for label, number in counts.items() if number)
    if run.checked:
        console.say(f"{count(run.checked, noun)} checked: {totals or 'all valid'}")
    if run.unreadable or run.undecided:
        return console.BAD_INPUT
    return console.FINDING if run.invalid else 0
