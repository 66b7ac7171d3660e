"""The strings, the numbers or the booleans that a type sends and reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ahpgen import ir
from ahpgen.comparison.side import Side
from ahpgen.ir import Literal, Primitive, Type


class Unlisted(IntEnum):
    """The values of its JSON type that a scalar takes beside those that it lists."""

    NONE = 0
    UNSIGNED = 1
    INTEGERS = 2
    ALL = 3


# Python takes a fraction for a nominal integer, but the protocol says that none is sent.
_PRIMITIVES: dict[Type, Unlisted] = {
    Primitive.STRING: Unlisted.ALL,
    Primitive.NUMBER: Unlisted.ALL,
    Primitive.INTEGER: Unlisted.INTEGERS,
    Primitive.NOMINAL_INTEGER: Unlisted.INTEGERS,
}


@dataclass(frozen=True)
class Domain:
    values: Collection[Literal]
    sends: Unlisted
    reads: Unlisted
    refused: frozenset[Literal]
    """The members of an open enum that a subset of it leaves out."""

    @classmethod
    def of(cls, side: Side, atoms: Sequence[Type], *, strict: bool = False) -> "Domain":
        values = dict.fromkeys(value for atom in atoms for value in side.values(atom))
        sends = max((_PRIMITIVES.get(each, Unlisted.NONE) for each in atoms), default=Unlisted.NONE)
        kept = Unlisted.NONE
        refused: set[Literal] = set()
        for atom in atoms:
            enum = None if isinstance(atom, Literal) else side.enum(atom)
            if isinstance(enum, ir.Bitset):
                sends = max(sends, Unlisted.UNSIGNED)
            elif enum and enum.open and (enum.extensible or not strict):
                is_text = isinstance(enum, ir.StringEnum)
                kept = max(kept, Unlisted.ALL if is_text else Unlisted.INTEGERS)
                refused.update(side.values(ir.Ref(enum.name)))
        return cls(values, sends, max(sends, kept), frozenset(refused).difference(values))

    def takes(self, literal: Literal) -> bool:
        value = literal.value
        needed = Unlisted.ALL
        if type(value) is int:
            needed = Unlisted.UNSIGNED if value >= 0 else Unlisted.INTEGERS
        return literal in self.values or (literal not in self.refused and self.reads >= needed)

    def covers(self, other: "Domain") -> bool:
        return (
            self.reads >= other.sends
            and not (other.sends and self.refused)
            and all(map(self.takes, other.values))
        )
