"""The command line. Each command is a module here, and `app` lists them."""

import os
import shlex
import sys
from collections.abc import Sequence

from ahpgen.cli import console
from ahpgen.diagnostics import Diagnostic, InputError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    console.prepare_streams()
    try:
        from ahpgen.cli.app import app

        app(args=arguments, prog_name="ahpgen", obj=arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except InputError as error:
        console.report(error.diagnostics)
        _offer_skipping(error, sys.argv[1:] if arguments is None else arguments)
        return console.BAD_INPUT
    except Exception as error:
        if os.environ.get("AHPGEN_TRACEBACK"):
            raise
        console.report([_explain(error)])
        return console.BAD_INPUT
    return 0


def _offer_skipping(error: InputError, arguments: Sequence[str]) -> None:
    """End with the command that gets past these errors, once it is known to."""
    if error.skipping is None:
        return
    try:
        error.skipping()
    except (InputError, RecursionError, MemoryError, KeyboardInterrupt):
        return
    end = arguments.index("--") if "--" in arguments else len(arguments)
    command = shlex.join(["ahpgen", *arguments[:end], "--skip-unsupported", *arguments[end:]])
    console.advise(
        "To leave out what is not supported, and all that needs it, run:", f"  {command}"
    )


def _explain(error: Exception) -> Diagnostic:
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
