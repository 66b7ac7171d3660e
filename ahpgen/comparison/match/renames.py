"""Find each old declaration's successor: by its name, by where it is used, or by its shape."""

from collections import Counter
from collections.abc import Hashable, Iterable
from difflib import SequenceMatcher
from functools import partial

from ahpgen import ir
from ahpgen.comparison.match.likeness import ALIKE, Shapes
from ahpgen.comparison.match.operations import paired_types
from ahpgen.comparison.match.pairing import best_first, name_clues, pair_off
from ahpgen.comparison.match.union_members import Matcher
from ahpgen.comparison.side import Side
from ahpgen.ir import Kind, Ref, Type


def find_successors(
    shapes: Shapes, operations: Iterable[tuple[ir.Operation, ir.Operation]]
) -> dict[str, str]:
    """The new name of each declared type that lives on. `operations` are those of both sides."""
    return _Search(shapes).run(operations)


class _Search:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._old = shapes.old
        self._new = shapes.new
        self._successors = {name: name for name in self._old.declared if name in self._new.declared}
        self._matcher = Matcher(shapes, self._successors)
        self._votes: Counter[tuple[str, str]] = Counter()
        """How often a place that named the first type now names the second."""
        self._fresh: set[tuple[str, str]] = set()
        self._voted: set[str] = set()
        self._pending: list[tuple[Type, Type]] = []
        self._seen: set[tuple[Type, Type]] = set()
        self._renamed: set[str] = set()
        self._new_names: set[str] = set()

    def run(self, operations: Iterable[tuple[ir.Operation, ir.Operation]]) -> dict[str, str]:
        if all(self._shapes.same(Ref(name), Ref(name)) for name in self._successors) and (
            len(self._successors) in (len(self._old.declared), len(self._new.declared))
        ):
            return self._successors
        for key, method in self._old.methods.items():
            if other := self._new.methods.get(key):
                self._vote(method.params, other.params)
                self._vote(method.result, other.result)
        for pair in operations:
            for types in paired_types(*pair):
                self._vote(*types)
        adopted = list(self._successors.items())
        while True:
            self._pending += [(Ref(old), Ref(new)) for old, new in reversed(adopted)]
            while self._pending:
                self._vote_inside(*self._pending.pop())
            # Each link of a renamed chain gives the next away, so new votes are counted alone.
            fresh = self._fresh
            self._fresh = set()
            adopted = self._by_use(fresh) or self._by_use(self._votes) or self._by_shape()
            if not adopted:
                return self._successors
            for old, new in adopted:
                if self._successors.get(new) == new:
                    del self._successors[new]
                self._successors[old] = new
                self._renamed.add(old)
                self._new_names.add(new)

    def _likeness(self, old: str, new: str) -> float:
        return self._shapes.likeness(Ref(old), Ref(new))

    def _by_use(self, votes: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        def has_moved(name: str) -> bool:
            return name in self._voted and not self._votes[name, name]

        def score(old: str, new: str) -> float:
            if not has_moved(old) or old in self._renamed or new in self._new_names:
                return 0
            # A name that lives on is given up only for a type that is more like its old self.
            least = self._likeness(old, old) if self._successors.get(old) == old else 0
            taken = self._likeness(new, new) if self._successors.get(new) == new else -1
            likeness = self._likeness(old, new)
            if likeness <= max(least, taken) or (taken >= 0 and not has_moved(new)):
                return 0
            return likeness + self._votes[old, new]

        return list(best_first((score(old, new), old, new) for old, new in votes))

    def _by_shape(self) -> list[tuple[str, str]]:
        """For what no use gives away. Only unused types are paired on mere likeness."""
        used = self._voted
        olds = [
            name
            for name in self._old.declared
            if name not in self._successors
            or (name not in used and name not in self._renamed and self._is_reused(name))
        ]
        taken = set(self._successors.values()).difference(olds)
        news = [name for name in self._new.declared if name not in taken]
        # What an operation carries is known by its place there. Many have one shape by chance.
        olds = [name for name in olds if name not in self._old.in_operations]
        news = [name for name in news if name not in self._new.in_operations]

        def score(old: str, new: str) -> float:
            before, after = Ref(old), Ref(new)
            unused = old in self._old.roots and new in self._new.roots
            if self._shapes.same(before, after):
                # Two small types may well be equal by chance, so a use must not speak against it.
                likeness = 1.0 if unused or old not in used else 0
            elif unused and old not in self._successors and new not in self._successors:
                likeness = 0 if self._shapes.tags_clash(before, after) else self._likeness(old, new)
            else:
                return 0
            if likeness < ALIKE:
                return 0
            likeness += SequenceMatcher(None, old, new).ratio() / 100
            return likeness + 1 if unused else likeness

        def clues(side: Side, name: str) -> list[Hashable]:
            shape, *traits = self._shapes.clues(side, Ref(name))
            named = name_clues(name)
            return [shape, *traits, *named, *((shape, each) for each in named)]

        pairs = pair_off(
            olds, news, score, partial(clues, self._old), partial(clues, self._new)
        ).pairs
        # Unused types first: once they are paired, their fields speak for the others.
        return [pair for pair in pairs if pair[0] in self._old.roots] or pairs

    def _is_reused(self, name: str) -> bool:
        """Whether the new type of this name has next to nothing of the old one."""
        before, after = self._old.struct(Ref(name)), self._new.struct(Ref(name))
        if before and after and before.fields:
            kept = sum(self._new.field(after, field.name) is not None for field in before.fields)
            return 2 * kept <= len(before.fields) and self._likeness(name, name) < ALIKE
        return not self._likeness(name, name)

    def _vote(self, old: Type | None, new: Type | None) -> None:
        if old is None or new is None:
            return
        if isinstance(old, ir.Nullable) or isinstance(new, ir.Nullable):
            self._vote(*(x.inner if isinstance(x, ir.Nullable) else x for x in (old, new)))
            return
        before, after = _named(old), _named(new)
        if before in self._old.declared and after in self._new.declared:
            self._votes[before, after] += 1
            self._fresh.add((before, after))
            self._voted.add(before)
        else:
            self._pending.append((old, new))

    def _vote_inside(self, old: Type, new: Type) -> None:
        if (old, new) in self._seen:
            return
        self._seen.add((old, new))
        aliases = [next(self._old.chain(old), None), next(self._new.chain(new), None)]
        if isinstance(aliases[0], ir.Alias) and isinstance(aliases[1], ir.Alias):
            self._vote(aliases[0].type, aliases[1].type)
        elif self._old.parts(old) or self._new.parts(new):
            for kind in Kind:
                olds = self._old.of_kind(self._old.atoms(old), kind)
                news = self._new.of_kind(self._new.atoms(new), kind)
                for pair in self._matcher.match(old, new, olds, news).pairs:
                    self._vote(*pair)
        elif (before := self._old.struct(old)) and (after := self._new.struct(new)):
            for field in before.fields:
                other = self._new.field(after, field.name)
                self._vote(field.type, other.type if other else None)
            self._vote(before.extra, after.extra)
        else:
            match self._old.protocol.resolve(old), self._new.protocol.resolve(new):
                case (ir.ArrayOf(one), ir.ArrayOf(two)) | (ir.MapOf(one), ir.MapOf(two)):
                    self._vote(one, two)
                case ir.TupleOf(ones), ir.TupleOf(twos):
                    for pair in zip(ones, twos, strict=False):
                        self._vote(*pair)


def _named(type_: Type) -> str:
    is_leaf = isinstance(type_, Ref | ir.EnumSubset | ir.Literal)
    return next(iter(ir.names_in(type_)), "") if is_leaf else ""
