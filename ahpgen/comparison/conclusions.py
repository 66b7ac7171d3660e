"""From changes to findings: follow the flows, say each change once, and name whom it breaks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Finding, Site
from ahpgen.comparison.graph import EVERY_FLOW, Change, Flow, Graph
from ahpgen.comparison.rules import Hurts, Impact
from ahpgen.comparison.side import Side
from ahpgen.ir import Peer

_MILDER = {
    rules.CLOSED_OBJECT_FIELD_ADDED: rules.OPTIONAL_FIELD_ADDED,
    rules.CLOSED_OBJECT_FIELD_REMOVED: rules.OPTIONAL_FIELD_REMOVED,
}


@dataclass
class _Group:
    """One change, as every pair that holds it saw it. The first is the innermost."""

    changes: list[Change]

    @property
    def known(self) -> list[Change]:
        """A base or a sub-union travels only inside other types, so those speak for it."""
        return [change for change in self.changes if change.pair.flows] or self.changes


def conclude(graph: Graph) -> list[Finding]:
    _spread_flows(graph)
    groups = _group(graph, _without_minor(graph.changes))
    findings = [(group.changes[0], _finding(graph, group)) for group in groups]
    tags: dict[tuple[str, ir.Scalar], list[Finding]] = defaultdict(list)
    for change, finding in findings:
        for value in change.echo.values if change.echo and change.echo.members else ():
            tags[value].append(finding)
    kept = (finding for change, finding in findings if not _is_tag(graph, change, finding, tags))
    return sorted(kept, key=_order)


def _without_minor(changes: list[Change]) -> list[Change]:
    broken = {it.site.name for it in changes if it.rule.impact is Impact.WIRE and not it.is_minor}
    # A union's constraints may close the objects in it, whose own comparison does not know that.
    refused = {(_MILDER.get(each.rule), each.site.name) for each in changes}
    return [
        each
        for each in changes
        if not (each.is_minor and each.site.name in broken)
        and (each.rule, each.site.name) not in refused
    ]


def _spread_flows(graph: Graph) -> None:
    waiting = list(graph.entries)
    while waiting:
        pair = waiting.pop()
        for child, from_client in pair.children.items():
            flows = {flow for flow in pair.flows if from_client or flow.sender is Peer.HOST}
            if not from_client:
                flows = {Flow(flow.sender) for flow in flows}
            if not flows <= child.flows:
                child.flows |= flows
                waiting.append(child)


def _group(graph: Graph, changes: Iterable[Change]) -> list[_Group]:
    groups: dict[Hashable, list[_Group]] = {}
    bounds: dict[str, Hashable] = {}
    facts = _facts(graph.old) ^ _facts(graph.new)
    is_within = cache(frozenset.__lt__)

    def is_inside(inner: Change, outer: Change) -> bool:
        assert inner.echo and outer.echo
        return inner.site == outer.site or is_within(inner.echo.members, outer.echo.members)

    for change in sorted(changes, key=partial(_distance, graph)):
        echo = change.echo
        if _restates_a_fact(graph, change, facts):
            continue
        key: Hashable = (change.rule, change.origin or (change.site, change.message))
        if change.rule in (rules.BOUND_TIGHTENED, rules.BOUND_LOOSENED):
            # A field and the inline struct in it may both hold one bound.
            key = bounds.setdefault(change.message, key)
        is_action = _comes_or_goes(graph, change)
        if echo and echo.members:
            key = (
                (change.rule.section, echo.action.tag)
                if echo.action and is_action
                else echo.subject
            )
        rivals = groups.setdefault(key, [])
        inner = (
            group
            for group in rivals
            if is_action or not echo or is_inside(group.changes[0], change)
        )
        if found := next(inner, None):
            found.changes.append(change)
        else:
            rivals.append(_Group([change]))
    return [group for rivals in groups.values() for group in rivals]


def _distance(graph: Graph, change: Change) -> tuple[int, int, int]:
    """Least for the type that the edit was made in: the smallest union, or the nearest above."""
    if change.origin and (home := graph.new.types.get(change.site.type)):
        start, place = home.span, change.site.span
        encloses = start.source == place.source and start[1:] <= place[1:]
        return 0, not encloses, place.line - start.line if encloses else len(ir.types_in(home))
    return len(change.echo.members) if change.echo else 0, 0, 0


def _facts(side: Side) -> set[ir.Scalar]:
    return {*(name for _, name in side.methods), *(it.code for it in side.protocol.error_codes)}


def _comes_or_goes(graph: Graph, change: Change) -> bool:
    """Whether the change is to the set of actions, and not only to one union of them."""
    action = change.echo and change.echo.action
    elsewhere = graph.old if change.rule.section == "added" else graph.new
    return bool(action and action.tag not in elsewhere.action_tags)


def _restates_a_fact(graph: Graph, change: Change, changed: set[ir.Scalar]) -> bool:
    """Types that only list methods, errors or some of the actions change along with them."""
    echo = change.echo
    side = graph.new if change.rule.section == "added" else graph.old
    holder = change.pair.new if side is graph.new else change.pair.old
    if not echo or not isinstance(holder, ir.Ref) or holder.name in side.carried:
        return False
    if echo.action:
        is_kept = bool(side.methods) and not _comes_or_goes(graph, change)
        return is_kept and side.are_actions(echo.members)
    return any(value in changed for _, value in echo.values)


def _finding(graph: Graph, group: _Group) -> Finding:
    first = group.changes[0]
    worst = min(group.known, key=lambda change: change.rule.impact.rank)
    shown = first if first.rule is worst.rule else worst
    rule, site, message = shown.rule, shown.site, shown.message
    flows = {flow for each in group.known if each.rule is rule for flow in each.pair.flows}
    flows = flows or set(EVERY_FLOW)
    if action := first.echo and first.echo.action:
        flows = {f for f in flows if action.client_dispatchable or f.sender is Peer.HOST}
        flows = flows or {Flow(Peer.HOST)}
        if _comes_or_goes(graph, first):
            rule, site, message = _as_action(graph, action, rule)
    if rule is rules.OPTIONAL_FIELD_REMOVED and any(flow.asks for flow in flows):
        rule, flows = rules.REQUEST_FIELD_REMOVED, {flow for flow in flows if flow.asks}
    senders = {flow.sender for flow in flows}
    breaks = {
        Hurts.NOBODY: set(),
        Hurts.SENDERS: senders,
        Hurts.READERS: {each.other for each in senders},
        Hurts.BOTH: set(Peer),
    }[rule.hurts]
    return Finding(rule, site, message, frozenset(breaks))


def _as_action(graph: Graph, action: ir.Action, rule: rules.Rule) -> tuple[rules.Rule, Site, str]:
    tag = code(action.tag)
    if rule.section != "added":
        site = replace(graph.old.sites[action.structs[0]], old=True)
        return rules.ACTION_REMOVED, site, f"The action {tag} was removed."
    site = graph.new.sites[action.structs[0]]
    senders = "clients may dispatch" if action.client_dispatchable else "only the host sends"
    message = f"{tag} is a new action, which {senders}"
    if rule.impact is Impact.WIRE:
        return rule, site, f"{message} and old readers refuse."
    return rules.ACTION_ADDED, site, f"{message}."


def _is_tag(
    graph: Graph,
    change: Change,
    finding: Finding,
    tags: dict[tuple[str, ir.Scalar], list[Finding]],
) -> bool:
    """Whether an enum's value came or went as the tag of a member, whose finding says it all."""
    echo = change.echo
    if not echo or echo.members:
        return False
    side = graph.new if finding.rule.section == "added" else graph.old
    [(enum, value)] = echo.values
    return any(
        member.rule.section == finding.rule.section
        and (finding.breaks <= member.breaks or enum not in side.used_whole)
        for member in tags.get((enum, value), ())
    )


def _order(finding: Finding) -> tuple[int, bool, str, int, int, str]:
    site, span = finding.site, finding.site.span
    place = (site.old, span.source.path, span.line, span.column)
    return (finding.rule.impact.rank, *place, finding.message)
