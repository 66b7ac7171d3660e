"""Targets turn a protocol into files. Each is a module here with a `render` function."""

from collections.abc import Callable
from importlib import import_module
from typing import TypeAlias

from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions

Files: TypeAlias = dict[str, str]
"""Text by path. Paths use `/` and are relative to the target's own folder."""

TARGETS = ("python", "schema", "docs", "typescript", "csharp", "go", "rust", "kotlin", "swift")
DEFAULT_TARGETS = ("python", "schema", "docs")


def render_target(name: str, protocol: Protocol, options: TargetOptions) -> Files:
    """Run one target. It is imported only now, so that unused targets cost no start-up time."""
    render: Callable[[Protocol, TargetOptions], Files] = import_module(f"{__name__}.{name}").render
    return render(protocol, options)
