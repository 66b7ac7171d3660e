"""The words that set each inline member of a union apart from the others."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ahpgen.draft import AnyOf, Array, Exact, Link, Object, Property, Shape
from ahpgen.ir import Primitive
from ahpgen.naming import pascal_case
from ahpgen.passes.links import Shapes


def member_labels(objects: Sequence[Object], shapes: Shapes) -> list[str]:
    """What sets each inline member of a union apart: its tags, else its keys, else their types."""
    objects = [Object(tuple(p for p in each.properties if not p.conditional)) for each in objects]
    tags: list[dict[str, Exact]] = [
        {p.name: to for p in each.properties if type(to := shapes.resolve(p.shape)) is Exact}
        for each in objects
    ]
    if len(objects) == 1:
        words = [tag.value for tag in tags[0].values() if isinstance(tag.value, str)]
        return [pascal_case(words[0]) if words else "Object"]

    labels = [""] * len(objects)
    for key in dict.fromkeys(key for each in tags for key in each):
        for group in _still_alike(labels):
            found = {index: tags[index][key] for index in group if key in tags[index]}
            is_word = any(isinstance(tag.value, str) for tag in found.values())
            if len(set(found.values())) > 1 or (is_word and len(found) < len(group)):
                for index, tag in found.items():
                    labels[index] += _tag_label(key, tag)
    for group in _still_alike(labels):
        rivals = group if labels[group[0]] else range(len(objects))
        keys = Counter(p.name for index in rivals for p in objects[index].properties)
        fields = Counter(p for index in rivals for p in objects[index].properties)
        for index in group if len(rivals) > 1 else ():
            labels[index] += _own_label(objects[index].properties, keys, fields, shapes)
    return labels


def case_labels(variants: Sequence[Object], shapes: Shapes) -> list[str]:
    """What sets apart the variants of one object: the tags that choose each, then their keys."""
    labels = []
    for key, values, excludes, _ in (each.tags[0] for each in variants):
        if excludes or len(values) > 2:
            labels.append("Other")
        else:
            tags = (_tag_label(key, each) for each in values)
            labels.append("Or".join(tags) or f"Without{pascal_case(key)}")
    for group in _still_alike(labels):
        if len(group) > 1:
            details = member_labels([variants[index] for index in group], shapes)
            for index, detail in zip(group, details, strict=True):
                labels[index] += detail
    return labels


def _still_alike(labels: list[str]) -> list[list[int]]:
    groups: dict[str, list[int]] = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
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
