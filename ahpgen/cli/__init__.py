"""The command line. Each command is a module here, and `app` lists them."""

import sys
from collections.abc import Sequence

from ahpgen.cli import console, shell
from ahpgen.cli.failures import explain, offer_skipping
from ahpgen.diagnostics import InputError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    console.prepare_streams()
    if arguments is None:
        arguments = shell.expanded(sys.argv[1:])
    try:
        from ahpgen.cli.app import app

        app(args=arguments, prog_name="ahpgen", obj=arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001 (no input may end in a traceback)
        console.report(explain(error))
        if isinstance(error, InputError):
            offer_skipping(error, arguments)
        return console.BAD_INPUT
    return 0
