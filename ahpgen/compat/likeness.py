"""Which types of two protocols have one shape, and how alike the rest are.

Shapes are found by partition refinement, so recursive types need no special care.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cache
from typing import TypeAlias

from ahpgen import ir
from ahpgen.compat.side import Side
from ahpgen.ir import Type

_Node: TypeAlias = tuple[Side, Type]
_Outline: TypeAlias = tuple[Hashable, list[tuple[Hashable, Type]]]

ALIKE = 0.6
"""The likeness at which two types that nothing else connects count as one."""


class Shapes:
    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self._index: dict[_Node, int] = {}
        nodes: list[_Node] = []

        def number(side: Side, type_: Type) -> int:
            node = (side, _plain(side, type_))
            if node not in self._index:
                self._index[node] = len(nodes)
                nodes.append(node)
            return self._index[node]

        for side in (old, new):
            for type_ in (*map(ir.Ref, side.types), *side.payloads):
                number(side, type_)
        labels, edges = [], []
        for side, type_ in nodes:  # It grows as children are numbered.
            label, children = _outline(side, type_)
            labels.append(label)
            edges.append([(key, number(side, child)) for key, child in children])

        self._classes = _refine(labels, edges)
        self.traits = cache(self._traits)

    def of(self, side: Side, type_: Type) -> Hashable:
        """Equal for two types exactly when their shapes are, constraints aside."""
        index = self._index.get((side, _plain(side, type_)))
        return type_ if index is None else self._classes[index]

    def same(self, old: Type, new: Type) -> bool:
        return self.of(self.old, old) == self.of(self.new, new)

    def likeness(self, old: Type, new: Type) -> float:
        """From 0 for nothing in common, to 1 for one shape."""
        if self.same(old, new):
            return 1
        before, after = self.traits(self.old, old), self.traits(self.new, new)
        shared = len(before & after)
        return 0.99 * shared / (len(before) + len(after) - shared or 1)

    def tags_clash(self, old: Type, new: Type) -> bool:
        before, after = self.old.struct(old), self.new.struct(new)
        return any(
            each.fixed and other and other.fixed and not self.same(each.type, other.type)
            for each in (before.fields if before and after else ())
            for other in [self.new.field(after, each.name)]
        )

    def clues(self, side: Side, type_: Type) -> list[Hashable]:
        """What a type has in common with any that is like it."""
        return [("shape", self.of(side, type_)), *self.traits(side, type_)]

    def _traits(self, side: Side, type_: Type, depth: int = 3) -> set[Hashable]:
        atoms = side.atoms(type_)
        traits: set[Hashable] = set()
        for atom in atoms:
            traits.update(side.values(atom))
            if len(atoms) > 1:
                traits |= {self.of(side, atom), side.spell(atom)}
            elif struct := side.struct(atom):
                traits.update(("key", field.name) for field in struct.fields)
                traits.update((field.name, self.of(side, field.type)) for field in struct.fields)
            elif depth and not side.values(atom):
                traits.add(type(atom).__name__)
                for key, child in _outline(side, atom)[1]:
                    traits.update((key, each) for each in self.traits(side, child, depth - 1))
        return traits


def _plain(side: Side, type_: Type) -> Type:
    match side.protocol.resolve(type_):
        case ir.Primitive.OBJECT:
            return ir.MapOf(ir.Primitive.ANY)
        case ir.Literal(value):
            return ir.Literal(value)
        case resolved:
            return resolved


def _outline(side: Side, type_: Type) -> _Outline:
    """What a type is by itself, and the types that it is made of."""
    if side.parts(type_):
        switch = side.switch(type_)
        openness = switch.unknown_kinds if switch else bool(side.outlines(type_))
        return ("choice", openness), [("", x) for x in side.atoms(type_)]
    if struct := side.struct(type_):
        fields: list[tuple[Hashable, Type]] = [
            ((field.name, field.presence), field.type) for field in struct.fields
        ]
        return "object", [
            *fields,
            ("extra", struct.extra),
            *((it.pattern, it.type) for it in struct.keyed),
        ]
    if enum := side.enum(type_):
        return (type(enum).__name__, getattr(enum, "open", True), frozenset(side.values(type_))), []
    match type_:
        case ir.ArrayOf(inner):
            return "array", [("", inner)]
        case ir.MapOf(inner, keyed):
            return "map", [("", inner), *((each.pattern, each.type) for each in keyed)]
        case ir.TupleOf(items, required, rest, middle, last):
            later = ("rest", middle or rest or ir.Primitive.NEVER)
            return ("tuple", required), [*enumerate(items), later, *enumerate(last, -len(last))]
    return type_, []


def _refine(labels: list[Hashable], edges: list[list[tuple[Hashable, int]]]) -> list[int]:
    """Split the nodes of each label until those of a class lead to the same classes.

    Only the parents of a node that moved are looked at again, and the largest part of a class never
    moves. So a long chain costs no more than a wide tree.
    """
    numbers: dict[Hashable, int] = {}
    classes = [numbers.setdefault(label, len(numbers)) for label in labels]
    members: list[set[int]] = [set() for _ in numbers]
    parents: list[list[tuple[int, Hashable]]] = [[] for _ in labels]
    for node, children in enumerate(edges):
        members[classes[node]].add(node)
        for key, child in children:
            parents[child].append((node, key))

    counts: Counter[tuple[int, Hashable, int]] = Counter()
    moves = [(node, -1) for node in range(len(labels))]
    while moves:
        news: dict[int, set[tuple[Hashable, int]]] = defaultdict(set)
        for node, was in moves:
            for parent, key in parents[node]:
                counts[parent, key, classes[node]] += 1
                news[parent].add((key, classes[node]))
                if was >= 0:
                    counts[parent, key, was] -= 1
                    if not counts[parent, key, was]:
                        news[parent].add((key, was))
        splits: dict[int, dict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
        for parent, gained_or_lost in news.items():
            splits[classes[parent]][frozenset(gained_or_lost)].add(parent)
        moves = []
        for was, split in splits.items():
            members[was].difference_update(*split.values())
            parts = sorted([members[was], *split.values()], key=len)
            members[was] = parts.pop()
            for part in filter(None, parts):
                for node in part:
                    classes[node] = len(members)
                    moves.append((node, was))
                members.append(part)
    return classes
