"""Applies a JSON Schema, as its author wrote it, to a value.

It stands on the front end's nodes, so `validate` and `generate` resolve references alike and every
keyword knows its place. A schema becomes a list of steps when a value first reaches it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from ahpgen.diagnostics import Report, Span
from ahpgen.frontends.json_schema.resolve.dynamic import DynamicScopes
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES, REFERENCES
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.references import Library, Unresolved
from ahpgen.graphs import closure
from ahpgen.patterns import PatternError, compile_pattern
from ahpgen.validation.assertions import ASSERTIONS
from ahpgen.validation.branches import likeliest
from ahpgen.validation.dialects import in_force, malformed
from ahpgen.validation.problems import (
    Missing,
    Problem,
    below,
    is_refusal,
    unchecked,
    unknown_key,
)

_Evaluated: TypeAlias = set[str | int]
"""The keys or indexes that a schema has looked at, which `unevaluatedProperties` then skips."""
_Step: TypeAlias = Callable[[Any, _Evaluated], list[Problem]]
_Outcome: TypeAlias = tuple[list[Problem], _Evaluated]

_CIRCLE = "the references in this schema go round in a circle"


@dataclass(frozen=True)
class Allowances:
    """Where a verdict departs from the schema's letter."""

    dropped_references: tuple[str, ...] = ()
    waived_flag: str = ""
    """`readOnly` or `writeOnly`. A property that has it is not required."""
    newer_peers: bool = False
    """An unknown key passes, and so does an unknown value of an enum that has a name."""


@dataclass
class _Plan:
    steps: list[_Step] = field(default_factory=list)
    last: list[tuple[str, Node]] = field(default_factory=list)
    """The `unevaluated` keywords, which wait for all the others."""
    is_secret: bool = False


class Evaluator:
    def __init__(self, library: Library, report: Report, allowances: Allowances) -> None:
        self.secret_keys: set[str] = set()
        """The keys met so far whose schema marks them as secret."""
        self._library = library
        self._report = report
        self._allowances = allowances
        self._scopes = DynamicScopes(library)
        self._plans: dict[Node, _Plan] = {}
        self._outcomes: dict[tuple[Node, int], _Outcome] = {}
        # Allowing more inside a test, such as `not` or `if`, would refuse more.
        self._tester = self
        if allowances.newer_peers:
            self._tester = Evaluator(library, report, Allowances(allowances.dropped_references))

    def problems(self, schema: Node, value: Any) -> list[Problem]:
        try:
            return self._apply(schema, value)[0]
        except RecursionError:
            return [unchecked("these references nest too deeply", schema.span(), value)]
        finally:
            self._outcomes.clear()
            self._tester._outcomes.clear()

    def _apply(self, node: Node, value: Any) -> _Outcome:
        plan = self._plans.get(node) or self._plan(node)
        problems: list[Problem] = []
        evaluated: _Evaluated = set()
        for step in plan.steps:
            problems += step(value, evaluated)
        # A part that fails evaluates nothing, so its keys would be reported a second time.
        for keyword, rest in () if problems else plan.last:
            if keyword == "unevaluatedItems" and type(value) is list:
                problems += self._other_items(rest, range(len(value)), value, evaluated)
            elif keyword == "unevaluatedProperties" and type(value) is dict:
                others = [key for key in value if key not in evaluated]
                problems += self._other_keys(node, rest, others, value, evaluated)
        if plan.is_secret:
            problems = [each._replace(is_secret=True) for each in problems]
        return problems, evaluated

    def _plan(self, node: Node) -> _Plan:
        plan = _Plan(is_secret=_is_secret(node))
        keywords = in_force(node, self._report)
        if node.value is False:
            plan.steps.append(lambda value, _: [Problem("never", None, value)])
        for message, span in malformed(node, keywords):
            plan.steps.append(partial(_no_verdict, message, span))
        for keyword in keywords if not plan.steps else ():
            if keyword in ("unevaluatedItems", "unevaluatedProperties"):
                plan.last.append((keyword, node.child(keyword)))
            elif step := self._step(node, keyword, keywords):
                is_lifted = node.is_nullable and node.file.format and keyword != "enum"
                plan.steps.append(partial(_unless_null, step) if is_lifted else step)
        self._plans[node] = plan
        return plan

    def _step(self, node: Node, keyword: str, keywords: dict[str, Any]) -> _Step | None:
        if keyword == "enum" and self._allowances.newer_peers and node.is_definition:
            listed = ASSERTIONS[keyword](node, keywords[keyword])
            return lambda value, _: [] if type(value) is str else listed(value)
        if keyword in ASSERTIONS:
            check = ASSERTIONS[keyword](node, keywords[keyword])
            return lambda value, _: check(value)
        if keyword in REFERENCES:
            return self._reference(node, keyword)
        if keyword in CHOICES:
            return partial(self._choice, keyword, node.under(keyword))
        match keyword:
            case "allOf":
                return partial(self._all_of, node.under(keyword))
            case "not":
                return partial(self._not, node.child(keyword))
            case "if":
                return partial(self._condition, node)
            case "required":
                return _for(dict, partial(self._required, node, self._needed_keys(node)))
            case "properties":
                table = node.table(keyword)
                self.secret_keys.update(key for key, each in table.items() if _is_secret(each))
                return _for(dict, partial(self._properties, table))
            case "patternProperties":
                return _for(dict, partial(self._pattern_properties, node.table(keyword)))
            case "additionalProperties":
                return _for(dict, partial(self._additional_properties, node))
            case "propertyNames":
                return _for(dict, partial(self._property_names, node.child(keyword)))
            case "dependencies" | "dependentRequired" | "dependentSchemas":
                return _for(dict, partial(self._dependencies, node.table(keyword)))
            case "prefixItems":
                return _for(list, partial(self._items, node.under(keyword), None))
            case "items":
                return _for(list, self._items_step(node, keywords))
            case "contains":
                return _for(list, partial(self._contains, node, keywords))
        return None

    # Schemas for the value itself

    def _reference(self, node: Node, keyword: str) -> _Step | None:
        reference = node.keywords[keyword]
        if reference in self._allowances.dropped_references:
            return None
        try:
            target = self._scopes.target(node, keyword, self._library.resolve(node, reference))
        except Unresolved as reason:
            message = f"cannot resolve the reference `{reference}`: {reason}"
            return partial(_no_verdict, message, node.span(keyword))
        return partial(self._follow, target)

    def _follow(self, target: Node, value: Any, evaluated: _Evaluated) -> list[Problem]:
        # Without the memory, a recursive choice of look-alike branches takes exponential time.
        key = target, id(value)
        if key not in self._outcomes:
            # This stands only if the way from here leads back with the same value.
            self._outcomes[key] = [unchecked(_CIRCLE, target.span(), value)], set()
            self._outcomes[key] = self._apply(target, value)
        problems, seen = self._outcomes[key]
        evaluated |= seen
        return problems

    def _all_of(self, parts: list[Node], value: Any, evaluated: _Evaluated) -> list[Problem]:
        problems = []
        for part in parts:
            found, seen = self._apply(part, value)
            problems += found
            evaluated |= seen
        return problems

    def _choice(
        self, keyword: str, branches: list[Node], value: Any, evaluated: _Evaluated
    ) -> list[Problem]:
        outcomes = {branch: self._apply(branch, value) for branch in branches}
        fitting = [branch for branch, (problems, _) in outcomes.items() if not problems]
        undecided = [found for found, _ in outcomes.values() if found and not is_refusal(found)]
        for branch in fitting:
            evaluated |= outcomes[branch][1]
        if keyword == "anyOf" and fitting:
            return []
        if len(fitting) > 1 and sum(not self._test(each, value) for each in fitting) > 1:
            return [Problem("oneOf", None, value)]
        if undecided:
            return undecided[0]
        if fitting:
            return []
        return likeliest([problems for problems, _ in outcomes.values()], value)

    def _test(self, node: Node, value: Any) -> list[Problem]:
        return self._tester._apply(node, value)[0]

    def _not(self, refused: Node, value: Any, _: _Evaluated) -> list[Problem]:
        if problems := self._test(refused, value):
            return [] if is_refusal(problems) else problems
        if refused.value in ({}, True):
            return [Problem("never", None, value)]
        keys = refused.keywords.get("required")
        if keys and len(refused.raw) == 1 and type(value) is dict and keys[-1] in value:
            return [Problem("forbidden key", keys[:-1], value[keys[-1]], (keys[-1],), at_key=True)]
        return [Problem("not", refused.value, value)]

    def _condition(self, node: Node, value: Any, evaluated: _Evaluated) -> list[Problem]:
        problems, seen = self._tester._apply(node.child("if"), value)
        if not problems:
            evaluated |= seen
        elif not is_refusal(problems):
            return problems
        outcome = node.single("else" if problems else "then")
        return self._all_of([outcome], value, evaluated) if outcome else []

    # Objects

    def _needed_keys(self, node: Node) -> list[str]:
        required: list[str] = node.keywords["required"]
        if not (flag := self._allowances.waived_flag):
            return required
        whole = node
        while owner := whole.all_of_owner:
            whole = owner
        waived = {
            key
            for part in self._parts(whole)
            for key, schema in part.table("properties").items()
            if key in required and any(each.raw.get(flag) is True for each in self._parts(schema))
        }
        return [key for key in required if key not in waived]

    def _parts(self, node: Node) -> Iterable[Node]:
        """A schema, and those that it takes in through `allOf` and `$ref`."""

        def taken_in(each: Node) -> Iterator[Node]:
            yield from each.under("allOf")
            try:
                if "$ref" in each.keywords:
                    yield self._library.resolve(each, each.keywords["$ref"])
            except Unresolved:
                return  # It is reported if a value leads there.

        return closure([node], taken_in)

    def _required(
        self, node: Node, keys: list[str], value: dict[str, Any], _: _Evaluated
    ) -> list[Problem]:
        missing = [key for key in keys if key not in value]
        if not missing:
            return []
        declared = node.keywords.get("properties", {})
        are_declared = all(key in declared for key in missing)
        return [Problem("required", Missing(missing, declared if are_declared else None), value)]

    def _properties(
        self, table: dict[str, Node], value: dict[str, Any], evaluated: _Evaluated
    ) -> list[Problem]:
        problems = []
        for key, item in value.items():
            if key in table:
                evaluated.add(key)
                if found := self._apply(table[key], item)[0]:
                    problems += below(key, found)
        return problems

    def _pattern_properties(
        self, table: dict[str, Node], value: dict[str, Any], evaluated: _Evaluated
    ) -> list[Problem]:
        problems = []
        for pattern, schema in table.items() if value else ():
            try:
                keys = filter(compile_pattern(pattern).search, value)
            except PatternError as error:
                problems.append(unchecked(str(error), schema.span(key=True), value))
            else:
                problems += self._properties(dict.fromkeys(keys, schema), value, evaluated)
        return problems

    def _additional_properties(
        self, node: Node, value: dict[str, Any], evaluated: _Evaluated
    ) -> list[Problem]:
        declared = node.keywords.get("properties", ())
        others = [key for key in value if key not in declared]
        for pattern in node.keywords.get("patternProperties", ()):
            try:
                others = [key for key in others if not compile_pattern(pattern).search(key)]
            except PatternError:
                return []  # `patternProperties` reports it.
        return self._other_keys(node, node.child("additionalProperties"), others, value, evaluated)

    def _other_keys(
        self, owner: Node, rest: Node, keys: list[str], value: dict[str, Any], evaluated: _Evaluated
    ) -> list[Problem]:
        if rest.value is not False:
            return self._properties(dict.fromkeys(keys, rest), value, evaluated)
        if self._allowances.newer_peers:
            return []
        return [unknown_key(key, value, owner.keywords.get("properties", ())) for key in keys]

    def _property_names(self, names: Node, value: dict[str, Any], _: _Evaluated) -> list[Problem]:
        return [
            problem._replace(path=(key,), at_key=True)
            for key in value
            for problem in self._apply(names, key)[0]
        ]

    def _dependencies(
        self, table: dict[str, Node], value: dict[str, Any], evaluated: _Evaluated
    ) -> list[Problem]:
        problems = []
        for key in filter(value.__contains__, table):
            rule = table[key].value
            if not isinstance(rule, str | list):
                problems += self._all_of([table[key]], value, evaluated)
                continue
            needed = [rule] if isinstance(rule, str) else rule
            if missing := [each for each in needed if each not in value]:
                problem = Problem("dependentRequired", missing, value[key], (key,), at_key=True)
                problems.append(problem)
        return problems

    # Arrays

    def _items_step(self, node: Node, keywords: dict[str, Any]) -> _Step:
        if isinstance(keywords["items"], list):
            return partial(self._items, node.under("items"), node.single("additionalItems"))
        start = len(keywords.get("prefixItems", ()))
        rest = node.child("items")
        return partial(self._later_items, start, rest)

    def _items(
        self, positions: list[Node], rest: Node | None, value: list[Any], evaluated: _Evaluated
    ) -> list[Problem]:
        problems = []
        for index, (schema, item) in enumerate(zip(positions, value, strict=False)):
            evaluated.add(index)
            problems += below(index, self._apply(schema, item)[0])
        if rest:
            problems += self._later_items(len(positions), rest, value, evaluated)
        return problems

    def _later_items(
        self, start: int, rest: Node, value: list[Any], evaluated: _Evaluated
    ) -> list[Problem]:
        if rest.value is False and len(value) > start:
            return [Problem("maxItems", start, value)]
        later = range(start, len(value))
        evaluated.update(later)
        return self._other_items(rest, later, value, set())

    def _other_items(
        self, rest: Node, indexes: range, value: list[Any], evaluated: _Evaluated
    ) -> list[Problem]:
        problems = []
        for index in indexes:
            if index not in evaluated and (found := self._apply(rest, value[index])[0]):
                problems += below(index, found)
        evaluated.update(indexes)
        return problems

    def _contains(
        self, node: Node, keywords: dict[str, Any], value: list[Any], evaluated: _Evaluated
    ) -> list[Problem]:
        matching = 0
        for index, item in enumerate(value):
            problems = self._test(node.child("contains"), item)
            if not problems:
                matching += 1
                evaluated.add(index)
            elif not is_refusal(problems):
                return below(index, problems)
        least = keywords.get("minContains", 1)
        if matching < least and not matching:
            return [Problem("contains", keywords["contains"], value)]
        if matching < least:
            return [Problem("minContains", int(least), value)]
        if matching > keywords.get("maxContains", matching):
            return [Problem("maxContains", int(keywords["maxContains"]), value)]
        return []


def _for(kind: type, step: _Step) -> _Step:
    """A keyword for objects or for arrays lets every other value pass."""
    return lambda value, evaluated: step(value, evaluated) if type(value) is kind else []


def _unless_null(step: _Step, value: Any, evaluated: _Evaluated) -> list[Problem]:
    return [] if value is None else step(value, evaluated)


def _no_verdict(reason: str, span: Span, value: Any, _: _Evaluated) -> list[Problem]:
    return [unchecked(reason, span, value)]


def _is_secret(schema: Node) -> bool:
    is_marked = schema.raw.get("x-sensitive") is True or schema.raw.get("writeOnly") is True
    return is_marked or schema.raw.get("format") == "password"
