"""What a schema says about an object of which only one key's value is known."""

import json
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial
from typing import TypeAlias

from ahpgen.draft import Exact, TagRule
from ahpgen.frontends.json_schema.lower.values import identity, type_name, value_lists
from ahpgen.frontends.json_schema.merge.conjunctions import (
    Clause,
    Conjunction,
    allows,
    conjoin,
    stated_types,
)
from ahpgen.frontends.json_schema.resolve.keywords import ASSERTIONS, CHOICES
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.graphs import closure


class Unlisted(Enum):
    ABSENT = auto()
    OTHER = auto()
    """A value that no schema lists."""


Tag: TypeAlias = str | Unlisted
"""A value as JSON text, which keeps `true` and `1` apart."""
Verdict: TypeAlias = bool | None
"""`None` where it depends on more than the tag."""


class TagTests:
    def __init__(self, flatten: Callable[[Node], Conjunction]) -> None:
        self._flatten = flatten
        self._open: set[Node] = set()
        self._chosen: dict[Clause, list[str] | None] = {}

    def field(self, whole: Conjunction, key: str) -> Conjunction:
        """All that is said of one property."""
        return conjoin(
            self._flatten(node.child("properties").child(key))
            for node in whole.plain
            if key in node.keywords.get("properties", ())
        )

    def listed(self, field: Conjunction) -> list[str] | None:
        """The values that a property may have, or `None` if it does not list them."""
        lists = [list(map(identity, each)) for node in field.plain for each in value_lists(node)]
        lists += (found for each in field.choices if (found := self._choosable(each)) is not None)
        if field.types == ["null"]:
            return ["null"]
        if not lists:
            return None
        common = set(lists[0]).intersection(*lists[1:])
        return [value for value in dict.fromkeys(lists[0]) if value in common]

    def _choosable(self, choice: Clause) -> list[str] | None:
        if choice not in self._chosen:
            self._chosen[choice] = None  # A choice that holds itself is refused later.
            found = [self.listed(self._flatten(it)) for it in choice.node.branches(choice.choice)]
            if None not in found:
                self._chosen[choice] = [value for each in found for value in each or ()]
        return self._chosen[choice]

    def compared(self, test: Node) -> list[tuple[str, str]]:
        """Each key that a test compares with a constant, and that constant."""
        found = []
        parts = list(self._flatten(test).nodes)
        for node in parts:
            for key, child in node.table("properties").items():
                for each in filter(None, (child, child.single("not"))):
                    values = self.listed(self._flatten(each)) or ()
                    found += [(key, value) for value in values]
            for inner in filter(
                None, (node.single("not"), *node.under("anyOf"), *node.under("oneOf"))
            ):
                parts += [each for each in self._flatten(inner).nodes if each not in parts]
        return found

    def named_values(self, test: Node) -> set[str]:
        """Every value that a test lists, at any depth."""

        def inside(node: Node) -> list[Node]:
            return [*self._flatten(node).nodes, *node.subschemas(), *node.other_subschemas()]

        lists = (each for node in closure([test], inside) for each in value_lists(node))
        return {identity(value) for each in lists for value in each}

    def exclusions(self, member: Node) -> tuple[TagRule, ...]:
        """The tags that a member of a union turns away with `not`."""
        if not any(map(_negates, self._flatten(member).nodes)):
            return ()
        refused: dict[str, list[str]] = {}
        for key, value in dict.fromkeys(self.compared(member)):
            if self.holds(member, key, value) is False:
                refused.setdefault(key, []).append(value)
        return tuple(tag_rule(key, values, excludes=True) for key, values in refused.items())

    def only_excluding(self, member: Node, key: str) -> Iterator[Node]:
        """The parts of a member whose `not` only excludes values of this key."""
        for node in self._flatten(member).nodes:
            if (test := node.single("not")) and self._is_just(test, key):
                yield node
            for field in (each for each in node.under("properties") if each.path[-1] == key):
                if (test := field.single("not")) and self.listed(self._flatten(test)) is not None:
                    yield field

    def _is_just(self, test: Node, key: str) -> bool:
        """Whether a test passes for the tags that it names, and for nothing else."""
        return all(self.holds(test, key, tag) is False for tag in Unlisted) and all(
            name == key and self.holds(test, key, tag) for name, tag in self.compared(test)
        )

    def holds(self, test: Node, key: str, tag: Tag, present: Iterable[str] = ()) -> Verdict:
        """Whether an object with this tag passes. It is known to have the `present` keys."""

        def verdicts(node: Node, keyword: str) -> Iterator[Verdict]:
            if keyword == "type":
                yield "object" in (stated_types(node) or ())
            elif keyword == "required":
                for name in node.keywords[keyword]:
                    yield tag is not Unlisted.ABSENT if name == key else name in present or None
            elif keyword == "properties":
                for name, child in node.table(keyword).items():
                    if name != key:
                        yield self._judge(child, lambda *_: iter([None])) or None
                    elif tag is not Unlisted.ABSENT:
                        yield self._judge(child, partial(_value_verdicts, tag))
            else:
                yield None

        return self._judge(test, verdicts)

    def _judge(self, test: Node, verdicts: Callable[[Node, str], Iterator[Verdict]]) -> Verdict:
        """Combine the verdicts of single keywords through `allOf`, `not` and the choices."""
        if test in self._open:
            return None
        self._open.add(test)
        found: list[Verdict] = []
        for node in self._flatten(test).nodes:
            found.append(node.value is not False)
            for keyword in ASSERTIONS.intersection(node.keywords):
                if keyword == "not":
                    inner = self._judge(node.child(keyword), verdicts)
                    found.append(None if inner is None else not inner)
                elif keyword in CHOICES:
                    each = [self._judge(branch, verdicts) for branch in node.under(keyword)]
                    passes = each.count(True) == 1 if keyword == "oneOf" else any(each)
                    is_known = None not in each or (keyword == "anyOf" and passes)
                    found.append(passes if is_known else None)
                else:
                    found += verdicts(node, keyword)
        self._open.remove(test)
        return False if False in found else None if None in found else True


def tag_rule(key: str, tags: Iterable[Tag], *, excludes: bool = False) -> TagRule:
    values = (json.loads(tag) for tag in tags if isinstance(tag, str))
    scalars = (Exact(value) for value in values if isinstance(value, str | int | float))
    return TagRule(key, tuple(scalars), excludes)


def _negates(node: Node) -> bool:
    fields = node.keywords.get("properties", {}).values()
    return "not" in node.keywords or any(isinstance(it, dict) and "not" in it for it in fields)


def _value_verdicts(tag: Tag, node: Node, keyword: str) -> Iterator[Verdict]:
    if keyword in ("const", "enum"):
        yield from (tag in [*map(identity, values)] for values in value_lists(node))
    elif keyword == "type" and isinstance(tag, str):
        yield allows(stated_types(node) or [], type_name(json.loads(tag)))
    else:
        yield None
