"""Where the shells of Windows and of other systems differ."""

import glob
import shlex
import subprocess
import sys
from collections.abc import Sequence

_TAKE_PATTERNS = ("--include", "--exclude")


def command_line(words: Sequence[str]) -> str:
    """A command for the user to paste. `cmd` knows no single quotes."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def expanded(words: Sequence[str]) -> list[str]:
    """Windows leaves `*.json` to the program. Click would also expand a pattern for types."""
    if sys.platform != "win32":
        return list(words)
    found = []
    for before, word in zip(["", *words], words, strict=False):
        is_wildcard = before not in _TAKE_PATTERNS and ("*" in word or "?" in word)
        matches = sorted(glob.glob(word, recursive=True)) if is_wildcard else []
        found += matches or [word]
    return found
