"""The arguments that several commands share, and how they combine with a config file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from ahpgen.config import CONFIG_NAME, Config, find_config, load_config
from ahpgen.config.model import default_package, package_problem, usable_package
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.targets import DEFAULT_TARGETS, TARGETS
from ahpgen.wording import did_you_mean


def _path(text: str) -> Path:
    # An unset shell variable must not come to mean the working folder.
    if not text:
        raise typer.BadParameter("the path is empty")
    return Path(text)


_SOURCE_HELP = "A TypeScript file, a JSON Schema in JSON or YAML, or a folder of them."

Sources = Annotated[
    list[Path] | None, typer.Argument(metavar="[SOURCE]...", parser=_path, help=_SOURCE_HELP)
]
SourceOptions = Annotated[
    list[Path] | None,
    typer.Option("--source", metavar="SOURCE", parser=_path, help=f"{_SOURCE_HELP} Repeatable."),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        parser=_path,
        help=f"The config. Default: the nearest {CONFIG_NAME}, from this folder upward.",
    ),
]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", parser=_path, help="Each target goes in DIR/<target>/."),
]
Package = Annotated[
    str | None,
    typer.Option(
        "--package", metavar="NAME", help="The package's name. Default: from the first source."
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        metavar="TARGET",
        help=f"Only this target: {', '.join(TARGETS)}. Repeatable. "
        f"Default: those in the config, or {', '.join(DEFAULT_TARGETS)}.",
    ),
]
Numbers = Annotated[
    Literal["any", "integer"] | None,
    typer.Option("--numbers", help="How a TypeScript `number` is annotated. Default: any."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="PATTERN", help="Leave out types of this name. Repeatable."),
]


def resolve_config(
    sources: Sequence[Path] | None,
    config_file: Path | None,
    *,
    out: Path | None = None,
    package: str | None = None,
    targets: Sequence[str] | None = None,
    numbers: Literal["any", "integer"] | None = None,
    exclude: Sequence[str] | None = None,
) -> Config:
    """Start from the named sources, or else from a config file, and let flags override."""
    if package is not None and (problem := package_problem(package)):
        message = f"`{package}` cannot name a package: {problem}"
        raise InputError(Diagnostic(message, hint=f"Try --package {usable_package(package)}."))
    for target in targets or ():
        if target not in TARGETS:
            hint = f"{did_you_mean(target, TARGETS)} The targets are {', '.join(TARGETS)}."
            raise InputError(Diagnostic(f"unknown target `{target}`", hint=hint.lstrip()))
    config = _base_config(sources, config_file)
    return replace(
        config,
        out=out or config.out,
        package=package or config.package,
        targets=tuple(dict.fromkeys(targets or config.targets)),
        read=replace(
            config.read,
            numbers=numbers or config.read.numbers,
            exclude=(*config.read.exclude, *(exclude or ())),
        ),
    )


def _base_config(sources: Sequence[Path] | None, config_file: Path | None) -> Config:
    if sources and config_file:
        hint = "Name the sources in the config, or leave out --config."
        raise InputError(Diagnostic("sources and --config cannot be combined", hint=hint))
    if sources:
        return Config(sources=tuple(sources), package=default_package(sources[0]))
    if found := config_file or find_config(Path.cwd()):
        return load_config(found)
    message = f"no {CONFIG_NAME} in this folder or above it"
    raise InputError(Diagnostic(message, hint="Run `ahpgen init`, or name a source: see --help."))
