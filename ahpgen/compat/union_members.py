"""Match the members of an old union with those of a new one: by tag, by name, then by shape."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias, TypeVar

from ahpgen import ir
from ahpgen.compat.likeness import ALIKE, Shapes
from ahpgen.compat.side import Side
from ahpgen.ir import Type

_T = TypeVar("_T")
_FEW = 30

Tags: TypeAlias = tuple[tuple[str, ir.Literal], ...]
"""The keys and values that lead to a member."""
Stray: TypeAlias = tuple[Type, Tags]


@dataclass
class Matching:
    pairs: dict[tuple[Type, Type], frozenset[str]] = field(default_factory=dict)
    """Each pair, with the keys whose values the matching has compared already."""
    removed: list[Stray] = field(default_factory=list)
    added: list[Stray] = field(default_factory=list)


class Matcher:
    def __init__(self, shapes: Shapes, successors: Mapping[str, str]) -> None:
        self._shapes, self._old, self._new = shapes, shapes.old, shapes.new
        self._successors = successors

    def match(self, old: Type, new: Type, olds: Sequence[Type], news: Sequence[Type]) -> Matching:
        """Match `olds`, the members of `old` that have one JSON type, with `news`."""
        matching = Matching()
        keys = [*_keys(self._old.switch(old)), *_keys(self._new.switch(new))]
        if len(olds) == len(news) == 1 and not keys:
            return Matching({(olds[0], news[0]): frozenset()})
        self._by_tag(olds, news, list(dict.fromkeys(keys)), (), matching)
        # What is left may have changed its tag, or the tag's key.
        for before, after in self._by_name_or_shape(*_unpaired(olds, news, matching.pairs)):
            matching.pairs[before, after] = frozenset()
            matching.removed = [stray for stray in matching.removed if stray[0] != before]
            matching.added = [stray for stray in matching.added if stray[0] != after]
        return matching

    def _by_tag(
        self,
        olds: Sequence[Type],
        news: Sequence[Type],
        keys: list[str],
        tags: Tags,
        into: Matching,
    ) -> None:
        for key in keys if olds and news else ():
            before, after = _grouped(self._old, olds, key), _grouped(self._new, news, key)
            if set(before) - {None} and set(after) - {None}:
                rest = [other for other in keys if other != key]
                for tag in before | after:
                    path = (*tags, (key, tag)) if tag else tags
                    self._by_tag(before.get(tag, []), after.get(tag, []), rest, path, into)
                return
        pairs = (
            [(olds[0], news[0])]
            if tags and len(olds) == len(news) == 1
            else list(self._by_name_or_shape(olds, news))
        )
        into.pairs.update(dict.fromkeys(pairs, frozenset(key for key, _ in tags)))
        lost, found = _unpaired(olds, news, pairs)
        into.removed += [(each, tags) for each in lost]
        into.added += [(each, tags) for each in found]

    def _by_name_or_shape(
        self, olds: Sequence[Type], news: Sequence[Type]
    ) -> Iterator[tuple[Type, Type]]:
        def score(old: Type, new: Type) -> float:
            before, after = (each.name if isinstance(each, ir.Ref) else "" for each in (old, new))
            if self._is_successor(old, new):
                return 2
            if self._shapes.tags_clash(old, new):
                return 0
            likeness = self._shapes.likeness(old, new)
            both_named = before in self._old.declared and after in self._new.declared
            if not likeness or (both_named and likeness < ALIKE):
                return 0
            return likeness + self._inner_likeness(old, new) / 1000

        # Scoring is quadratic, which a long union cannot afford for the members that stayed.
        stayed = [(each, each) for each in olds if self._stayed(each)] if len(olds) > _FEW else []
        listed = set(news)
        stayed = [pair for pair in stayed if pair[1] in listed]
        return chain(stayed, best_pairs(*_unpaired(olds, news, stayed), score))

    def _stayed(self, member: Type) -> bool:
        return self._is_successor(member, member) or self._shapes.same(member, member)

    def _inner_likeness(self, old: Type, new: Type, depth: int = 3) -> float:
        """Breaks ties between members that have the same keys."""
        before, after = self._old.struct(old), self._new.struct(new)
        if not (before and after and depth):
            return 0
        scores = [
            3
            if self._is_successor(field.type, other.type)
            else self._shapes.likeness(field.type, other.type)
            + self._inner_likeness(field.type, other.type, depth - 1) / 2
            for field in before.fields
            if (other := after.find(field.name))
        ]
        return sum(scores) / (len(scores) or 1)

    def _is_successor(self, old: Type, new: Type) -> bool:
        return isinstance(old, ir.Ref) and ir.Ref(self._successors.get(old.name, "")) == new


def best_pairs(
    olds: Sequence[_T], news: Sequence[_T], score: Callable[[_T, _T], float]
) -> Iterator[tuple[_T, _T]]:
    """Pair things off, the highest score first. A score of 0 makes no pair."""
    scored = [(-score(old, new), i, j) for i, old in enumerate(olds) for j, new in enumerate(news)]
    taken_old, taken_new = set(), set()
    for _, i, j in sorted(each for each in scored if each[0]):
        if i not in taken_old and j not in taken_new:
            taken_old.add(i)
            taken_new.add(j)
            yield olds[i], news[j]


def _unpaired(
    olds: Sequence[Type], news: Sequence[Type], pairs: Collection[tuple[Type, Type]]
) -> tuple[list[Type], list[Type]]:
    lefts, rights = {old for old, _ in pairs}, {new for _, new in pairs}
    return [old for old in olds if old not in lefts], [new for new in news if new not in rights]


def _keys(dispatch: ir.Dispatch | None) -> Iterator[str]:
    if isinstance(dispatch, ir.Switch):
        yield dispatch.key
        for branch in (*(then for _, then in dispatch.cases), dispatch.absent, dispatch.otherwise):
            yield from _keys(branch)


def _grouped(side: Side, members: Sequence[Type], key: str) -> dict[ir.Literal | None, list[Type]]:
    groups: dict[ir.Literal | None, list[Type]] = {}
    for member in members:
        for tag in dict.fromkeys(side.tags(member, key)) or [None]:
            groups.setdefault(tag, []).append(member)
    return groups
