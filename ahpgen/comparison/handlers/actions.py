"""Who may send an action. Actions come and go as members of their union."""

from dataclasses import replace

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.flows import Flow
from ahpgen.comparison.graph import Graph
from ahpgen.ir import Peer
from ahpgen.passes.facts import actions


def with_actions(protocol: ir.Protocol, like: ir.Protocol) -> ir.Protocol:
    """A union stays the union of actions on a side where none of them is dispatchable."""
    if protocol.actions or not like.actions:
        return protocol
    tags = {action.tag for action in like.actions}

    def overlap(union: ir.Union) -> int:
        return sum(tag.value in tags for tag, _ in union.switch.cases) if union.switch else 0

    unions = (each for each in protocol.types.values() if isinstance(each, ir.Union))
    union = max(
        unions, key=lambda each: (each.name == like.action_union, overlap(each)), default=None
    )
    if union is None or not overlap(union):
        return protocol
    tagged = replace(union, doc=ir.Doc(tags=(("actions", ""),)))
    name, found = actions({**protocol.types, union.name: tagged}, protocol.constants)
    return replace(protocol, action_union=name, actions=found)


def handle_actions(graph: Graph) -> None:
    olds = {action.tag: action for action in graph.old.protocol.actions}
    for new in graph.new.protocol.actions:
        old = olds.get(new.tag)
        if old and new.structs and old.client_dispatchable != new.client_dispatchable:
            _senders_changed(graph, new)


def _senders_changed(graph: Graph, action: ir.Action) -> None:
    site = graph.new.sites[action.structs[0]]
    if action.client_dispatchable:
        rule = rules.ACTION_MADE_DISPATCHABLE
        verb = "now"
    else:
        rule = rules.ACTION_MADE_HOST_ONLY
        verb = "no longer"
    message = f"Clients may {verb} dispatch {code(action.tag)}."
    graph.report(graph.entry(site, Flow(Peer.CLIENT)), rule, site, message)
