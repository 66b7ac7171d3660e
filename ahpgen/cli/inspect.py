"""`ahpgen inspect`."""

import json
import os
from typing import Annotated

import typer

from ahpgen.api.reading import load
from ahpgen.cli import console, flags
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Named, Omission, Protocol
from ahpgen.wording import did_you_mean


def inspect(
    name: Annotated[
        str | None, typer.Argument(metavar="TYPE", help="A type, constant or method map.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in full.")] = False,
    sources: flags.SourceOptions = None,
    config_file: flags.ConfigFile = None,
    numbers: flags.Numbers = None,
    exclude: flags.Exclude = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
    all_warnings: flags.AllWarnings = False,
) -> None:
    """Show how ahpgen understood the sources.

    Lists every type, or shows one: its fields, its members, or how a union is told apart.
    """
    from ahpgen.show import data, text

    if name and not sources and ("/" in name or os.path.isfile(name)):
        hint = f"To read it as a source, write --source {name}."
        raise InputError(Diagnostic(f"`{name}` is a path, not a type", hint=hint))
    protocol = load(
        sources,
        config=config_file,
        on_warning=lambda warning: console.report([warning], unfolded=all_warnings),
        numbers=numbers,
        exclude=exclude,
        include=include,
        skip_unsupported=skip_unsupported,
    )
    found = None if name is None else _find(protocol, name)
    if isinstance(found, Omission):
        shown = data.omission_data(found)
        console.publish(json.dumps(shown, indent=2) if as_json else text.explain(found))
    elif as_json:
        shown = data.named_data(found) if found else data.protocol_data(protocol)
        console.publish(json.dumps(shown, indent=2))
    else:
        console.say(*(text.describe(found, protocol) if found else text.overview(protocol)))


def _find(protocol: Protocol, name: str) -> Named | Omission:
    others = {each.name: each for each in (*protocol.constants, *protocol.method_maps)}
    if found := protocol.find(name) or others.get(name):
        return found
    if omission := protocol.find_omission(name):
        return omission
    hint = did_you_mean(name, [*protocol.types, *others], 3) or "`ahpgen inspect` lists them all."
    raise InputError(Diagnostic(f"no type is named `{name}`", hint=hint))
