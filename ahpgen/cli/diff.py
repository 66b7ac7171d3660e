"""`ahpgen diff`."""

from typing import Annotated, Literal

import typer

from ahpgen.cli import console, flags

Old = Annotated[
    str | None,
    typer.Argument(
        metavar="OLD", help="A source, or git:REF. Default: the changelog's last release."
    ),
]
New = Annotated[
    str | None,
    typer.Argument(metavar="NEW", help="A source, or git:REF. Default: the config's sources."),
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
    protect: Annotated[
        Literal["clients", "hosts", "both"] | None,
        typer.Option(
            "--protect",
            help="Whose old versions must keep working. Default: the config's, or else both.",
        ),
    ] = None,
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
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Say what a protocol change breaks, and for whom.

    Compares wire shapes, not text. git:REF names the configured sources at a commit.
    """
    from ahpgen.api import comparing
    from ahpgen.report.formats import rule_reference

    if show_rules:
        console.publish(rule_reference())
        return
    result = comparing.diff(
        old,
        new,
        config=config_file,
        fail_on=fail_on,
        protect=protect,
        version_gate=version_gate,
        numbers=numbers,
        exclude=exclude,
        include=include,
        skip_unsupported=skip_unsupported,
    )
    console.report(result.warnings)
    show = console.say if format_ == "text" else console.publish
    show(result.report(format_))
    if not result.ok:
        raise typer.Exit(console.FINDING)
