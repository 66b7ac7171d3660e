"""Targets turn a protocol into files. Each is a module with a `render` function.

Those of other packages register in the entry point group `ahpgen.targets`.
"""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Protocol
from ahpgen.options import DEFAULT_TARGETS as DEFAULT_TARGETS
from ahpgen.options import TargetOptions

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from ahpgen.backend.symbols import Symbol

Files: TypeAlias = dict[str, str]
"""Text by path. Paths use `/` and are relative to the target's own folder."""

TARGETS = (*DEFAULT_TARGETS, "typeddict", "typescript", "csharp", "go", "rust", "kotlin", "swift")
"""The built-in ones."""

_GROUP = "ahpgen.targets"
_FOLDER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


class _AvailableTargets(Collection[str]):
    """The built-in targets and the installed ones, which are looked for only when needed."""

    def __contains__(self, name: object) -> bool:
        return name in TARGETS or any(entry.name == name for entry in _entry_points())

    def __iter__(self) -> Iterator[str]:
        return iter([*TARGETS, *sorted({each.name for each in _entry_points()} - set(TARGETS))])

    def __len__(self) -> int:
        return sum(1 for _ in self)


AVAILABLE_TARGETS: Collection[str] = _AvailableTargets()


def find_target(name: str) -> Any:
    """A target's module, or the function that its entry point names.

    It is imported only now, so that unused targets cost no start-up time.
    """
    if name in TARGETS:
        return import_module(f"{__name__}.{name}")
    entry = _entry_point(name)
    with _blamed_on(entry):
        return entry.load()


def render_target(name: str, protocol: Protocol, options: TargetOptions) -> Files:
    target = find_target(name)
    if name in TARGETS:
        return dict(target.render(protocol, options))
    with _blamed_on(_entry_point(name)):
        files = getattr(target, "render", target)(protocol, options)
        if not isinstance(files, Mapping) or not all(
            isinstance(part, str) for item in files.items() for part in item
        ):
            raise TypeError("`render` must return a mapping of paths to text")
    return dict(files)


def generated_names(name: str, protocol: Protocol, options: TargetOptions) -> list["Symbol"]:
    """The identifiers that a target would write, if its module has a `symbols` function."""
    symbols = getattr(find_target(name), "symbols", None)
    return [*symbols(protocol, options)] if symbols else []


def _entry_points() -> Collection["EntryPoint"]:
    from importlib.metadata import entry_points

    return entry_points(group=_GROUP)


def _entry_point(name: str) -> "EntryPoint":
    found = [entry for entry in _entry_points() if entry.name == name]
    if not found:
        raise InputError(Diagnostic(f"unknown target `{name}`"))
    if len(found) > 1:
        message = f"{' and '.join(sorted(map(_provider, found)))} each have a target `{name}`"
        raise InputError(Diagnostic(message, hint="Uninstall all but one."))
    if not _FOLDER_NAME.fullmatch(name):
        message = f"the target `{name}` of {_provider(found[0])} cannot name a folder"
        raise InputError(Diagnostic(message, hint="It may have letters, digits, `-` and `_`."))
    return found[0]


def _provider(entry: "EntryPoint") -> str:
    return entry.dist.name if entry.dist else entry.module


@contextmanager
def _blamed_on(entry: "EntryPoint") -> Iterator[None]:
    """Name the package whose code failed, since the fault would otherwise read as ahpgen's."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or os.environ.get("AHPGEN_TRACEBACK"):
            raise
        message = f"the target `{entry.name}` of {_provider(entry)} failed: {error!r}"
        hint = "Set AHPGEN_TRACEBACK=1 for the details to report to that package."
        raise InputError(Diagnostic(message, hint=hint)) from error
