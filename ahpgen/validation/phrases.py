"""Problems in words. No message quotes a value that could be a secret."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

from ahpgen.secrets import SecretRule
from ahpgen.validation.problems import KINDS, UNCHECKED, Fault, Missing, Path, Problem
from ahpgen.wording import count, did_you_mean

_LONGEST_SHOWN = 48
_LONGEST_RULE = 120
_MOST_LISTED = 6
_NUMBER_LIMITS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
    "multipleOf": "a multiple of",
    "bits": "only the flags of",
}
_SIZE_LIMITS = {
    "minLength": ("at least", "character"),
    "maxLength": ("at most", "character"),
    "minItems": ("at least", "item"),
    "maxItems": ("at most", "item"),
    "minProperties": ("at least", "key"),
    "maxProperties": ("at most", "key"),
}
_FIXED = {
    "never": "no value is allowed here",
    "oneOf": "fits more than one branch of `oneOf`",
}


class Phrases:
    def __init__(self, rule: SecretRule, marked: Collection[str]) -> None:
        # By name alone, so that a secret stays hidden in an object of the wrong shape too.
        self._rule = replace(rule, keys=(*rule.keys, *marked))

    def faults(self, problems: Iterable[Problem]) -> list[Fault]:
        refusals = []
        gaps = []
        for each in problems:
            if each.rule == UNCHECKED:
                gaps.append(Fault(each.path, "not checked", "", each.at_key, each.expected))
            else:
                refusals.append(each)
        return [*map(self._fault, _one_for_each_mistake(refusals)), *gaps]

    def _fault(self, problem: Problem) -> Fault:
        rule = problem.rule
        hint = ""
        if rule == "unknown key":
            absent = (name for name in problem.expected if name not in problem.value)
            message = "unknown key"
            if meant := _nearest(str(problem.path[-1]), absent):
                hint = f"Did you mean `{meant}`?"
        elif rule == "enum":
            message, hint = self._wrong_choice(problem)
        elif rule in _NUMBER_LIMITS:
            got = self._quoted(problem) or "another value"
            message = f"expected {_NUMBER_LIMITS[rule]} {problem.expected}, got {got}"
        else:
            message = _without_quoting(problem)
        return Fault(problem.path, message, hint, problem.at_key)

    def _wrong_choice(self, problem: Problem) -> tuple[str, str]:
        choices = problem.expected
        quoted = self._quoted(problem)
        got = quoted or "another value"
        hint = _look_alike(problem.value, choices) if quoted else ""
        if len(choices) <= _MOST_LISTED:
            return f"expected {_either([*map(_brief, choices)])}, got {got}", hint
        if quoted and not hint:
            hint = did_you_mean(str(problem.value), map(str, choices))
        return f"expected one of {len(choices)} known values, got {got}", hint

    def _quoted(self, problem: Problem) -> str | None:
        """Only a short scalar is ever quoted, and only where a tag or a number belongs."""
        keys = (step for step in problem.path if isinstance(step, str))
        is_secret = problem.is_secret or any(map(self._rule.matches, keys))
        if is_secret or isinstance(problem.value, dict | list):
            return None
        text = _json(problem.value)
        return text if len(text) <= _LONGEST_SHOWN else None


def _look_alike(value: Any, choices: Sequence[Any]) -> str:
    """Spells out a difference that no screen shows, such as a no-break space."""
    texts = (each for each in choices if isinstance(each, str) and isinstance(value, str))
    for choice in texts:
        if normalize("NFKC", choice) == normalize("NFKC", value):
            return f"They only look alike: {json.dumps(value)} is not {json.dumps(choice)}."
    return ""


def _without_quoting(problem: Problem) -> str:
    rule = problem.rule
    expected = problem.expected
    value = problem.value
    match rule:
        case "required":
            return f"missing required {_keys(expected.keys)}"
        case "required choice":
            return f"missing {', or '.join(map(_keys, expected[:_MOST_LISTED]))}"
        case "dependentRequired":
            return f"this key needs the {_keys(expected)} beside it"
        case "forbidden key":
            company = f" beside the {_keys(expected)}" if expected else ""
            return f"this key is not allowed{company}"
        case "no member":
            return "no member of the union fits, as each lacks required keys"
        case "misspelt":
            return f"expected the key {_json(expected)}"
        case "type":
            is_fraction = "integer" in expected and type(value) is float
            got = "a fraction" if is_fraction else _with_article(KINDS[type(value)])
            return f"expected {_either([*map(_with_article, expected)])}, got {got}"
        case "pattern":
            shown = "".join(it if it.isprintable() else ascii(it)[1:-1] for it in _cut(expected))
            return f"expected {'a key' if problem.at_key else 'a string'} that matches {shown}"
        case "uniqueItems":
            return f"expected no item twice, but [{expected[0]}] and [{expected[1]}] are equal"
        case "not":
            return f"must not match {_brief(expected)}"
        case "contains":
            return f"expected an item that matches {_brief(expected)}"
        case "minContains" | "maxContains":
            limit = "at least" if rule == "minContains" else "at most"
            return f"expected {limit} {count(expected, 'item')} to match `contains`"
    if rule in _SIZE_LIMITS:
        limit, unit = _SIZE_LIMITS[rule]
        return f"expected {limit} {count(expected, unit)}, got {len(value)}"
    return _FIXED[rule]


def _one_for_each_mistake(problems: Iterable[Problem]) -> Iterator[Problem]:
    """One for a scalar or a value of the wrong type. For any other, one for each rule broken."""
    places: dict[Path, dict[str, Problem]] = {}
    for problem in (each for found in problems for each in _with_misspellings(found)):
        rules = places.setdefault(problem.path, {})
        first = rules.setdefault(problem.rule, problem)
        if problem.rule == "required":
            keys = list(dict.fromkeys([*first.expected.keys, *problem.expected.keys]))
            rules["required"] = first._replace(expected=Missing(keys))
    for rules in places.values():
        if stray := rules.get("unknown key"):
            _drop_what_it_stands_for(stray, places.get(stray.path[:-1], {}))
    for rules in filter(None, places.values()):
        first = rules.get("misspelt") or rules.get("type") or next(iter(rules.values()))
        if first.rule == "type" or first.at_key or not isinstance(first.value, dict | list):
            yield first
        else:
            yield from rules.values()


def _drop_what_it_stands_for(stray: Problem, of_owner: dict[str, Problem]) -> None:
    """An unknown key that is a misspelling also explains a choice of keys that is missing."""
    if choice := of_owner.get("required choice"):
        lone_keys = (keys[0] for keys in choice.expected if len(keys) == 1)
        if _nearest(str(stray.path[-1]), lone_keys):
            del of_owner["required choice"]


def _with_misspellings(problem: Problem) -> Iterator[Problem]:
    """A missing key and a stray one that looks like it are one mistake."""
    if problem.rule != "required" or problem.expected.declared is None:
        yield problem
        return
    missing, declared = problem.expected
    others = (key for key in problem.value if key not in declared)
    misspelt = {meant: key for key in others if (meant := _nearest(key, missing))}
    for meant, key in misspelt.items():
        yield Problem("misspelt", meant, None, (*problem.path, key), at_key=True)
    if absent := [key for key in missing if key not in misspelt]:
        yield problem._replace(expected=Missing(absent))


def _nearest(key: str, names: Iterable[str]) -> str | None:
    folded = {name.casefold(): name for name in names}
    close = get_close_matches(key[:100].casefold(), folded, 1, 0.8)
    return folded[close[0]] if close else None


def _keys(names: Sequence[str]) -> str:
    return f"{'key' if len(names) == 1 else 'keys'} {', '.join(map(_json, names))}"


def _with_article(kind: str) -> str:
    return "null" if kind == "null" else f"{'an' if kind[0] in 'aio' else 'a'} {kind}"


def _either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(choices[:-1]), *choices[-1:]))) or "no value"


def _brief(part_of_schema: Any) -> str:
    return _cut(_json(part_of_schema))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_RULE else f"{text[: _LONGEST_RULE - 3]}..."


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
