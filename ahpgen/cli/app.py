"""The Typer application."""

from typing import Annotated

import typer

from ahpgen import __version__
from ahpgen.cli import console
from ahpgen.cli.changelog import changelog
from ahpgen.cli.check import check
from ahpgen.cli.diff import diff
from ahpgen.cli.generate import generate
from ahpgen.cli.init import init
from ahpgen.cli.inspect import inspect
from ahpgen.cli.validate import validate

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 clean, 1 a finding such as drift, 2 bad input or usage.",
)

for command in (generate, check, validate, diff, inspect, init):
    app.command()(command)
app.add_typer(changelog, name="changelog")


def _show_version(asked: bool) -> None:
    if asked:
        console.say(f"ahpgen {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Generate lossless models from a protocol's TypeScript or JSON Schema.

    \b
    ahpgen generate protocol.ts --out generated   one run, with no config
    ahpgen init && ahpgen generate                keep the settings in ahpgen.yaml
    ahpgen check                                  fail if the output is out of date
    """
