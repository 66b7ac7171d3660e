"""Whether one side's decoder takes every value that a type of the other side declares."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from ahpgen import ir
from ahpgen.compat.side import Side
from ahpgen.ir import Kind, Literal, Primitive, Type


class Breadth(IntEnum):
    """How much of its JSON type a scalar takes beyond the values that it lists."""

    NOTHING = 0
    UNSIGNED = 1
    INTEGERS = 2
    EVERYTHING = 3


# Python takes a fraction for a nominal integer, but the protocol says that none is sent.
_BREADTHS: dict[Type, Breadth] = {
    Primitive.STRING: Breadth.EVERYTHING,
    Primitive.NUMBER: Breadth.EVERYTHING,
    Primitive.INTEGER: Breadth.INTEGERS,
    Primitive.NOMINAL_INTEGER: Breadth.INTEGERS,
}


@dataclass(frozen=True)
class Domain:
    """The strings, the numbers or the booleans of a type."""

    values: tuple[Literal, ...]
    sends: Breadth
    reads: Breadth
    refused: frozenset[Literal]
    """The members of an open enum that a subset of it leaves out."""

    @classmethod
    def of(cls, side: Side, atoms: Sequence[Type]) -> "Domain":
        values = tuple(dict.fromkeys(value for atom in atoms for value in side.values(atom)))
        sends = reads = max((_BREADTHS.get(a, Breadth.NOTHING) for a in atoms), default=Breadth(0))
        refused: set[Literal] = set()
        for atom in atoms:
            enum = None if isinstance(atom, Literal) else side.enum(atom)
            if isinstance(enum, ir.Bitset):
                sends, reads = max(sends, Breadth.UNSIGNED), max(reads, Breadth.UNSIGNED)
            elif enum and enum.open:
                is_text = isinstance(enum, ir.StringEnum)
                reads = max(reads, Breadth.EVERYTHING if is_text else Breadth.INTEGERS)
                refused.update(side.values(ir.Ref(enum.name)))
        return cls(values, sends, reads, frozenset(refused).difference(values))

    def takes(self, literal: Literal) -> bool:
        value = literal.value
        needed = Breadth.EVERYTHING
        if type(value) is int:
            needed = Breadth.UNSIGNED if value >= 0 else Breadth.INTEGERS
        return literal in self.values or (literal not in self.refused and self.reads >= needed)

    def covers(self, other: "Domain") -> bool:
        return (
            self.reads >= other.sends
            and not (other.sends and self.refused)
            and all(map(self.takes, other.values))
        )


class Reader:
    def __init__(self, reader: Side, sender: Side) -> None:
        self._reader, self._sender = reader, sender
        self._assumed: dict[tuple[Type, Type], None] = {}
        self._refuted: set[tuple[Type, Type]] = set()

    def reads(self, expected: Type, sent: Type) -> bool:
        pair = (expected, sent)
        if pair in self._assumed or pair in self._refuted:
            return pair in self._assumed
        depth = len(self._assumed)
        self._assumed[pair] = None  # A recursive type is read unless something else says not.
        if all(self.reads_member(expected, atom) for atom in self._sender.atoms(sent)):
            return True
        while len(self._assumed) > depth:
            self._assumed.popitem()
        self._refuted.add(pair)
        return False

    def reads_member(
        self, expected: Type, atom: Type, tags: Sequence[tuple[str, Literal]] = ()
    ) -> bool:
        """`tags` limits a member with several tag values to one of them."""
        takers = self._reader.atoms(expected)
        if Primitive.ANY in takers or atom is Primitive.ANY:
            return Primitive.ANY in takers
        [kind] = self._sender.protocol.kinds(atom)
        takers = tuple(self._reader.of_kind(takers, kind))
        if kind is Kind.OBJECT:
            return self._routed(
                self._reader.switch(expected) or ir.BestFit(takers), atom, dict(tags)
            )
        if kind is Kind.ARRAY:
            return any(self._array(taker, atom) for taker in takers)
        sent = Domain.of(self._sender, [atom])
        return bool(takers) and Domain.of(self._reader, takers).covers(sent)

    def _routed(self, dispatch: ir.Dispatch | None, sent: Type, tags: dict[str, Literal]) -> bool:
        if not isinstance(dispatch, ir.Switch):
            takers = (atom for each in ir.members_of(dispatch) for atom in self._reader.atoms(each))
            return any(self._object(taker, sent, tags) for taker in takers)
        key = dispatch.key
        values = [tags[key]] if key in tags else self._sender.tags(sent, key)
        struct = self._sender.struct(sent)
        field = struct.find(key) if struct else None
        if not (field and field.required) and not self._routed(dispatch.absent, sent, tags):
            return False
        if field and not values:
            return self._routed(dispatch.otherwise, sent, tags)
        cases = {Literal(tag.value): then for tag, then in dispatch.cases}
        return all(
            (value not in cases and ir.kind_of(value.value) in dispatch.unknown_kinds)
            or self._routed(cases.get(value, dispatch.otherwise), sent, {**tags, key: value})
            for value in values
        )

    def _object(self, expected: Type, sent: Type, tags: dict[str, Literal]) -> bool:
        wanted, wanted_extra = _entries(self._reader, expected)
        given, given_extra = _entries(self._sender, sent)
        others = [] if self._sender.struct(sent) and given_extra is Primitive.ANY else [given_extra]
        for name, field in wanted.items():
            source = given.get(name)
            if field.required and not (source and source.required):
                return False
            taker = field.type if field.required else ir.Nullable(field.type)
            values = [tags.get(name, source.type)] if source else others
            if not all(self.reads(taker, value) for value in values):
                return False
        unknown = [field.type for name, field in given.items() if name not in wanted]
        return all(self.reads(wanted_extra, value) for value in unknown + others)

    def _array(self, expected: Type, sent: Type) -> bool:
        wanted, given = _as_tuple(expected), _as_tuple(sent)
        if given.required < wanted.required:
            return False
        for index in range(max(len(wanted.items), len(given.items)) + 1):
            taker, value = (
                each.items[index] if index < len(each.items) else each.rest or Primitive.NEVER
                for each in (wanted, given)
            )
            if not self.reads(taker, value):
                return False
        return True


def _entries(side: Side, atom: Type) -> tuple[dict[str, ir.Field], Type]:
    if struct := side.struct(atom):
        return {field.name: field for field in struct.fields}, struct.extra
    assert isinstance(atom, ir.MapOf)
    return {}, atom.value


def _as_tuple(atom: Type) -> ir.TupleOf:
    if isinstance(atom, ir.ArrayOf):
        return ir.TupleOf((), 0, atom.item)
    assert isinstance(atom, ir.TupleOf)
    return atom
