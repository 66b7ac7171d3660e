"""Phrases that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def did_you_mean(wrong: str, names: Iterable[str], limit: int = 1) -> str:
    """A hint that offers the closest names, or nothing when none is close. Case is ignored."""
    by_folded = {name.casefold(): name for name in names}
    folded = wrong.casefold()
    close = get_close_matches(folded, by_folded, limit, 0.65)
    if len(folded) > 2:
        close += sorted((name for name in by_folded if folded in name), key=len)
    best = [f"`{by_folded[name]}`" for name in dict.fromkeys(close)][:limit]
    return f"Did you mean {' or '.join(best)}?" if best else ""


def some_of(items: Sequence[str], most: int = 3) -> str:
    """Such as `a and b`, or `a, b, c and 5 more`."""
    shown = items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
