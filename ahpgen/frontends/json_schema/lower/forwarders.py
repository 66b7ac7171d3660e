"""Drops a definition that only points at another of its name."""

from collections.abc import Callable
from dataclasses import replace

from ahpgen.constraints.rules import UNCHECKED
from ahpgen.draft import (
    Definition,
    Enumeration,
    Exact,
    Link,
    Shape,
    map_parts,
    parts_of,
)
from ahpgen.naming import pascal_case


def drop_forwarders(definitions: list[Definition]) -> list[Definition]:
    """Leave out a definition that only points at its namesake, as many a root does."""
    names = {each.key: pascal_case(each.name) for each in definitions}
    forwards = {
        each.key: each.shape.key
        for each in definitions
        if isinstance(each.shape, Link)
        and each.shape.key != each.key
        and names[each.shape.key] == names[each.key]
    }

    def stand_in(key: str) -> str:
        while key in forwards:
            key = forwards[key]
        return key

    return _keep_stand_ins(definitions, stand_in) if forwards else definitions


def _keep_stand_ins(
    definitions: list[Definition], stand_in: Callable[[str], str]
) -> list[Definition]:
    def is_stale(part: Shape) -> bool:
        key = part.key if isinstance(part, Link) else part.enum if isinstance(part, Exact) else None
        return isinstance(part, Enumeration) or (key is not None and stand_in(key) != key)

    relinked = [
        replace(each, shape=_rekey(each.shape, stand_in))
        if any(map(is_stale, parts_of(each.shape)))
        else each
        for each in definitions
    ]
    kept = {each.key: each for each in relinked if stand_in(each.key) == each.key}
    for each in relinked:
        survivor = kept[stand_in(each.key)]
        if each.key != survivor.key:
            # What a forwarder adds does not hold wherever its target is used.
            notes = (replace(it, schema={UNCHECKED: it.schema}) for it in each.constraints)
            kept[survivor.key] = replace(survivor, constraints=(*survivor.constraints, *notes))
    return list(kept.values())


def _rekey(shape: Shape, stand_in: Callable[[str], str]) -> Shape:
    return relink(shape, lambda link: Link(stand_in(link.key), link.tags), stand_in)


def relink(
    shape: Shape, change: Callable[[Link], Link], enum_key: Callable[[str], str] = str
) -> Shape:
    match shape:
        case Link():
            return change(shape)
        case Exact(enum=str(key)):
            return replace(shape, enum=enum_key(key))
        case Enumeration(members):
            return Enumeration(tuple(replace(it, enum=enum_key(it.enum or "")) for it in members))
    return map_parts(shape, lambda inner: relink(inner, change, enum_key))
