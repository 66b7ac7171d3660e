"""Which types of two protocols have one shape, and how alike the rest are."""

from collections.abc import Hashable
from functools import cache

from ahpgen.comparison.side import Side
from ahpgen.equality import Equality, WireView
from ahpgen.ir import Ref, Type

ALIKE = 0.6
"""The likeness at which two types that nothing else connects count as one."""


class Shapes:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old
        self.new = new
        self._views = {
            side: WireView(side.protocol, [*map(Ref, side.types), *side.payloads])
            for side in (old, new)
        }
        self._equality = Equality(*self._views.values())
        self.traits = cache(self._traits)

    def of(self, side: Side, type_: Type) -> Hashable:
        """Equal for two types exactly when their shapes are, constraints aside."""
        return self._equality.class_of(self._views[side], type_)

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
                for key, child in self._views[side].structure(atom).parts:
                    traits.update((key, each) for each in self.traits(side, child, depth - 1))
        return traits
