"""Pair old things with new ones by a score, in about linear time."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeAlias, TypeVar

from ahpgen.naming import words

_T = TypeVar("_T")
Clues: TypeAlias = Callable[[_T], Iterable[Hashable]]

FEW = 30
"""While one side has no more things than this, every pair is scored."""
MOST_SHARERS = 4
"""When more things share a clue, it suggests only that they kept their order."""
_ROUNDS = 3
_AFFIX = 5


@dataclass
class Pairing(Generic[_T]):
    pairs: list[tuple[_T, _T]]
    lost: list[_T]
    found: list[_T]


def pair_off(
    olds: Sequence[_T],
    news: Sequence[_T],
    score: Callable[[_T, _T], float],
    old_clues: Clues[_T],
    new_clues: Clues[_T] | None = None,
) -> Pairing[_T]:
    """Pair things off, the highest score first. A score of 0 makes no pair.

    Among many things, only those that share a clue are scored.
    """
    result: Pairing[_T] = Pairing([], list(olds), list(news))
    for _ in range(_ROUNDS):
        lost, found = result.lost, result.found
        are_few = min(len(lost), len(found)) <= FEW
        candidates = (
            product(range(len(lost)), range(len(found)))
            if are_few
            else _sharing(_by_clue(lost, old_clues), _by_clue(found, new_clues or old_clues))
        )
        chosen = dict(best_first((score(lost[i], found[j]), i, j) for i, j in candidates))
        taken = set(chosen.values())
        result.pairs += [(lost[i], found[j]) for i, j in chosen.items()]
        result.lost = [each for i, each in enumerate(lost) if i not in chosen]
        result.found = [each for j, each in enumerate(found) if j not in taken]
        if are_few or not chosen:
            break
    return result


_Key = TypeVar("_Key", int, str)


def best_first(scored: Iterable[tuple[float, _Key, _Key]]) -> Iterator[tuple[_Key, _Key]]:
    """The pairs with the highest scores that use nothing twice."""
    taken_old = set()
    taken_new = set()
    for _, old, new in sorted((-score, old, new) for score, old, new in scored if score):
        if old not in taken_old and new not in taken_new:
            taken_old.add(old)
            taken_new.add(new)
            yield old, new


def name_clues(name: str) -> list[str]:
    """The parts of a name that a rename is likely to leave."""
    parts = [word.casefold() for word in words(name)]
    whole = "".join(parts)
    return [whole, *parts, *re.findall(r"\d+", name), whole[:_AFFIX], whole[-_AFFIX:]]


def _by_clue(things: list[_T], clues: Clues[_T]) -> dict[Hashable, list[int]]:
    sharers: dict[Hashable, list[int]] = defaultdict(list)
    for index, each in enumerate(things):
        for clue in set(clues(each)):
            sharers[clue].append(index)
    return sharers


def _sharing(
    olds: dict[Hashable, list[int]], news: dict[Hashable, list[int]]
) -> set[tuple[int, int]]:
    candidates: set[tuple[int, int]] = set()
    for clue in olds.keys() & news.keys():
        before, after = olds[clue], news[clue]
        is_rare = max(len(before), len(after)) <= MOST_SHARERS
        candidates.update(product(before, after) if is_rare else zip(before, after, strict=False))
    return candidates


def has_moved(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether a name that both lists have stands in another position."""
    positions = {name: index for index, name in enumerate(new) if name}
    return tuple(old) != tuple(new) and any(
        positions.get(name, index) != index for index, name in enumerate(old)
    )
