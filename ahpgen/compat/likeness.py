"""Which types of two protocols have one shape, and how alike the rest are.

Shapes are found by partition refinement, so recursive types need no special care.
"""

from collections.abc import Hashable, Iterable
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

        classes = _classes(labels)
        while True:
            children_of = (frozenset((key, classes[to]) for key, to in each) for each in edges)
            refined = _classes(zip(classes, children_of, strict=True))
            if refined == classes:
                break
            classes = refined
        self._classes = classes

    def of(self, side: Side, type_: Type) -> Hashable:
        """Equal for two types exactly when their shapes are, bounds aside."""
        index = self._index.get((side, _plain(side, type_)))
        return type_ if index is None else self._classes[index]

    def same(self, old: Type, new: Type) -> bool:
        return self.of(self.old, old) == self.of(self.new, new)

    def likeness(self, old: Type, new: Type) -> float:
        """From 0 for nothing in common, to 1 for one shape."""
        if self.same(old, new):
            return 1
        before, after = self._traits(self.old, old), self._traits(self.new, new)
        return 0.99 * len(before & after) / (len(before | after) or 1)

    def tags_clash(self, old: Type, new: Type) -> bool:
        before, after = self.old.struct(old), self.new.struct(new)
        return any(
            each.fixed and other and other.fixed and not self.same(each.type, other.type)
            for each in (before.fields if before and after else ())
            for other in [after and after.find(each.name)]
        )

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
                    traits.update((key, each) for each in self._traits(side, child, depth - 1))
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
        return ("choice", switch and switch.unknown_kinds), [("", x) for x in side.atoms(type_)]
    if struct := side.struct(type_):
        fields: list[tuple[Hashable, Type]] = [
            ((field.name, field.presence), field.type) for field in struct.fields
        ]
        return "object", [*fields, ("extra", struct.extra)]
    if enum := side.enum(type_):
        return (type(enum).__name__, getattr(enum, "open", True), frozenset(side.values(type_))), []
    match type_:
        case ir.ArrayOf(inner) | ir.MapOf(inner):
            return type(type_).__name__, [("", inner)]
        case ir.TupleOf(items, required, rest):
            return ("tuple", required), [*enumerate(items), ("rest", rest or ir.Primitive.NEVER)]
    return type_, []


def _classes(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
