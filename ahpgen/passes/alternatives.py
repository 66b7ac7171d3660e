"""Reduce a union as written to its distinct alternatives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ahpgen.constraints.rules import KEYWORD_KINDS
from ahpgen.draft import AnyOf, Enumeration, Exact, Link, Shape
from ahpgen.ir import Kind, Primitive
from ahpgen.passes.links import Shapes, inline_members
from ahpgen.passes.tags import is_bitset


@dataclass(frozen=True, slots=True)
class Choices:
    """Several strings, or several integers, that together make one enum."""

    members: tuple[Exact, ...]
    open: bool | None
    """`True` beside a plain string or integer, and `False` when all came from closed sets."""


@dataclass(frozen=True, slots=True)
class Alternatives:
    members: tuple[Shape | Choices, ...]
    nullable: bool
    exhaustive: bool
    """Every member came from a union that is tagged `@exhaustive`."""


def alternatives(union: AnyOf, shapes: Shapes) -> Alternatives:
    written = list(inline_members(union))
    others: list[Shape] = [each for each in written if each is not Primitive.NULL]
    if merged := _merge_plainly(others, shapes):
        return Alternatives(tuple(merged), len(others) < len(written), exhaustive=False)

    closed: dict[Shape, bool] = {}
    for member, is_closed in _splice(union, shapes):
        closed[member] = closed.get(member, True) and is_closed
    resolved = {member: shapes.resolve(member) for member in closed}
    if Primitive.ANY in resolved.values():
        return Alternatives((Primitive.ANY,), nullable=False, exhaustive=False)

    by_kind: dict[object, list[Shape]] = {}
    for member, shape in resolved.items():
        kinds = shapes.kinds(member)
        if kinds and shape is not Primitive.NULL:
            is_scalar = kinds in ({Kind.STRING}, {Kind.NUMBER}, {Kind.BOOLEAN})
            identity = shapes.target(member).key if isinstance(member, Link) else member
            by_kind.setdefault(kinds if is_scalar else identity, []).append(member)

    members: list[Shape | Choices] = []
    for key, group in by_kind.items():
        loose = [_unconstrained(each, shapes) for each in group] if len(group) > 1 else group
        if len(group) > 1 and isinstance(key, frozenset):
            members += _merge_scalars(loose, all(closed[each] for each in group), shapes)
        else:
            members.append(loose[0])
    exhaustive = all(closed[member] for group in by_kind.values() for member in group)
    return Alternatives(tuple(members), Primitive.NULL in resolved.values(), exhaustive)


def _merge_plainly(members: list[Shape], shapes: Shapes) -> list[Shape | Choices]:
    """A short cut for the commonest unions: one type beside null, and a list of strings."""
    if len(members) == 1:
        kinds = shapes.kinds(members[0])
        return [*members] if kinds and Kind.NULL not in kinds else []
    if all(isinstance(each, Exact) and isinstance(each.value, str) for each in members):
        return _merge_scalars(members, False, shapes)
    return []


def _unconstrained(member: Shape, shapes: Shapes) -> Shape:
    """One member will stand for several, so it may not be an alias that takes fewer values."""
    shape = member
    while isinstance(shape, Link):
        alias = shapes.definitions[shape.key]
        shape = alias.shape
        keywords = [each.keyword for each in alias.constraints]
        if isinstance(shape, Primitive | Link) and not KEYWORD_KINDS.keys().isdisjoint(keywords):
            member = shape
    return member


def _splice(union: AnyOf, shapes: Shapes) -> Iterator[tuple[Shape, bool]]:
    """Each member, and whether an exhaustive union supplied it.

    A named union stays whole when no other member takes the same types of JSON value.
    """
    direct = list(dict.fromkeys(inline_members(union)))
    members_by_kind = Counter(kind for member in direct for kind in shapes.kinds(member))
    seen: set[tuple[str, bool]] = set()

    def spliced(member: Shape, closed: bool) -> Iterator[tuple[Shape, bool]]:
        target = shapes.target(member) if isinstance(member, Link) else None
        if target is None or not isinstance(target.shape, AnyOf):
            yield member, closed
        elif (visit := (target.key, closed or target.doc.has("exhaustive"))) not in seen:
            seen.add(visit)
            for inner in inline_members(target.shape):
                yield from spliced(inner, visit[1])

    for member in direct:
        kinds = shapes.kinds(member)
        if Kind.NULL not in kinds and all(members_by_kind[kind] == 1 for kind in kinds):
            yield member, False
        else:
            yield from spliced(member, False)


def _merge_scalars(group: list[Shape], closed: bool, shapes: Shapes) -> list[Shape | Choices]:
    """Merge members of one JSON type: literals become an enum, and a number absorbs numbers."""
    resolved = [shapes.resolve(member) for member in group]
    for wide in (Primitive.NUMBER, Primitive.NOMINAL_INTEGER, Primitive.BOOLEAN):
        if wide in resolved:
            return [group[resolved.index(wide)]]

    values: list[Exact] = []
    others: list[Shape] = []
    for member, shape in zip(group, resolved, strict=True):
        target = shapes.target(member) if isinstance(member, Link) else None
        if isinstance(shape, Exact) and not isinstance(shape.value, float):
            values.append(shape)
        elif target and isinstance(shape, Enumeration) and not is_bitset(target.doc):
            values += (replace(each, enum=target.key) for each in shape.members)
        elif shape not in map(shapes.resolve, others):
            others.append(member)

    firsts: dict[object, Exact] = {}
    for each in values:
        firsts.setdefault(each.value, each)
    distinct = tuple(firsts.values())
    if Primitive.INTEGER in resolved and any(each.name and not each.enum for each in distinct):
        return [
            Choices(distinct, open=True),
            *(it for it in others if shapes.resolve(it) is not Primitive.INTEGER),
        ]
    if Primitive.INTEGER in resolved or not distinct:
        return [*others]
    if isinstance(distinct[0].value, bool):
        return [Primitive.BOOLEAN if len(distinct) > 1 else distinct[0]]
    if Primitive.STRING in resolved:
        return [Choices(distinct, open=True)]
    if len(distinct) == 1:
        return [distinct[0], *others]
    return [Choices(distinct, open=False if closed else None), *others]
