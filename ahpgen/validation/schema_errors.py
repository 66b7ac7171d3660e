"""From jsonschema's tree of errors to one problem for each mistake.

Where no branch of a choice fits, jsonschema reports on all of them. Here only the branch that the
value was meant as is kept.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import Any, TypeAlias

from jsonschema import ValidationError

from ahpgen.validation.dialects import undeclared
from ahpgen.validation.problems import Missing, Path, Problem, unknown_key

_Branch: TypeAlias = list[Problem]
_Forgiven: TypeAlias = Callable[[ValidationError], bool] | None

_RULES_OUT = ("enum", "not", "never")


def problems_in(
    errors: Iterable[ValidationError], value: Any, forgiven: _Forgiven = None
) -> list[Problem]:
    """The problems of `value`, less the errors that are `forgiven`."""
    problems: list[Problem] = []
    unevaluated: list[Problem] = []
    for error in errors:
        if not (forgiven and forgiven(error)):
            is_late = error.validator in ("unevaluatedProperties", "unevaluatedItems")
            (unevaluated if is_late else problems).extend(_placed(error, value, forgiven))
    if unevaluated:
        # A part that fails evaluates nothing, so its keys would be reported a second time.
        failed = {each.path[:length] for each in problems for length in range(len(each.path) + 1)}
        problems += (each for each in unevaluated if _owner(each) not in failed)
    return problems


def _owner(problem: Problem) -> Path:
    return problem.path[:-1] if problem.at_key else problem.path


def _placed(error: ValidationError, whole: Any, forgiven: _Forgiven) -> Iterator[Problem]:
    path, value = tuple(error.path), whole
    if error.validator == "required" and error.validator_value is True:  # Draft 3
        yield Problem("required", Missing([str(path[-1])]), error.instance, path[:-1])
        return
    for step in path:
        value = value[step]
    # Under `propertyNames`, the instance is a key of the object that the path leads to.
    key: Any = error.instance
    is_key = isinstance(value, dict) and isinstance(key, str) and key in value
    for each in _problems(error, forgiven):
        if is_key:
            yield each._replace(path=(*path, key), at_key=True)
        else:
            yield each._replace(path=(*path, *each.path))


def _problems(error: ValidationError, forgiven: _Forgiven) -> list[Problem]:
    value: Any = error.instance
    rule: Any = error.validator_value
    schema: Any = error.schema
    keyword: Any = error.validator
    match keyword:
        case "anyOf" | "oneOf" if error.context:
            return _meant(_branches(error, forgiven), value)
        case None | "anyOf":
            return [Problem("never", None, value)]
        case "type":
            names = rule if isinstance(rule, list) else [rule]
            return [Problem("type", [str(name) for name in names], value)]
        case "const":
            return [Problem("enum", [rule], value)]
        case "required":
            declared = schema.get("properties", {})
            keys = [key for key in rule if key not in value]
            missing = Missing(keys, declared if declared.keys() >= set(keys) else None)
            return [Problem("required", missing, value)]
        case "dependentRequired" | "dependencies":
            return list(_dependencies(rule, value))
        case "additionalProperties":
            declared = schema.get("properties", ())
            return [unknown_key(key, value, declared) for key in undeclared(value, schema)]
        case "unevaluatedProperties":
            # The message is the only place where jsonschema names them.
            keys = [key for key in value if repr(key) in error.message.partition("(")[2]]
            if rule is False:
                return [unknown_key(key, value, schema.get("properties", ())) for key in keys]
            return [Problem(keyword, rule, value[key], (key,), at_key=True) for key in keys]
        case "items" | "additionalItems":
            listed = schema.get("prefixItems" if keyword == "items" else "items", ())
            return [Problem("maxItems", len(listed), value)]
        case "minimum" | "maximum" if schema.get(f"exclusive{keyword.title()}") is True:  # Draft 4
            return [Problem(f"exclusive{keyword.title()}", rule, value)]
        case "not":
            return [_negation(rule, value)]
        case _:
            return [Problem(keyword, rule, value)]


def _dependencies(rules: dict[str, Any], value: dict[str, Any]) -> Iterator[Problem]:
    for key, rule in rules.items():
        needed = [rule] if isinstance(rule, str) else rule if isinstance(rule, list) else []
        if key in value and (missing := [each for each in needed if each not in value]):
            yield Problem("dependentRequired", missing, value[key], (key,), at_key=True)


def _negation(refused: Any, value: Any) -> Problem:
    if refused in ({}, True):
        return Problem("never", None, value)
    keys = refused.get("required") if len(refused) == 1 and isinstance(value, dict) else None
    if keys:
        return Problem("forbidden key", keys[:-1], value[keys[-1]], (keys[-1],), at_key=True)
    return Problem("not", refused, value)


def _branches(error: ValidationError, forgiven: _Forgiven) -> list[_Branch]:
    grouped: dict[object, list[ValidationError]] = {}
    for each in error.context or ():
        # The error of a branch that is `false` has no path in the schema.
        if each.relative_schema_path:
            grouped.setdefault(each.relative_schema_path[0], []).append(each)
    return [problems_in(errors, error.instance, forgiven) for errors in grouped.values()]


def _meant(branches: list[_Branch], value: Any) -> _Branch:
    """The problems of the branch that the value most resembles, or what all of them want."""
    if not all(branches):
        return []
    if not branches:
        return [Problem("never", None, value)]
    typed = [each for each in branches if not _at(each, (), "type")]
    if not typed:
        return [_merged(branches, (), "type")]
    shaped = [each for each in typed if not _at(each, (), "enum")]
    if listing := [each for each in typed if _at(each, (), "enum")]:
        choices = _merged(listing, (), "enum")
        if not shaped or _is_typo(value, choices.expected):
            return [choices]
    if len(shaped) == 1:
        return shaped[0]
    tags = _tags(shaped)
    for tag in tags:
        if all(_at(each, tag, "enum") for each in shaped):
            return [_merged(shaped, tag, "enum")]
    fitting = _least(shaped, lambda each: sum(bool(_at(each, tag, *_RULES_OUT)) for tag in tags))
    if len(fitting) > 1 and (common := _missing_from_all(fitting)):
        return [Problem("required", Missing(common), value)]
    nearest = _least(_least(fitting, _wrong_keys), len)
    if len(nearest) > 1 and all(_at(each, (), "required") == each for each in nearest):
        options = dict.fromkeys(tuple(_missing(each)) for each in nearest)
        return [Problem("required choice", list(options), value)]
    return nearest[0]


def _is_typo(value: Any, choices: list[Any]) -> bool:
    texts = [each for each in choices if isinstance(each, str)]
    return isinstance(value, str) and bool(get_close_matches(value[:100], texts, 1, 0.8))


def _at(branch: _Branch, path: Path, *rules: str) -> _Branch:
    return [each for each in branch if each.path == path and each.rule in rules]


def _merged(branches: list[_Branch], path: Path, rule: str) -> Problem:
    problems = [_at(each, path, rule)[0] for each in branches]
    # By `repr`, since values may be lists, and `1` is not `true`.
    wanted = {repr(one): one for each in problems for one in each.expected}
    return problems[0]._replace(expected=list(wanted.values()))


def _tags(branches: list[_Branch]) -> list[Path]:
    """The keys whose value alone rules out a branch that wants one value, or most branches."""
    enums = [[it for it in each if len(it.path) == 1 and it.rule == "enum"] for each in branches]
    refusals = Counter(path for each in enums for path in {problem.path for problem in each})
    constants = {problem.path for each in enums for problem in each if len(problem.expected) == 1}
    most = (path for path, times in refusals.items() if times >= len(branches) - 1)
    return sorted({*constants, *most}, key=str)


def _least(branches: list[_Branch], measure: Callable[[_Branch], int]) -> list[_Branch]:
    lowest = min(map(measure, branches))
    return [each for each in branches if measure(each) == lowest]


def _missing(branch: _Branch) -> list[str]:
    keys = (key for each in _at(branch, (), "required") for key in each.expected.keys)
    return list(dict.fromkeys(keys))


def _missing_from_all(branches: list[_Branch]) -> list[str]:
    first, *others = map(_missing, branches)
    return [key for key in first if all(key in each for each in others)]


def _wrong_keys(branch: _Branch) -> int:
    """A wrong value suggests a mistake, but a wrong key suggests another branch."""
    refused = sum(each.at_key and len(each.path) == 1 for each in branch)
    return len(_missing(branch)) + refused + len(_at(branch, (), "not", "never"))
