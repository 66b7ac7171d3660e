"""Compare what two types allow in one place, one JSON type at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.constraints.checks import items_step
from ahpgen.comparison.elements import FieldPair, Replacement
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.pairing import has_moved
from ahpgen.comparison.match.union_members import Matching
from ahpgen.comparison.reading.domains import Domain, Unlisted
from ahpgen.comparison.side import Side, step_into
from ahpgen.comparison.walk.constraints import (
    NO_CHECKS,
    Checks,
    checks_behind,
    checks_in_force,
    compare_checks,
)
from ahpgen.comparison.walk.enums import Enums
from ahpgen.comparison.walk.unions import Unions
from ahpgen.ir import Kind, Presence, Primitive, Type


@dataclass
class _Place:
    """The place that is being compared."""

    checks: Checks = NO_CHECKS
    compared: set[str] = field(default_factory=set)
    """The parts of a container that have been compared, each with its own checks."""
    is_retyped: bool = False


class Values:
    """Compares within one pair. A declaration that it meets becomes a pair of its own."""

    def __init__(self, graph: Graph, pair: Pair) -> None:
        self._graph = graph
        self._pair = pair
        self._old = graph.old
        self._new = graph.new
        self._entered: set[tuple[Type, Type]] = set()
        self._place = _Place()

    def compare(
        self, old: Type, new: Type, site: Site, own: Checks = NO_CHECKS, *, nulls: bool = True
    ) -> None:
        """Without `nulls`, the place is an optional field, which takes null whatever its type."""
        if isinstance(old, Primitive) and old is new and not own:
            return
        if shared := self._graph.counterparts(old, new):
            self._graph.link(self._pair, *shared, site)
            self._compare_checks(old, new, site, *self._checks(old, new, own, [shared]))
        else:
            self._in_place(old, new, site, own, nulls)

    def compare_declarations(self) -> None:
        """Compare the pair itself, when it is not two structs."""
        old, new = self._pair.old, self._pair.new
        before, after = next(self._old.chain(old)), next(self._new.chain(new))
        if isinstance(before, ir.Alias) and isinstance(after, ir.Alias):
            self.compare(before.type, after.type, self._pair.site, Checks.of(before, after))
        else:
            self._in_place(old, new, self._pair.site, NO_CHECKS, nulls=True)

    def _in_place(self, old: Type, new: Type, site: Site, own: Checks, nulls: bool) -> None:
        if (old, new) in self._entered:
            compare_checks(self._graph, self._pair, own, site)
            return
        self._entered.add((old, new))
        shared = self._shared_parts(old, new)
        checks, beside = self._checks(old, new, own, shared)
        outer = self._place
        self._place = _Place(checks)
        self._alternatives(old, new, site, shared, nulls)
        rest = checks.outside(self._place.compared)
        if self._place.is_retyped:
            rest = rest.beyond_the_type()
        self._compare_checks(old, new, site, rest, beside)
        self._place = outer
        self._entered.remove((old, new))

    def _part(self, old: Type, new: Type, site: Site, step: str) -> None:
        self._place.compared.add(step)
        self.compare(old, new, site.at(step), self._place.checks.inside(step))

    def _checks(
        self, old: Type, new: Type, own: Checks, shared: list[tuple[str, str]]
    ) -> tuple[Checks, Checks]:
        """The checks that are this place's to report, and those that `shared` types add."""
        olds, old_beside = checks_behind(self._old, old, {before for before, _ in shared})
        news, new_beside = checks_behind(self._new, new, {after for _, after in shared})
        return Checks([*own.old, *olds], [*own.new, *news]), Checks(old_beside, new_beside)

    def _compare_checks(
        self, old: Type, new: Type, site: Site, checks: Checks, beside: Checks
    ) -> None:
        if checks:
            checks = checks_in_force(self._graph, old, new, checks, beside)
            whole = _is_whole(self._old, old) and _is_whole(self._new, new)
            compare_checks(
                self._graph, self._pair, checks, site, beside=beside, whole_numbers=whole
            )

    def _shared_parts(self, old: Type, new: Type) -> list[tuple[str, str]]:
        """The successors that both types list, but for structs, which tags match first."""
        olds, news = (
            [part for part in _nested(side, type_) if not side.struct(part)]
            for side, type_ in ((self._old, old), (self._new, new))
        )
        if (old, new) == (self._pair.old, self._pair.new):
            olds, news = olds[1:], news[1:]
        listed = {each.name for part in news for each in self._new.chain(part)}
        return list(
            dict.fromkeys(filter(None, (self._graph.successor_among(it, listed) for it in olds)))
        )

    def _alternatives(
        self, old: Type, new: Type, site: Site, shared: list[tuple[str, str]], nulls: bool
    ) -> None:
        for before, after in shared:
            self._graph.link(self._pair, before, after, site)
        olds = _atoms_beside(self._old, old, (before for before, _ in shared))
        news = _atoms_beside(self._new, new, (after for _, after in shared))
        if Primitive.ANY in olds or Primitive.ANY in news:
            if olds != news:
                self._replaced(old, new, site)
            return
        old_kinds, new_kinds = _kinds(self._old, olds), _kinds(self._new, news)
        if not shared and old_kinds != new_kinds and old_kinds.isdisjoint(new_kinds):
            self._replaced(old, new, site)
            return
        if nulls:
            self._null(old, new, olds, news, site)
        for kind in Kind:
            if kind in old_kinds or kind in new_kinds:
                mine, theirs = self._old.of_kind(olds, kind), self._new.of_kind(news, kind)
                self._kind(old, new, mine, theirs, kind, site)

    def _null(self, old: Type, new: Type, olds: list[Type], news: list[Type], site: Site) -> None:
        if Primitive.NULL in news and Kind.NULL not in self._old.protocol.kinds(old):
            self._graph.report(self._pair, rules.NULL_ALLOWED, site, f"{site} can now be null.")
            self._place.is_retyped = True
        elif Primitive.NULL in olds and Kind.NULL not in self._new.protocol.kinds(new):
            message = f"{site} can no longer be null."
            self._graph.report(self._pair, rules.NULL_REFUSED, site, message)
            self._place.is_retyped = True

    def _kind(
        self, old: Type, new: Type, olds: list[Type], news: list[Type], kind: Kind, site: Site
    ) -> None:
        unions = Unions(self._graph, self._pair, old, new, site)
        if not olds or not news:
            unions.record_unmatched(Matching({}, [(x, ()) for x in olds], [(x, ()) for x in news]))
            self._place.is_retyped = True
        elif kind not in (Kind.ARRAY, Kind.OBJECT):
            enums = Enums(self._graph, self._pair, olds, news, site)
            if enums.compare():
                self._place.is_retyped |= enums.openness_changed
            elif len(olds) == len(news) == 1:
                self._replaced(olds[0], news[0], site)
            else:
                self._replaced(old, new, site)
        else:
            matching = self._graph.matcher.match(old, new, olds, news)
            if not matching.pairs and not (self._old.switch(old) and self._new.switch(new)):
                self._replaced(old, new, site)
                return
            for (before, after), tags in matching.pairs.items():
                self._member(before, after, site, tags)
            if kind is Kind.OBJECT:
                unions.compare_routes(matching)
                unions.compare_openness(news)
            unions.record_unmatched(matching)
            self._place.is_retyped |= unions.is_broken_by(matching)

    def _member(self, old: Type, new: Type, site: Site, tags: frozenset[str]) -> None:
        match old, new:
            case ir.Ref(), ir.Ref():
                self._structs(old, new, site, tags)
            case ir.ArrayOf(one), ir.ArrayOf(two):
                self._part(one, two, site, step_into(old))
            case ir.MapOf(one, olds), ir.MapOf(two, news) if _patterns(old) == _patterns(new):
                self._part(one, two, site, step_into(old))
                by_pattern = {each.pattern: each.type for each in olds}
                for each in news:
                    self.compare(by_pattern[each.pattern], each.type, site.at(f"[{each.written}]"))
            case ir.TupleOf(), ir.TupleOf() if has_moved(old.labels, new.labels):
                self._reordered(old, new, site)
            case ir.TupleOf(), ir.TupleOf() if _is_params(old) and _is_params(new):
                self._positional(old, new, site)
            case ir.TupleOf(), ir.TupleOf() if _layout(old) == _layout(new):
                self._tuples(old, new, site)
            case _:
                self._replaced(old, new, site)

    def _structs(self, old: ir.Ref, new: ir.Ref, site: Site, tags: frozenset[str]) -> None:
        graph = self._graph
        actions = filter(None, [self._old.actions.get(old.name), self._new.actions.get(new.name)])
        before, after = self._old.struct(old), self._new.struct(new)
        closed_keys: frozenset[str] = frozenset()
        if before and after and after.synthetic and self._place.checks:
            keys = {each.name for each in before.fields} ^ {each.name for each in after.fields}
            closed_keys = self._place.checks.closed_keys(keys)
        graph.link(
            self._pair,
            old.name,
            new.name,
            site,
            tags=tags,
            closed_keys=closed_keys,
            from_client=all(action.client_dispatchable for action in actions),
        )
        are_named = old.name in self._old.declared and new.name in self._new.declared
        is_swapped = are_named and graph.successors.get(old.name) != new.name
        if is_swapped and not self._pair.anchor and graph.shapes.same(old, new):
            self._replaced(old, new, site)

    def _tuples(self, old: ir.TupleOf, new: ir.TupleOf, site: Site) -> None:
        for index, items in enumerate(zip(old.items, new.items, strict=True)):
            self._part(*items, site, f"[{index}]")
        for index, items in enumerate(zip(old.last, new.last, strict=True), -len(old.last)):
            self.compare(*items, site.at(f"[{index}]"))
        if old.middle and new.middle:
            self.compare(old.middle, new.middle, site.at("[]"))
        elif old.rest and new.rest:
            self._place.compared.add(step := items_step(len(old.items)))
            self.compare(old.rest, new.rest, site.at("[]"), self._place.checks.inside(step))

    def _positional(self, old: ir.TupleOf, new: ir.TupleOf, site: Site) -> None:
        """As with an object's keys, readers skip the items that they do not know."""
        self._place.compared.update(f"[{at}]" for at in range(max(len(old.items), len(new.items))))
        if _has_named_form(self._old, self._pair.old, old) and _has_named_form(
            self._new, self._pair.new, new
        ):
            return
        for index, items in enumerate(zip(old.items, new.items, strict=False)):
            self._part(*items, site, f"[{index}]")
        fields = zip_longest(_as_fields(old, site), _as_fields(new, site))
        for index, (before, after) in enumerate(fields):
            presences = (before.presence if before else None, after.presence if after else None)
            if presences[0] is not presences[1]:
                at = site.at(f"[{index}]")
                found = FieldPair(site=at, old=before, new=after, presences=presences)
                self._graph.elements.add_field(found, self._pair)
        self._graph.dropped += old.items[len(new.items) :]

    def _reordered(self, old: ir.TupleOf, new: ir.TupleOf, site: Site) -> None:
        """Each item is compared with the one of its label, wherever that now stands."""
        before, after = (code(f"({', '.join(each.labels)})") for each in (old, new))
        message = f"The order of {site} changed from {before} to {after}."
        self._graph.report(self._pair, rules.ORDER_CHANGED, site, message)
        self._place.compared.update(f"[{at}]" for at in range(max(len(old.items), len(new.items))))
        checks = self._place.checks
        for now, label in enumerate(new.labels[: len(new.items)]):
            if label and label in old.labels[: len(old.items)]:
                was = old.labels.index(label)
                own = Checks(checks.inside(f"[{was}]").old, checks.inside(f"[{now}]").new)
                self.compare(old.items[was], new.items[now], site.at(f"[{now}]"), own)

    def _replaced(self, old: Type, new: Type, site: Site) -> None:
        graph = self._graph
        graph.elements.replacements.append(
            Replacement(site=site, holder=self._pair, old=old, new=new)
        )
        graph.dropped.append(old)
        old_reader, new_reader = graph.reader(self._old), graph.reader(self._new)
        if not (old_reader.reads(old, new) and new_reader.reads(new, old)):
            self._place.is_retyped = True


def _is_params(items: ir.TupleOf) -> bool:
    """Whether each item has a name, and any others may follow."""
    is_named = bool(items.items) and len(items.labels) == len(items.items)
    return is_named and items.rest is Primitive.ANY and not items.last


def _has_named_form(side: Side, choice: Type, items: ir.TupleOf) -> bool:
    """Whether a choice also takes these items by name, where its fields speak for them."""
    structs = filter(None, map(side.struct, side.parts(choice)))
    return any(tuple(it.name for it in each.fields) == items.labels for each in structs)


def _as_fields(items: ir.TupleOf, site: Site) -> Iterator[ir.Field]:
    for index, (label, type_) in enumerate(zip(items.labels, items.items, strict=True)):
        presence = Presence.REQUIRED if index < items.required else Presence.OPTIONAL
        yield ir.Field(name=label, type=type_, presence=presence, span=site.span)


def _nested(side: Side, type_: Type) -> list[Type]:
    return [type_, *(each for part in side.parts(type_) for each in _nested(side, part))]


def _atoms_beside(side: Side, type_: Type, shared: Iterable[str]) -> list[Type]:
    covered = {atom for name in shared for atom in side.atoms(ir.Ref(name))}
    return [atom for atom in side.atoms(type_) if atom not in covered]


def _kinds(side: Side, atoms: list[Type]) -> set[Kind]:
    return {kind for atom in atoms for kind in side.protocol.kinds(atom)} - {Kind.NULL}


def _is_whole(side: Side, type_: Type) -> bool:
    numbers = side.atoms_of_kind(type_, Kind.NUMBER)
    return Primitive.ANY not in numbers and Domain.of(side, numbers).reads < Unlisted.ALL


def _layout(items: ir.TupleOf) -> tuple[int, int, bool, int]:
    return len(items.items), items.required, items.rest is None, len(items.last)


def _patterns(map_: ir.MapOf) -> set[str]:
    return {each.pattern for each in map_.keyed}
