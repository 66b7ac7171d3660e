"""Shapes that are equal but for their constraints become one, which must take what either does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ahpgen.constraints.rules import either
from ahpgen.draft import AnyOf, Array, Object, Property, Shape, Tuple


def join_equal_branches(shapes: Sequence[Shape]) -> list[Shape]:
    """The same list, in which equal shapes have the same constraints."""
    if sum(isinstance(each, Object | Array | Tuple) for each in shapes) < 2:
        return list(shapes)
    joined: dict[Shape, Shape] = {}
    for each in shapes:
        joined[each] = _join(joined.get(each, each), each)
    return [joined[each] if isinstance(each, Object | Array | Tuple) else each for each in shapes]


def _join_properties(first: Property, second: Property) -> Property:
    return replace(
        first,
        shape=_join(first.shape, second.shape),
        constraints=either([first.constraints, second.constraints]),
    )


def _join(first: Shape, second: Shape | None) -> Shape:
    match first, second:
        case _ if first is second:
            pass
        case Object(properties, extra), Object() as other:
            by_name = {each.name: each for each in other.properties}
            return replace(
                first,
                properties=tuple(
                    _join_properties(it, by_name.get(it.name, it)) for it in properties
                ),
                extra=extra and _join(extra, other.extra),
                constraints=either([first.constraints, other.constraints]),
                variants=tuple(
                    cast("Object", _join(*pair))
                    for pair in zip(first.variants, other.variants, strict=False)
                ),
            )
        case Array(item), Array(other_item):
            return Array(_join(item, other_item))
        case Tuple(items, _, rest), Tuple(other_items, _, other_rest):
            joined = tuple(map(_join, items, other_items))
            return replace(first, items=joined, rest=rest and _join(rest, other_rest))
        case AnyOf(members), AnyOf(other_members):
            others = {each: each for each in other_members}
            return replace(first, members=tuple(_join(it, others.get(it)) for it in members))
    return first
