"""`if`, `then` and `else`: the cases that they make of a tag, and the fields that they declare."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ahpgen.draft import TagRule
from ahpgen.frontends.json_schema.merge.conjunctions import Clause, Conjunction, conjoin
from ahpgen.frontends.json_schema.merge.tag_tests import Tag, TagTests, Unlisted, tag_rule
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import synthesize

_Outcome = tuple[tuple[Node, ...], frozenset[Clause]]


class Case(NamedTuple):
    """Some values of a tag, and all that holds of an object that has one of them."""

    rule: TagRule
    given: Conjunction
    """The object with its tag fixed, and without its conditions."""
    branches: tuple[Node, ...]
    """The `then` and `else` schemas that apply."""
    decided: frozenset[Clause]


class Conditions:
    def __init__(self, flatten: Callable[[Node], Conjunction], tests: TagTests) -> None:
        self._flatten = flatten
        self._tests = tests
        self._pins: set[Node] = set()

    def cases(self, whole: Conjunction) -> list[Case]:
        """An object split by the key that most conditions test, or nothing if there is none."""
        if not self._pins.isdisjoint(whole.plain):
            return []  # A case is not split again, since a second key would multiply the classes.
        tests = [node.single("if") for node in self._reached(whole) if "if" in node.keywords]
        compared = [pair for test in tests if test for pair in self._tests.compared(test)]
        present = {name for node in whole.plain for name in node.keywords.get("required", ())}
        for key, _ in Counter(key for key, _ in compared).most_common():
            tested = [*dict.fromkeys(value for name, value in compared if name == key)]
            if key not in present and set(tested) <= {"true", "false"}:
                continue  # An optional flag is no tag.
            listed = self._tests.listed(self._tests.field(whole, key))
            tags: list[Tag] = [*tested, Unlisted.OTHER] if listed is None else [*listed]
            if self._tests.field(whole, key).types == ["boolean"] and listed is None:
                tags = ["true", "false"]
            tags += [Unlisted.ABSENT] * (key not in present)
            groups: dict[_Outcome, list[Tag]] = {}
            for tag in tags:
                groups.setdefault(self._given(whole, key, tag, present), []).append(tag)
            if len(groups) > 1:
                return [self._case(whole, key, own, tags, each) for each, own in groups.items()]
        return []

    def _given(self, whole: Conjunction, key: str, tag: Tag, present: set[str]) -> _Outcome:
        branches, decided = [], set()
        conditions = list(whole.conditions)
        for clause in conditions:
            test = clause.node.single("if")
            verdict = self._tests.holds(test, key, tag, present) if test else None
            if verdict is not None:
                decided.add(clause)
                if branch := clause.node.single("then" if verdict else "else"):
                    branches.append(branch)
                    conditions += (
                        it for it in self._flatten(branch).conditions if it not in conditions
                    )
        return tuple(branches), frozenset(decided)

    def _case(
        self, whole: Conjunction, key: str, own: list[Tag], tags: list[Tag], outcome: _Outcome
    ) -> Case:
        rule = tag_rule(key, own)
        field: dict[str, object] = {}
        if Unlisted.OTHER in own:
            rule = tag_rule(key, (tag for tag in tags if tag not in own), excludes=True)
        elif len(own) == len(rule.values) == 1:
            field = {"const": rule.values[0].value}
        required = [] if Unlisted.ABSENT in own else [key]
        keywords = {"type": "object", "properties": {key: field}, "required": required}
        pin = synthesize(whole.conditions[0].node, keywords)
        self._pins.add(pin)
        return Case(rule, conjoin([self._flatten(pin), Conjunction(whole.clauses)]), *outcome)

    def always_decided(self, whole: Conjunction, cases: list[Case]) -> set[Clause]:
        """The conditions that the tag decides in every case that meets them."""
        undecided = {
            each
            for case in cases
            for part in (whole, *map(self._flatten, case.branches))
            for each in part.conditions
            if each not in case.decided
        }
        return {each for case in cases for each in case.decided} - undecided

    def declare_either_way(self, whole: Conjunction, name: str) -> bool:
        """Whether both the `then` and the `else` of some condition declare a property."""
        return any(
            all(
                branch and self._tests.field(self._flatten(branch), name).nodes
                for branch in map(clause.node.single, ("then", "else"))
            )
            for clause in whole.conditions
        )

    def fields(self, whole: Conjunction) -> dict[str, list[Node]]:
        """The properties that are declared only under a condition."""
        found: dict[str, list[Node]] = {}
        for node in self._reached(whole):
            for name, child in node.table("properties").items() if node not in whole.plain else ():
                if child.value is not False:
                    found.setdefault(name, []).append(child)
        return found

    def _reached(self, whole: Conjunction) -> Iterator[Node]:
        """The schemas that hold the conditions, and those that some outcome brings in."""
        waiting = [clause.node for clause in whole.conditions]
        seen = set(waiting)
        for node in waiting:
            yield node
            inner = list(node.outcomes())
            if node not in whole.plain:
                inner += (*node.branches("anyOf"), *node.branches("oneOf"))
            for each in (found for branch in inner for found in self._flatten(branch).nodes):
                if each not in seen:
                    seen.add(each)
                    waiting.append(each)
