"""The parts of API documents that no model holds. A difference there cannot be judged."""

from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.side import shortened
from ahpgen.ir.unmodelled import PartKey, Remark, Role, Topic, Unmodelled


def handle_unmodelled(graph: Graph) -> None:
    """What lies outside every operation and method."""
    olds, news = graph.old.protocol.unmodelled, graph.new.protocol.unmodelled
    if olds is None or news is None:
        return
    for key, part in news.items():
        if key[0] not in ("operation", "method") and key in olds:
            _walk(graph, graph.entry(Site(part.name, part.locate())), olds[key], part)


def compare_unmodelled(graph: Graph, parent: Pair, old: PartKey, new: PartKey) -> None:
    """What lies inside one operation or method."""
    before = (graph.old.protocol.unmodelled or {}).get(old)
    after = (graph.new.protocol.unmodelled or {}).get(new)
    if before and after:
        _walk(graph, parent, before, after)


def _walk(graph: Graph, start: Pair, first: Unmodelled, second: Unmodelled) -> None:
    pending = [(start, first, second)]
    while pending:
        parent, old, new = pending.pop()
        if old.is_empty and new.is_empty:
            continue
        is_known = (old, new) in graph.unmodelled
        pair = graph.unmodelled.setdefault((old, new), Pair(parent.site))
        parent.children[pair] = True
        if is_known:
            continue
        for key in old.remarks | new.remarks:
            _remark_changed(graph, pair, old.remarks.get(key), new.remarks.get(key))
        for step in old.parts | new.parts:
            before, after = old.parts.get(step), new.parts.get(step)
            if before and after:
                pending.append((pair, before, after))
            else:
                _part_came_or_went(graph, pair, before, after)


def _remark_changed(graph: Graph, pair: Pair, old: Remark | None, new: Remark | None) -> None:
    remark = new or old
    if remark is None or (old and new and old.text == new.text):
        return
    site = Site(remark.name, remark.locate(), old=new is None)
    if old is None:
        change = "is new"
    elif new is None:
        change = "was removed"
    elif (old.text, new.text) == (shortened(old.text), shortened(new.text)):
        change = f"changed from {code(old.text)} to {code(new.text)}"
    else:
        change = "changed"
    if remark.topic is Topic.UNKNOWN:
        _not_compared(graph, pair, site, change)
    else:
        rule = rules.DEFAULT_CHANGED if remark.topic is Topic.DEFAULT else rules.EXTENSION_CHANGED
        graph.report(pair, rule, site, f"{site} {change}.")


def _part_came_or_went(
    graph: Graph, pair: Pair, old: Unmodelled | None, new: Unmodelled | None
) -> None:
    part = new or old
    if part is None or part.role is Role.MODELLED:
        return
    site = Site(part.name, part.locate(), old=new is None)
    if new and part.role is Role.ENDPOINT:
        graph.report(pair, rules.OPERATION_ADDED, site, f"{site} is new.")
    elif not (new and part.role is Role.COMPONENT):
        _not_compared(graph, pair, site, "is new" if new else "was removed")


def _not_compared(graph: Graph, pair: Pair, site: Site, change: str) -> None:
    message = f"{site} {change}, and the diff cannot tell what that breaks."
    graph.report(pair, rules.NOT_COMPARED, site, message)
