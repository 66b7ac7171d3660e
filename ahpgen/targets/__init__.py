"""Targets turn a protocol into files. Each is a module with a `render` function.

A target is imported only when it runs, and other packages' are looked for only when a name is not
built in. Both would otherwise cost every run start-up time.
"""

from collections.abc import Collection, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from ahpgen.diagnostics import Diagnostic, Report
from ahpgen.ir import Protocol
from ahpgen.options import DEFAULT_TARGETS as DEFAULT_TARGETS
from ahpgen.options import TargetOptions

if TYPE_CHECKING:
    from ahpgen.backend.symbols import Symbol

Files: TypeAlias = dict[str, str]
"""Text by path. Paths use `/` and are relative to the target's own folder."""

TARGETS = (*DEFAULT_TARGETS, "typeddict", "typescript", "csharp", "go", "rust", "kotlin", "swift")
"""The built-in ones."""


class _AvailableTargets(Collection[str]):
    def __contains__(self, name: object) -> bool:
        return name in TARGETS or any(each == name for each in self)

    def __iter__(self) -> Iterator[str]:
        from ahpgen import plugins

        return iter([*TARGETS, *sorted({*plugins.installed()} - {*TARGETS})])

    def __len__(self) -> int:
        return sum(1 for _ in self)


AVAILABLE_TARGETS: Collection[str] = _AvailableTargets()


def find_target(name: str) -> Any:
    if name in TARGETS:
        return import_module(f"{__name__}.{name}")
    from ahpgen import plugins

    return plugins.load(name)


def render_target(name: str, protocol: Protocol, options: TargetOptions) -> Files:
    if name in TARGETS:
        return dict(find_target(name).render(protocol, options))
    from ahpgen import plugins

    return plugins.render(name, protocol, options)


def target_warnings(name: str, protocol: Protocol, options: TargetOptions) -> list[Diagnostic]:
    """What a target has to say of a protocol, if its module has a `warn` function."""
    report = Report()
    if warn := getattr(find_target(name), "warn", None):
        warn(protocol, options, report)
    return report.diagnostics


def generated_names(name: str, protocol: Protocol, options: TargetOptions) -> list["Symbol"]:
    """The identifiers that a target would write, if its module has a `symbols` function."""
    symbols = getattr(find_target(name), "symbols", None)
    return [*symbols(protocol, options)] if symbols else []
