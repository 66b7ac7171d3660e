"""How a call's arguments, which are also the commands' flags, combine with a config file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict, Unpack

from ahpgen.config import CONFIG_NAME, Config, find_config, load_config
from ahpgen.config.model import default_package, package_problem, usable_package
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.options import ReadOptions
from ahpgen.targets import AVAILABLE_TARGETS
from ahpgen.wording import did_you_mean

PathLike: TypeAlias = str | os.PathLike[str]
Sources: TypeAlias = PathLike | Iterable[PathLike]
Names: TypeAlias = str | Iterable[str]


class Reading(TypedDict, total=False):
    """The keyword arguments that say how sources are read. `None` leaves the config's value."""

    numbers: Literal["any", "integer"] | None
    exclude: Names | None
    include: Names | None
    skip_unsupported: bool | None
    overrides: Mapping[str, str] | None
    rename: Mapping[str, str] | None


def resolve_config(
    sources: Sources | None,
    config: PathLike | Config | None,
    *,
    out: PathLike | None = None,
    package: str | None = None,
    targets: Names | None = None,
    **reading: Unpack[Reading],
) -> Config:
    """Start from the named sources, or else from a config, and let the other arguments override."""
    if package is not None and (problem := package_problem(package)):
        message = f"`{package}` cannot name a package: {problem}"
        raise InputError(Diagnostic(message, hint=f"Try --package {usable_package(package)}."))
    chosen = None if targets is None else _known_targets(_names(targets))
    base = _base_config(sources, config)
    return replace(
        base,
        out=base.out if out is None else _path(out),
        package=package or base.package,
        targets=chosen or base.targets,
        read=_overridden(base.read, reading),
    )


def source_paths(sources: Sources) -> tuple[Path, ...]:
    paths = tuple(map(_path, [sources] if isinstance(sources, str | os.PathLike) else sources))
    if not paths:
        raise InputError(Diagnostic("the list of sources is empty"))
    return paths


def _overridden(read: ReadOptions, reading: Reading) -> ReadOptions:
    if unknown := sorted(reading.keys() - Reading.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    numbers = reading.get("numbers") or read.numbers
    if numbers not in ("any", "integer"):
        raise InputError(Diagnostic(f"`numbers` must be any or integer, not {numbers!r}"))
    skips = reading.get("skip_unsupported")
    return replace(
        read,
        numbers=numbers,
        exclude=(*read.exclude, *_names(reading.get("exclude"))),
        include=(*read.include, *_names(reading.get("include"))),
        skip_unsupported=read.skip_unsupported if skips is None else skips,
        overrides={**read.overrides, **(reading.get("overrides") or {})},
        rename={**read.rename, **(reading.get("rename") or {})},
    )


def _base_config(sources: Sources | None, config: PathLike | Config | None) -> Config:
    if sources is not None and config is not None:
        hint = "Name the sources in the config, or leave out --config."
        raise InputError(Diagnostic("sources and --config cannot be combined", hint=hint))
    if isinstance(config, Config):
        return config
    if sources is not None:
        paths = source_paths(sources)
        return Config(sources=paths, package=default_package(paths[0]))
    if file := (find_config(Path.cwd()) if config is None else _path(config)):
        from ahpgen.comparison.rules import GATE_RULES, RULES

        return load_config(
            file, targets=AVAILABLE_TARGETS, rules=RULES | GATE_RULES, gate_rules=GATE_RULES
        )
    message = f"no {CONFIG_NAME} in this folder or above it"
    raise InputError(Diagnostic(message, hint="Run `ahpgen init`, or name a source: see --help."))


def _known_targets(targets: tuple[str, ...]) -> tuple[str, ...]:
    if not targets:
        raise InputError(Diagnostic("the list of targets is empty"))
    for target in targets:
        if target not in AVAILABLE_TARGETS:
            hint = f"The targets are {', '.join(AVAILABLE_TARGETS)}."
            hint = f"{did_you_mean(target, AVAILABLE_TARGETS)} {hint}".lstrip()
            raise InputError(Diagnostic(f"unknown target `{target}`", hint=hint))
    return targets


def _names(names: Names | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names or ()))


def _path(path: PathLike) -> Path:
    # An unset variable must not come to mean the working folder.
    if path == "":
        raise InputError(Diagnostic("the path is empty"))
    return Path(path)
