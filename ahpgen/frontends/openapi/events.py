"""What the `data` of each server-sent event holds, which an `itemSchema` states as a string."""

from collections.abc import Iterator, Sequence

from ahpgen.frontends.api_parts import ApiParts
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import synthesize
from ahpgen.ir.media_types import is_json


def event_data(item: Node, parts: ApiParts) -> dict[str | None, Node | None]:
    """The `contentSchema` by the event's name, with `None` for any name and for plain text.

    It is empty if no event holds JSON.
    """
    found: dict[str | None, Node | None] = {}
    for layers in _variants(_layers([item], parts), [], parts, set()):
        content = _json_content(_property(layers, "data", parts))
        for name in _names(_property(layers, "event", parts)):
            found[name] = content if name not in found else _either(item, found[name], content)
    return found if any(found.values()) else {}


def _layers(schemas: Sequence[Node], parts: ApiParts) -> list[Node]:
    """The schemas, and all that they refer to or extend."""
    layers = list(schemas)
    for layer in layers:
        reference = layer.keywords.get("$ref")
        target = parts.catalog.locate(layer, reference) if reference else None
        layers += [each for each in (target, *layer.under("allOf")) if each and each not in layers]
    return layers


def _variants(
    own: list[Node], shared: list[Node], parts: ApiParts, seen: set[Node]
) -> Iterator[list[Node]]:
    """The layers of each branch of a choice, ahead of those that the branches share."""
    branches = [each for layer in own for keyword in CHOICES for each in layer.under(keyword)]
    branches = [each for each in branches if each not in seen]
    seen.update(branches)
    if not branches:
        yield own + shared
    for branch in branches:
        yield from _variants(_layers([branch], parts), own + shared, parts, seen)


def _property(layers: list[Node], name: str, parts: ApiParts) -> list[Node]:
    declared = (each.table("properties").get(name) for each in layers)
    return _layers(list(filter(None, declared)), parts)


def _names(layers: list[Node]) -> Sequence[str | None]:
    for layer in layers:
        listed = [layer.raw["const"]] if "const" in layer.raw else layer.keywords.get("enum")
        if listed:
            return list(map(str, listed))
    return [None]


def _json_content(layers: list[Node]) -> Node | None:
    for layer in layers:
        if is_json(layer.text("contentMediaType")):
            return layer.single("contentSchema") or synthesize(layer, {})
    return None


def _either(place: Node, first: Node | None, second: Node | None) -> Node | None:
    """For two variants of one name. If either is plain text, so is the event."""
    if first is second:
        return first
    return first and second and synthesize(place, {"anyOf": [first, second]})
