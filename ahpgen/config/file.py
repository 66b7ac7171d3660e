"""Finding and reading `ahpgen.yaml`."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ahpgen.config.metadata import read_metadata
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
from ahpgen.config.rpc import read_rpc, rpc_places
from ahpgen.config.schema import CONFIG_SCHEMA, CONFIG_VERSION, TARGET_SETTINGS
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents import Document, load_document
from ahpgen.options import DEFAULT_TARGETS, ReadOptions
from ahpgen.sources import display_path, read_source
from ahpgen.wording import did_you_mean

CONFIG_NAME = "ahpgen.yaml"
_CONFIG_NAMES = (CONFIG_NAME, "ahpgen.yml")


def config_in(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIG_NAMES if os.path.lexists(folder / name)), None)


def find_config(start: Path) -> Path | None:
    """The config in this folder, or in the nearest one above it."""
    return next(filter(None, map(config_in, (start, *start.parents))), None)


def load_config(
    file: Path,
    *,
    targets: Collection[str] | None = None,
    rules: Collection[str] | None = None,
    gate_rules: Collection[str] = (),
    is_past: bool = False,
) -> Config:
    """Read a config, or raise `InputError` with all that is wrong in it.

    Later layers know which `targets` and diff `rules` there are. Without those, any name passes.
    One that `is_past` is from a commit, and may name files and targets that are not here.
    """
    if file.is_dir():
        file = config_in(file) or file / CONFIG_NAME
    document = load_document(read_source(file))
    sections = _sections_of_other_targets(document.value, targets or ())
    settings = _checked_settings(document, sections)
    report = Report()
    folder = Path(os.path.abspath(file)).parent

    def locate(path: str) -> Path:
        return Path(os.path.normpath(folder / path.replace("\\", "/")))

    sources = tuple(map(locate, _texts(settings["sources"])))
    diff = settings.get("diff", {})
    notes = settings.get("changelog", {})
    changelog = locate(notes.get("file", DEFAULT_CHANGELOG))
    fragments = notes.get("fragments")
    out = locate(settings.get("out", DEFAULT_OUT))
    config = Config(
        file=folder / file.name,
        file_from_out=_path_from(out, folder / file.name),
        sources=sources,
        out=out,
        package=settings.get("package") or default_package(sources[0]),
        targets=tuple(dict.fromkeys(settings.get("targets", DEFAULT_TARGETS))),
        read=ReadOptions(
            numbers=settings.get("numbers", "any"),
            include=_texts(settings.get("include", [])),
            exclude=_texts(settings.get("exclude", [])),
            skip_unsupported=settings.get("skip_unsupported", False),
            overrides=settings.get("overrides", {}),
            rename=settings.get("rename", {}),
            rpc=read_rpc(settings.get("rpc", {})),
            places=rpc_places(settings.get("rpc", {}), document)
            | {
                (section, entry): document.span([section, entry], key=True)
                for section in ("overrides", "rename")
                for entry in settings.get(section, ())
            },
            ignore=_texts(settings.get("ignore", [])),
            drop_refs=_texts(settings.get("drop_refs", [])),
            sensitive=_texts(settings["sensitive"]) if "sensitive" in settings else None,
            tags={
                name: tuple(tag.removeprefix("@") for tag in _texts(tags))
                for name, tags in settings.get("tags", {}).items()
            },
        ),
        templates=locate(settings["templates"]) if "templates" in settings else None,
        settings={
            name: settings[name] for name in (*TARGET_SETTINGS, *sections) if name in settings
        },
        metadata=read_metadata(settings.get("metadata", {}), document, report),
        accepted=tuple(AcceptedBreak(**one) for one in diff.get("accept", [])),
        protect=diff.get("protect", "both"),
        rule_classes=diff.get("rules", {}),
        changelog=changelog,
        fragments=locate(fragments) if fragments else changelog.parent / DEFAULT_FRAGMENTS,
    )
    if is_past:
        return config
    _check_paths_and_package(config, document, report)
    if targets is not None:
        _check_targets(settings.get("targets", ()), targets, document, report)
    if rules is not None:
        _check_rules(config, rules, gate_rules, document, report)
    report.raise_on_error()
    return config


def _sections_of_other_targets(settings: object, targets: Collection[str]) -> list[str]:
    """A target that the schema does not know may have a section too, which it checks itself."""
    keys = settings if isinstance(settings, dict) else ()
    return [key for key in keys if key not in CONFIG_SCHEMA["properties"] and key in targets]


def _checked_settings(document: Document, sections: list[str]) -> dict[str, Any]:
    from ahpgen.config.faults import schema_faults

    known = {**CONFIG_SCHEMA["properties"], **{name: {"type": "object"} for name in sections}}
    settings: Any = {} if document.value is None else document.value
    if isinstance(settings, dict):
        # A key whose entries are all commented out counts as absent.
        settings = {key: on for key, on in settings.items() if on is not None or key not in known}
        version = settings.get("version")
        if isinstance(version, int) and version > CONFIG_VERSION:
            message = f"this config has version {version}; this ahpgen reads up to {CONFIG_VERSION}"
            raise InputError(Diagnostic(message, document.span(["version"]), "Upgrade ahpgen."))
    report = Report()
    report.extend(schema_faults(settings, {**CONFIG_SCHEMA, "properties": known}, document))
    report.raise_on_error()
    return dict(settings)


def _check_paths_and_package(config: Config, document: Document, report: Report) -> None:
    relative = "Paths are relative to the config's folder."
    for index, source in enumerate(config.sources):
        if not os.path.exists(source):
            span = document.span(["sources", index])
            hint = "Name a folder, not a pattern." if "*" in str(source) else relative
            report.error(f"{display_path(source)} does not exist", span, hint)
    if config.templates and not os.path.isdir(config.templates):
        message = f"{display_path(config.templates)} is not a folder"
        report.error(message, document.span(["templates"]), relative)
    if problem := package_problem(config.package):
        message = f"`{config.package}` cannot name a package: {problem}"
        report.error(message, document.span(["package"]), f"Try {usable_package(config.package)}.")


def _check_targets(
    listed: Collection[str], known: Collection[str], document: Document, report: Report
) -> None:
    for index, name in enumerate(listed):
        if name not in known:
            message = f'each item of `targets` must be one of {", ".join(known)}, not "{name}"'
            hint = did_you_mean(name, known) or "Install the package that provides it."
            report.error(message, document.span(["targets", index]), hint)


def _check_rules(
    config: Config,
    known: Collection[str],
    gate_rules: Collection[str],
    document: Document,
    report: Report,
) -> None:
    for index, accepted in enumerate(config.accepted):
        if not any(map(accepted.has_rule, known)):
            hint = did_you_mean(accepted.rule, known) or "`ahpgen diff --rules` lists them."
            span = document.span(["diff", "accept", index, "rule"])
            report.error(f"no rule is named `{accepted.rule}`", span, hint)
    for rule in (each for each in config.rule_classes if each not in known):
        hint = did_you_mean(rule, known) or "`ahpgen diff --rules` lists them."
        span = document.span(["diff", "rules", rule], key=True)
        report.error(f"no rule is named `{rule}`", span, hint)
    for rule in (each for each in config.rule_classes if each in known and each in gate_rules):
        span = document.span(["diff", "rules", rule], key=True)
        report.error(
            f"`{rule}` is the version gate's, and has no class", span, "Use `diff.accept`."
        )


def _path_from(start: Path, file: Path) -> str:
    # On Windows, no relative path leads to another drive.
    return (Path(os.path.relpath(file, start)) if start.drive == file.drive else file).as_posix()


def _texts(value: str | Collection[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)
