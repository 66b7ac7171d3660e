"""Compare what a protocol says beside its types: methods, errors, actions and constants."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.checks import text_of
from ahpgen.comparison.changes.fields import note_deprecation
from ahpgen.comparison.changes.types import Values
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Flow, Graph
from ahpgen.comparison.match.pairing import pair_off
from ahpgen.comparison.side import Side, shortened, spell_value
from ahpgen.ir import Peer
from ahpgen.passes.facts import actions


def compare_methods(graph: Graph) -> None:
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
            _compare_method(graph, sender, old, new)
        for method in renamed.found:
            site = Site(method.name, method.span)
            message = f"{site} is a new {_kind(method)} from the {sender}."
            graph.note(graph.entry(site, Flow(sender)), rules.METHOD_ADDED, site, message)
        for method in renamed.lost:
            site = Site(method.name, method.span, old=True)
            message = f"The {sender}'s {_kind(method)} {site} was removed."
            graph.note(graph.entry(site, Flow(sender)), rules.METHOD_REMOVED, site, message)
            graph.dropped += filter(None, (method.params, method.result))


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


def _compare_method(graph: Graph, sender: Peer, old: ir.Method, new: ir.Method) -> None:
    site = Site(new.name, new.span)
    call = graph.entry(site, Flow(sender, asks=sender is Peer.CLIENT or old.result is not None))
    note_deprecation(graph, call, old.doc, new.doc, site)
    if old.name != new.name:
        message = f"The {_kind(new)} {code(old.name)} is now called {site}."
        graph.note(call, rules.METHOD_RENAMED, site, message)
        graph.dropped += filter(None, (old.params, old.result))
    if old.read_only and not new.read_only:
        message = f"{site} is no longer read-only, so it is not safe to send again."
        graph.note(call, rules.METHOD_NO_LONGER_READ_ONLY, site, message)
    elif new.read_only and not old.read_only:
        graph.note(call, rules.METHOD_MADE_READ_ONLY, site, f"{site} is now read-only.")
    if old.result and new.result:
        answer = graph.entry(site, Flow(sender.other))
        Values(graph, answer).compare(old.result, new.result, site.at("result"))
    elif old.result or new.result:
        message = f"{site} was a {_kind(old)} and is now a {_kind(new)}."
        graph.note(call, rules.METHOD_KIND_CHANGED, site, message)
        graph.dropped += filter(None, [old.result])

    site = site.at("params")
    if old.params and new.params:
        Values(graph, call).compare(old.params, new.params, site)
        if old.params_required != new.params_required:
            rule = rules.FIELD_MADE_REQUIRED if new.params_required else rules.FIELD_MADE_OPTIONAL
            graph.note(call, rule, site, f"{site} is now {_presence(new)}.")
    elif new.params:
        rule = rules.REQUIRED_FIELD_ADDED if new.params_required else rules.OPTIONAL_FIELD_ADDED
        graph.note(call, rule, site, f"{site} is new, and {_presence(new)}.")
    elif old.params:
        rule = rules.REQUIRED_FIELD_REMOVED if old.params_required else rules.OPTIONAL_FIELD_REMOVED
        graph.note(call, rule, site, f"{site} was {_presence(old)}, and was removed.")
        graph.dropped.append(old.params)


def _presence(method: ir.Method) -> str:
    return "required" if method.params_required else "optional"


def compare_errors(graph: Graph) -> None:
    """Whoever answers a request may send any error."""
    methods = graph.old.methods.items()
    senders = {sender.other for (sender, _), each in methods if each.result} or set(Peer)
    olds, news = graph.old.protocol.error_codes, graph.new.protocol.error_codes

    def site_of(error: ir.ErrorCode, old: bool = False) -> Site:
        if error.enum is None:
            return Site(error.name, error.span, (), old)
        span = (graph.old if old else graph.new).types[error.enum].span
        return Site(error.enum, span, (error.name,), old)

    def score(old: ir.ErrorCode, new: ir.ErrorCode) -> int:
        return 2 * (old.name == new.name) + (old.code == new.code)

    paired = pair_off(olds, news, score, lambda each: (each.name, each.code))
    for old, new in paired.pairs:
        site = site_of(new)
        pair = graph.entry(site, *map(Flow, senders))
        if old.code != new.code:
            message = f"{site} changed from {old.code} to {new.code}."
            graph.note(pair, rules.ERROR_CODE_CHANGED, site, message)
        elif old.name != new.name:
            message = f"The error {new.code}, {code(old.name)}, is now called {site}."
            graph.note(pair, rules.ERROR_CODE_RENAMED, site, message)
        if old.data and new.data:
            Values(graph, pair).compare(old.data, new.data, site.at("data"))
        elif new.data:
            message = f"{site} now carries {code(graph.new.spell(new.data))}."
            graph.note(pair, rules.ERROR_DATA_ADDED, site, message)
        elif old.data:
            graph.note(pair, rules.ERROR_DATA_REMOVED, site, f"{site} no longer carries data.")
            graph.dropped.append(old.data)
    for error in paired.found:
        site = site_of(error)
        enum = graph.old.types.get(graph.predecessors.get(error.enum or "", ""))
        is_closed = isinstance(enum, ir.IntegerEnum) and not enum.open
        rule = rules.CLOSED_ENUM_VALUE_ADDED if is_closed else rules.ERROR_CODE_ADDED
        message = f"{site} is the new error {error.code}."
        graph.note(graph.entry(site, *map(Flow, senders)), rule, site, message)
    for error in paired.lost:
        successor = graph.successors.get(error.enum or "")
        site = site_of(replace(error, enum=successor)) if successor else site_of(error, old=True)
        message = f"The error {error.code}, {site}, was removed."
        graph.note(graph.entry(site, *map(Flow, senders)), rules.ERROR_CODE_REMOVED, site, message)
        graph.dropped += filter(None, [error.data])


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


def compare_actions(graph: Graph) -> None:
    """Actions come and go as members of their union. Here, who may send one."""
    olds = {action.tag: action for action in graph.old.protocol.actions}
    for new in graph.new.protocol.actions:
        old = olds.get(new.tag)
        if old and new.structs and old.client_dispatchable != new.client_dispatchable:
            site = graph.new.sites[new.structs[0]]
            rule, verb = (
                (rules.ACTION_MADE_DISPATCHABLE, "now")
                if new.client_dispatchable
                else (rules.ACTION_MADE_HOST_ONLY, "no longer")
            )
            message = f"Clients may {verb} dispatch {code(new.tag)}."
            graph.note(graph.entry(site, Flow(Peer.CLIENT)), rule, site, message)


def compare_constants(graph: Graph) -> None:
    olds, news = (
        {each.name: each for each in protocol.constants if each is not version}
        for protocol in (graph.old.protocol, graph.new.protocol)
        for version in [version_constant(protocol)]
    )
    lost = [each for name, each in olds.items() if name not in news]
    found = [each for name, each in news.items() if name not in olds]

    def note(rule: rules.Rule, constant: ir.Constant, words: str) -> None:
        site = Site(constant.name, constant.span, old=rule is rules.CONSTANT_REMOVED)
        graph.note(graph.entry(site), rule, site, f"The constant {site} {words}.")

    renamed = pair_off(
        lost, found, lambda a, b: _same(a.value, b.value), lambda it: [text_of(it.value)]
    )
    for old, new in renamed.pairs:
        note(rules.CONSTANT_RENAMED, new, f"used to be called {code(old.name)}")
    for old, new in ((olds[name], news[name]) for name in news if name in olds):
        if not _same(old.value, new.value):
            if _extends(new.value, old.value):
                note(rules.CONSTANT_EXTENDED, new, "has new entries")
            else:
                note(rules.CONSTANT_CHANGED, new, f"changed from {_shown(old)} to {_shown(new)}")
    for constant in renamed.found:
        note(rules.CONSTANT_ADDED, constant, "is new")
    for constant in renamed.lost:
        note(rules.CONSTANT_REMOVED, constant, "was removed")


def version_constant(protocol: ir.Protocol) -> ir.Constant | None:
    named = (each for each in protocol.constants if each.name.endswith("PROTOCOL_VERSION"))
    holders = [each for each in named if protocol.version and each.value == protocol.version]
    return min(holders, key=lambda each: len(each.name), default=None)


def _same(one: ir.Json, two: ir.Json) -> bool:
    if isinstance(one, dict) and isinstance(two, dict):
        return one.keys() == two.keys() and _extends(one, two)
    if isinstance(one, list) and isinstance(two, list):
        return len(one) == len(two) and all(map(_same, one, two))
    return one == two and isinstance(one, bool) == isinstance(two, bool)


def _extends(new: ir.Json, old: ir.Json) -> bool:
    if isinstance(new, dict) and isinstance(old, dict):
        return all(key in new and _same(new[key], value) for key, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        rest = iter(new)
        return all(any(_same(item, each) for each in rest) for item in old)
    return False


def _shown(constant: ir.Constant) -> str:
    return code(shortened(spell_value(constant.value)))
