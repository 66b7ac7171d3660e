"""The ways in which a value travels, and the pairs of types that it travels in."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ahpgen import ir
from ahpgen.comparison.findings import Site
from ahpgen.ir import Peer, Type


class Flow(NamedTuple):
    sender: Peer
    is_request: bool = False
    """The sender counts on all of it being heeded."""
    is_validated: bool = False
    """Its reader is strict, as an HTTP server is, and refuses what a schema does not list."""


EVERY_FLOW = frozenset(Flow(peer, is_request) for peer in Peer for is_request in (True, False))
"""Those of a type that nothing is known to carry."""


@dataclass(eq=False)
class Pair:
    """An old type and the new one in its place. Each is compared once, which ends recursion."""

    site: Site
    old: Type = ir.Primitive.NEVER
    new: Type = ir.Primitive.NEVER
    tags: frozenset[str] = frozenset()
    """The keys whose values the enclosing union compares."""
    closed_keys: frozenset[str] = frozenset()
    """The keys that came or went, and that a constraint on the enclosing choice refuses."""
    anchor: Site | None = None
    """Where one type was swapped for another. Neither changed, so differences belong there."""
    children: dict["Pair", bool] = field(default_factory=dict)
    """What it holds, and whether a client may send that."""
    flows: set[Flow] = field(default_factory=set)
    endpoints: int = 0
    """A bit for each of the graph's endpoints that carries it."""


def flows_of(pairs: Iterable[Pair]) -> frozenset[Flow]:
    """A base or a nested union travels only inside other types, so those speak for it."""
    return frozenset(flow for pair in pairs for flow in pair.flows) or EVERY_FLOW


def spread(entries: Iterable[Pair]) -> None:
    """Hand each pair's flows and endpoints down to all that it holds."""
    queue = deque(entries)
    queued = set(queue)
    while queue:
        pair = queue.popleft()
        queued.remove(pair)
        for child, from_client in pair.children.items():
            flows = pair.flows
            if not from_client:
                flows = {Flow(Peer.HOST) for flow in flows if flow.sender is Peer.HOST}
            endpoints = child.endpoints | pair.endpoints
            if flows <= child.flows and endpoints == child.endpoints:
                continue
            child.flows |= flows
            child.endpoints = endpoints
            if child not in queued:
                queued.add(child)
                queue.append(child)
