"""Compare two protocols."""

from collections import defaultdict
from dataclasses import replace

from ahpgen import ir
from ahpgen.comparison.findings import Finding, worst_first
from ahpgen.comparison.flows import EVERY_FLOW, Flow, spread
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.handlers.actions import handle_actions, with_actions
from ahpgen.comparison.handlers.choices import handle_choices
from ahpgen.comparison.handlers.constants import handle_constants
from ahpgen.comparison.handlers.constraints import handle_constraints
from ahpgen.comparison.handlers.errors import handle_errors
from ahpgen.comparison.handlers.fields import handle_fields
from ahpgen.comparison.handlers.methods import handle_methods
from ahpgen.comparison.handlers.names import GeneratedNames, handle_generated_names
from ahpgen.comparison.handlers.operations import handle_operations
from ahpgen.comparison.handlers.types import handle_types
from ahpgen.comparison.handlers.unmodelled import handle_unmodelled
from ahpgen.comparison.side import Side
from ahpgen.comparison.walk.fields import Structs
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import Peer
from ahpgen.passes.naming.apply import without_forms


def compare(
    old: ir.Protocol, new: ir.Protocol, *, closed: bool = False, names: GeneratedNames | None = None
) -> list[Finding]:
    """Every change from `old` to `new`, the worst first.

    With `closed`, peers validate with closed bundles, and so refuse whatever is new to them.
    """
    # The handlers know which way a field travels, so they report it once, in the source's type.
    old, new = without_forms(old), without_forms(new)
    graph = Graph(with_actions(old, new), with_actions(new, old), closed=closed)
    # These know their own direction, and the walk starts from what they carry.
    handle_methods(graph)
    handle_operations(graph)
    handle_errors(graph)
    handle_actions(graph)
    handle_constants(graph)
    handle_unmodelled(graph)

    _walk_types(graph)
    _enter_actions(graph)
    spread(graph.entries)

    handle_fields(graph)
    handle_choices(graph)
    handle_constraints(graph)
    handle_types(graph)
    if names:
        handle_generated_names(graph, names)
    return worst_first(graph.findings())


def _walk_types(graph: Graph) -> None:
    """Outer types go first, so that a member of a union is compared as one."""
    _drain(graph)
    names = sorted(
        graph.successors.items(),
        key=lambda pair: (pair[1] not in graph.new.roots, not graph.new.parts(ir.Ref(pair[1]))),
    )
    has_calls = graph.new.methods or graph.new.protocol.operations
    carried = _carried_by_operations(graph.new)
    for old, new in names:
        site = graph.new.sites[new]
        # With no method map, any type that stands alone may be a message from either peer.
        is_message = not has_calls and new in graph.new.roots and new not in graph.new.bases
        if is_message or (old, new) not in graph.visited:
            # No operation has it in one place on both sides, but one may have it on one side.
            is_used = new not in graph.new.bases
            flows = [flow for flow, held in carried.items() if is_used and new in held]
            graph.link(graph.entry(site, *(EVERY_FLOW if is_message else flows)), old, new, site)
            _drain(graph)


def _carried_by_operations(side: Side) -> dict[Flow, set[str]]:
    """The declarations that travel in each way."""
    types: dict[Flow, list[ir.Type]] = defaultdict(list)
    for each in side.protocol.operations:
        request = Flow(each.sender, is_request=True, is_validated=True)
        types[request] += replace(each, responses=()).types
        types[Flow(each.sender.other)] += replace(each, parameters=(), body=None).types
    return {flow: side.reach(found) for flow, found in types.items()}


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
            flows = [Flow(Peer.CLIENT, is_request=True)] if is_shared else [Flow(Peer.HOST)]
            if graph.new.protocol.action_union not in graph.new.carried:
                flows.append(Flow(Peer.HOST))
            graph.entry(pairs[0].site, *flows).children.update(dict.fromkeys(pairs, True))
