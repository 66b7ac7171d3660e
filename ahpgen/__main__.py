"""The `ahpgen` program, and `python -m ahpgen`."""

import gc
import sys


def run() -> None:
    """For a process that is ours alone. A program that embeds the commands calls `cli.main`."""
    # A run builds many objects and frees few, so the default pace of collections only costs time.
    gc.set_threshold(2_000_000)
    from ahpgen.cli import main

    status = main()
    # The process is about to end, so the collection at exit would be wasted too.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
