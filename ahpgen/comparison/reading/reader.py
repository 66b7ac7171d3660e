"""Whether one side's decoder takes every value that a type of the other side declares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from ahpgen import ir
from ahpgen.comparison.constraints.checks import finds_key
from ahpgen.comparison.match.likeness import Shapes
from ahpgen.comparison.reading.domains import Domain
from ahpgen.comparison.side import Side
from ahpgen.ir import Kind, Literal, Primitive, Type

DEEPEST = 50
"""Types that differ only further in than this are taken to refuse each other's values."""


class Reader:
    def __init__(self, shapes: Shapes, reader: Side, sender: Side, *, strict: bool) -> None:
        """A `strict` one refuses the values and tags that a schema does not list."""
        self._shapes = shapes
        self._reader = reader
        self._sender = sender
        self._strict = strict
        self._depth = 0
        self._domain = cache(self._domain_of)
        self._objects = cache(self._dispatch_of)
        self._outlines_by_key = cache(self._index_outlines)
        # By the identity of a dispatch, which is slow to hash and lives as long as the reader.
        self._cases: dict[int, dict[Literal, ir.Dispatch]] = {}
        self._candidates: dict[int, dict[str | None, list[Type]]] = {}
        self._assumed: dict[tuple[Type, Type], None] = {}
        self._refuted: set[tuple[Type, Type]] = set()

    def _domain_of(self, expected: Type, kind: Kind) -> Domain:
        atoms = self._reader.atoms_of_kind(expected, kind)
        return Domain.of(self._reader, atoms, strict=self._strict)

    def _dispatch_of(self, expected: Type) -> ir.Dispatch:
        union = self._reader.tagged_union(expected)
        if union is None or union.switch is None:
            return ir.BestFit(tuple(self._reader.atoms_of_kind(expected, Kind.OBJECT)))
        return _closed(union.switch) if self._strict and not union.extensible else union.switch

    def reads(self, expected: Type, sent: Type) -> bool:
        pair = (expected, sent)
        if pair in self._assumed or pair in self._refuted:
            return pair in self._assumed
        if self._depth >= DEEPEST:
            return self._shapes.of(self._reader, expected) == self._shapes.of(self._sender, sent)
        known = len(self._assumed)
        self._assumed[pair] = None  # A recursive type is read unless something else says not.
        self._depth += 1
        is_read = all(self.reads_member(expected, atom) for atom in self._sender.atoms(sent))
        self._depth -= 1
        if is_read:
            return True
        while len(self._assumed) > known:
            self._assumed.popitem()
        self._refuted.add(pair)
        return False

    def reads_member(
        self, expected: Type, atom: Type, tags: Sequence[tuple[str, Literal]] = ()
    ) -> bool:
        """`tags` limits a member with several tag values to one of them."""
        listed = self._reader.atom_set(expected)
        if Primitive.ANY in listed or atom is Primitive.ANY:
            return Primitive.ANY in listed
        [kind] = self._sender.protocol.kinds(atom)
        candidates = self._reader.atoms_of_kind(expected, kind)
        if kind is Kind.OBJECT and self._reader.outlines(expected):
            return self._outlined(expected, atom)
        if kind is Kind.OBJECT:
            return self._routed(self._objects(expected), atom, dict(tags))
        if kind is Kind.ARRAY:
            return any(self._array(candidate, atom) for candidate in candidates)
        sent = Domain.of(self._sender, [atom])
        return bool(candidates) and self._domain(expected, kind).covers(sent)

    def reads_as_known(self, expected: Type, atom: Type) -> bool:
        """The same, for a member with no tag, but without the help of an unknown variant."""
        if Kind.OBJECT in self._sender.protocol.kinds(atom) and self._reader.outlines(expected):
            return self._routed(self._objects(expected), atom, {})
        return self.reads_member(expected, atom)

    def _outlined(self, expected: Type, sent: Type) -> bool:
        """An object that resembles no member is kept, and one that resembles any must be valid."""
        fields = _entries(self._sender, sent)[0]
        rivals = self._reader.outlines(expected)
        if self._sender.struct(sent):
            by_key = self._outlines_by_key(expected)
            near = (each for key in (None, *fields) for each in by_key.get(key, ()))
            rivals = tuple(each for each in near if each.fits(fields))
        required = {name for name, field in fields.items() if field.required}
        readers = [each for each in rivals if self.reads_member(each.member, sent)]
        return len(readers) == len(rivals) or any(each.fits(required) for each in readers)

    def _index_outlines(self, expected: Type) -> dict[str | None, list[ir.Outline]]:
        """Each outline under keys of which an object needs one in order to fit."""
        by_key: dict[str | None, list[ir.Outline]] = {}
        for each in self._reader.outlines(expected):
            for key in each.keys[:1] or (each.most[:2] if each.most[1:] else [None]):
                by_key.setdefault(key, []).append(each)
        return by_key

    def _routed(self, dispatch: ir.Dispatch | None, sent: Type, tags: dict[str, Literal]) -> bool:
        if not isinstance(dispatch, ir.Switch):
            by_key = self._candidates_by_key(dispatch)
            keys = (None, *_entries(self._sender, sent)[0])
            candidates = (candidate for key in keys for candidate in by_key.get(key, ()))
            return any(self._object(candidate, sent, tags) for candidate in candidates)
        key = dispatch.key
        values = [tags[key]] if key in tags else self._sender.tags(sent, key)
        field = self._sender.field(self._sender.struct(sent), key)
        if not (field and field.required) and not self._routed(dispatch.absent, sent, tags):
            return False
        if field and not values:
            return self._routed(dispatch.otherwise, sent, tags)
        if id(dispatch) not in self._cases:
            self._cases[id(dispatch)] = {Literal(tag.value): then for tag, then in dispatch.cases}
        cases = self._cases[id(dispatch)]
        return all(
            (value not in cases and ir.kind_of(value.value) in dispatch.unknown_kinds)
            or self._routed(cases.get(value, dispatch.otherwise), sent, {**tags, key: value})
            for value in values
        )

    def _candidates_by_key(self, dispatch: ir.Dispatch | None) -> dict[str | None, list[Type]]:
        """Each object under its rarest required key, without which it reads nothing."""
        if id(dispatch) not in self._candidates:
            required = {
                atom: [name for name, it in _entries(self._reader, atom)[0].items() if it.required]
                for member in ir.members_of(dispatch)
                for atom in self._reader.atoms_of_kind(member, Kind.OBJECT)
            }
            uses = Counter(key for keys in required.values() for key in keys)
            by_key = self._candidates[id(dispatch)] = {}
            for atom, keys in required.items():
                by_key.setdefault(min(keys, key=uses.__getitem__, default=None), []).append(atom)
        return self._candidates[id(dispatch)]

    def _object(self, expected: Type, sent: Type, tags: dict[str, Literal]) -> bool:
        wanted, wanted_extra = _entries(self._reader, expected)
        given, given_extra = _entries(self._sender, sent)
        rules = _keyed(self._reader, expected)
        offers = _keyed(self._sender, sent)
        names_its_keys = (offers or self._sender.struct(sent)) and given_extra is Primitive.ANY
        others = [] if names_its_keys else [given_extra]
        # Two different patterns may find the same key.
        others += (type_ for pattern, type_ in offers.items() if pattern not in rules)
        for name, field in wanted.items():
            source = given.get(name)
            if field.required and not (source and source.required):
                return False
            accepted = field.type if field.required else ir.Nullable(field.type)
            values = [tags.get(name, source.type)] if source else others
            if not all(self.reads(accepted, value) for value in values):
                return False
        unknown = {name: field.type for name, field in given.items() if name not in wanted}
        struct = self._reader.struct(expected)
        if struct and any(self._reader.refuses_key(struct, name) for name in unknown):
            return False
        for pattern, accepted in rules.items():
            found = [type_ for name, type_ in unknown.items() if finds_key(pattern, name)]
            found += [offers[pattern]] if pattern in offers else others
            if not all(self.reads(accepted, value) for value in found):
                return False
        return all(
            self.reads(wanted_extra, it) for it in (*unknown.values(), *others, *offers.values())
        )

    def _array(self, expected: Type, sent: Type) -> bool:
        wanted, given = _as_tuple(expected), _as_tuple(sent)
        if given.least < wanted.least:
            return False
        # Past this length, only the repeated items grow in number.
        longest = sum(len(each.items) + len(each.last) for each in (wanted, given)) + 1
        longest = longest if given.rest else len(given.items)
        lengths = range(given.least if wanted.last or given.last else longest, longest + 1)
        pairs = (zip(wanted.positions(n), given.positions(n), strict=True) for n in lengths)
        return all(self.reads(*pair) for pair in dict.fromkeys(chain.from_iterable(pairs)))


def _closed(dispatch: ir.Dispatch) -> ir.Dispatch:
    if not isinstance(dispatch, ir.Switch):
        return dispatch
    cases = tuple((tag, _closed(then)) for tag, then in dispatch.cases)
    return replace(dispatch, cases=cases, unknown_kinds=())


def _entries(side: Side, atom: Type) -> tuple[dict[str, ir.Field], Type]:
    if struct := side.struct(atom):
        return {field.name: field for field in struct.fields}, struct.extra
    assert isinstance(atom, ir.MapOf)
    return {}, atom.value


def _keyed(side: Side, atom: Type) -> dict[str, Type]:
    holder = side.struct(atom) or atom
    assert isinstance(holder, ir.Struct | ir.MapOf)
    return {each.pattern: each.type for each in holder.keyed}


def _as_tuple(atom: Type) -> ir.TupleOf:
    if isinstance(atom, ir.ArrayOf):
        return ir.TupleOf((), 0, atom.item)
    assert isinstance(atom, ir.TupleOf)
    return atom
