"""JSON-RPC's error codes. Whoever answers a request may send any of them."""

from dataclasses import dataclass, replace

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Flow, Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.pairing import pair_off
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import ErrorCode, Peer


def handle_errors(graph: Graph) -> None:
    methods = graph.old.methods.items()
    senders = {sender.other for (sender, _), each in methods if each.result} or set(Peer)
    handlers = _Handlers(graph, [Flow(each) for each in senders])
    olds, news = graph.old.protocol.error_codes, graph.new.protocol.error_codes
    paired = pair_off(olds, news, _score, lambda each: (each.name, each.code))
    for old, new in paired.pairs:
        handlers.error_kept(old, new)
    for error in paired.found:
        handlers.error_added(error)
    for error in paired.lost:
        handlers.error_removed(error)


def _score(old: ErrorCode, new: ErrorCode) -> int:
    if old.name == new.name:
        return 3 if old.code == new.code else 2
    return 1 if old.code == new.code else 0


@dataclass
class _Handlers:
    graph: Graph
    flows: list[Flow]

    def _entry(self, error: ErrorCode, *, old: bool = False) -> Pair:
        site = Site(error.name, error.span, old=old)
        if error.enum is not None:
            side = self.graph.old if old else self.graph.new
            site = Site(error.enum, side.types[error.enum].span, (error.name,), old)
        return self.graph.entry(site, *self.flows)

    def error_kept(self, old: ErrorCode, new: ErrorCode) -> None:
        graph = self.graph
        pair = self._entry(new)
        site = pair.site
        if old.code != new.code:
            message = f"{site} changed from {old.code} to {new.code}."
            graph.report(pair, rules.ERROR_CODE_CHANGED, site, message)
        elif old.name != new.name:
            message = f"The error {new.code}, {code(old.name)}, is now called {site}."
            graph.report(pair, rules.ERROR_CODE_RENAMED, site, message)
        if old.data and new.data:
            Values(graph, pair).compare(old.data, new.data, site.at("data"))
        elif new.data:
            message = f"{site} now carries {code(graph.new.spell(new.data))}."
            graph.report(pair, rules.ERROR_DATA_ADDED, site, message)
        elif old.data:
            graph.report(pair, rules.ERROR_DATA_REMOVED, site, f"{site} no longer carries data.")
            graph.dropped.append(old.data)

    def error_added(self, error: ErrorCode) -> None:
        graph = self.graph
        pair = self._entry(error)
        enum = graph.old.types.get(graph.predecessors.get(error.enum or "", ""))
        is_closed = isinstance(enum, ir.IntegerEnum) and not enum.open
        rule = rules.CLOSED_ENUM_VALUE_ADDED if is_closed else rules.ERROR_CODE_ADDED
        graph.report(pair, rule, pair.site, f"{pair.site} is the new error {error.code}.")

    def error_removed(self, error: ErrorCode) -> None:
        graph = self.graph
        successor = graph.successors.get(error.enum or "")
        pair = self._entry(replace(error, enum=successor or error.enum), old=successor is None)
        message = f"The error {error.code}, {pair.site}, was removed."
        graph.report(pair, rules.ERROR_CODE_REMOVED, pair.site, message)
        graph.dropped += filter(None, [error.data])
