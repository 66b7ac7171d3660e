"""Flattens `$ref` and `allOf` into the list of things that must all hold of a value."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.frontends.json_schema.catalog import Catalog
from ahpgen.frontends.json_schema.keywords import CHOICES, STRUCTURE, TYPES
from ahpgen.frontends.json_schema.nodes import Node

MAX_CHAIN = 100
MAX_DEPTH = 60


class TooLarge(InputError):
    """A definition expands past a limit. Others are likely to, so reading stops."""


class Clause(NamedTuple):
    """A schema's own keywords, or with `choice` its `oneOf` or its `anyOf`."""

    node: Node
    choice: str = ""

    @property
    def only_type(self) -> bool:
        return not self.choice and STRUCTURE.isdisjoint(self.node.keywords)


@dataclass(frozen=True)
class Conjunction:
    clauses: tuple[Clause, ...] = ()
    """Bases come before what extends them."""
    nodes: tuple[Node, ...] = ()
    """Every schema that was passed on the way, in the same order."""

    @cached_property
    def key(self) -> frozenset[Clause]:
        return frozenset(self.clauses)

    @cached_property
    def plain(self) -> list[Node]:
        return [clause.node for clause in self.clauses if not clause.choice]

    @cached_property
    def types(self) -> list[str] | None:
        """The JSON types that every clause allows, or `None` if no clause says."""
        stated = [types for node in self.plain if (types := stated_types(node)) is not None]
        if not stated:
            return None
        allowed = [name for name in TYPES if all(allows(types, name) for types in stated)]
        written = dict.fromkeys(name for types in stated for name in types if name in allowed)
        return [name for name in written if name != "integer" or "number" not in allowed]

    def without(self, clause: Clause) -> "Conjunction":
        return Conjunction(tuple(each for each in self.clauses if each != clause), self.nodes)


def conjoin(parts: Iterable[Conjunction]) -> Conjunction:
    clauses: dict[Clause, None] = {}
    nodes: dict[Node, None] = {}
    for part in parts:
        clauses.update(dict.fromkeys(part.clauses))
        nodes.update(dict.fromkeys(part.nodes))
    return Conjunction(tuple(clauses), tuple(nodes))


def stated_types(node: Node) -> list[str] | None:
    if node.value is False or node.keywords.get("not") in (True, {}):
        return []
    types: str | list[str] | None = node.keywords.get("type")
    return [types] if isinstance(types, str) else types


def allows(types: list[str], name: str) -> bool:
    return name in types or (name == "integer" and "number" in types)


class Flattener:
    def __init__(self, catalog: Catalog) -> None:
        self._targets = catalog.targets
        self._done: dict[Node, Conjunction] = {}

    def flatten(self, node: Node, trail: tuple[Node, ...] = ()) -> Conjunction:
        if node in self._done:
            return self._done[node]
        if node in trail:
            raise _cycle(trail[trail.index(node) :], self._targets)
        if len(trail) > MAX_CHAIN:
            message = f"`$ref` and `allOf` are chained more than {MAX_CHAIN} deep"
            raise TooLarge(Diagnostic(message, trail[0].span(), "Shorten the chain."))
        bases = filter(None, (self._targets.get(node), *node.branches("allOf")))
        inherited = conjoin([self.flatten(base, (*trail, node)) for base in bases])
        own = [Clause(node, choice) for choice in CHOICES if choice in node.keywords]
        if stated_types(node) is not None or not STRUCTURE.isdisjoint(node.keywords):
            own.insert(0, Clause(node))
        whole = conjoin([inherited, Conjunction(tuple(own), (node,))])
        # A base may list its subtypes in a choice, which a subtype meets just by being itself.
        if len(whole.clauses) > 1:
            for clause in inherited.clauses:
                if any(self._targets.get(it) is node for it in clause.node.under(clause.choice)):
                    whole = whole.without(clause)
        self._done[node] = whole
        return whole


def _cycle(loop: tuple[Node, ...], targets: dict[Node, Node]) -> InputError:
    # Any way into the loop reports the same reference, so the loop is reported once.
    first = min((node for node in loop if node in targets), key=lambda node: str(node.span()))
    return InputError(
        Diagnostic(
            "this reference leads back to itself through `$ref` and `allOf` alone",
            first.span("$ref"),
            "A schema may refer to itself only from a property or an item.",
        )
    )
