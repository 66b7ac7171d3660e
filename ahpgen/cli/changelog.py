"""`ahpgen changelog`."""

import json
import os
import re
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from ahpgen.api.reading import load
from ahpgen.api.settings import Reading, resolve_config
from ahpgen.cli import console, flags
from ahpgen.cli.diff import New, Old
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Source
from ahpgen.sources import display_path, read_source
from ahpgen.wording import count

if TYPE_CHECKING:
    from ahpgen.api.comparing import Comparer
    from ahpgen.release.revisions import Revision

changelog = typer.Typer(rich_markup_mode=None)


@changelog.callback(invoke_without_command=True)
def _show(context: typer.Context, config_file: flags.ConfigFile = None) -> None:
    """Draft, check and release change fragments.

    With no command, it shows the entries that the next release will get.
    """
    context.obj = config_file
    if context.invoked_subcommand is None:
        from ahpgen.release.changelog import merged
        from ahpgen.release.fragments import read_fragments

        config = resolve_config(None, config_file)
        lines = merged([], read_fragments(config.fragments))
        console.publish(*lines or [f"No fragments in {display_path(config.fragments)}."])


@changelog.command()
def draft(
    context: typer.Context,
    old: Old = None,
    new: New = None,
    config_file: flags.ConfigFile = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Write fragments for the changes that have none."""
    from ahpgen.api.comparing import Comparer
    from ahpgen.output.files import replace_file
    from ahpgen.release.drafts import draft_fragments
    from ahpgen.release.fragments import read_fragments

    reading = Reading(include=include, skip_unsupported=skip_unsupported)
    config = resolve_config(None, config_file or context.obj, **reading)
    existing = read_fragments(config.fragments)
    comparer = Comparer(config, reading)
    before, after = comparer.read_both(old, new)
    console.report([*before.warnings, *after.warnings])
    findings = comparer.judge(before, after).findings
    drafts = draft_fragments(findings, existing, config.fragments, _today())
    for fragment in drafts:
        replace_file(fragment.path, fragment.content)
        console.say(f"wrote {display_path(fragment.path)}")
    console.say(f"{count(len(findings), 'change')}, {count(len(drafts), 'new fragment')}")


@changelog.command()
def check(
    context: typer.Context,
    config_file: flags.ConfigFile = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Fail on a malformed fragment, or if the protocol's version has no heading."""
    from ahpgen.release.changelog import Changelog
    from ahpgen.release.fragments import read_fragments

    config = resolve_config(
        None, config_file or context.obj, include=include, skip_unsupported=skip_unsupported
    )
    version = load(config=config, on_warning=console.warn).version
    log = Changelog(_read_changelog(config))
    faults = list(log.faults(version)) if version else []
    try:
        fragments = read_fragments(config.fragments)
    except InputError as error:
        faults += error.diagnostics
    if faults:
        console.report(faults)
        raise typer.Exit(console.FINDING)
    state = "the protocol has no version"
    if version:
        state = f"{version} is {'released' if log.is_released(version) else 'unreleased'}"
    console.say(f"{state}; {count(len(fragments), 'fragment')} checked")


@changelog.command()
def release(
    context: typer.Context,
    day: Annotated[
        str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Default: today, in UTC.")
    ] = None,
    config_file: flags.ConfigFile = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Collapse the fragments into a dated section for the protocol's version."""
    from ahpgen.api.comparing import Comparer
    from ahpgen.output.files import remove_file, replace_file
    from ahpgen.release.changelog import Changelog
    from ahpgen.release.fragments import read_fragments

    released_on = _today() if day is None else _parse_date(day)
    reading = Reading(include=include, skip_unsupported=skip_unsupported)
    config = resolve_config(None, config_file or context.obj, **reading)
    fragments = read_fragments(config.fragments)
    comparer = Comparer(config, reading)
    current = comparer.read(None, is_old=False)
    version = _required(current.protocol.version)
    log = Changelog(_read_changelog(config))
    if log.is_released(version):
        hint = "Raise `PROTOCOL_VERSION`, or the document's `info.version`, first."
        raise InputError(Diagnostic(f"{version} is released already", hint=hint))
    if log.released:
        _pass_the_gate(comparer, current)
    text = log.with_release(version, released_on, fragments)
    replace_file(config.changelog, _encoded_as_before(config, text))
    for fragment in fragments:
        remove_file(fragment.path)
    where = display_path(config.changelog)
    console.say(f"released {version} in {where}, from {count(len(fragments), 'fragment')}")


def _pass_the_gate(comparer: "Comparer", current: "Revision") -> None:
    """This release becomes the baseline, so it is the gate's last chance to see these changes."""
    from ahpgen.report.formats import FORMATS

    folders = comparer.config.changelog.resolve().parents
    in_git = any(os.path.exists(folder / ".git") for folder in folders)
    baseline = comparer.last_release() if in_git else None
    if baseline is None:
        message = "the version gate did not run: git holds no earlier release"
        console.report([Diagnostic(message, severity="warning")])
        return
    if (verdict := comparer.judge(baseline, current, gate=True)).failed:
        console.say(*FORMATS["text"](verdict), "Nothing was released.")
        raise typer.Exit(console.FINDING)


def _read_changelog(config: Config) -> Source:
    if os.path.lexists(config.changelog):
        return read_source(config.changelog)
    return Source(display_path(config.changelog), "# Changelog\n")


def _encoded_as_before(config: Config, text: str) -> bytes:
    """Keep the file's line ends and encoding, so that git shows only the new section."""
    before = config.changelog.read_bytes() if config.changelog.exists() else b""
    encoding = json.detect_encoding(before)
    if "\r\n" in before.decode(encoding):
        text = text.replace("\n", "\r\n")
    return text.encode(encoding)


def _required(version: str | None) -> str:
    if version is None or not re.fullmatch(r"[\w.+-]+", version):
        message = (
            f"`{version}` cannot head a changelog" if version else "the protocol has no version"
        )
        hint = (
            'Export `const PROTOCOL_VERSION = "1.0.0"`, or set an API document\'s `info.version`.'
        )
        raise InputError(Diagnostic(message, hint=hint))
    return version


def _today() -> date:
    return datetime.now(UTC).date()


def _parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise InputError(Diagnostic(f"`{text}` is no date", hint="Write YYYY-MM-DD.")) from None
