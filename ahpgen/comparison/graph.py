"""The pairs of types that a comparison visits, and the findings that they lead to."""

from collections import deque
from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from ahpgen import ir
from ahpgen.comparison.constraints.strictness import Strictness
from ahpgen.comparison.elements import Elements
from ahpgen.comparison.findings import Endpoint, Finding, Site
from ahpgen.comparison.flows import Flow, Pair, flows_of
from ahpgen.comparison.match.likeness import Shapes
from ahpgen.comparison.match.operations import pair_operations
from ahpgen.comparison.match.renames import find_successors
from ahpgen.comparison.match.union_members import Matcher
from ahpgen.comparison.reading.reader import Reader
from ahpgen.comparison.rules import Hurts, Impact, Rule
from ahpgen.comparison.side import LONGEST_PATH, Side
from ahpgen.ir import Peer, Type


@dataclass
class _Change:
    rule: Rule
    site: Site
    message: str
    item: str
    holders: list[Pair] = field(default_factory=list)
    breaks: set[Peer] | None = None
    """Unless a handler says, the rule and the holders' flows do."""


class Graph:
    def __init__(self, old: ir.Protocol, new: ir.Protocol, *, closed: bool = False) -> None:
        self.closed = closed
        """Peers validate with closed bundles, which refuse whatever they do not know."""
        self.old = Side(old)
        self.new = Side(new)
        self.shapes = Shapes(self.old, self.new)
        self.operations = pair_operations(old.operations, new.operations)
        self.successors = find_successors(self.shapes, self.operations.pairs)
        self.predecessors = {after: before for before, after in self.successors.items()}
        self.matcher = Matcher(self.shapes, self.successors)
        self.strictness = Strictness(self.old.referenced, self.new.referenced)
        self.elements = Elements()
        self.dropped: list[Type] = []
        """Old types whose going is part of a reported change."""
        self.waiting: deque[Pair] = deque()
        self.visited: dict[tuple[str, str], list[Pair]] = {}
        self.unmodelled: dict[tuple[ir.Unmodelled, ir.Unmodelled], Pair] = {}
        self.entries: list[Pair] = []
        """The pairs that flows start from."""
        self._pairs: dict[Hashable, Pair] = {}
        self._readers: dict[tuple[Side, bool], Reader] = {}
        self._endpoints: dict[Endpoint, int] = {}
        self._changes: dict[Hashable, _Change] = {}

    def reader(self, side: Side, *, strict: bool = False) -> Reader:
        """One side, as it reads what the other sends."""
        if (side, strict) not in self._readers:
            sender = self.new if side is self.old else self.old
            self._readers[side, strict] = Reader(self.shapes, side, sender, strict=strict)
        return self._readers[side, strict]

    @cached_property
    def changed_calls(self) -> set[ir.Scalar]:
        """The names of methods, and the error codes, that only one side has."""
        return self.old.call_names ^ self.new.call_names

    # Pairs

    def entry(self, site: Site, *flows: Flow, endpoint: Endpoint | None = None) -> Pair:
        pair = Pair(site, flows=set(flows))
        if endpoint:
            pair.endpoints = 1 << self._endpoints.setdefault(endpoint, len(self._endpoints))
        self.entries.append(pair)
        return pair

    def link(
        self,
        parent: Pair,
        old: str,
        new: str,
        site: Site,
        *,
        tags: frozenset[str] = frozenset(),
        closed_keys: frozenset[str] = frozenset(),
        from_client: bool = True,
    ) -> None:
        """Note that `parent` holds this pair of declarations at `site`, and see it compared."""
        anchor = None
        if self.successors.get(old) != new:
            is_named = new in self.new.declared
            swapped = is_named and (new in self.predecessors or old in self.old.declared)
            anchor = parent.anchor or (site if swapped else None)
        key = (old, new, tags, closed_keys, anchor)
        if key not in self._pairs:
            home = site if anchor and len(site.path) < LONGEST_PATH else self.new.sites[new]
            pair = Pair(home, ir.Ref(old), ir.Ref(new), tags, closed_keys, anchor)
            self._pairs[key] = pair
            self.visited.setdefault((old, new), []).append(pair)
            self.waiting.append(pair)
        child = self._pairs[key]
        parent.children[child] = parent.children.get(child, False) or from_client

    def adopt(self, parent: Pair, old: ir.Struct | None, new: ir.Struct | None, site: Site) -> Pair:
        """A pair that the caller compares itself, as it knows better which field is which."""
        pair = Pair(site)
        parent.children[pair] = True
        if old and new:
            self.visited.setdefault((old.name, new.name), []).append(pair)
        return pair

    def counterparts(self, old: Type, new: Type) -> tuple[str, str] | None:
        """The first declaration behind `old` whose successor is behind `new`."""
        return self.successor_among(old, {each.name for each in self.new.chain(new)})

    def successor_among(self, old: Type, names: Container[str]) -> tuple[str, str] | None:
        """The first declaration behind `old` whose successor is one of `names`."""
        pairs = ((each.name, self.successors.get(each.name, "")) for each in self.old.chain(old))
        return next((pair for pair in pairs if pair[1] in names), None)

    # Findings

    def report(
        self,
        holders: Pair | Iterable[Pair],
        rule: Rule,
        site: Site,
        message: str,
        breaks: Iterable[Peer] | None = None,
        *,
        item: str = "",
    ) -> None:
        """Pairs that share a declaration say the same of it, and that is one finding."""
        key = (rule, site.name, message)
        change = self._changes.setdefault(key, _Change(rule, site, message, item))
        change.holders += [holders] if isinstance(holders, Pair) else holders
        if breaks is not None:
            change.breaks = {*breaks, *(change.breaks or ())}

    @property
    def broken_sites(self) -> set[str]:
        """The names of the sites that have a break so far."""
        changes = self._changes.values()
        broken = {each.site.name for each in changes if each.rule.impact is not Impact.COMPATIBLE}
        # The finding on an action or a nested union's member has another site than its union.
        return broken | {each.site.name for each in self.elements.members if not each.is_new}

    def findings(self) -> Iterator[Finding]:
        endpoints = list(self._endpoints)

        @cache
        def reached(bits: int) -> tuple[Endpoint, ...]:
            found = []
            while bits:
                lowest = bits & -bits
                found.append(endpoints[lowest.bit_length() - 1])
                bits ^= lowest
            return tuple(found)

        for each in self._changes.values():
            bits = 0
            for holder in each.holders:
                bits |= holder.endpoints
            breaks = each.breaks or victims(each.rule, flows_of(each.holders))
            yield Finding(
                each.rule, each.site, each.message, frozenset(breaks), reached(bits), each.item
            )


def victims(rule: Rule, flows: Iterable[Flow]) -> set[Peer]:
    """The peers whose old versions a change breaks, if what changed travels in these ways."""
    senders = {flow.sender for flow in flows}
    return {
        Hurts.NOBODY: set(),
        Hurts.SENDERS: senders,
        Hurts.READERS: {each.other for each in senders},
        Hurts.BOTH: set(Peer),
    }[rule.hurts]
