"""Compare strings, numbers and booleans where at least one side lists its values."""

from collections.abc import Sequence

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.decodable import Domain
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Echo, Graph, Pair
from ahpgen.comparison.side import spell_value
from ahpgen.ir import Literal, Type


def compare_values(
    graph: Graph, pair: Pair, olds: Sequence[Type], news: Sequence[Type], site: Site
) -> bool:
    """Report value by value. `False` means that the types differ in a way that has no values."""
    before, after = Domain.of(graph.old, olds), Domain.of(graph.new, news)
    old_enum, new_enum = graph.old.enum(olds[0]), graph.new.enum(news[0])
    if before.sends != after.sends:
        return False
    if before.sends and not (isinstance(old_enum, ir.Bitset) and isinstance(new_enum, ir.Bitset)):
        return (old_enum is None) == (new_enum is None)

    both_enums = not any(isinstance(each, Literal) for each in (olds[0], news[0]))
    is_same_enum = is_whole = False
    moved: dict[Literal, Literal] = {}
    if old_enum and new_enum and graph.successors.get(old_enum.name) == new_enum.name:
        is_same_enum = True
        is_whole = (pair.old, pair.new) == (ir.Ref(old_enum.name), ir.Ref(new_enum.name))
        if is_whole and any(each.enum == old_enum.name for each in graph.old.protocol.error_codes):
            _compare_openness(graph, pair, before, after, site)
            return True  # Error codes are compared across all of their enums.
        moved = _compare_members(graph, pair if is_whole else None, old_enum, new_enum)
        # A part of an enum changes with it, and that is the enum's own finding.
        follows = moved.keys() & set(before.values) or (both_enums and before.reads != after.reads)
        if follows and not is_whole:
            graph.link(pair, old_enum.name, new_enum.name, site)

    kept, listed = {moved.get(value, value) for value in before.values}, set(after.values)
    removed = [value for value in before.values if moved.get(value, value) not in listed]
    added = [value for value in after.values if value not in kept]
    if not any(isinstance(each, ir.Ref | ir.EnumSubset) for each in (*olds, *news)):
        return not (added or removed)

    old_names, new_names = _numbered_names(old_enum), _numbered_names(new_enum)
    noun = "flag" if before.sends else "value"
    for value in added:
        is_kept = before.takes(value) and not graph.closed
        rule = rules.ENUM_VALUE_ADDED if is_kept else rules.CLOSED_ENUM_VALUE_ADDED
        fate = "" if is_kept else ", which old readers refuse"
        message = f"{site} has the new {noun} {_label(new_names, value)}{fate}."
        graph.note(pair, rule, site, message, _echo("added", new_enum, value))
    for value in removed:
        message = f"{site} no longer has the {noun} {_label(old_names, value)}."
        graph.note(pair, rules.ENUM_VALUE_REMOVED, site, message, _echo("removed", old_enum, value))
    if (is_whole or not is_same_enum) if both_enums else not (added or removed):
        _compare_openness(graph, pair, before, after, site)
    return True


def _compare_openness(graph: Graph, pair: Pair, before: Domain, after: Domain, site: Site) -> None:
    if before.reads > after.reads:
        graph.note(pair, rules.ENUM_CLOSED, site, f"{site} now refuses unknown values.")
    elif before.reads < after.reads:
        graph.note(pair, rules.ENUM_OPENED, site, f"{site} now keeps unknown values.")


def _compare_members(
    graph: Graph, pair: Pair | None, old: ir.Enum, new: ir.Enum
) -> dict[Literal, Literal]:
    """The new value of each member whose value changed. Findings are noted only with a `pair`."""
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
                graph.note(pair, rules.ENUM_VALUE_CHANGED, site, message)
        elif pair and member.value in names_by_value:
            message = f"{site} is now called {code(names_by_value[member.value])}."
            graph.note(pair, rules.ENUM_MEMBER_RENAMED, site, message)
    return moved


def _numbered_names(enum: ir.Enum | None) -> dict[ir.Scalar, str]:
    if enum is None or enum.synthetic or isinstance(enum, ir.StringEnum):
        return {}
    return {member.value: member.name for member in reversed(enum.members)}


def _label(names: dict[ir.Scalar, str], literal: Literal) -> str:
    shown = code(spell_value(literal.value))
    return f"{code(names[literal.value])} ({shown})" if literal.value in names else shown


def _echo(verb: str, enum: ir.Enum | None, literal: Literal) -> Echo:
    return Echo(verb, values=frozenset({(enum.name if enum else "", literal.value)}))
