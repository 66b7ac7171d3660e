"""The members of unions and the values of enums."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias, TypeVar

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.elements import Openness, UnionElement, UnmatchedMember, UnmatchedValue
from ahpgen.comparison.flows import Flow, flows_of
from ahpgen.comparison.graph import Graph, victims
from ahpgen.comparison.match.union_members import Unmatched
from ahpgen.comparison.side import Side, spell_value
from ahpgen.ir import Peer

_Element = TypeVar("_Element", bound=UnionElement)
_Tags: TypeAlias = dict[tuple[bool, str, ir.Scalar], set[Peer]]
"""Whom a member's coming or going breaks, by whether it is new, and its tag's enum and value."""


def handle_choices(graph: Graph) -> None:
    tags: _Tags = {}
    for unions in _by_edit(graph, graph.elements.members):
        handler = _member_added if unions[0].is_new else _member_removed
        breaks = handler(graph, unions)
        for enum, value in unions[0].tags:
            tags.setdefault((unions[0].is_new, enum, value), set()).update(breaks)
    for nested in _nested(graph.elements.openness, lambda each: each.is_open):
        _openness_changed(graph, nested)
    for each in graph.elements.values:
        _value_came_or_went(graph, each, tags)


def _by_edit(graph: Graph, members: Iterable[UnmatchedMember]) -> list[list[UnmatchedMember]]:
    """An action comes or goes once, however many unions list it."""
    actions: dict[Hashable, list[UnmatchedMember]] = defaultdict(list)
    others = []
    for each in members:
        if action := _lone_action(graph, each):
            actions[each.is_new, action.tag].append(each)
        else:
            others.append(each)
    return [*actions.values(), *_nested(others, lambda each: (each.is_new, each.member))]


def _nested(
    elements: Iterable[_Element], subject: Callable[[_Element], Hashable]
) -> list[list[_Element]]:
    """For each edit, the union that it was made in, and then those that include that one."""
    is_within = cache(frozenset.__lt__)
    edits: dict[Hashable, list[list[_Element]]] = defaultdict(list)
    for each in sorted(elements, key=lambda each: len(each.members)):
        for unions in edits[subject(each)]:
            if unions[0].site == each.site or is_within(unions[0].members, each.members):
                unions.append(each)
                break
        else:
            edits[subject(each)].append([each])
    return [unions for found in edits.values() for unions in found]


def _lone_action(graph: Graph, member: UnmatchedMember) -> ir.Action | None:
    """The member's action, if the other side has it in no union at all."""
    other = graph.old if member.is_new else graph.new
    return member.action if member.action and member.action.tag not in other.action_tags else None


def _travelling(unions: Sequence[UnmatchedMember]) -> Sequence[UnmatchedMember]:
    return [each for each in unions if each.holder.flows] or unions


def _flows(member: UnmatchedMember) -> Iterable[Flow]:
    flows = flows_of([member.holder])
    if member.action and not member.action.client_dispatchable:
        return [flow for flow in flows if flow.sender is Peer.HOST] or [Flow(Peer.HOST)]
    return flows


def _member_added(graph: Graph, unions: Sequence[UnmatchedMember]) -> set[Peer]:
    def is_kept(union: UnmatchedMember, flow: Flow) -> bool:
        reader = graph.reader(graph.old, strict=flow.is_validated)
        return not graph.closed and reader.reads_member(union.counterpart, *union.member)

    refusals = [
        (each, flow)
        for each in _travelling(unions)
        for flow in _flows(each)
        if not is_kept(each, flow)
    ]
    rule = rules.CLOSED_UNION_MEMBER_ADDED if refusals else rules.UNION_MEMBER_ADDED
    breaks = victims(rule, (flow for _, flow in refusals))
    holders = [each.holder for each in unions]
    if action := _lone_action(graph, unions[0]):
        site = graph.new.sites[action.structs[0]]
        senders = "clients may dispatch" if action.client_dispatchable else "only the host sends"
        fate = " and old readers refuse" if refusals else ""
        message = f"{code(action.tag)} is a new action, which {senders}{fate}."
        graph.report(holders, rule if refusals else rules.ACTION_ADDED, site, message, breaks)
        return breaks
    # An open union may lie in a closed one, which is then the one that refuses.
    shown = unions[0]
    if refusals and is_kept(shown, refusals[0][1]):
        shown = refusals[0][0]
    tolerant = Flow(Peer.CLIENT)
    fate = _fate(is_kept=is_kept(shown, tolerant)) if refusals else ""
    item = f"member {_label(graph.new, shown.member)}"
    message = f"{shown.site} has the new {item}{fate}."
    graph.report(holders, rule, shown.site, message, breaks, item=item)
    return breaks


def _member_removed(graph: Graph, unions: Sequence[UnmatchedMember]) -> set[Peer]:
    def is_kept(union: UnmatchedMember) -> bool:
        """Without a tag of its own, a member that another can decode has lost only its name."""
        member, tags = union.member
        return not tags and graph.reader(graph.new).reads_as_known(union.counterpart, member)

    holders = [each.holder for each in unions]
    if action := _lone_action(graph, unions[0]):
        site = replace(graph.old.sites[action.structs[0]], old=True)
        breaks = {flow.sender for each in _travelling(unions) for flow in _flows(each)}
        message = f"The action {code(action.tag)} was removed."
        graph.report(holders, rules.ACTION_REMOVED, site, message, breaks)
        return breaks
    refusing = [each for each in _travelling(unions) if not is_kept(each)]
    rule = rules.UNION_MEMBER_REMOVED if refusing else rules.TYPE_RESTATED
    breaks = victims(rule, (flow for each in refusing for flow in _flows(each)))
    shown = refusing[0] if refusing and is_kept(unions[0]) else unions[0]
    item = f"member {_label(graph.old, shown.member)}"
    message = f"{shown.site} no longer has the {item}."
    graph.report(holders, rule, shown.site, message, breaks, item=item)
    return breaks


def _openness_changed(graph: Graph, unions: Sequence[Openness]) -> None:
    first = unions[0]
    rule = rules.UNION_OPENED if first.is_open else rules.UNION_CLOSED
    verb = "keeps" if first.is_open else "refuses"
    message = f"{first.site} now {verb} unknown {first.unknown}."
    graph.report([each.holder for each in unions], rule, first.site, message)


def _value_came_or_went(graph: Graph, value: UnmatchedValue, tags: _Tags) -> None:
    flows = flows_of([value.holder])
    if value.is_new:
        flows = frozenset(flow for flow in flows if graph.closed or not _is_kept(value, flow))
        rule = rules.CLOSED_ENUM_VALUE_ADDED if flows else rules.ENUM_VALUE_ADDED
        is_kept = not graph.closed and value.old_tolerant.takes(value.value)
        fate = _fate(is_kept=is_kept) if flows else ""
        message = f"{value.site} has the new {value.label}{fate}."
    else:
        rule = rules.ENUM_VALUE_REMOVED
        message = f"{value.site} no longer has the {value.label}."
    breaks = victims(rule, flows)
    # A tag is part of its member, unless the enum's other uses break someone else.
    by_member = tags.get((value.is_new, value.enum, value.value.value))
    side = graph.new if value.is_new else graph.old
    if by_member is None or (value.enum in side.used_whole and not breaks <= by_member):
        graph.report(value.holder, rule, value.site, message, breaks, item=value.label)


def _is_kept(value: UnmatchedValue, flow: Flow) -> bool:
    domain = value.old_strict if flow.is_validated else value.old_tolerant
    return domain.takes(value.value)


def _fate(*, is_kept: bool) -> str:
    """What becomes of something new that breaks a reader. A tolerant one may keep it."""
    return f", which old readers refuse{' when they validate a request' if is_kept else ''}"


def _label(side: Side, entry: Unmatched) -> str:
    member, tags = entry
    shown = code(side.spell(member))
    if tags and shown.startswith("`{") and all(len(side.tags(member, key)) == 1 for key, _ in tags):
        return shown
    listed = ", ".join(f"{key}: {spell_value(tag.value)}" for key, tag in tags)
    return f"{shown} ({code(listed)})" if tags else shown
