"""Compare two choices, once their members are matched: what is left over, tags and openness."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.elements import Openness, UnmatchedMember
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.routes import Routes, Tag
from ahpgen.comparison.match.union_members import Matching, Unmatched
from ahpgen.comparison.side import Side, spell_value
from ahpgen.ir import Type


@dataclass
class Unions:
    graph: Graph
    pair: Pair
    old: Type
    new: Type
    site: Site

    def record_unmatched(self, matching: Matching) -> None:
        for each in matching.added:
            self._record(each, is_new=True)
        for each in matching.removed:
            self._record(each, is_new=False)

    def is_broken_by(self, matching: Matching) -> bool:
        """Whether a member went, or one came that old readers refuse."""
        reader = self.graph.reader(self.graph.old)
        are_read = all(reader.reads_member(self.old, *each) for each in matching.added)
        return bool(matching.removed) or not are_read

    def _record(self, entry: Unmatched, *, is_new: bool) -> None:
        graph = self.graph
        side = graph.new if is_new else graph.old
        member = entry[0]
        if side.is_envelope(member):
            return
        if not is_new:
            graph.dropped.append(member)
        struct = side.struct(member)
        found = UnmatchedMember(
            site=self.site,
            holder=self.pair,
            members=side.atom_set(self.new if is_new else self.old),
            is_new=is_new,
            member=entry,
            counterpart=self.old if is_new else self.new,
            tags=frozenset(
                (enum.name if (enum := side.enum(atom)) else "", tag.value)
                for key, tag in entry[1]
                if (tagged := side.field(struct, key))
                for atom in side.atoms(tagged.type)
            ),
            action=side.actions.get(struct.name) if struct else None,
        )
        if not self._only_lists(found, side):
            graph.elements.members.append(found)

    def _only_lists(self, member: UnmatchedMember, side: Side) -> bool:
        """A type that only lists methods, errors or some of the actions changes along with them."""
        graph = self.graph
        if not side.is_index(self.pair.new if member.is_new else self.pair.old):
            return False
        if member.action is None:
            return any(value in graph.changed_calls for _, value in member.tags)
        other = graph.old if member.is_new else graph.new
        is_kept = bool(side.methods) and member.action.tag in other.action_tags
        return is_kept and side.are_actions(member.members)

    def compare_routes(self, matching: Matching) -> None:
        """Compare the tags that only routes hold. One that comes or goes counts as unmatched."""
        graph = self.graph
        site = self.site
        before = graph.matcher.routes(graph.old, self.old)
        after = graph.matcher.routes(graph.new, self.new)
        if not before.cases and not after.cases:
            return
        matching.removed = list(_with_stated_tags(matching.removed, before))
        matching.added = list(_with_stated_tags(matching.added, after))
        for one, two in matching.pairs:
            keys = before.stated(one) | after.stated(two)
            was = dict.fromkeys(tag for key in keys for tag in before.choosing(one, key))
            now = dict.fromkeys(tag for key in keys for tag in after.choosing(two, key))
            lost = [each for each in was if each not in now]
            gained = [each for each in now if each not in was]
            member = code(graph.new.spell(two))
            is_taken_over = after.cases.intersection(lost) or before.cases.intersection(gained)
            if (lost and gained) or is_taken_over or bool(was) != bool(now):
                tags = f"by {_spell_tags(now)}, and no longer by {_spell_tags(was)}"
                message = f"{site} now chooses {member} {tags}."
                graph.report(self.pair, rules.TAG_REMAPPED, site, message)
            else:
                matching.removed += [(one, (tag,)) for tag in lost]
                matching.added += [(two, (tag,)) for tag in gained]
            if taken := _taken(before.left_to_others(one), after, two):
                message = f"In {site}, {member} now takes {_spell_tags(taken)}."
                graph.report(self.pair, rules.TYPE_WIDENED, site, message)
            if taken := _taken(after.left_to_others(two), before, one):
                message = f"In {site}, {member} no longer takes {_spell_tags(taken)}."
                graph.report(self.pair, rules.TYPE_NARROWED, site, message)

    def compare_openness(self, members: Sequence[Type]) -> None:
        graph = self.graph
        before, after = graph.old.switch(self.old), graph.new.switch(self.new)
        is_open = bool(graph.new.outlines(self.new))
        if not (before or after) and is_open != bool(graph.old.outlines(self.old)):
            self._record_openness(is_open, "objects", members)
        if not before or not after or bool(before.unknown_kinds) == bool(after.unknown_kinds):
            return
        if before.otherwise or after.otherwise:
            return  # A member that takes any tag came or went, and that is the finding.
        old_enum, new_enum = graph.old.enum(before.cases[0][0]), graph.new.enum(after.cases[0][0])
        if (
            old_enum
            and new_enum
            and graph.successors.get(old_enum.name) == new_enum.name
            and getattr(old_enum, "open", True) != getattr(new_enum, "open", True)
        ):
            graph.link(self.pair, old_enum.name, new_enum.name, self.site)  # It follows that enum.
        else:
            self._record_openness(bool(after.unknown_kinds), "tags", members)

    def _record_openness(self, is_open: bool, unknown: str, members: Sequence[Type]) -> None:
        self.graph.elements.openness.append(
            Openness(
                site=self.site,
                holder=self.pair,
                members=frozenset(members),
                is_open=is_open,
                unknown=unknown,
            )
        )


def _with_stated_tags(unmatched: list[Unmatched], routes: Routes) -> Iterator[Unmatched]:
    for member, tags in unmatched:
        stated = [(key, tag) for key, listed in routes.stated(member).items() for tag in listed]
        yield from ((member, (tag,)) for tag in stated) if stated and not tags else [(member, tags)]


def _taken(tags: set[Tag], routes: Routes, member: Type) -> list[Tag]:
    return sorted((each for each in tags if routes.takes(member, *each)), key=str)


def _spell_tags(tags: Iterable[Tag]) -> str:
    spelled = [code(f"{key}: {spell_value(tag.value)}") for key, tag in tags]
    return " or ".join(spelled) or "its fields alone"
