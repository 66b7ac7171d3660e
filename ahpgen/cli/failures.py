"""What to tell the user of an exception, in place of its traceback."""

import os
from collections.abc import Sequence

from ahpgen.cli import console, shell
from ahpgen.diagnostics import Diagnostic, InputError


def explain(error: Exception) -> Sequence[Diagnostic]:
    if isinstance(error, InputError):
        return error.diagnostics
    if os.environ.get("AHPGEN_TRACEBACK"):
        raise error
    return [_unexpected(error)]


def offer_skipping(error: InputError, arguments: Sequence[str]) -> None:
    """End with the command that gets past these errors, once it is known to."""
    if error.skipping is None:
        return
    try:
        error.skipping()
    except (InputError, RecursionError, MemoryError, KeyboardInterrupt):
        return
    end = arguments.index("--") if "--" in arguments else len(arguments)
    command = shell.command_line(
        ["ahpgen", *arguments[:end], "--skip-unsupported", *arguments[end:]]
    )
    console.advise(
        "To leave out what is not supported, and all that needs it, run:", f"  {command}"
    )


def _unexpected(error: Exception) -> Diagnostic:
    match error:
        case RecursionError():
            hint = "Give inner types names of their own, or leave the type out with `exclude`."
            return Diagnostic("the input is nested too deeply", hint=hint)
        case MemoryError():
            return Diagnostic("out of memory", hint="Name fewer sources, or use `exclude`.")
        case OSError(strerror=str(reason), filename=name):
            return Diagnostic(f"{name}: {reason}" if name else reason)
        case UnicodeEncodeError(encoding=encoding) if encoding != "utf-8":
            message = f"this locale's encoding, {encoding}, cannot spell {error.object[:200]!r}"
            return Diagnostic(message, hint="Set PYTHONUTF8=1.")
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return Diagnostic(
        f"internal error: {error!r} at {os.path.basename(place.filename)}:{place.lineno}",
        hint="This is a bug in ahpgen. Set AHPGEN_TRACEBACK=1 for the details to report.",
    )
