"""The command line. Each command is a module here, and `app` lists them."""

import os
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
        return console.BAD_INPUT
    except Exception as error:
        if os.environ.get("AHPGEN_TRACEBACK"):
            raise
        console.report([_explain(error)])
        return console.BAD_INPUT
    return 0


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
