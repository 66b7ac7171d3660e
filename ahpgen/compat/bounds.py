"""Compare the limits on a number, on a string's length and on an array's."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir
from ahpgen.compat.decodable import Breadth, Domain
from ahpgen.compat.side import Side
from ahpgen.ir import Kind


class _Limit(NamedTuple):
    label: str
    kind: Kind
    sign: int
    """1 for a lower limit and -1 for an upper, so that more is always tighter."""
    inclusive: str
    exclusive: str | None = None


_LIMITS = (
    _Limit("minimum", Kind.NUMBER, 1, "minimum", "exclusive_minimum"),
    _Limit("maximum", Kind.NUMBER, -1, "maximum", "exclusive_maximum"),
    _Limit("minimum length", Kind.STRING, 1, "min_length"),
    _Limit("maximum length", Kind.STRING, -1, "max_length"),
    _Limit("minimum item count", Kind.ARRAY, 1, "min_items"),
    _Limit("maximum item count", Kind.ARRAY, -1, "max_items"),
)


class Bounded(NamedTuple):
    side: Side
    type: ir.Type
    own: ir.Bounds = ir.NO_BOUNDS


class Shift(NamedTuple):
    label: str
    before: str
    after: str
    tighter: bool


def shifts(old: Bounded, new: Bounded) -> Iterator[Shift]:
    """The limits that differ, counting those of the aliases that the types pass through."""
    olds, news = _all_bounds(old), _all_bounds(new)
    if olds == news:
        return
    kinds = old.side.protocol.kinds(old.type) & new.side.protocol.kinds(new.type)
    whole = _is_whole(old) and _is_whole(new)
    for limit in (each for each in _LIMITS if each.kind in kinds):
        before, after = _tightest(limit, olds, whole), _tightest(limit, news, whole)
        if before[:2] != after[:2]:
            yield Shift(limit.label, before[2], after[2], after > before)


def _all_bounds(bounded: Bounded) -> list[ir.Bounds]:
    side, type_, own = bounded
    chains = (each for part in (type_, *side.parts(type_)) for each in side.chain(part))
    return [own, *(each.bounds for each in chains if isinstance(each, ir.Alias))]


def _is_whole(bounded: Bounded) -> bool:
    numbers = bounded.side.of_kind(bounded.side.atoms(bounded.type), Kind.NUMBER)
    is_any = ir.Primitive.ANY in numbers
    return not is_any and Domain.of(bounded.side, numbers).reads < Breadth.EVERYTHING


def _tightest(limit: _Limit, bounds: list[ir.Bounds], whole: bool) -> tuple[float, bool, str]:
    """How tight it is, whether it excludes that number itself, and how to say it."""
    is_count = limit.kind is not Kind.NUMBER
    found = [(0 if is_count and limit.sign > 0 else -math.inf, False, "none")]
    for each in bounds:
        for name, strict in ((limit.inclusive, False), (limit.exclusive, True)):
            if name and (value := getattr(each, name)) is not None:
                tightness, text = value * limit.sign, f"{value}{' (exclusive)' * strict}"
                if whole:
                    tightness = math.floor(tightness) + 1 if strict else math.ceil(tightness)
                found.append((tightness, strict and not whole, text))
    return max(found)
