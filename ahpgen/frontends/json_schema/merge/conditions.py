"""`if`, `then` and `else`: the cases that they make of a tag, and the fields that they declare."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ahpgen.draft import TagRule
from ahpgen.frontends.json_schema.lower.values import type_name
from ahpgen.frontends.json_schema.merge.conjunctions import Clause, Conjunction, conjoin
from ahpgen.frontends.json_schema.merge.tag_tests import Tag, TagTests, Unlisted, Verdict, tag_rule
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import synthesize

_Outcome = tuple[tuple[Node, ...], frozenset[Clause]]
_UNNAMED = {"string": ' ""', "integer": " 0"}
"""Tags that equal none in a schema, since those are written with no space before them."""


class Case(NamedTuple):
    """Some values of a tag, and all that holds of an object that has one of them."""

    rule: TagRule
    given: Conjunction
    """The object with its tag fixed, and without its conditions."""
    branches: tuple[Node, ...]
    """The `then` and `else` schemas that apply."""
    undecided: frozenset[Clause]
    """The conditions that depend on more than the tag."""


class _Index:
    """Finds the few conditions that matter to a tag, since a schema may have thousands."""

    def __init__(
        self,
        conditions: Sequence[Clause],
        verdict: Callable[[Clause, Tag], Verdict],
        tests: TagTests,
    ) -> None:
        self.verdict = verdict
        self._conditions = conditions
        self._naming: dict[Tag, list[int]] = defaultdict(list)
        for place, clause in enumerate(conditions):
            test = clause.node.single("if")
            for value in tests.named_values(test) if test else ():
                self._naming[value].append(place)
        self._general: dict[str, list[int]] = {}

    def relevant(self, tag: Tag) -> list[Clause]:
        """Every other condition is decided, and has no branch for this tag."""
        if isinstance(tag, Unlisted):
            return list(self._conditions)
        kind = type_name(json.loads(tag))
        if kind not in _UNNAMED:
            return list(self._conditions)
        if kind not in self._general:
            # A test treats all the values of one type alike, but for those that it names.
            self._general[kind] = [
                place
                for place, clause in enumerate(self._conditions)
                if (verdict := self.verdict(clause, _UNNAMED[kind])) is None
                or _branch(clause, verdict)
            ]
        places = sorted({*self._general[kind], *self._naming[tag]})
        return [self._conditions[place] for place in places]


def _branch(condition: Clause, verdict: bool) -> Node | None:
    return condition.node.single("then" if verdict else "else")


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
            if key not in present:
                tags.append(Unlisted.ABSENT)
            index = _Index(whole.conditions, partial(self._verdict, key, present), self._tests)
            groups: dict[_Outcome, list[Tag]] = {}
            for tag in tags:
                groups.setdefault(self._outcome(index, tag), []).append(tag)
            if len(groups) > 1:
                return [self._case(whole, key, own, tags, each) for each, own in groups.items()]
        return []

    def _verdict(self, key: str, present: set[str], condition: Clause, tag: Tag) -> Verdict:
        test = condition.node.single("if")
        return self._tests.holds(test, key, tag, present) if test else None

    def _outcome(self, index: _Index, tag: Tag) -> _Outcome:
        branches = []
        undecided = set()
        conditions = index.relevant(tag)
        met = set(conditions)
        for clause in conditions:  # It grows by those of the branches that apply.
            if (verdict := index.verdict(clause, tag)) is None:
                undecided.add(clause)
            elif branch := _branch(clause, verdict):
                branches.append(branch)
                conditions += (it for it in self._flatten(branch).conditions if it not in met)
                met.update(self._flatten(branch).conditions)
        return tuple(branches), frozenset(undecided)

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
        branches = (self._flatten(each) for case in cases for each in case.branches)
        met = {each for part in (whole, *branches) for each in part.conditions}
        return met.difference(*(case.undecided for case in cases))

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
