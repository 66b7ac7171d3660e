"""The `ahpgen` program, and `python -m ahpgen`."""

import gc
import sys


def run() -> None:
    """For a process that is ours alone. A program that embeds the commands calls `cli.main`."""
    # A run builds many objects and frees few, so collections only cost time, unless it goes on.
    gc.set_threshold(200_000)
    if sys.argv[1:2] in (["generate"], ["check"]) and "--watch" not in sys.argv:
        gc.disable()
    from ahpgen.cli import main

    status = main()
    # The process is about to end, so the collection at exit would be wasted too.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
