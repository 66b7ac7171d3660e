"""Flattens `$ref` and `allOf` into the list of things that must all hold of a value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES, CONDITIONS, STRUCTURE, TYPES
from ahpgen.frontends.json_schema.resolve.nodes import Node

MAX_CHAIN = 100
MAX_DEPTH = 60


class TooLarge(InputError):
    """A definition expands past a limit. Others are likely to, so reading stops."""


class Clause(NamedTuple):
    """A schema's own keywords, or with `choice` its `oneOf`, its `anyOf` or its conditions."""

    node: Node
    choice: str = ""

    @property
    def only_type(self) -> bool:
        return not self.choice and not _has_structure(self.node)


@dataclass(slots=True, eq=False)
class Conjunction:
    clauses: tuple[Clause, ...] = ()
    """Bases come before what extends them."""
    nodes: tuple[Node, ...] = ()
    """Every schema that was passed on the way, in the same order."""
    conditions: tuple[Clause, ...] = ()
    key: frozenset[Clause] = field(init=False)
    plain: list[Node] = field(init=False)
    choices: list[Clause] = field(init=False)
    types: list[str] | None = field(init=False)
    """The JSON types that every clause allows, or `None` if no clause says."""

    def __post_init__(self) -> None:
        self.key = frozenset(self.clauses + self.conditions)
        self.plain = []
        self.choices = []
        stated = []
        for clause in self.clauses:
            if clause.choice:
                self.choices.append(clause)
                continue
            self.plain.append(clause.node)
            if (types := stated_types(clause.node)) is not None:
                stated.append(tuple(types))
        self.types = common_types(tuple(stated)) if stated else None

    def without(self, clause: Clause) -> "Conjunction":
        clauses = tuple(each for each in self.clauses if each != clause)
        return Conjunction(clauses, self.nodes, self.conditions)


@lru_cache(maxsize=256)
def common_types(stated: tuple[tuple[str, ...], ...]) -> list[str]:
    allowed = [name for name in TYPES if all(allows(types, name) for types in stated)]
    written = dict.fromkeys(name for types in stated for name in types if name in allowed)
    return [name for name in written if name != "integer" or "number" not in allowed]


def conjoin(parts: Iterable[Conjunction]) -> Conjunction:
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    clauses: list[Clause] = []
    nodes: list[Node] = []
    conditions: list[Clause] = []
    for part in parts:
        clauses += part.clauses
        nodes += part.nodes
        conditions += part.conditions
    return Conjunction(
        tuple(dict.fromkeys(clauses)), tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(conditions))
    )


def unevaluated_values(node: Node) -> Node | None:
    """The schema under `unevaluatedProperties`, if it describes values."""
    rule = node.single("unevaluatedProperties")
    return rule if rule and rule.raw and stated_types(rule) != [] else None


def _has_structure(node: Node) -> bool:
    if "unevaluatedProperties" in node.keywords and unevaluated_values(node):
        return True
    return not STRUCTURE.isdisjoint(node.keywords)


def stated_types(node: Node) -> list[str] | None:
    if node.value is False or ("not" in node.keywords and node.keywords["not"] in (True, {})):
        return []
    types: str | list[str] | None = node.keywords.get("type")
    return [types] if isinstance(types, str) else types


def allows(types: Sequence[str], name: str) -> bool:
    return name in types or (name == "integer" and "number" in types)


class Flattener:
    def __init__(self, catalog: Catalog) -> None:
        self._targets = catalog.targets
        self._done: dict[Node, Conjunction] = {}

    def flatten(self, node: Node, trail: tuple[Node, ...] = ()) -> Conjunction:
        if done := self._done.get(node):
            return done
        if node in trail:
            raise _cycle(trail[trail.index(node) :], self._targets)
        if len(trail) > MAX_CHAIN:
            message = f"`$ref` and `allOf` are chained more than {MAX_CHAIN} deep"
            raise TooLarge(Diagnostic(message, trail[0].span(), "Shorten the chain."))
        own = [Clause(node)] if stated_types(node) is not None or _has_structure(node) else []
        for choice in CHOICES:
            if choice in node.keywords:
                own.append(Clause(node, choice))
        is_conditional = not CONDITIONS.isdisjoint(node.keywords) and any(node.outcomes())
        conditions = (Clause(node, "if"),) if is_conditional else ()
        if node not in self._targets and "allOf" not in node.keywords:
            whole = Conjunction(tuple(own), (node,), conditions)
        else:
            bases = filter(None, (self._targets.get(node), *node.branches("allOf")))
            inherited = conjoin([self.flatten(base, (*trail, node)) for base in bases])
            whole = Conjunction(
                (*inherited.clauses, *own),
                (*inherited.nodes, node),
                inherited.conditions + conditions,
            )
            # A base may list its subtypes in a choice, which a subtype meets just by being itself.
            for clause in inherited.choices if len(whole.clauses) > 1 else ():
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
