"""JSON-RPC methods. Params travel from the method's sender, and the result back."""

from collections.abc import Hashable
from functools import partial

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Endpoint, Site
from ahpgen.comparison.flows import Flow, Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.handlers.fields import whole_request_removed
from ahpgen.comparison.handlers.types import deprecated
from ahpgen.comparison.handlers.unmodelled import compare_unmodelled
from ahpgen.comparison.match.pairing import has_moved, pair_off
from ahpgen.comparison.side import Side
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import Peer


def handle_methods(graph: Graph) -> None:
    _connection_changed(graph)
    for sender in Peer:
        olds, news = (
            {name: method for (peer, name), method in side.methods.items() if peer is sender}
            for side in (graph.old, graph.new)
        )
        lost = [method for name, method in olds.items() if name not in news]
        found = [method for name, method in news.items() if name not in olds]
        score = partial(_has_same_payloads, graph)
        clues = (partial(_method_clues, graph, side) for side in (graph.old, graph.new))
        renamed = pair_off(lost, found, score, *clues)
        for old, new in [(olds[name], news[name]) for name in news if name in olds] + renamed.pairs:
            _method_kept(graph, sender, old, new)
        for method in renamed.found:
            _method_added(graph, sender, method)
        for method in renamed.lost:
            _method_removed(graph, sender, method)


def _connection_changed(graph: Graph) -> None:
    if not (graph.old.methods and graph.new.methods):
        return
    old, new = graph.old.protocol.rpc, graph.new.protocol.rpc
    site = Site("rpc", graph.new.protocol.method_maps[0].span)
    if old.framing != new.framing:
        message = f"Messages are now framed by {code(new.framing)}, not {code(old.framing)}."
        graph.report([], rules.CONNECTION_CHANGED, site.at("framing"), message)
    # Where only one side can cancel, a method came or went.
    if old.cancellation and new.cancellation and old.cancellation != new.cancellation:
        message = "A request is now cancelled with another method, key or error code."
        graph.report([], rules.CONNECTION_CHANGED, site.at("cancel"), message)


def _entry(graph: Graph, site: Site, flow: Flow) -> Pair:
    return graph.entry(site, flow, endpoint=Endpoint(site.type, site.type))


def _method_added(graph: Graph, sender: Peer, method: ir.Method) -> None:
    site = Site(method.name, method.span)
    message = f"{site} is a new {_kind(method)} from the {sender}."
    graph.report(_entry(graph, site, Flow(sender)), rules.METHOD_ADDED, site, message)


def _method_removed(graph: Graph, sender: Peer, method: ir.Method) -> None:
    site = Site(method.name, method.span, old=True)
    message = f"The {sender}'s {_kind(method)} {site} was removed."
    graph.report(_entry(graph, site, Flow(sender)), rules.METHOD_REMOVED, site, message)
    graph.dropped += filter(None, (method.params, method.result))


def _method_kept(graph: Graph, sender: Peer, old: ir.Method, new: ir.Method) -> None:
    site = Site(new.name, new.span)
    is_request = sender is Peer.CLIENT or old.result is not None
    call = _entry(graph, site, Flow(sender, is_request))
    deprecated(graph, [call], old.deprecated, new.deprecated, site)
    if old.name != new.name:
        message = f"The {_kind(new)} {code(old.name)} is now called {site}."
        graph.report(call, rules.METHOD_RENAMED, site, message)
        graph.dropped += filter(None, (old.params, old.result))
    _read_only_changed(graph, call, old, new)
    _params_changed(graph, call, old, new)
    _positions_renamed(graph, call, old, new)
    if old.result and new.result:
        answer = _entry(graph, site, Flow(sender.other))
        Values(graph, answer).compare(old.result, new.result, site.at("result"))
    elif old.result or new.result:
        message = f"{site} was a {_kind(old)} and is now a {_kind(new)}."
        graph.report(call, rules.METHOD_KIND_CHANGED, site, message)
        graph.dropped += filter(None, [old.result])
    compare_unmodelled(graph, call, ("method", old.name), ("method", new.name))


def _read_only_changed(graph: Graph, call: Pair, old: ir.Method, new: ir.Method) -> None:
    site = call.site
    if old.read_only and not new.read_only:
        message = f"{site} is no longer read-only, so it is not safe to send again."
        graph.report(call, rules.METHOD_NO_LONGER_READ_ONLY, site, message)
    elif new.read_only and not old.read_only:
        graph.report(call, rules.METHOD_MADE_READ_ONLY, site, f"{site} is now read-only.")


def _params_changed(graph: Graph, call: Pair, old: ir.Method, new: ir.Method) -> None:
    site = call.site.at("params")
    if old.params and new.params:
        Values(graph, call).compare(old.params, new.params, site)
        if old.params_required != new.params_required:
            rule = rules.FIELD_MADE_REQUIRED if new.params_required else rules.FIELD_MADE_OPTIONAL
            graph.report(call, rule, site, f"{site} is now {_presence(new)}.")
    elif new.params:
        rule = rules.REQUIRED_FIELD_ADDED if new.params_required else rules.OPTIONAL_FIELD_ADDED
        graph.report(call, rule, site, f"{site} is new, and {_presence(new)}.")
    elif old.params:
        [flow] = call.flows
        rule, breaks = whole_request_removed(flow, was_required=old.params_required)
        graph.report(call, rule, site, f"{site} was {_presence(old)}, and was removed.", breaks)
        graph.dropped.append(old.params)


def _positions_renamed(graph: Graph, call: Pair, old: ir.Method, new: ir.Method) -> None:
    """Where params may also go by name, another name is another key, and so a field's finding."""
    if new.either_form or has_moved(old.positions, new.positions):
        return
    for index, (before, after) in enumerate(zip(old.positions, new.positions, strict=False)):
        if before and after and before != after:
            site = call.site.at("params").at(f"[{index}]")
            message = f"{site}, which was called {code(before)}, is now called {code(after)}."
            graph.report(call, rules.PARAMETER_RENAMED, site, message)


def _kind(method: ir.Method) -> str:
    return "notification" if method.result is None else "request"


def _method_clues(graph: Graph, side: Side, method: ir.Method) -> list[Hashable]:
    payloads = (method.params, method.result)
    names = [each.name for each in payloads if isinstance(each, ir.Ref)]
    successors = map(graph.successors.get, names) if side is graph.old else names
    return [tuple(each and graph.shapes.of(side, each) for each in payloads), *successors]


def _has_same_payloads(graph: Graph, old: ir.Method, new: ir.Method) -> bool:
    pairs = [(old.params, new.params), (old.result, new.result)]
    return any(isinstance(before, ir.Ref) for before, _ in pairs) and all(
        graph.shapes.same(before, after) or graph.counterparts(before, after)
        if before and after
        else before is after
        for before, after in pairs
    )


def _presence(method: ir.Method) -> str:
    return "required" if method.params_required else "optional"
