"""Applies the IR's constraints, as small JSON Schemas, on top of a type's own check."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry

from ahpgen import ir
from ahpgen.constraints.rules import HOLDS_LIST, NOTES, UNCHECKED, standalone, subschemas
from ahpgen.constraints.typed import to_rules
from ahpgen.diagnostics import Report
from ahpgen.validation.dialects import UnreadablePattern, dialect, matches
from ahpgen.validation.problems import Problem
from ahpgen.validation.schema_errors import problems_in

_Check: TypeAlias = Callable[[Any], Sequence[Problem]]

_VALIDATOR = dialect(Draft202012Validator)
_CLOSING = ("additionalProperties", "unevaluatedProperties")
# These do not say where they failed, so a fault in the shape may be their cause too.
_VAGUE = frozenset({"not", "oneOf", "contains"})


def with_constraints(
    shape: _Check, constraints: ir.Constraints, report: Report, *, closed: bool
) -> _Check:
    stated = to_rules(constraints)
    for each in stated:
        if each.keyword == UNCHECKED and _may_refuse(each.schema[UNCHECKED]):
            _warn(each, "it has no place in the models, or a reference in it leads nowhere", report)
    rules = [
        _rule(each, report, closed=closed)
        for each in stated
        if each.keyword not in NOTES
        and (closed or each.keyword not in _CLOSING or each.schema[each.keyword] is not False)
    ]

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
        with suppress(UnreadablePattern):  # The constraint itself warns of it.
            return not any(matches(pattern, key) for pattern in patterns)
        return False

    return test


def _rule(constraint: ir.SchemaRule, report: Report, *, closed: bool) -> _Check:
    schema = standalone(constraint)
    validator = _VALIDATOR(schema, registry=Registry())
    named = {id(each) for each in schema.get("$defs", {}).values()}

    def is_tolerated(error: ValidationError) -> bool:
        """Whether it is only a key, or a value of a named enum, that a newer peer might send."""
        if error.validator == "enum":
            return id(error.schema) in named and isinstance(error.instance, str)
        return error.validator in _CLOSING and error.validator_value is False

    def check(value: Any) -> Sequence[Problem]:
        try:
            return problems_in(
                validator.iter_errors(value), value, None if closed else is_tolerated
            )
        except UnreadablePattern as error:
            _warn(constraint, str(error), report)
        except RecursionError:
            _warn(constraint, "its references go round in a circle", report)
        return ()

    return check


def _may_refuse(schema: Any) -> bool:
    """Whether it is more than notes, such as a `format` in each branch of a choice."""
    if not isinstance(schema, dict):
        return not schema
    others = schema.keys() - NOTES - HOLDS_LIST - {"items", "additionalProperties"}
    return bool(others) or any(map(_may_refuse, subschemas(schema)))


def _warn(constraint: ir.SchemaRule, reason: str, report: Report) -> None:
    message = f"this constraint was not checked: {reason}"
    report.warning(message, constraint.span, kind="unchecked constraint")
