"""Makes one definition of those that several files repeat."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from ahpgen.constraints.rules import UNCHECKED
from ahpgen.draft import (
    AnyOf,
    Array,
    Definition,
    Enumeration,
    Exact,
    Link,
    Object,
    Shape,
    Tuple,
    parts_of,
)
from ahpgen.frontends.json_schema.lower.equal_branches import join_holders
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


def merge_repeats(definitions: list[Definition]) -> list[Definition]:
    """Keep the first of each set of definitions with one name, one shape and the same tags.

    Namesakes start out as one and are split until nothing tells them apart, so that definitions
    which refer to each other can still be found equal.
    """
    names = Counter((each.namespace, each.name) for each in definitions)
    namesakes = [each for each in definitions if names[each.namespace, each.name] > 1]
    first = _firsts(namesakes, lambda each: (each.namespace, each.name))

    def stand_in(key: str) -> str:
        return first.get(key, key)

    def signature(each: Definition) -> Hashable:
        shape = _rekey(each.shape, stand_in)
        return (
            first[each.key],
            each.operation,
            frozenset(rule.keyword for rule in each.constraints),
            frozenset(each.doc.tags),
            _ordered(shape),
            frozenset(_field_tags(shape)),
        )

    while (refined := _firsts(namesakes, signature)) != first:
        first = refined
    return _keep_stand_ins(definitions, stand_in) if first else definitions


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
        if each.shape == Link(survivor.key):
            # What a forwarder adds does not hold wherever its target is used.
            notes = (replace(it, schema={UNCHECKED: it.schema}) for it in each.constraints)
            kept[survivor.key] = replace(survivor, constraints=(*survivor.constraints, *notes))
        elif each.key != survivor.key:
            kept[survivor.key] = join_holders(survivor, each)
    return list(kept.values())


def _firsts(
    definitions: list[Definition], signature: Callable[[Definition], Hashable]
) -> dict[str, str]:
    seen: dict[Hashable, str] = {}
    return {each.key: seen.setdefault(signature(each), each.key) for each in definitions}


def _ordered(shape: Shape) -> Hashable:
    """The order of properties and of members means nothing in a schema."""
    if isinstance(shape, Object):
        fields = ((it.name, it.optional, _ordered(it.shape)) for it in shape.properties)
        return frozenset(fields), shape.extra, shape.keyed, shape.tags, shape.variants
    return frozenset(map(_ordered, shape.members)) if isinstance(shape, AnyOf) else shape


def _field_tags(shape: Shape) -> Iterator[Hashable]:
    if isinstance(shape, Object):
        for each in shape.properties:
            yield each.name, frozenset(each.doc.tags), frozenset(_field_tags(each.shape))


def _rekey(shape: Shape, stand_in: Callable[[str], str]) -> Shape:
    return relink(shape, lambda link: Link(stand_in(link.key), link.tags), stand_in)


def relink(
    shape: Shape, change: Callable[[Link], Link], enum_key: Callable[[str], str] = str
) -> Shape:
    def visit(inner: Shape) -> Shape:
        return relink(inner, change, enum_key)

    def visit_object(inner: Object) -> Object:
        return replace(
            inner,
            properties=tuple(replace(each, shape=visit(each.shape)) for each in inner.properties),
            extra=inner.extra and visit(inner.extra),
            keyed=tuple(replace(each, shape=visit(each.shape)) for each in inner.keyed),
            variants=tuple(map(visit_object, inner.variants)),
        )

    match shape:
        case Link():
            return change(shape)
        case Exact(enum=str(key)):
            return replace(shape, enum=enum_key(key))
        case Enumeration(members):
            return Enumeration(tuple(replace(it, enum=enum_key(it.enum or "")) for it in members))
        case Array(item):
            return Array(visit(item))
        case Tuple(items, required, rest, middle, last):
            items, last = (tuple(map(visit, row)) for row in (items, last))
            return Tuple(items, required, rest and visit(rest), middle and visit(middle), last)
        case AnyOf(options):
            return AnyOf(tuple(map(visit, options)))
        case Object():
            return visit_object(shape)
    return shape
