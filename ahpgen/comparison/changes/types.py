"""Compare what two types allow in one place, one JSON type at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.checks import items_step
from ahpgen.comparison.changes.constraints import (
    NO_CHECKS,
    Checks,
    checks_behind,
    checks_in_force,
    compare_checks,
)
from ahpgen.comparison.changes.decodable import Breadth, Domain
from ahpgen.comparison.changes.enums import compare_values
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Echo, Graph, Pair
from ahpgen.comparison.match.routes import Routes, Tag
from ahpgen.comparison.match.union_members import Matching, Unmatched
from ahpgen.comparison.side import Side, spell_value, step_into
from ahpgen.ir import Kind, Primitive, Type


@dataclass
class _Parts:
    """The checks on the parts of a container, until each part is compared."""

    checks: Checks = NO_CHECKS
    compared: set[str] = field(default_factory=set)


class Values:
    """Compares within one pair. A declaration that it meets becomes a pair of its own."""

    def __init__(self, graph: Graph, pair: Pair) -> None:
        self._graph, self._pair = graph, pair
        self._old, self._new = graph.old, graph.new
        self._entered: set[tuple[Type, Type]] = set()
        self._parts = _Parts()

    def compare(
        self, old: Type, new: Type, site: Site, own: Checks = NO_CHECKS, *, nulls: bool = True
    ) -> None:
        """Without `nulls`, the place is an optional field, which takes null whatever its type."""
        if shared := self._graph.counterparts(old, new):
            self._graph.link(self._pair, *shared, site)
            self._report(old, new, site, *self._checks(old, new, own, [shared]))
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

    def _note(self, rule: rules.Rule, site: Site, message: str, echo: Echo | None = None) -> None:
        self._graph.note(self._pair, rule, site, message, echo)

    def _in_place(self, old: Type, new: Type, site: Site, own: Checks, nulls: bool) -> None:
        if (old, new) in self._entered:
            compare_checks(self._graph, self._pair, own, site)
            return
        self._entered.add((old, new))
        shared = self._shared_parts(old, new)
        checks, beside = self._checks(old, new, own, shared)
        outer, self._parts = self._parts, _Parts(checks)
        self._alternatives(old, new, site, shared, nulls)
        self._report(old, new, site, checks.outside(self._parts.compared), beside)
        self._parts = outer
        self._entered.remove((old, new))

    def _part(self, old: Type, new: Type, site: Site, step: str) -> None:
        self._parts.compared.add(step)
        self.compare(old, new, site.at(step), self._parts.checks.inside(step))

    def _checks(
        self, old: Type, new: Type, own: Checks, shared: list[tuple[str, str]]
    ) -> tuple[Checks, Checks]:
        """The checks that are this place's to report, and those that `shared` types add."""
        olds, old_beside = checks_behind(self._old, old, {before for before, _ in shared})
        news, new_beside = checks_behind(self._new, new, {after for _, after in shared})
        return Checks([*own.old, *olds], [*own.new, *news]), Checks(old_beside, new_beside)

    def _report(self, old: Type, new: Type, site: Site, checks: Checks, beside: Checks) -> None:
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
                self._as_a_whole(old, new, site)
        else:
            kinds = [
                {kind for atom in atoms for kind in side.protocol.kinds(atom)} - {Kind.NULL}
                for side, atoms in ((self._old, olds), (self._new, news))
            ]
            if not shared and kinds[0] != kinds[1] and not kinds[0] & kinds[1]:
                self._as_a_whole(old, new, site)
            else:
                if nulls:
                    self._null(old, new, olds, news, site)
                for kind in (each for each in Kind if each in kinds[0] | kinds[1]):
                    mine, theirs = self._old.of_kind(olds, kind), self._new.of_kind(news, kind)
                    self._kind(old, new, mine, theirs, kind, site)

    def _null(self, old: Type, new: Type, olds: list[Type], news: list[Type], site: Site) -> None:
        if Primitive.NULL in news and Kind.NULL not in self._old.protocol.kinds(old):
            self._note(rules.NULL_ALLOWED, site, f"{site} can now be null.")
        elif Primitive.NULL in olds and Kind.NULL not in self._new.protocol.kinds(new):
            self._note(rules.NULL_REFUSED, site, f"{site} can no longer be null.")

    def _kind(
        self, old: Type, new: Type, olds: list[Type], news: list[Type], kind: Kind, site: Site
    ) -> None:
        if not olds or not news:
            unmatched = Matching({}, [(x, ()) for x in olds], [(x, ()) for x in news])
            self._note_unmatched(old, new, unmatched, site)
        elif kind not in (Kind.ARRAY, Kind.OBJECT):
            if not compare_values(self._graph, self._pair, olds, news, site):
                single = len(olds) == len(news) == 1
                self._as_a_whole(*((olds[0], news[0]) if single else (old, new)), site)
        else:
            matching = self._graph.matcher.match(old, new, olds, news)
            if not matching.pairs and not (self._old.switch(old) and self._new.switch(new)):
                self._as_a_whole(old, new, site)
                return
            for (before, after), keys in matching.pairs.items():
                self._member(before, after, site, keys)
            if kind is Kind.OBJECT:
                self._routes(old, new, matching, site)
            self._note_unmatched(old, new, matching, site)
            if kind is Kind.OBJECT:
                self._openness(old, new, news, site)

    def _member(self, old: Type, new: Type, site: Site, keys: frozenset[str]) -> None:
        match old, new:
            case ir.Ref(before), ir.Ref(after):
                actions = filter(
                    None, [self._old.actions.get(before), self._new.actions.get(after)]
                )
                sent = all(action.client_dispatchable for action in actions)
                self._graph.link(self._pair, before, after, site, keys, from_client=sent)
                named = before in self._old.declared and after in self._new.declared
                swapped = named and self._graph.successors.get(before) != after
                if swapped and not self._pair.anchor and self._graph.shapes.same(old, new):
                    self._as_a_whole(old, new, site)
            case ir.ArrayOf(one), ir.ArrayOf(two):
                self._part(one, two, site, step_into(old))
            case ir.MapOf(one, olds), ir.MapOf(two, news) if _patterns(old) == _patterns(new):
                self._part(one, two, site, step_into(old))
                for rule, twin in (
                    (it, to) for it in olds for to in news if it.pattern == to.pattern
                ):
                    self.compare(rule.type, twin.type, site.at(f"[{twin.written}]"))
            case ir.TupleOf(), ir.TupleOf() if _layout(old) == _layout(new):
                for index, items in enumerate(zip(old.items, new.items, strict=True)):
                    self._part(*items, site, f"[{index}]")
                for index, items in enumerate(zip(old.last, new.last, strict=True), -len(old.last)):
                    self.compare(*items, site.at(f"[{index}]"))
                if old.middle and new.middle:
                    self.compare(old.middle, new.middle, site.at("[]"))
                elif old.rest and new.rest:
                    self._parts.compared.add(step := items_step(len(old.items)))
                    self.compare(old.rest, new.rest, site.at("[]"), self._parts.checks.inside(step))
            case _:
                self._as_a_whole(old, new, site)

    def _as_a_whole(self, old: Type, new: Type, site: Site) -> None:
        """One finding for two types whose parts do not line up."""
        wider = not self._graph.old_reader.reads(old, new)
        narrower = not self._graph.new_reader.reads(new, old)
        rule, verb = {
            (True, True): (rules.TYPE_CHANGED, "changed"),
            (True, False): (rules.TYPE_WIDENED, "widened"),
            (False, True): (rules.TYPE_NARROWED, "narrowed"),
            (False, False): (rules.TYPE_RESTATED, "changed in code only,"),
        }[wider, narrower]
        # A declaration's own name would say nothing of how it changed.
        named = (old, new) != (self._pair.old, self._pair.new)
        before, after = (
            code(self._old.spell(old, named=named)),
            code(self._new.spell(new, named=named)),
        )
        self._note(rule, site, f"{site} {verb} from {before} to {after}.")
        self._graph.dropped.append(old)

    def _note_unmatched(self, old: Type, new: Type, matching: Matching, site: Site) -> None:
        for entry in (each for each in matching.added if not self._new.is_envelope(each[0])):
            is_kept = not self._graph.closed and self._graph.old_reader.reads_member(old, *entry)
            rule = rules.UNION_MEMBER_ADDED if is_kept else rules.CLOSED_UNION_MEMBER_ADDED
            fate = "" if is_kept else ", which old readers refuse"
            message = f"{site} has the new member {_label(self._new, entry)}{fate}."
            self._note(rule, site, message, _echo("added", self._new, new, entry))
        for entry in (each for each in matching.removed if not self._old.is_envelope(each[0])):
            message = f"{site} no longer has the member {_label(self._old, entry)}."
            # Without a tag of its own, a member that another can decode has lost only its name.
            is_kept = not entry[1] and self._graph.new_reader.reads_as_known(new, entry[0])
            rule = rules.TYPE_RESTATED if is_kept else rules.UNION_MEMBER_REMOVED
            self._note(rule, site, message, _echo("removed", self._old, old, entry))
            self._graph.dropped.append(entry[0])

    def _routes(self, old: Type, new: Type, matching: Matching, site: Site) -> None:
        """Compare the tags that only routes hold. One that comes or goes counts as unmatched."""
        before = self._graph.matcher.routes(self._old, old)
        after = self._graph.matcher.routes(self._new, new)
        matching.removed = list(_with_stated_tags(matching.removed, before))
        matching.added = list(_with_stated_tags(matching.added, after))
        for one, two in matching.pairs:
            keys = before.stated(one) | after.stated(two)
            was = dict.fromkeys(tag for key in keys for tag in before.choosing(one, key))
            now = dict.fromkeys(tag for key in keys for tag in after.choosing(two, key))
            lost, gained = [it for it in was if it not in now], [it for it in now if it not in was]
            member = code(self._new.spell(two))
            is_taken_over = after.cases.intersection(lost) or before.cases.intersection(gained)
            if (lost and gained) or is_taken_over or bool(was) != bool(now):
                tags = f"by {_spell_tags(now)}, and no longer by {_spell_tags(was)}"
                self._note(rules.TAG_REMAPPED, site, f"{site} now chooses {member} {tags}.")
            else:
                matching.removed += [(one, (tag,)) for tag in lost]
                matching.added += [(two, (tag,)) for tag in gained]
            for rule, verb, changed in (
                (rules.TYPE_WIDENED, "now", _taken(before.left_to_others(one), after, two)),
                (rules.TYPE_NARROWED, "no longer", _taken(after.left_to_others(two), before, one)),
            ):
                if changed:
                    self._note(
                        rule, site, f"In {site}, {member} {verb} takes {_spell_tags(changed)}."
                    )

    def _openness(self, old: Type, new: Type, members: Sequence[Type], site: Site) -> None:
        before, after = self._old.switch(old), self._new.switch(new)
        is_open = bool(self._new.outlines(new))
        if not (before or after) and is_open != bool(self._old.outlines(old)):
            self._note_openness(is_open, "objects", members, site)
        if not before or not after or bool(before.unknown_kinds) == bool(after.unknown_kinds):
            return
        if before.otherwise or after.otherwise:
            return  # A member that takes any tag came or went, and that is the finding.
        enums = [self._old.enum(before.cases[0][0]), self._new.enum(after.cases[0][0])]
        names = [each.name if each else "" for each in enums]
        flipped = len({getattr(each, "open", True) for each in enums}) > 1
        if flipped and self._graph.successors.get(names[0]) == names[1]:
            self._graph.link(self._pair, names[0], names[1], site)  # It follows its tag's enum.
            return
        self._note_openness(bool(after.unknown_kinds), "tags", members, site)

    def _note_openness(self, is_open: bool, what: str, members: Sequence[Type], site: Site) -> None:
        rule, verb = (rules.UNION_OPENED, "keeps") if is_open else (rules.UNION_CLOSED, "refuses")
        self._note(rule, site, f"{site} now {verb} unknown {what}.", Echo(rule, frozenset(members)))


def _nested(side: Side, type_: Type) -> list[Type]:
    return [type_, *(each for part in side.parts(type_) for each in _nested(side, part))]


def _atoms_beside(side: Side, type_: Type, shared: Iterable[str]) -> list[Type]:
    covered = {atom for name in shared for atom in side.atoms(ir.Ref(name))}
    return [atom for atom in side.atoms(type_) if atom not in covered]


def _is_whole(side: Side, type_: Type) -> bool:
    numbers = side.atoms_of_kind(type_, Kind.NUMBER)
    return Primitive.ANY not in numbers and Domain.of(side, numbers).reads < Breadth.EVERYTHING


def _with_stated_tags(unmatched: list[Unmatched], routes: Routes) -> Iterator[Unmatched]:
    for member, tags in unmatched:
        stated = [(key, tag) for key, listed in routes.stated(member).items() for tag in listed]
        yield from ((member, (tag,)) for tag in stated) if stated and not tags else [(member, tags)]


def _taken(tags: set[Tag], routes: Routes, member: Type) -> list[Tag]:
    return sorted((each for each in tags if routes.takes(member, *each)), key=str)


def _spell_tags(tags: Iterable[Tag]) -> str:
    spelled = [code(f"{key}: {spell_value(tag.value)}") for key, tag in tags]
    return " or ".join(spelled) or "its fields alone"


def _layout(items: ir.TupleOf) -> tuple[int, int, bool, int]:
    return len(items.items), items.required, items.rest is None, len(items.last)


def _patterns(map_: ir.MapOf) -> set[str]:
    return {each.pattern for each in map_.keyed}


def _label(side: Side, entry: Unmatched) -> str:
    member, tags = entry
    shown = code(side.spell(member))
    if tags and shown.startswith("`{") and all(len(side.tags(member, key)) == 1 for key, _ in tags):
        return shown
    listed = ", ".join(f"{key}: {spell_value(tag.value)}" for key, tag in tags)
    return f"{shown} ({code(listed)})" if tags else shown


def _echo(verb: str, side: Side, union: Type, entry: Unmatched) -> Echo:
    member, tags = entry
    struct = side.struct(member)
    values = {
        (enum.name if (enum := side.enum(atom)) else "", tag.value)
        for key, tag in tags
        if (tagged := side.field(struct, key))
        for atom in side.atoms(tagged.type)
    }
    action = side.actions.get(struct.name) if struct else None
    return Echo((verb, entry), side.atom_set(union), frozenset(values), action)
