"""Match the members of an old union with those of a new one: by tag, by name, then by shape."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeAlias

from ahpgen import ir
from ahpgen.comparison.match.likeness import ALIKE, Shapes
from ahpgen.comparison.match.pairing import pair_off
from ahpgen.comparison.match.routes import Routes
from ahpgen.comparison.side import Side
from ahpgen.ir import Type

Tags: TypeAlias = tuple[tuple[str, ir.Literal], ...]
"""The keys and values that lead to a member."""
Unmatched: TypeAlias = tuple[Type, Tags]


@dataclass
class Matching:
    pairs: dict[tuple[Type, Type], frozenset[str]] = field(default_factory=dict)
    """Each pair, with the keys whose values the matching has compared already."""
    removed: list[Unmatched] = field(default_factory=list)
    added: list[Unmatched] = field(default_factory=list)


class Matcher:
    def __init__(self, shapes: Shapes, successors: Mapping[str, str]) -> None:
        self._shapes = shapes
        self._old = shapes.old
        self._new = shapes.new
        self._successors = successors
        self.routes = cache(Routes)

    def match(self, old: Type, new: Type, olds: Sequence[Type], news: Sequence[Type]) -> Matching:
        """Match `olds`, the members of `old` that have one JSON type, with `news`."""
        matching = Matching()
        keys = [*_keys(self._old.switch(old)), *_keys(self._new.switch(new))]
        if len(olds) == len(news) == 1 and not keys:
            return Matching({(olds[0], news[0]): frozenset()})
        routes = self.routes(self._old, old), self.routes(self._new, new)
        self._by_tag(olds, news, routes, list(dict.fromkeys(keys)), (), matching)
        # What is left may have changed its tag, or the tag's key.
        late = self._by_name_or_shape(*_unpaired(olds, news, matching.pairs))
        matching.pairs.update(dict.fromkeys(late, frozenset()))
        lefts, rights = {before for before, _ in late}, {after for _, after in late}
        matching.removed = [entry for entry in matching.removed if entry[0] not in lefts]
        matching.added = [entry for entry in matching.added if entry[0] not in rights]
        return matching

    def _by_tag(
        self,
        olds: Sequence[Type],
        news: Sequence[Type],
        routes: tuple[Routes, Routes],
        keys: list[str],
        tags: Tags,
        into: Matching,
    ) -> None:
        for key in keys if olds and news else ():
            before = _grouped(self._old, routes[0], olds, key)
            after = _grouped(self._new, routes[1], news, key)
            if set(before) - {None} and set(after) - {None}:
                rest = [other for other in keys if other != key]
                for tag in before | after:
                    path = (*tags, (key, tag)) if tag else tags
                    self._by_tag(before.get(tag, []), after.get(tag, []), routes, rest, path, into)
                return
        pairs = (
            [(olds[0], news[0])]
            if tags and len(olds) == len(news) == 1
            else self._by_name_or_shape(olds, news)
        )
        for one, two in pairs:
            stated = routes[0].stated(one) | routes[1].stated(two)
            into.pairs[one, two] = frozenset(key for key, _ in tags if key not in stated)
        lost, found = _unpaired(olds, news, pairs)
        into.removed += [(each, tags) for each in lost]
        into.added += [(each, tags) for each in found]

    def _by_name_or_shape(
        self, olds: Sequence[Type], news: Sequence[Type]
    ) -> list[tuple[Type, Type]]:
        def score(old: Type, new: Type) -> float:
            before, after = (each.name if isinstance(each, ir.Ref) else "" for each in (old, new))
            if self._shapes.tags_clash(old, new):
                return 0
            likeness = self._shapes.likeness(old, new)
            both_named = before in self._old.declared and after in self._new.declared
            if not likeness or (both_named and likeness < ALIKE):
                return 0
            tie_break = 1e-9 if old == new else 0
            return likeness + self._inner_likeness(old, new) / 1000 + tie_break

        # Most members stay, and nothing scores higher than a successor.
        listed = set(news)
        successors = ((each, self._successor(each)) for each in olds)
        stayed = [
            (each, successor) for each, successor in successors if successor and successor in listed
        ]
        clues = (partial(self._shapes.clues, side) for side in (self._old, self._new))
        return [*stayed, *pair_off(*_unpaired(olds, news, stayed), score, *clues).pairs]

    def _inner_likeness(self, old: Type, new: Type, depth: int = 3) -> float:
        """Breaks ties between members that have the same keys."""
        before, after = self._old.struct(old), self._new.struct(new)
        if not (before and after and depth):
            return 0
        scores = []
        for one in before.fields:
            if other := self._new.field(after, one.name):
                if self._successor(one.type) == other.type:
                    score = 3.0
                else:
                    score = self._shapes.likeness(one.type, other.type)
                    score += self._inner_likeness(one.type, other.type, depth - 1) / 2
                scores.append(score + 1 if one.presence is other.presence else score)
        return sum(scores) / (len(scores) or 1)

    def _successor(self, old: Type) -> ir.Ref | None:
        name = self._successors.get(old.name) if isinstance(old, ir.Ref) else None
        return None if name is None else ir.Ref(name)


def _unpaired(
    olds: Sequence[Type], news: Sequence[Type], pairs: Collection[tuple[Type, Type]]
) -> tuple[list[Type], list[Type]]:
    lefts, rights = {old for old, _ in pairs}, {new for _, new in pairs}
    return [old for old in olds if old not in lefts], [new for new in news if new not in rights]


def _keys(dispatch: ir.Dispatch | None) -> Iterator[str]:
    if isinstance(dispatch, ir.Switch):
        if dispatch.cases:
            yield dispatch.key
        for branch in (*(then for _, then in dispatch.cases), dispatch.absent, dispatch.otherwise):
            yield from _keys(branch)


def _grouped(
    side: Side, routes: Routes, members: Sequence[Type], key: str
) -> dict[ir.Literal | None, list[Type]]:
    groups: dict[ir.Literal | None, list[Type]] = {}
    for member in members:
        tags = routes.stated(member).get(key)
        # A mapping may change under a named member, which is then still itself.
        if tags and isinstance(member, ir.Ref) and member.name in side.declared:
            tags = []
        for tag in dict.fromkeys(side.tags(member, key) if tags is None else tags) or [None]:
            groups.setdefault(tag, []).append(member)
    return groups
