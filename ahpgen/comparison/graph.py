"""The pairs of types that a comparison visits, and the changes that it notes in each."""

from collections import deque
from collections.abc import Container, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from ahpgen import ir
from ahpgen.comparison.changes.decodable import Reader
from ahpgen.comparison.changes.strictness import Strictness
from ahpgen.comparison.findings import Site
from ahpgen.comparison.match.likeness import Shapes
from ahpgen.comparison.match.renames import find_successors
from ahpgen.comparison.match.union_members import Matcher
from ahpgen.comparison.rules import Rule
from ahpgen.comparison.side import LONGEST_PATH, Side
from ahpgen.ir import Peer, Type


class Flow(NamedTuple):
    """One way in which a value travels."""

    sender: Peer
    asks: bool = False
    """It is part of a request, so the sender counts on its being heeded."""


EVERY_FLOW = frozenset(Flow(peer, asks=True) for peer in Peer)


@dataclass(eq=False)
class Pair:
    """An old type and the new one in its place. Each is compared once, which ends recursion."""

    site: Site
    old: Type = ir.Primitive.NEVER
    new: Type = ir.Primitive.NEVER
    matched_keys: frozenset[str] = frozenset()
    """Tags whose values the enclosing union has compared."""
    anchor: Site | None = None
    """Where one type was swapped for another. Neither changed, so differences belong there."""
    children: dict["Pair", bool] = field(default_factory=dict)
    """What it holds, and whether a client may send that."""
    flows: set[Flow] = field(default_factory=set)


@dataclass(frozen=True)
class Echo:
    """What a change to an enum or union is about, since unions repeat what they include."""

    subject: Hashable
    members: frozenset[Type] = frozenset()
    """All members of the union."""
    values: frozenset[tuple[str, ir.Scalar]] = frozenset()
    """The enums and values in question: a member's tags, or an enum's own value."""
    action: ir.Action | None = None


@dataclass(frozen=True)
class Change:
    """A finding whose direction is not known yet."""

    rule: Rule
    site: Site
    message: str
    pair: Pair
    echo: Echo | None = None
    origin: Hashable = None
    """Equal for the changes that one edit makes in every type that inherits it."""
    is_minor: bool = False
    """It goes without saying beside another wire break in the same place."""


class Graph:
    def __init__(self, old: ir.Protocol, new: ir.Protocol, *, closed: bool = False) -> None:
        self.closed = closed
        """Peers validate with closed bundles, which refuse whatever they do not know."""
        self.old, self.new = Side(old), Side(new)
        self.shapes = Shapes(self.old, self.new)
        self.successors = find_successors(self.shapes)
        self.predecessors = {after: before for before, after in self.successors.items()}
        self.matcher = Matcher(self.shapes, self.successors)
        self.old_reader = Reader(self.shapes, self.old, self.new)
        self.new_reader = Reader(self.shapes, self.new, self.old)
        self.strictness = Strictness(self.old.referenced, self.new.referenced)
        self.changes: list[Change] = []
        self.dropped: list[Type] = []
        """Old types whose going is part of a reported change."""
        self.waiting: deque[Pair] = deque()
        self.visited: dict[tuple[str, str], list[Pair]] = {}
        self.entries: list[Pair] = []
        """The pairs that flows start from."""
        self._pairs: dict[Hashable, Pair] = {}

    def entry(self, site: Site, *flows: Flow) -> Pair:
        self.entries.append(Pair(site, flows=set(flows)))
        return self.entries[-1]

    def note(
        self, pair: Pair, rule: Rule, site: Site, message: str, echo: Echo | None = None
    ) -> None:
        self.changes.append(Change(rule, site, message, pair, echo))

    def link(
        self,
        parent: Pair,
        old: str,
        new: str,
        site: Site,
        matched_keys: frozenset[str] = frozenset(),
        *,
        from_client: bool = True,
    ) -> None:
        """Note that `parent` holds this pair of declarations at `site`, and see it compared."""
        anchor = None
        if self.successors.get(old) != new:
            is_named = new in self.new.declared
            swapped = is_named and (new in self.predecessors or old in self.old.declared)
            anchor = parent.anchor or (site if swapped else None)
        key = (old, new, matched_keys, anchor)
        if key not in self._pairs:
            home = site if anchor and len(site.path) < LONGEST_PATH else self.new.sites[new]
            pair = self._pairs[key] = Pair(home, ir.Ref(old), ir.Ref(new), matched_keys, anchor)
            self.visited.setdefault((old, new), []).append(pair)
            self.waiting.append(pair)
        child = self._pairs[key]
        parent.children[child] = parent.children.get(child, False) or from_client

    def counterparts(self, old: Type, new: Type) -> tuple[str, str] | None:
        """The first declaration behind `old` whose successor is behind `new`."""
        return self.successor_among(old, {each.name for each in self.new.chain(new)})

    def successor_among(self, old: Type, names: Container[str]) -> tuple[str, str] | None:
        """The first declaration behind `old` whose successor is one of `names`."""
        pairs = ((each.name, self.successors.get(each.name, "")) for each in self.old.chain(old))
        return next((pair for pair in pairs if pair[1] in names), None)
