"""The targets of other packages, which register in the entry point group `ahpgen.targets`."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions

_GROUP = "ahpgen.targets"
_FOLDER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def installed() -> Collection[str]:
    return entry_points(group=_GROUP).names


def load(name: str) -> Any:
    """The module or the function that a target's entry point names."""
    entry = _entry_point(name)
    with _blamed_on(entry):
        return entry.load()


def render(name: str, protocol: Protocol, options: TargetOptions) -> dict[str, str]:
    target = load(name)
    with _blamed_on(_entry_point(name)):
        files = getattr(target, "render", target)(protocol, options)
        if not isinstance(files, Mapping) or not all(
            isinstance(part, str) for item in files.items() for part in item
        ):
            raise TypeError("`render` must return a mapping of paths to text")
    return dict(files)


def _entry_point(name: str) -> EntryPoint:
    found: list[EntryPoint] = [*entry_points(group=_GROUP, name=name)]
    if not found:
        raise InputError(Diagnostic(f"unknown target `{name}`"))
    if len(found) > 1:
        message = f"{' and '.join(sorted(map(_provider, found)))} each have a target `{name}`"
        raise InputError(Diagnostic(message, hint="Uninstall all but one."))
    if not _FOLDER_NAME.fullmatch(name):
        message = f"the target `{name}` of {_provider(found[0])} cannot name a folder"
        raise InputError(Diagnostic(message, hint="It may have letters, digits, `-` and `_`."))
    return found[0]


def _provider(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


@contextmanager
def _blamed_on(entry: EntryPoint) -> Iterator[None]:
    """Name the package whose code failed, since the fault would otherwise read as ahpgen's."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or os.environ.get("AHPGEN_TRACEBACK"):
            raise
        message = f"the target `{entry.name}` of {_provider(entry)} failed: {error!r}"
        hint = "Set AHPGEN_TRACEBACK=1 for the details to report to that package."
        raise InputError(Diagnostic(message, hint=hint)) from error
