"""`ahpgen validate`."""

import os
import sys
from functools import partial
from typing import Annotated

import typer

from ahpgen import ir
from ahpgen.api.reading import load
from ahpgen.cli import console, flags
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.documents.document import MAX_DEPTH
from ahpgen.wording import count, did_you_mean

_USAGE = "Write `ahpgen validate TYPE FILE...`, or `ahpgen validate --log FILE...`."
_FRAMES_PER_LEVEL = 25


def validate(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TYPE [FILE]...",
            help="A type, then JSON, JSON Lines or YAML files. `-` or no file is standard input.",
        ),
    ] = None,
    log: Annotated[
        bool, typer.Option("--log", help="The files are a JSON-RPC log. Name no TYPE.")
    ] = False,
    closed: Annotated[
        bool, typer.Option("--closed", help="Also report unknown keys, tags, values and methods.")
    ] = False,
    sources: flags.SourceOptions = None,
    config_file: flags.ConfigFile = None,
    exclude: flags.Exclude = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
    names: flags.Names = None,
) -> None:
    """Check payloads against a type, or a whole JSON-RPC log.

    Each fault is one error with its file, line, column and JSON path.
    """
    from ahpgen.validation.checker import Checker
    from ahpgen.validation.log import LogChecker
    from ahpgen.validation.run import STANDARD_INPUT, Run

    files = list(arguments or ())
    if not log and not files:
        raise InputError(Diagnostic("no type is named", hint=_USAGE))
    name = "" if log else files.pop(0)
    protocol = load(
        sources,
        config=config_file,
        on_warning=console.warn,
        exclude=exclude,
        include=include,
        skip_unsupported=skip_unsupported,
        names=names,
    )
    log_checker = LogChecker(_with_methods(protocol, files), closed=closed) if log else None
    run = Run(
        log_checker.faults
        if log_checker
        else partial(Checker(protocol, closed=closed).faults, _find(protocol, name)),
        noun="message" if log else "value",
        on_invalid=lambda found: console.say(*map(str, found)),
        on_unreadable=console.report,
    )
    if not files and sys.stdin and sys.stdin.isatty():
        raise InputError(Diagnostic("no file is named", hint=_USAGE))
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_PER_LEVEL))
    for file in files or [STANDARD_INPUT]:
        run.check_file(file)

    totals = [f"{run.invalid} invalid"] if run.invalid else []
    totals += [f"{run.unreadable} unreadable"] if run.unreadable else []
    if run.checked:
        console.say(f"{count(run.checked, run.noun)} checked: {', '.join(totals) or 'all valid'}")
    if log_checker and log_checker.unpaired:
        message = f"{count(log_checker.unpaired, 'result')} not checked: no request has the id"
        console.report([Diagnostic(message, severity="warning")])
    if totals:
        raise typer.Exit(console.BAD_INPUT if run.unreadable else console.FINDING)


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
