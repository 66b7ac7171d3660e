"""Whether a new list of checks takes fewer values than an old one, or more, or cannot be ranked."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Flag
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from ahpgen.comparison.constraints.checks import KEYS, Check, KeyRule, split, text_of
from ahpgen.constraints.rules import DEFS, UNCHECKED, UNLISTED, UNTYPED

_T = TypeVar("_T")

_REFERENCE = re.compile(f'"{re.escape(DEFS)}([^"]*)"')
_MOST_EXPANSIONS = 4
_LOWER = ("minimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "maxLength", "maxItems", "maxProperties")
_INCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_NEVER_PAIRED = ("required", "dependentRequired")


class Drift(Flag):
    NONE = 0
    TIGHTER = 1
    LOOSER = 2
    UNKNOWN = 3

    def times(self, sign: int) -> "Drift":
        """As it counts inside `not`, for -1, or inside a test that cuts both ways, for 0."""
        if not self or sign > 0:
            return self
        return ~self if sign and self is not Drift.UNKNOWN else Drift.UNKNOWN


class Shift(NamedTuple):
    """One check that came, went or changed."""

    path: tuple[str, ...]
    keyword: str
    old: Check | None
    new: Check | None
    drift: Drift | None
    """`None` until the two checks have been looked into."""
    key: str | None = None
    """The key that a `KeyRule` now knows, or no longer does."""


_Inner = tuple[Any, Any, int]
"""An old schema, the new one in its place, and the sign with which a drift in it counts."""


class Strictness:
    def __init__(self, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
        """`old` and `new` hold the schemas that each side's constraints refer to."""
        self._tables = old, new
        self._changed = _changed_entries(old, new)

    def shifts(
        self,
        olds: Sequence[Check],
        news: Sequence[Check],
        delegate: Callable[[str, str], bool],
        *,
        whole_numbers: bool = False,
    ) -> Iterator[Shift]:
        """`delegate` is offered each pair of referenced schemas, and may compare them as types."""
        for shift in self._differences(olds, news, whole_numbers):
            if drift := shift.drift or self._look_into(shift, delegate):
                yield shift._replace(drift=drift)

    def _look_into(self, start: Shift, delegate: Callable[[str, str], bool]) -> Drift:
        total = Drift.NONE
        pending = [(start, 1)]
        seen = set()
        for shift, sign in pending:
            if shift.drift or not (shift.old and shift.new):
                total |= (shift.drift or Drift.NONE).times(sign)
                continue
            drift, inner = self._step(shift.old, shift.new, delegate if sign > 0 else None)
            total |= drift.times(sign)
            for old, new, factor in inner:
                if (visit := (id(old), id(new), sign * factor)) not in seen:
                    seen.add(visit)
                    found = self._differences(list(split(old)), list(split(new)))
                    pending += ((each, sign * factor) for each in found)
        return total

    def _step(
        self, before: Check, after: Check, delegate: Callable[[str, str], bool] | None
    ) -> tuple[Drift, list[_Inner]]:
        """What two checks of one keyword show by themselves, and what is inside them."""
        old, new = before.value, after.value
        match before.keyword:
            case "$ref":
                old, new = old.removeprefix(DEFS), new.removeprefix(DEFS)
                if delegate and delegate(old, new):
                    return Drift.NONE, []
                return Drift.NONE, [(self._tables[0][old], self._tables[1][new], 1)]
            case "not":
                return Drift.NONE, [(old, new, -1)]
            case "propertyNames":
                return Drift.NONE, [(old, new, 1)]
            case "dependentSchemas" if old.keys() == new.keys():
                return Drift.NONE, [(old[key], new[key], 1) for key in old]
            case "if":
                signs = {"if": 0, "then": 1, "else": 1}
                return Drift.NONE, [(old.get(k, True), new.get(k, True), signs[k]) for k in signs]
            case "contains":
                least = _order(old.get("minContains", 1), new.get("minContains", 1))
                most = _order(new.get("maxContains", math.inf), old.get("maxContains", math.inf))
                sign = 0 if "maxContains" in old or "maxContains" in new else 1
                return least | most, [(old["contains"], new["contains"], sign)]
            case "anyOf" | "oneOf":
                # Inside a branch of either, a change counts as it does in a member of a union.
                sign = 1 if before.keyword == "anyOf" else 0
                gone, came = self._unequal(old, new, text_of)
                pairs, gone, came = _paired(gone, came, [text_of])
                return _sets(bool(gone), bool(came)).times(sign), [(*it, 1) for it in pairs]
            case "enum":
                old, new = ({text_of(_number(each)) for each in side} for side in (old, new))
                return _sets(not old <= new, not new <= old), []
            case "type":
                old, new = ({*it, "integer"} if "number" in it else set(it) for it in (old, new))
                return _sets(not old <= new, not new <= old), []
            case "multipleOf" if old and new:
                ratio = Fraction(str(new)) / Fraction(str(old))
                return _sets(abs(ratio.numerator) != 1, ratio.denominator != 1), []
        return Drift.UNKNOWN, []

    def _differences(
        self, olds: Sequence[Check], news: Sequence[Check], whole_numbers: bool = False
    ) -> Iterator[Shift]:
        groups: dict[tuple[tuple[str, ...], str], tuple[list[Check], list[Check]]] = {}
        for side, checks in enumerate(self._aligned(olds, news)):
            for each in checks:
                keyword = _INCLUSIVE.get(each.keyword, each.keyword)
                groups.setdefault((each.path, keyword), ([], []))[side].append(each)
        for (path, keyword), (before, after) in groups.items():
            if keyword in _LOWER or keyword in _UPPER:
                yield from _bound_shifts(path, keyword, before, after, whole_numbers and not path)
            elif keyword == KEYS:
                yield from _key_shifts(path, before, after)
            else:
                yield from self._other_shifts(path, keyword, before, after)

    def _other_shifts(
        self, path: tuple[str, ...], keyword: str, olds: list[Check], news: list[Check]
    ) -> Iterator[Shift]:
        gone, came = self._unequal(olds, news, lambda each: each.text)
        if keyword not in _NEVER_PAIRED:
            pairs, gone, came = _paired(gone, came, [lambda each: each.text, _subject])
            yield from (Shift(path, keyword, old, new, None) for old, new in pairs)
        sign = {UNTYPED: -1, UNLISTED: -1, UNCHECKED: 0}.get(keyword, 1)
        yield from (Shift(path, keyword, each, None, Drift.LOOSER.times(sign)) for each in gone)
        yield from (Shift(path, keyword, None, each, Drift.TIGHTER.times(sign)) for each in came)

    def _unequal(
        self, olds: Iterable[_T], news: Iterable[_T], text: Callable[[_T], str]
    ) -> tuple[list[_T], list[_T]]:
        """Each side without repeats, and without what the other has too."""
        before, after = ({text(each): each for each in side} for side in (olds, news))
        shared = before.keys() & after.keys()
        equal = {each for each in shared if self._changed.isdisjoint(_REFERENCE.findall(each))}
        gone = [each for key, each in before.items() if key not in equal]
        came = [each for key, each in after.items() if key not in equal]
        return gone, came

    def _aligned(self, olds: Sequence[Check], news: Sequence[Check]) -> list[Sequence[Check]]:
        """Write a reference out where the other side has its schema in place."""
        sides = [olds, news]
        for _ in range(_MOST_EXPANSIONS):
            referring = [{each.path for each in side if each.keyword == "$ref"} for side in sides]
            if referring[0] == referring[1]:
                break
            used = [{it.path[:n] for it in side for n in range(len(it.path) + 1)} for side in sides]
            sides = [
                list(_expanded(sides[at], used[1 - at] - referring[1 - at], self._tables[at]))
                for at in (0, 1)
            ]
        return sides


def _expanded(
    checks: Iterable[Check], paths: set[tuple[str, ...]], table: Mapping[str, Any]
) -> Iterator[Check]:
    for each in checks:
        if each.keyword == "$ref" and each.path in paths:
            yield from split(table[each.value.removeprefix(DEFS)], each.path, each.span)
        else:
            yield each


def _changed_entries(old: Mapping[str, Any], new: Mapping[str, Any]) -> set[str]:
    """The names whose schemas differ between the sides, or lead to one that does."""
    texts = {name: text_of(schema) for name, schema in old.items()}
    users: dict[str, list[str]] = defaultdict(list)
    for name, text in texts.items():
        for used in set(_REFERENCE.findall(text)):
            users[used].append(name)
    pending = [name for name in texts if name not in new or text_of(new[name]) != texts[name]]
    changed = set(pending)
    for name in pending:
        pending += [user for user in users[name] if user not in changed]
        changed.update(users[name])
    return changed


def _paired(
    gone: list[_T], came: list[_T], keys: Iterable[Callable[[_T], Hashable]]
) -> tuple[list[tuple[_T, _T]], list[_T], list[_T]]:
    """Pair by each key in turn, and then in order if as many came as went."""
    pairs = []
    for key in keys:
        index = {key(each): at for at, each in enumerate(came)}
        found = {at: index.pop(key(each)) for at, each in enumerate(gone) if key(each) in index}
        pairs += [(gone[old], came[new]) for old, new in found.items()]
        taken = set(found.values())
        gone = [each for at, each in enumerate(gone) if at not in found]
        came = [each for at, each in enumerate(came) if at not in taken]
    if len(gone) == len(came):
        return [*pairs, *zip(gone, came, strict=True)], [], []
    return pairs, gone, came


def _subject(check: Check) -> str:
    """What tells a check from others of its keyword, even when the rest of it changes."""
    if check.keyword == "dependentSchemas":
        return text_of(list(check.value))
    return text_of(check.value["if"]) if check.keyword == "if" else check.text


def _sets(lost: bool, gained: bool) -> Drift:
    if lost and gained:
        return Drift.UNKNOWN
    if lost:
        return Drift.TIGHTER
    return Drift.LOOSER if gained else Drift.NONE


def _order(old: Any, new: Any) -> Drift:
    """The drift of something for which more is tighter."""
    return _sets(new > old, new < old)


def _number(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _bound_shifts(
    path: tuple[str, ...], keyword: str, olds: list[Check], news: list[Check], whole_numbers: bool
) -> Iterator[Shift]:
    sign = 1 if keyword in _LOWER else -1

    def tightness(check: Check | None) -> tuple[float, bool]:
        if check is None:
            return (0 if sign > 0 and keyword != "minimum" else -math.inf), False
        value = check.value * sign
        is_exclusive = check.keyword != keyword
        if whole_numbers and math.inf not in (value, -value):
            return (math.floor(value) + 1 if is_exclusive else math.ceil(value)), False
        return value, is_exclusive

    old, new = (max([None, *side], key=tightness) for side in (olds, news))
    if drift := _order(tightness(old), tightness(new)):
        yield Shift(path, keyword, old, new, drift)


def _key_shifts(path: tuple[str, ...], olds: list[Check], news: list[Check]) -> Iterator[Shift]:
    for closed in (True, False):
        before, after = ([it for it in side if it.value.closed is closed] for side in (olds, news))
        old, new = next(iter(before), None), next(iter(after), None)
        if not (old and new):
            # A rule that is not closed comes and goes with the checks on its values.
            if closed and (old or new):
                yield Shift(path, KEYS, old, new, Drift.TIGHTER if new else Drift.LOOSER)
            continue
        rules: list[set[KeyRule]] = [{each.value for each in side} for side in (before, after)]
        if rules[0] == rules[1]:
            continue
        for key in sorted({key for side in rules for rule in side for key in rule.keys}):
            was_known, is_known = (all(rule.knows(key) for rule in side) for side in rules)
            if was_known != is_known:
                yield Shift(path, KEYS, old, new, _order(is_known, was_known), key)
        patterns = [{each for rule in side for each in rule.patterns} for side in rules]
        if drift := _sets(not patterns[0] <= patterns[1], not patterns[1] <= patterns[0]):
            old, new = (
                each._replace(keyword="patternProperties", value=sorted(listed))
                for each, listed in zip((old, new), patterns, strict=True)
            )
            yield Shift(path, "patternProperties", old, new, drift)
