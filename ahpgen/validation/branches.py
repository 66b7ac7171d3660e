"""Where no branch of a choice fits, picks the problems of the one that the value was meant as."""

from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, TypeAlias

from ahpgen.validation.problems import Missing, Path, Problem

_Branch: TypeAlias = list[Problem]

_RULES_OUT = ("enum", "not", "never")


def likeliest(branches: list[_Branch], value: Any) -> _Branch:
    """The problems of the branch that the value most resembles, or what all of them want."""
    branches = [each for each in branches if not _at(each, (), "never")]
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
