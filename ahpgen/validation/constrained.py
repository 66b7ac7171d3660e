"""Applies the IR's constraints, as small JSON Schemas, on top of a type's own check."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ahpgen import ir
from ahpgen.constraints.rules import HOLDS_LIST, NOTES, ONE_OF, UNCHECKED, standalone, subschemas
from ahpgen.constraints.typed import to_rules
from ahpgen.diagnostics import Report
from ahpgen.documents import Document
from ahpgen.frontends.json_schema.resolve.nodes import SchemaFile
from ahpgen.frontends.json_schema.resolve.references import Library
from ahpgen.patterns import PatternError, compile_pattern
from ahpgen.validation.evaluator import Allowances, Evaluator
from ahpgen.validation.problems import Check, Problem, unchecked

# These do not say where they failed, so a fault in the shape may be their cause too.
_VAGUE = frozenset({"not", "oneOf", "contains"})
_LOST = "this constraint has no place in the models, or a reference in it leads nowhere"
_OVERLAP = "the models cannot tell how many branches of this `oneOf` fit: name the schema's place"


def with_constraints(
    shape: Check, constraints: ir.Constraints, *, newer_peers: bool, counts_branches: bool
) -> Check:
    """With `newer_peers`, a closed object takes unknown keys."""
    library = Library(Report(), lambda file: file)
    evaluator = Evaluator(library, Report(), Allowances(newer_peers=newer_peers))
    rules: list[Check] = []
    for each in to_rules(constraints):
        if each.keyword == UNCHECKED and _may_refuse(each.schema[UNCHECKED]):
            rules.append(partial(_no_verdict, _LOST, each))
        elif each.keyword == ONE_OF and counts_branches:
            rules.append(partial(_no_verdict, _OVERLAP, each))
        elif each.keyword not in NOTES:
            rules.append(partial(evaluator.problems, _as_file(each).root))

    def check(value: Any) -> Sequence[Problem]:
        problems = shape(value)
        broken = [problem for rule in rules for problem in rule(value)]
        if problems:
            return [*problems, *(each for each in broken if each.rule not in _VAGUE)]
        return broken

    return check if rules else shape


def matches_no_pattern(constraints: ir.Constraints) -> Callable[[str], bool]:
    """Whether a key is outside every `patternProperties` of a struct."""
    patterns = {
        key for each in to_rules(constraints) for key in each.schema.get("patternProperties", ())
    }

    def test(key: str) -> bool:
        try:
            return not any(compile_pattern(pattern).search(key) for pattern in patterns)
        except PatternError:
            return False  # The constraint itself reports it.

    return test


def _as_file(rule: ir.SchemaRule) -> SchemaFile:
    document = Document(standalone(rule), lambda _path, _key: rule.span)
    return SchemaFile(Path(rule.span.source.path).absolute(), document, named=False)


def _no_verdict(reason: str, rule: ir.SchemaRule, value: Any) -> list[Problem]:
    return [unchecked(reason, rule.span, value)]


def _may_refuse(schema: Any) -> bool:
    """Whether it is more than notes, such as a `format` in each branch of a choice."""
    if not isinstance(schema, dict):
        return not schema
    others = schema.keys() - NOTES - HOLDS_LIST - {"items", "additionalProperties"}
    return bool(others) or any(map(_may_refuse, subschemas(schema)))
