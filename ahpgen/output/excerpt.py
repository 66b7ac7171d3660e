"""A short diff of a changed file."""

from difflib import SequenceMatcher
from itertools import takewhile

_CONTEXT = 2
_MAX_LINES = 12
_MAX_WIDTH = 160
# Diffing takes quadratic time at worst, and only the first difference is shown.
_WINDOW = 400


def first_difference(old: bytes, new: bytes) -> list[str]:
    """The first hunk of a unified diff, cut to a few lines."""
    before = _lines(old)
    after = _lines(new)
    pairs = zip(before, after, strict=False)
    start = max(0, sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) - _CONTEXT)
    before = before[start : start + _WINDOW]
    after = after[start : start + _WINDOW]
    hunks = SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT)
    lines = []
    for action, old_from, old_to, new_from, new_to in next(iter(hunks), []):
        if action == "equal":
            lines += _marked(" ", before[old_from:old_to])
        else:
            lines += _marked("-", before[old_from:old_to]) + _marked("+", after[new_from:new_to])
    shown = lines[: 2 * _MAX_LINES]
    return [f"@@ line {start + 1} @@", *shown, *(["..."] if lines != shown else [])]


def _lines(content: bytes) -> list[str]:
    *whole, last = content.decode("utf-8", "backslashreplace").split("\n")
    return [*whole, f"{last} (no newline at the end)"] if last else whole


def _marked(mark: str, lines: list[str]) -> list[str]:
    shown = [mark + line[:_MAX_WIDTH] for line in lines[: _MAX_LINES // 2]]
    left = len(lines) - len(shown)
    return [*shown, f"{mark}... and {left} more"] if left else shown
