"""The `ahpgen` command, which lists the others."""

import click

from ahpgen import __version__
from ahpgen.cli import console
from ahpgen.cli.changelog import changelog
from ahpgen.cli.check import check
from ahpgen.cli.diff import diff
from ahpgen.cli.generate import generate
from ahpgen.cli.group import Group
from ahpgen.cli.init import init
from ahpgen.cli.inspect import inspect
from ahpgen.cli.validate import validate


def _show_version(context: click.Context, _parameter: object, asked: bool) -> None:
    if asked:
        console.say(f"ahpgen {__version__}")
        context.exit()


@click.group(
    cls=Group,
    commands=[generate, check, validate, diff, inspect, init, changelog],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 clean, 1 a finding such as drift, 2 bad input or usage.",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version.",
)
def app() -> None:
    """Generate lossless models from a protocol's TypeScript or JSON Schema.

    \b
    ahpgen generate protocol.ts --out generated   one run, with no config
    ahpgen init && ahpgen generate                keep the settings in ahpgen.yaml
    ahpgen check                                  fail if the output is out of date
    """
