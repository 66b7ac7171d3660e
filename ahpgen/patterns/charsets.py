"""Sets of code points, each a tuple of sorted, inclusive ranges."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

Ranges: TypeAlias = tuple[tuple[int, int], ...]


def union(ranges: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    starts = [0, *(high + 1 for _, high in ranges)]
    ends = [*(low - 1 for low, _ in ranges), sys.maxunicode]
    return tuple((low, high) for low, high in zip(starts, ends, strict=True) if low <= high)


def _of(*spans: str) -> Ranges:
    """Each span is one character, or the first and the last of a range."""
    return union((ord(span[0]), ord(span[-1])) for span in spans)


EVERYTHING = complement(())
DIGIT = _of("09")
WORD = _of("09", "AZ", "_", "az")
LINE_END = _of("\n", "\r", "\u2028\u2029")
SPACE = _of(
    "\t\r", " ", "\xa0", "\u1680", "\u2000\u200a", "\u2028\u2029", "\u202f", "\u205f", "\u3000",
    "\ufeff",
)  # fmt: skip
POSIX = {
    "alnum": _of("09", "AZ", "az"),
    "alpha": _of("AZ", "az"),
    "blank": _of(" ", "\t"),
    "cntrl": _of("\x00\x1f", "\x7f"),
    "digit": DIGIT,
    "graph": _of("!~"),
    "lower": _of("az"),
    "print": _of(" ~"),
    "punct": _of("!/", ":@", "[`", "{~"),
    "space": _of("\t\r", " "),
    "upper": _of("AZ"),
    "xdigit": _of("09", "AF", "af"),
}
# Java's names for POSIX classes, less the three that ECMA-262 gives a meaning of its own.
_JAVA_CLASSES = ("Alnum", "Blank", "Cntrl", "Digit", "Graph", "Print", "Punct", "Space", "XDigit")
_LAST_CASED = 0x1E943


@cache
def with_property(name: str) -> Ranges | None:
    r"""What `\p{name}` matches, or None if there is no such property."""
    if name in _JAVA_CLASSES:
        return POSIX[name.lower()]
    import regex  # Slow to import, and few patterns need it.

    try:
        runs = regex.compile(rf"\p{{{name}}}+").finditer(_every_character())
    except regex.error:
        return None
    return tuple((run.start(), run.end() - 1) for run in runs)


@cache
def _every_character() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))


@cache
def in_any_case(ranges: Ranges) -> Ranges:
    """The set, with every character that differs from one of its own by case alone."""
    added = [
        (code, code)
        for variants in _case_variants()
        if any(_holds(ranges, code) for code in variants)
        for code in variants
    ]
    return union([*ranges, *added])


def _holds(ranges: Ranges, code: int) -> bool:
    after = bisect_right(ranges, (code, sys.maxunicode))
    return after > 0 and code <= ranges[after - 1][1]


@cache
def _case_variants() -> list[list[int]]:
    by_folded = defaultdict(list)
    for code in range(_LAST_CASED + 1):
        by_folded[chr(code).casefold()].append(code)
    return [variants for variants in by_folded.values() if len(variants) > 1]
