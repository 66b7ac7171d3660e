"""Whether one value could fit several branches of a choice."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ahpgen.frontends.json_schema.merge.conjunctions import Conjunction
from ahpgen.frontends.json_schema.merge.tag_tests import TagTests
from ahpgen.frontends.json_schema.resolve.keywords import ARRAY_KEYWORDS, OBJECT_KEYWORDS
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Kind, kind_of

_EVERY_KIND = frozenset(Kind)
_WORDS = ("title", "description", "default", "examples", "$comment")


class Overlaps:
    def __init__(self, flatten: Callable[[Node], Conjunction]) -> None:
        self._flatten = flatten
        self._tests = TagTests(flatten)
        self._kinds: dict[Node, frozenset[Kind]] = {}

    def kinds(self, node: Node) -> frozenset[Kind]:
        """The types of JSON value that a schema's shape may take."""
        if node not in self._kinds:
            self._kinds[node] = kinds = _EVERY_KIND  # A choice that holds itself is refused later.
            whole = self._flatten(node)
            if whole.types is not None:
                kinds = frozenset(Kind("number" if it == "integer" else it) for it in whole.types)
            elif is_untyped(whole):
                kinds = _described_kinds(whole)
            if (values := _listed(whole)) is not None:
                kinds &= set(map(_kind, values))
            for clause in whole.choices:
                kinds &= set().union(*map(self.kinds, clause.node.branches(clause.choice)))
            if any(each.is_nullable for each in whole.nodes):
                kinds |= {Kind.NULL}
            self._kinds[node] = kinds
        return self._kinds[node]

    def shared_kinds(self, branches: Sequence[Node]) -> set[Kind]:
        counts = Counter(kind for branch in branches for kind in self.kinds(branch))
        return {kind for kind, count in counts.items() if count > 1}

    def may_overlap(self, choice: Node, branches: Sequence[Node]) -> bool:
        """False only when types, listed values or a required tag keep the branches apart."""
        wholes = [self._flatten(branch) for branch in branches]
        if len(wholes) > 1 and not self._flatten(choice).types and any(map(is_untyped, wholes)):
            return True
        for kind in self.shared_kinds(branches):
            rivals = [self._flatten(each) for each in branches if kind in self.kinds(each)]
            if not _are_distinct(rivals) and not (kind is Kind.OBJECT and self._have_tag(rivals)):
                return True
        return False

    def takes_unlisted_values(self, branches: Sequence[Node]) -> bool:
        """Whether a plain string or number stands beside a list of them."""
        plain: set[Kind] = set()
        listing: set[Kind] = set()
        for branch in branches:
            whole = self._flatten(branch)
            is_plain = not whole.choices and _listed(whole) is None
            (plain if is_plain else listing).update(self.kinds(branch))
        return bool(plain & listing & {Kind.STRING, Kind.NUMBER})

    def _have_tag(self, rivals: list[Conjunction]) -> bool:
        required = [
            {key for node in whole.plain for key in node.keywords.get("required", ())}
            for whole in rivals
        ]
        return any(
            _are_distinct([self._tests.field(whole, key) for whole in rivals])
            for key in set.intersection(*required)
        )


def repeated(branches: Sequence[Node]) -> Iterator[Node]:
    """The branches that say just what an earlier one does, which a `oneOf` then refuses."""
    seen = set()
    for branch in branches:
        keywords = {key: it for key, it in branch.keywords.items() if key not in _WORDS}
        if (text := json.dumps(keywords, sort_keys=True)) in seen:
            yield branch
        seen.add(text)


def is_untyped(whole: Conjunction) -> bool:
    """Whether only the keywords that it uses say what type a schema is about."""
    return (
        whole.types is None
        and len(whole.plain) == len(whole.clauses)
        and _listed(whole) is None
        and bool(_described_kinds(whole))
    )


def _described_kinds(whole: Conjunction) -> frozenset[Kind]:
    return frozenset(
        kind
        for kind, keywords in ((Kind.OBJECT, OBJECT_KEYWORDS), (Kind.ARRAY, ARRAY_KEYWORDS))
        if any(not keywords.isdisjoint(node.keywords) for node in whole.plain)
    )


def _listed(whole: Conjunction) -> list[Any] | None:
    """The shortest list that holds all its values."""
    lists = [node.keywords["enum"] for node in whole.plain if "enum" in node.keywords]
    lists += [[node.keywords["const"]] for node in whole.plain if "const" in node.keywords]
    return min(lists, key=len, default=None)


def _are_distinct(rivals: list[Conjunction]) -> bool:
    lists = [_listed(whole) for whole in rivals]
    values = [json.dumps(value) for each in lists for value in each or ()]
    return None not in lists and len(set(values)) == len(values)


def _kind(value: Any) -> Kind:
    if isinstance(value, dict | list):
        return Kind.OBJECT if isinstance(value, dict) else Kind.ARRAY
    return Kind.NULL if value is None else kind_of(value)
