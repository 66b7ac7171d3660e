"""`ahpgen validate`."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from ahpgen import ir
from ahpgen.api.reading import load
from ahpgen.api.settings import resolve_config
from ahpgen.cli import console, flags
from ahpgen.cli.progress import Progress
from ahpgen.diagnostics import UNENFORCED, Diagnostic, InputError, Report
from ahpgen.documents.document import MAX_DEPTH
from ahpgen.validation.problems import Fault
from ahpgen.wording import count, did_you_mean

_USAGE = "Write `ahpgen validate TYPE FILE...`, or `ahpgen validate --log FILE...`."
_FRAMES_PER_LEVEL = 25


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
    exact: Annotated[
        bool,
        typer.Option("--exact", help="Give a JSON Schema source's own verdict, not the models'."),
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
    from ahpgen.validation.checker import Checker
    from ahpgen.validation.log import LogChecker

    files = [] if first is None else [first, *(others or ())]
    if not log and not files:
        raise InputError(Diagnostic("no type is named", hint=_USAGE))
    name = "" if log else files.pop(0)
    if exact and (log or closed):
        message = f"--exact cannot be combined with {'--log' if log else '--closed'}"
        raise InputError(Diagnostic(message, hint="It applies one schema, just as it is written."))
    config = resolve_config(
        sources,
        config_file,
        exclude=exclude,
        include=include,
        skip_unsupported=skip_unsupported,
    )
    report = Report()
    if exact:
        from ahpgen.api.validating import exact_checker

        status = _check_files(files, exact_checker(name, config, report).faults, "value")
    elif log:
        protocol = load(config=config, on_warning=_warn)
        checker = LogChecker(_with_methods(protocol, files), closed=closed, report=report)
        status = _check_files(files, checker.faults, "message")
        if checker.unpaired:
            report.warning(
                f"{count(checker.unpaired, 'result')} not checked: no request has the id"
            )
    else:
        protocol = load(config=config, on_warning=_warn)
        faults = Checker(protocol, closed=closed, report=report).faults
        status = _check_files(files, partial(faults, _find(protocol, name)), "value")
    console.report(report.diagnostics)
    raise typer.Exit(status)


def _warn(warning: Diagnostic) -> None:
    if not warning.kind.startswith(UNENFORCED):
        console.warn(warning)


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
    totals = [f"{run.invalid} invalid"] if run.invalid else []
    totals += [f"{run.unreadable} unreadable"] if run.unreadable else []
    if run.checked:
        console.say(f"{count(run.checked, noun)} checked: {', '.join(totals) or 'all valid'}")
    return console.BAD_INPUT if run.unreadable else console.FINDING if run.invalid else 0


def _find(protocol: ir.Protocol, name: str) -> ir.Type:
    if found := protocol.find(name):
        return ir.Ref(found.name)
    if gone := protocol.find_omission(name):
        hint = f"`ahpgen inspect {name}` says more."
        raise InputError(Diagnostic(f"`{name}` is left out: {gone.reason}", gone.span, hint))
    if name == "-" or os.path.isfile(name):
        raise InputError(Diagnostic(f"`{name}` is a file, not a type", hint=_USAGE))
    hint = did_you_mean(name, protocol.types, 3) or "`ahpgen inspect` lists them all."
    raise InputError(Diagnostic(f"no type is named `{name}`", hint=hint))


def _with_methods(protocol: ir.Protocol, files: list[str]) -> ir.Protocol:
    if files and protocol.find(files[0]) and not os.path.exists(files[0]):
        raise InputError(Diagnostic("--log takes no type", hint=_USAGE))
    if not protocol.method_maps:
        hint = "Name the type of its messages instead: `ahpgen validate TYPE FILE...`."
        raise InputError(Diagnostic("--log needs a source with a method map", hint=hint))
    return protocol
