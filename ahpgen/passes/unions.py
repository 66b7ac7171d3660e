"""Work out how to tell each union's members apart: by JSON type, tags, keys, then best fit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.ir import Declaration, Dispatch, Kind, Literal, Primitive, Protocol, Type
from ahpgen.passes.catch_alls import CatchAlls
from ahpgen.passes.outlines import outlines
from ahpgen.passes.tag_rules import Rules

# Narrowness only breaks ties, so a shallow look is enough, and it ends on recursive types.
_NARROWNESS_DEPTH = 3

# A member that allows several tags is in several cases, so switches can multiply at every level.
MAX_NESTED_TAGS = 8
MAX_SWITCHES = 1000


def route_unions(
    types: Mapping[str, Declaration],
    openness: Mapping[str, bool | None],
    rules: Mapping[str, Mapping[Type, Rules]],
) -> dict[str, Declaration]:
    """Fill in the routes of every union. `openness` and `rules` hold what its source states."""
    routed = dict(types)
    protocol = Protocol(types=routed)

    def route(union: ir.Union) -> None:
        for member in union.members:
            nested = protocol.declaration(member)
            if isinstance(nested, ir.Union) and not nested.routes:
                route(nested)
        # Provisional routes let `kinds` answer for unions that the tags below are made of.
        kinds = {member: protocol.kinds(member) for member in union.members}
        routes = [
            (kind, ir.BestFit(candidates))
            for kind in Kind
            if (candidates := tuple(member for member, taken in kinds.items() if kind in taken))
        ]
        routed[union.name] = replace(union, routes=tuple(routes))

    unions = [found for found in types.values() if isinstance(found, ir.Union)]
    for union in unions:
        route(union)
    uses: dict[Type, _KeyUse] = {}
    for union in unions:
        provisional = routed[union.name]
        assert isinstance(provisional, ir.Union)
        router = _Router(protocol, openness[union.name], rules.get(union.name, {}), uses)
        routed[union.name] = router.route(provisional)
    return routed


class _KeyUse(NamedTuple):
    """What one member allows under one key."""

    values: tuple[Literal, ...] = ()
    wide: frozenset[Kind] = frozenset()
    """The JSON types of which it takes any value, or values that cannot be listed."""
    may_lack: bool = True
    sharp: bool = False
    """The values are literals written for this member, not a whole enum."""
    closed: bool = False
    """The values come from an exhaustive enum."""
    excluded: frozenset[Literal] = frozenset()
    """Values of a `wide` type that it leaves to other members."""
    is_default: bool = False


class _Router:
    def __init__(
        self,
        protocol: Protocol,
        stated_open: bool | None,
        rules: Mapping[Type, Rules],
        uses: dict[Type, _KeyUse],
    ) -> None:
        """`uses` is what the routers of other unions have found, and gets what this one does."""
        self._uses = uses
        self._rules = rules
        self._protocol = protocol
        self._stated_open = stated_open
        self._catch_alls = CatchAlls(protocol)
        self._wants_best_fit = False
        self._has_fallback = False
        self._has_unknown_variant = False
        self._switches = 0
        self._measures: dict[tuple[Type, int], int] = {}
        self._ranks: dict[Type, tuple[int, int, int]] = {}

    def route(self, union: ir.Union) -> ir.Union:
        self._wants_best_fit = union.doc.has("bestFit")
        routes: list[tuple[Kind, Dispatch]] = []
        for kind, candidates in union.routes:
            assert isinstance(candidates, ir.BestFit)
            members = candidates.members
            if kind is not Kind.OBJECT:
                routes.append((kind, self._best_fit(members)))
            elif len(union.members) == 1 and (key := self._only_tag(members[0])):
                routes.append((kind, self._switch(key, members, frozenset())))
            else:
                routes.append((kind, self._objects(members, frozenset())))
        union = replace(
            union,
            routes=tuple(routes),
            open=self._has_unknown_variant,
            has_fallback=self._has_fallback,
        )
        objects = dict(routes).get(Kind.OBJECT)
        if self._stated_open and objects and not union.switch:
            found = outlines(ir.members_of(objects), self._protocol)
            return replace(union, outlines=found, open=True)
        return union

    def _objects(self, members: Sequence[Type], used: frozenset[str]) -> Dispatch:
        if len(members) == 1 or not self._has_room(used):
            return self._best_fit(members)
        key = self._best_tag(members, used)
        return self._by_keys(members, used) if key is None else self._switch(key, members, used)

    def _has_room(self, used: frozenset[str]) -> bool:
        return len(used) < MAX_NESTED_TAGS and self._switches < MAX_SWITCHES

    def _by_keys(self, members: Sequence[Type], used: frozenset[str]) -> Dispatch:
        """A key that points to a member keeps its malformed messages from passing as another."""
        found = self._catch_alls.telling_key(members) if self._has_room(used) else None
        if found is None or found[0] in used:
            return self._best_fit(members)
        if self._wants_best_fit or self._catch_alls.has_base_and_subtype(members):
            self._has_fallback = True
            return self._best_fit(members)
        key, ruled_out = found
        self._switches += 1
        lacking = [each for each in members if self._written_use(each, key).may_lack]
        having = [each for each in members if each not in ruled_out]
        absent = self._by_keys(lacking, used | {key})
        return ir.Switch(key, (), absent=absent, otherwise=self._best_fit(having))

    def _best_fit(self, members: Sequence[Type]) -> Dispatch:
        if len(members) == 1:
            return ir.Pick(members[0])
        self._ranks |= {each: self._rank(each) for each in members if each not in self._ranks}
        return ir.BestFit(tuple(sorted(members, key=self._ranks.__getitem__)))

    def _switch(self, key: str, members: Sequence[Type], used: frozenset[str]) -> ir.Switch:
        self._switches += 1
        uses = {member: self._use(member, key) for member in members}
        wide = [member for member, use in uses.items() if use.wide]
        candidates: dict[Literal, list[Type]] = {}
        spelled: dict[Literal, Literal] = {}
        for member, use in uses.items():
            for value in use.values:
                candidates.setdefault(Literal(value.value), []).append(member)
                spelled.setdefault(Literal(value.value), value)

        def narrowed(group: Sequence[Type]) -> Dispatch:
            return self._objects(list(dict.fromkeys(group)), used | {key})

        cases = []
        for value, group in candidates.items():
            also = [
                member
                for member in wide
                if ir.kind_of(value.value) in uses[member].wide
                and value not in uses[member].excluded
                and not any(self._is_caught(each, member, key) for each in group)
            ]
            cases.append((spelled[value], narrowed(group + also)))

        is_open = self._stated_open
        if is_open is None:
            is_open = not all(use.closed for use in uses.values() if use.values)
        unknown = {ir.kind_of(value.value) for value in candidates if is_open} - {Kind.BOOLEAN}
        unknown = unknown.difference(*(uses[member].wide for member in wide))
        self._has_unknown_variant |= bool(unknown)
        lacking = [member for member, use in uses.items() if use.may_lack]
        lacking = [member for member in lacking if uses[member].is_default] or lacking
        return ir.Switch(
            key,
            tuple(cases),
            absent=narrowed(lacking) if lacking else None,
            unknown_kinds=tuple(kind for kind in Kind if kind in unknown),
            otherwise=narrowed(wide) if wide else None,
        )

    def _is_caught(self, specific: Type, general: Type, key: str) -> bool:
        """Whether a constant points to one member, and the other is only a catch-all for it."""
        if self._protocol.find_field(general, key) is None or not self._use(specific, key).sharp:
            return False
        return self._catch_alls.catches(general, specific, key)

    # Finding the tag

    def _only_tag(self, member: Type) -> str | None:
        struct = self._protocol.declaration(member)
        if not isinstance(struct, ir.Struct):
            return None
        tags = [(f.name, f.fixed) for f in struct.fields if f.fixed]
        tags = [(name, tag) for name, tag in tags if not isinstance(tag.value, bool)]
        return min(tags, key=lambda found: found[1].enum is None)[0] if tags else None

    def _best_tag(self, members: Sequence[Type], used: frozenset[str]) -> str | None:
        by_key: dict[str, list[_KeyUse]] = {}
        for member in members:
            struct = self._protocol.declaration(member)
            for field in struct.fields if isinstance(struct, ir.Struct) else ():
                if field.name in used or isinstance(field.type, Primitive):
                    continue
                if self._type_use(field.type).values:
                    by_key.setdefault(field.name, []).append(self._field_use(field))

        tags = [
            key
            for key, uses in by_key.items()
            if _is_tag(uses, len(members))
            or (any(use.sharp for use in uses) and self._has_catch_all(key, members))
        ]
        stated = [rule.key for each in members for rule in self._rules.get(each, ())]
        for key in (each for each in dict.fromkeys(stated) if each not in used):
            uses = [use for each in members if (use := self._use(each, key)).values or use.excluded]
            if any(use.values for use in uses):
                by_key[key] = uses
                tags.append(key)

        def quality(key: str) -> tuple[int, bool, int]:
            sharers = Counter(Literal(v.value) for use in by_key[key] for v in use.values)
            return len(by_key[key]), key in stated, -max(sharers.values())

        return max(tags, key=quality, default=None)

    def _has_catch_all(self, key: str, members: Sequence[Type]) -> bool:
        wide = [each for each in members if self._use(each, key).wide]
        return any(self._is_caught(specific, each, key) for each in wide for specific in members)

    def _use(self, member: Type, key: str) -> _KeyUse:
        use = self._written_use(member, key)
        for rule in (each for each in self._rules.get(member, ()) if each.key == key):
            written = {Literal(each.value): each for each in use.values}
            named = [Literal(each.value) for each in rule.values]
            if rule.excludes:
                kept = tuple(each for value, each in written.items() if value not in named)
                use = use._replace(values=kept, excluded=use.excluded.union(named))
                if rule.is_default:
                    use = use._replace(wide=use.wide or frozenset({Kind.STRING}), is_default=True)
            else:
                values = tuple(written.get(each, each) for each in named)
                use = use._replace(values=values, wide=frozenset(), sharp=True)
        return use

    def _written_use(self, member: Type, key: str) -> _KeyUse:
        struct = self._protocol.declaration(member)
        if isinstance(struct, ir.Struct):
            field = struct.find(key)
            return self._field_use(field) if field else _KeyUse()
        resolved = self._protocol.resolve(member)
        value = resolved.value if isinstance(resolved, ir.MapOf) else Primitive.ANY
        return _KeyUse(wide=self._protocol.kinds(value) - {Kind.NULL})

    def _field_use(self, field: ir.Field) -> _KeyUse:
        use = self._type_use(field.type)
        may_lack = not field.required or Kind.NULL in self._protocol.kinds(field.type)
        return use._replace(may_lack=may_lack)

    def _type_use(self, type_: Type) -> _KeyUse:
        if (use := self._uses.get(type_)) is None:
            use = self._uses[type_] = self._find_use(type_)
        return use

    def _find_use(self, type_: Type) -> _KeyUse:
        resolved = self._protocol.resolve(type_)
        if isinstance(resolved, ir.Nullable):
            return self._type_use(resolved.inner)
        if isinstance(resolved, Literal):
            return _KeyUse((resolved,), sharp=True, closed=self._is_closed(resolved.enum))
        if isinstance(resolved, ir.EnumSubset):
            values = tuple(Literal(value, resolved.enum) for value in resolved.values)
            return _KeyUse(values, sharp=True, closed=self._is_closed(resolved.enum))
        found = self._protocol.declaration(resolved)
        if isinstance(found, ir.StringEnum | ir.IntegerEnum):
            values = tuple(dict.fromkeys(Literal(m.value, found.name) for m in found.members))
            return _KeyUse(values, closed=not found.open)
        if isinstance(found, ir.Union):
            parts = [self._type_use(member) for member in found.members]
            if not any(part.wide for part in parts):
                return _KeyUse(tuple(value for part in parts for value in part.values))
        return _KeyUse(wide=self._protocol.kinds(resolved) - {Kind.NULL})

    def _is_closed(self, enum: str | None) -> bool:
        return enum is not None and self._protocol.types[enum].doc.has("exhaustive")

    # Ordering members that no tag tells apart

    def _rank(self, member: Type) -> tuple[int, int, int]:
        struct = self._protocol.declaration(member)
        fields = struct.fields if isinstance(struct, ir.Struct) else ()
        optional = sum(self._narrowness(f.type, 1) for f in fields if not f.required)
        return -self._narrowness(member, _NARROWNESS_DEPTH), len(fields), -optional

    def _narrowness(self, type_: Type, depth: int) -> int:
        """A measure that is never lower for a subtype than for its base."""
        if (type_, depth) not in self._measures:
            self._measures[type_, depth] = self._measure(type_, depth)
        return self._measures[type_, depth]

    def _measure(self, type_: Type, depth: int) -> int:
        resolved = self._protocol.resolve(type_)
        found = self._protocol.declaration(resolved)

        def inner(each: Type) -> int:
            return self._narrowness(each, depth - 1) if depth else 0

        match found or resolved:
            case Primitive.ANY:
                return 0
            case ir.Struct(fields=fields):
                return 2 + sum(2 + inner(field.type) for field in fields if field.required)
            case ir.ArrayOf(item) | ir.MapOf(item):
                return 2 + inner(item)
            case ir.TupleOf(items):
                return 3 + sum(map(inner, items))
            case ir.Nullable(value):
                return max(1, self._narrowness(value, depth) - 1)
            case Literal():
                return 5
            case ir.EnumSubset():
                return 4
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset() | Primitive.INTEGER:
                return 3
            case ir.Union():
                return 1
        return 2


def _is_tag(uses: list[_KeyUse], member_count: int) -> bool:
    """Whether a key is there to tell members apart, rather than an enum field that some share."""
    if len({frozenset(Literal(value.value) for value in use.values) for use in uses}) < 2:
        return False
    sharp = [use for use in uses if use.sharp]
    always_written = len(uses) == member_count and not any(use.may_lack for use in uses)
    return always_written or len(sharp) > 1 or any(not use.may_lack for use in sharp)
