"""Putting the members of a choice together."""

from collections.abc import Iterable
from dataclasses import replace

from ahpgen.draft import AnyOf, Enumeration, Exact, Link, Object, Shape, TagRule
from ahpgen.ir import Primitive
from ahpgen.naming import pascal_case


def members_of(shape: Shape) -> tuple[Shape, ...]:
    return shape.members if isinstance(shape, AnyOf) else (shape,)


def any_of(shapes: Iterable[Shape]) -> Shape:
    members = [it for shape in shapes for it in members_of(shape) if it is not Primitive.NEVER]
    if members and members.count(members[0]) == len(members):
        return members[0]
    return AnyOf(tuple(members)) if members else Primitive.NEVER


def without_null(shape: Shape) -> Shape:
    return any_of(member for member in members_of(shape) if member is not Primitive.NULL)


def with_rules(shape: Shape, rules: tuple[TagRule, ...]) -> Shape:
    if not rules:
        return shape
    return any_of(
        replace(each, tags=rules + each.tags) if isinstance(each, Link | Object) else each
        for each in members_of(shape)
    )


def titled(members: list[Shape]) -> list[Shape]:
    """Name constants by their titles. Beside a plain integer, any title makes a name."""
    is_open = Primitive.INTEGER in members

    def named(each: Exact) -> Exact:
        if each.title.isidentifier():
            return replace(each, name=each.title)
        return (
            replace(each, name=pascal_case(each.title))
            if is_open and type(each.value) is int
            else each
        )

    return [named(each) if isinstance(each, Exact) and each.title else each for each in members]


def as_enumeration(shape: Shape, key: str) -> Shape:
    """A list of strings, or of integers, that names each of them is a declared enum."""
    members = members_of(shape)
    named = [each for each in members if isinstance(each, Exact) and each.name and not each.enum]
    if len(named) < len(members) or {type(each.value) for each in named} not in ({str}, {int}):
        return shape
    return Enumeration(tuple(replace(each, enum=key) for each in named))
