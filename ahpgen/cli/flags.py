"""The arguments that several commands share. `api.settings` combines them with a config."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

from ahpgen.config import CONFIG_NAME
from ahpgen.options import DEFAULT_TARGETS
from ahpgen.targets import TARGETS

_Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]

_SOURCE_HELP = "A TypeScript file, a JSON Schema in JSON or YAML, or a folder of them."


def _path(text: str) -> Path:
    # An unset shell variable must not come to mean the working folder.
    if not text:
        raise click.BadParameter("the path is empty")
    return Path(text)


def _list_or_none(_context: object, _parameter: object, values: tuple[Any, ...]) -> Any:
    """`None` leaves the config's value."""
    return list(values) or None


def _repeatable(*declarations: str, help: str, **details: Any) -> _Decorator:
    return click.option(*declarations, help=help, multiple=True, callback=_list_or_none, **details)


def _together(*decorators: _Decorator) -> _Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for each in reversed(decorators):
            command = each(command)
        return command

    return decorate


sources = click.argument(
    "sources",
    metavar="[SOURCE]...",
    nargs=-1,
    type=_path,
    callback=_list_or_none,
    help=_SOURCE_HELP,
)
source_options = _repeatable(
    "--source", "sources", metavar="SOURCE", type=_path, help=f"{_SOURCE_HELP} Repeatable."
)
revisions = _together(
    click.argument(
        "old", required=False, help="A source, or git:REF. Default: the changelog's last release."
    ),
    click.argument(
        "new", required=False, help="A source, or git:REF. Default: the config's sources."
    ),
)
config_file = click.option(
    "--config",
    "config_file",
    metavar="FILE",
    type=_path,
    help=f"The config. Default: the nearest {CONFIG_NAME}, from this folder upward.",
)
output = _together(
    click.option("--out", metavar="DIR", type=_path, help="Each target goes in DIR/<target>/."),
    click.option(
        "--package", metavar="NAME", help="The package's name. Default: from the first source."
    ),
    _repeatable(
        "--target",
        "targets",
        metavar="TARGET",
        help=f"Only this target: {', '.join(TARGETS)}, or an installed one. "
        f"Repeatable. Default: those in the config, or {', '.join(DEFAULT_TARGETS)}.",
    ),
)
all_warnings = click.option(
    "--all-warnings", is_flag=True, help="Show every warning, not one of each kind."
)

# Each of the rest is a key of `api.settings.Reading`.
numbers = click.option(
    "--numbers",
    type=click.Choice(["any", "integer"]),
    help="How a TypeScript `number` is annotated. Default: any.",
)
exclude = _repeatable(
    "--exclude", metavar="PATTERN", help="Leave out types of this name. Repeatable."
)
include = _repeatable(
    "--include",
    metavar="PATTERN",
    help="Keep only types of this name, and what they use. Repeatable.",
)
skip_unsupported = click.option(
    "--skip-unsupported",
    is_flag=True,
    default=None,
    help="Leave out what is not JSON, and the types that need it, rather than stop.",
)
names = click.option(
    "--names",
    type=click.Choice(["full", "short"]),
    help="`short` tidies made-up names. Default: full, though `init` writes short.",
)
selection = _together(include, skip_unsupported)
reading = _together(numbers, exclude, selection, names)
