"""Generate lossless models, schemas and docs from a protocol's TypeScript or JSON Schema.

`load`, `generate`, `check` and `diff` do what the commands do. They return results, print nothing,
and raise `InputError` for bad input.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahpgen.api.comparing import DiffResult, diff
    from ahpgen.api.generating import CheckResult, GenerateResult, check, generate
    from ahpgen.api.reading import load
    from ahpgen.diagnostics import Diagnostic, InputError
    from ahpgen.ir import Protocol

__version__ = "0.3.0"
__all__ = [
    "CheckResult",
    "Diagnostic",
    "DiffResult",
    "GenerateResult",
    "InputError",
    "Protocol",
    "check",
    "diff",
    "generate",
    "load",
]

_HOMES = {
    **dict.fromkeys(["DiffResult", "diff"], "api.comparing"),
    **dict.fromkeys(["CheckResult", "GenerateResult", "check", "generate"], "api.generating"),
    "load": "api.reading",
    **dict.fromkeys(["Diagnostic", "InputError"], "diagnostics"),
    "Protocol": "ir",
}

if not TYPE_CHECKING:  # A type checker would take `__getattr__` to mean that every name exists.

    def __getattr__(name: str) -> object:
        """Import a name when it is first used, so that importing the package costs little."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
