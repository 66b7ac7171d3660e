"""Compare strings, numbers and booleans where at least one side lists its values."""

from collections.abc import Sequence

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.elements import UnmatchedValue
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.reading.domains import Domain
from ahpgen.comparison.side import spell_value
from ahpgen.ir import Literal, Type


class Enums:
    def __init__(
        self, graph: Graph, pair: Pair, olds: Sequence[Type], news: Sequence[Type], site: Site
    ) -> None:
        self._graph = graph
        self._pair = pair
        self._olds = olds
        self._news = news
        self._site = site
        self._before = Domain.of(graph.old, olds)
        self._after = Domain.of(graph.new, news)
        self._old_enum = graph.old.enum(olds[0])
        self._new_enum = graph.new.enum(news[0])
        self.openness_changed = False

    def compare(self) -> bool:
        """Go value by value. `False` means that the types differ in a way that has no values."""
        graph = self._graph
        before, after = self._before, self._after
        old, new = self._old_enum, self._new_enum
        if before.sends != after.sends:
            return False
        if before.sends and not (isinstance(old, ir.Bitset) and isinstance(new, ir.Bitset)):
            return (old is None) == (new is None)

        both_enums = not any(isinstance(each, Literal) for each in (self._olds[0], self._news[0]))
        is_part = False
        moved: dict[Literal, Literal] = {}
        if old and new and graph.successors.get(old.name) == new.name:
            is_part = (self._pair.old, self._pair.new) != (ir.Ref(old.name), ir.Ref(new.name))
            if not is_part and any(it.enum == old.name for it in graph.old.protocol.error_codes):
                self._compare_openness()
                return True  # Error codes are compared across all of their enums.
            moved = _compare_members(graph, None if is_part else self._pair, old, new)
            # A part of an enum changes with it, and that is the enum's own finding.
            has_moved_value = not moved.keys().isdisjoint(before.values)
            if is_part and (has_moved_value or (both_enums and before.reads != after.reads)):
                graph.link(self._pair, old.name, new.name, self._site)

        kept = {moved.get(value, value) for value in before.values}
        removed = [value for value in before.values if moved.get(value, value) not in after.values]
        added = [value for value in after.values if value not in kept]
        if not any(isinstance(it, ir.Ref | ir.EnumSubset) for it in (*self._olds, *self._news)):
            return not (added or removed)
        self._record(added, new, is_new=True)
        self._record(removed, old, is_new=False)
        if (not is_part) if both_enums else not (added or removed):
            self._compare_openness()
        return True

    def _record(self, values: list[Literal], enum: ir.Enum | None, *, is_new: bool) -> None:
        graph = self._graph
        pair = self._pair
        is_index = graph.new.is_index(pair.new) if is_new else graph.old.is_index(pair.old)
        if is_index:
            values = [each for each in values if each.value not in graph.changed_calls]
        if not values:
            return
        names = _numbered_names(enum)
        noun = "flag" if self._before.sends else "value"
        strict = Domain.of(graph.old, self._olds, strict=True)
        graph.elements.values += (
            UnmatchedValue(
                site=self._site,
                holder=pair,
                is_new=is_new,
                enum=enum.name if enum else "",
                value=value,
                label=f"{noun} {_label(names, value)}",
                old_tolerant=self._before,
                old_strict=strict,
            )
            for value in values
        )

    def _compare_openness(self) -> None:
        before, after = self._before.reads, self._after.reads
        reader = ""
        is_validated = self._new_enum and self._new_enum.name in self._graph.new.in_operations
        if before == after and is_validated:
            before = Domain.of(self._graph.old, self._olds, strict=True).reads
            after = Domain.of(self._graph.new, self._news, strict=True).reads
            reader = " when it is validated"
        if before != after:
            rule = rules.ENUM_CLOSED if before > after else rules.ENUM_OPENED
            verb = "refuses" if before > after else "keeps"
            message = f"{self._site} now {verb} unknown values{reader}."
            self._graph.report(self._pair, rule, self._site, message)
            self.openness_changed = True


def _compare_members(
    graph: Graph, pair: Pair | None, old: ir.Enum, new: ir.Enum
) -> dict[Literal, Literal]:
    """The new value of each member whose value changed. Only a `pair` gets findings."""
    values = {member.name: member.value for member in new.members}
    old_names = {member.name for member in old.members}
    # Members that come from different enums may share a name.
    unchanged = {(member.name, member.value) for member in new.members}
    names_by_value: dict[str | int, str] = {}
    for member in sorted(new.members, key=lambda each: each.name in old_names):
        names_by_value.setdefault(member.value, member.name)
    moved = {}
    for member in (each for each in old.members if (each.name, each.value) not in unchanged):
        site = Site(new.name, new.span, (member.name,))
        value = values.get(member.name)
        if value is not None:
            moved[Literal(member.value)] = Literal(value)
            was, now = (code(spell_value(each)) for each in (member.value, value))
            if pair:
                message = f"{site} changed from {was} to {now}."
                graph.report(pair, rules.ENUM_VALUE_CHANGED, site, message)
        elif pair and member.value in names_by_value:
            message = f"{site} is now called {code(names_by_value[member.value])}."
            graph.report(pair, rules.ENUM_MEMBER_RENAMED, site, message)
    return moved


def _numbered_names(enum: ir.Enum | None) -> dict[ir.Scalar, str]:
    if enum is None or enum.synthetic or isinstance(enum, ir.StringEnum):
        return {}
    return {member.value: member.name for member in reversed(enum.members)}


def _label(names: dict[ir.Scalar, str], literal: Literal) -> str:
    shown = code(spell_value(literal.value))
    return f"{code(names[literal.value])} ({shown})" if literal.value in names else shown
