"""Unique names for declared things, and readable ones for what a source wrote inline."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ahpgen.draft import AnyOf, Array, Definition, Exact, Link, Object, Property, Shape, Value
from ahpgen.ir import Primitive
from ahpgen.naming import Scope, constant_case, pascal_case
from ahpgen.passes.links import Shapes


class Origin(NamedTuple):
    """Where a declaration's name came from."""

    definition: Definition | None
    """Its own, unless it was written inside another type."""
    parent: str
    """The name of that other type."""
    label: str
    """What sets it apart there, such as a field's name or a tag's value."""
    titles: Mapping[object, str]
    """A schema's titles: a struct's under `None`, and those of an enum's members by value."""


def relative_file(path: Path, root: Path) -> str:
    """The path below `root`. A file outside it is named from where the two paths part."""
    return "/".join(path.parts[_shared_length([path.parts, root.parts]) :])


def assign_names(things: Sequence[Definition | Value], root: Path, scope: Scope) -> list[str]:
    """Give each its own name where that is unambiguous, or else one qualified by its place."""
    namespaces: dict[Path, list[tuple[str, ...]]] = defaultdict(list)
    for thing in things:
        if not _is_synthetic(thing):
            namespaces[thing.path].append(thing.namespace)
    # A namespace that wraps a whole file says nothing about any one name in it.
    wrappers = {path: _shared_length(found) for path, found in namespaces.items()}

    rivals: dict[str, list[int]] = defaultdict(list)
    for index, thing in enumerate(things):
        rivals[_join(thing.namespace[wrappers.get(thing.path, 0) :], thing.name)].append(index)

    names: dict[int, str] = {}
    for name, indexes in rivals.items():
        best = min(_rank(things[index]) for index in indexes)
        winners = [index for index in indexes if _rank(things[index]) == best]
        if len(winners) == 1:
            names[winners[0]] = scope.claim(name)
    for name, indexes in rivals.items():
        losers = [index for index in indexes if index not in names]
        choices = [_qualified(things[index], name, root) for index in losers]
        uses = Counter(choice for each in choices for choice in set(each))
        for index, each in zip(losers, choices, strict=True):
            distinct = [choice for choice in each if uses[choice] == 1 and choice != name]
            names[index] = scope.claim(*distinct or each[-1:])
    return [names[index] for index in range(len(things))]


def source_spellings(definitions: Sequence[Definition]) -> list[tuple[str, ...]]:
    """For each definition, the dotted names that can mean only it."""
    spellings = [
        [".".join((*each.namespace[start:], each.name)) for start in range(len(each.namespace) + 1)]
        for each in definitions
    ]
    uses = Counter(spelling for each in spellings for spelling in each)
    return [tuple(spelling for spelling in each if uses[spelling] == 1) for each in spellings]


def _shared_length(sequences: Sequence[tuple[str, ...]]) -> int:
    columns = zip(*sequences, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _is_synthetic(thing: Definition | Value) -> bool:
    return isinstance(thing, Definition) and thing.synthetic


def _rank(thing: Definition | Value) -> tuple[bool, bool]:
    return _is_synthetic(thing), isinstance(thing, Definition) and not thing.exported


def _join(qualifiers: Sequence[str], name: str) -> str:
    if not qualifiers:
        return name
    if name.isupper() and "_" in name:
        return "_".join([*map(constant_case, qualifiers), name])
    return "".join(map(pascal_case, qualifiers)) + name[:1].upper() + name[1:]


def _qualified(thing: Definition | Value, name: str, root: Path) -> list[str]:
    *folders, file = relative_file(thing.path, root).split("/")
    stem = file.partition(".")[0]
    place = folders if stem == "index" and folders else [*folders, stem]
    return [
        _join(thing.namespace, thing.name),
        _join(place[-1:], name),
        _join(folders[-1:], name),
        _join(place, name),
    ]


def variant_suffixes(objects: Sequence[Object], shapes: Shapes) -> list[str]:
    """What sets each inline member of a union apart: its tags, else its keys, else their types."""
    objects = [Object(tuple(p for p in each.properties if not p.conditional)) for each in objects]
    tags: list[dict[str, Exact]] = [
        {p.name: to for p in each.properties if type(to := shapes.resolve(p.shape)) is Exact}
        for each in objects
    ]
    if len(objects) == 1:
        words = [tag.value for tag in tags[0].values() if isinstance(tag.value, str)]
        return [pascal_case(words[0]) if words else "Object"]

    suffixes = [""] * len(objects)
    for key in dict.fromkeys(key for each in tags for key in each):
        for group in _still_alike(suffixes):
            found = {index: tags[index][key] for index in group if key in tags[index]}
            is_word = any(isinstance(tag.value, str) for tag in found.values())
            if len(set(found.values())) > 1 or (is_word and len(found) < len(group)):
                for index, tag in found.items():
                    suffixes[index] += _tag_label(key, tag)
    for group in _still_alike(suffixes):
        rivals = group if suffixes[group[0]] else range(len(objects))
        keys = Counter(p.name for index in rivals for p in objects[index].properties)
        fields = Counter(p for index in rivals for p in objects[index].properties)
        for index in group if len(rivals) > 1 else ():
            suffixes[index] += _own_label(objects[index].properties, keys, fields, shapes)
    return suffixes


def case_suffixes(variants: Sequence[Object], shapes: Shapes) -> list[str]:
    """What sets apart the variants of one object: the tags that choose each, then their keys."""
    suffixes = []
    for key, values, excludes in (each.tags[0] for each in variants):
        if excludes or len(values) > 2:
            suffixes.append("Other")
        else:
            labels = (_tag_label(key, each) for each in values)
            suffixes.append("Or".join(labels) or f"Without{pascal_case(key)}")
    for group in _still_alike(suffixes):
        more = variant_suffixes([variants[index] for index in group], shapes) if group[1:] else ()
        for index, suffix in zip(group, more, strict=False):
            suffixes[index] += suffix
    return suffixes


def _still_alike(suffixes: list[str]) -> list[list[int]]:
    groups: dict[str, list[int]] = defaultdict(list)
    for index, suffix in enumerate(suffixes):
        groups[suffix].append(index)
    return list(groups.values())


def _tag_label(key: str, tag: Exact) -> str:
    if isinstance(tag.value, bool):
        return ("" if tag.value else "Not") + pascal_case(key)
    if isinstance(tag.value, str):
        return pascal_case(tag.value)
    return pascal_case(tag.name or f"{key} {tag.value}".replace(" -", " minus "))


def _own_label(
    properties: Sequence[Property], keys: Counter[str], fields: Counter[Property], shapes: Shapes
) -> str:
    rarest = sorted(properties, key=lambda each: (keys[each.name], fields[each], each.optional))
    if not rarest:
        return "Empty"
    if keys[rarest[0].name] == 1:
        return "With" + pascal_case(rarest[0].name)
    if fields[rarest[0]] > 1:
        rarest.sort(key=lambda each: fields[each])
    return _shape_label(rarest[0].shape, shapes) or pascal_case(rarest[0].name)


def _shape_label(shape: Shape, shapes: Shapes) -> str:
    match shape:
        case Link(key):
            return pascal_case(shapes.definitions[key].name)
        case Primitive():
            return pascal_case(shape.value)
        case AnyOf(_, written) if written:
            return _shape_label(written, shapes)
        case Array(item):
            return _shape_label(item, shapes) + "List"
    return ""
