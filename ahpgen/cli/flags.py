"""The arguments that several commands share. `api.settings` combines them with a config."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ahpgen.config import CONFIG_NAME
from ahpgen.targets import DEFAULT_TARGETS, TARGETS


def _path(text: str) -> Path:
    # An unset shell variable must not come to mean the working folder.
    if not text:
        raise typer.BadParameter("the path is empty")
    return Path(text)


_SOURCE_HELP = "TypeScript, a JSON Schema or an API description, or a folder of them."

Sources = Annotated[
    list[Path] | None, typer.Argument(metavar="SOURCE", parser=_path, help=_SOURCE_HELP)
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
        help=f"Only this target: {', '.join(TARGETS)}, or an installed one. "
        f"Repeatable. Default: those in the config, or {', '.join(DEFAULT_TARGETS)}.",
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
Include = Annotated[
    list[str] | None,
    typer.Option(
        "--include",
        metavar="PATTERN",
        help="Keep only types of this name, and what they use. Repeatable.",
    ),
]
SkipUnsupported = Annotated[
    bool | None,
    typer.Option(
        "--skip-unsupported",
        help="Leave out what is not JSON, and the types that need it, rather than stop.",
    ),
]
AllWarnings = Annotated[
    bool, typer.Option("--all-warnings", help="Show every warning, not one of each kind.")
]
