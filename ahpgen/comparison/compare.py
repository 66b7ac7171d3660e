"""Compare two protocols."""

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes import facts
from ahpgen.comparison.changes.fields import Structs, note_deprecation
from ahpgen.comparison.changes.names import GeneratedNames, compare_generated_names
from ahpgen.comparison.changes.operations import compare_operations
from ahpgen.comparison.changes.types import Values
from ahpgen.comparison.conclusions import conclude
from ahpgen.comparison.findings import Finding, Site
from ahpgen.comparison.graph import EVERY_FLOW, Flow, Graph, Pair
from ahpgen.ir import Peer


def compare(
    old: ir.Protocol, new: ir.Protocol, *, closed: bool = False, names: GeneratedNames | None = None
) -> list[Finding]:
    """Every change from `old` to `new`, the worst first.

    With `closed`, peers validate with closed bundles, and so refuse whatever is new to them.
    """
    graph = Graph(facts.with_actions(old, new), facts.with_actions(new, old), closed=closed)
    facts.compare_methods(graph)
    compare_operations(graph)
    facts.compare_errors(graph)
    facts.compare_actions(graph)
    facts.compare_constants(graph)
    _compare_types(graph)
    _enter_actions(graph)
    _compare_declared_names(graph)
    if names:
        compare_generated_names(graph, names)
    return conclude(graph)


def _compare_types(graph: Graph) -> None:
    """Outer types go first, so that a member of a union is compared as one."""
    _drain(graph)
    names = sorted(
        graph.successors.items(),
        key=lambda pair: (pair[1] not in graph.new.roots, not graph.new.parts(ir.Ref(pair[1]))),
    )
    has_calls = graph.new.methods or graph.new.protocol.operations
    for old, new in names:
        site = graph.new.sites[new]
        # With no method map, any type that stands alone may be a message from either peer.
        is_message = not has_calls and new in graph.new.roots and new not in graph.new.bases
        if is_message or (old, new) not in graph.visited:
            graph.link(graph.entry(site, *(EVERY_FLOW if is_message else ())), old, new, site)
            _drain(graph)


def _drain(graph: Graph) -> None:
    while graph.waiting:
        pair = graph.waiting.popleft()
        old, new = next(graph.old.chain(pair.old)), next(graph.new.chain(pair.new))
        if isinstance(old, ir.Struct) and isinstance(new, ir.Struct):
            Structs(graph, pair, old, new).compare()
        else:
            Values(graph, pair).compare_declarations()


def _enter_actions(graph: Graph) -> None:
    """An action's tag says who sends it, even where no method carries it."""
    for (old, new), pairs in graph.visited.items():
        before, after = graph.old.actions.get(old), graph.new.actions.get(new)
        if before and after:
            is_shared = before.client_dispatchable and after.client_dispatchable
            flows = [Flow(Peer.CLIENT, asks=True)] if is_shared else [Flow(Peer.HOST)]
            if graph.new.protocol.action_union not in graph.new.carried:
                flows.append(Flow(Peer.HOST))
            graph.entry(pairs[0].site, *flows).children.update(dict.fromkeys(pairs, True))


def _compare_declared_names(graph: Graph) -> None:
    def entry(name: str, old: bool = False) -> tuple[Pair, Site]:
        site = Site(name, (graph.old if old else graph.new).types[name].span, old=old)
        return graph.entry(site), site

    for before, after in graph.successors.items():
        pair, site = entry(after)
        note_deprecation(graph, pair, graph.old.types[before].doc, graph.new.types[after].doc, site)
        if before != after:
            graph.note(pair, rules.TYPE_RENAMED, site, f"{code(before)} is now called {site}.")

    errors = {each.enum for each in graph.new.protocol.error_codes}
    for name in graph.new.roots:
        if name not in graph.predecessors and name not in graph.new.bases and name not in errors:
            pair, site = entry(name)
            graph.note(pair, rules.TYPE_ADDED, site, f"{site} is a new type.")

    gone = [name for name in graph.old.declared if name not in graph.successors]
    inside = (
        t for name in gone if name in graph.old.roots for t in ir.types_in(graph.old.types[name])
    )
    explained = graph.old.reach([*graph.dropped, *inside])
    for name in gone:
        if name not in explained or name in graph.old.roots:
            pair, site = entry(name, old=True)
            graph.note(pair, rules.TYPE_REMOVED, site, f"The type {site} was removed.")
