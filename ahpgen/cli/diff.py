"""`ahpgen diff`."""

from pathlib import Path
from typing import Literal, Unpack

import click

from ahpgen.api.settings import Reading
from ahpgen.cli import console, flags


@click.command()
@flags.revisions
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json", "markdown", "github"]),
    default="text",
    show_default=True,
    help="`github` prints annotations for GitHub Actions.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["wire", "code", "any", "never"]),
    default="wire",
    show_default=True,
    help="The mildest class of change that gives exit status 1.",
)
@click.option(
    "--version-gate",
    is_flag=True,
    help="Let breaks pass if the version allows them, and check new actions' @since.",
)
@click.option("--rules", "show_rules", is_flag=True, help="List the rules.")
@flags.config_file
@flags.reading
def diff(
    old: str | None,
    new: str | None,
    format_: Literal["text", "json", "markdown", "github"],
    fail_on: Literal["wire", "code", "any", "never"],
    version_gate: bool,
    show_rules: bool,
    config_file: Path | None,
    **reading: Unpack[Reading],
) -> None:
    """Say what a protocol change breaks, and for whom.

    Compares wire shapes, not text. git:REF names the configured sources at a commit.
    """
    from ahpgen.api import comparing
    from ahpgen.compat.formats import rule_reference

    if show_rules:
        console.publish(rule_reference())
        return
    result = comparing.diff(
        old, new, config=config_file, fail_on=fail_on, version_gate=version_gate, **reading
    )
    console.report(result.warnings)
    show = console.say if format_ == "text" else console.publish
    show(result.report(format_))
    if not result.ok:
        raise SystemExit(console.FINDING)
