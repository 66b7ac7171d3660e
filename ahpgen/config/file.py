"""Finding and reading `ahpgen.yaml`."""

import os
from pathlib import Path
from typing import Any

from ahpgen.config.model import (
    DEFAULT_CHANGELOG,
    DEFAULT_FRAGMENTS,
    DEFAULT_OUT,
    AcceptedBreak,
    Config,
    default_package,
    package_problem,
    usable_package,
)
from ahpgen.config.schema import CONFIG_SCHEMA, CONFIG_VERSION, TARGET_SETTINGS, surely_valid
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents import Document, load_document
from ahpgen.options import ReadOptions
from ahpgen.sources import display_path, read_source
from ahpgen.targets import DEFAULT_TARGETS
from ahpgen.wording import did_you_mean

CONFIG_NAME = "ahpgen.yaml"
_CONFIG_NAMES = (CONFIG_NAME, "ahpgen.yml")


def config_in(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIG_NAMES if os.path.lexists(folder / name)), None)


def find_config(start: Path) -> Path | None:
    """The config in this folder, or in the nearest one above it."""
    return next(filter(None, map(config_in, (start, *start.parents))), None)


def load_config(file: Path) -> Config:
    """Read a config, or raise `InputError` with all that is wrong in it."""
    if file.is_dir():
        file = config_in(file) or file / CONFIG_NAME
    document = load_document(read_source(file))
    settings = _checked_settings(document)
    folder = Path(os.path.abspath(file)).parent

    def locate(path: str) -> Path:
        return Path(os.path.normpath(folder / path.replace("\\", "/")))

    sources = tuple(map(locate, _texts(settings["sources"])))
    notes = settings.get("changelog", {})
    changelog = locate(notes.get("file", DEFAULT_CHANGELOG))
    fragments = notes.get("fragments")
    config = Config(
        file=folder / file.name,
        sources=sources,
        out=locate(settings.get("out", DEFAULT_OUT)),
        package=settings.get("package") or default_package(sources[0]),
        targets=tuple(dict.fromkeys(settings.get("targets", DEFAULT_TARGETS))),
        read=ReadOptions(
            numbers=settings.get("numbers", "any"),
            exclude=_texts(settings.get("exclude", [])),
            ignore=_texts(settings.get("ignore", [])),
            drop_refs=_texts(settings.get("drop_refs", [])),
            tags={
                name: tuple(tag.removeprefix("@") for tag in _texts(tags))
                for name, tags in settings.get("tags", {}).items()
            },
        ),
        templates=locate(settings["templates"]) if "templates" in settings else None,
        settings={target: settings[target] for target in TARGET_SETTINGS if target in settings},
        accepted=tuple(AcceptedBreak(**one) for one in settings.get("diff", {}).get("accept", [])),
        changelog=changelog,
        fragments=locate(fragments) if fragments else changelog.parent / DEFAULT_FRAGMENTS,
    )
    _check_meaning(config, document)
    return config


def _checked_settings(document: Document) -> dict[str, Any]:
    settings: Any = {} if document.value is None else document.value
    if isinstance(settings, dict):
        # A key whose entries are all commented out counts as absent.
        known = CONFIG_SCHEMA["properties"]
        settings = {key: on for key, on in settings.items() if on is not None or key not in known}
        version = settings.get("version")
        if isinstance(version, int) and version > CONFIG_VERSION:
            message = f"this config has version {version}; this ahpgen reads up to {CONFIG_VERSION}"
            raise InputError(Diagnostic(message, document.span(["version"]), "Upgrade ahpgen."))
    if not surely_valid(settings, CONFIG_SCHEMA):
        from ahpgen.config.faults import schema_faults

        report = Report()
        report.extend(schema_faults(settings, document))
        report.raise_on_error()
    return dict(settings)


def _check_meaning(config: Config, document: Document) -> None:
    report = Report()
    relative = "Paths are relative to the config's folder."
    for index, source in enumerate(config.sources):
        if not os.path.exists(source):
            span = document.span(["sources", index])
            hint = "Name a folder, not a pattern." if "*" in str(source) else relative
            report.error(f"{display_path(source)} does not exist", span, hint)
    if config.templates and not os.path.isdir(config.templates):
        message = f"{display_path(config.templates)} is not a folder"
        report.error(message, document.span(["templates"]), relative)
    for index, accepted in enumerate(config.accepted):
        from ahpgen.compat.rules import GATE_RULES, RULES

        if accepted.rule not in (known := RULES | GATE_RULES):
            hint = did_you_mean(accepted.rule, known) or "`ahpgen diff --rules` lists them."
            span = document.span(["diff", "accept", index, "rule"])
            report.error(f"no rule is named `{accepted.rule}`", span, hint)
    if problem := package_problem(config.package):
        message = f"`{config.package}` cannot name a package: {problem}"
        report.error(message, document.span(["package"]), f"Try {usable_package(config.package)}.")
    report.raise_on_error()


def _texts(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
