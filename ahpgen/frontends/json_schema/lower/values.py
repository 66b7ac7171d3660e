"""The shape of a schema that lists its values with `const` or `enum`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ahpgen.constraints.rules import known_keys
from ahpgen.diagnostics import Diagnostic
from ahpgen.draft import Exact, Object, Property, Shape, Tuple
from ahpgen.frontends.json_schema.merge.conjunctions import MAX_DEPTH, Conjunction, TooLarge, allows
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import ENUM_NAMES
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Doc, Primitive, SchemaRule

_TYPE_NAMES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    dict: "object",
    list: "array",
    type(None): "null",
}


class _Member(NamedTuple):
    value: Any
    name: str | None
    text: str


class ListedValues:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._places: dict[Node, dict[str, list[int]]] = {}

    def of(self, whole: Conjunction) -> list[Shape] | None:
        """The values that every clause allows, or `None` if no clause lists any."""
        lists = [(node, values) for node in whole.plain for values in value_lists(node)]
        if not lists:
            return None
        node, values = lists[-1]
        indexes: Sequence[int] = range(len(values))
        aliases = node.keywords.get("x-enum-aliases", {})
        if len(lists) > 1 or aliases:
            shortest, *others = sorted((self._places_in(*each) for each in lists), key=len)
            allowed = {text for text in shortest if all(text in each for each in others)}
            indexes = sorted(
                index for text in allowed for index in self._places_in(node, values)[text]
            )
            aliases = {name: it for name, it in aliases.items() if identity(it) in allowed}
        members = [_member(node, values, index) for index in indexes]
        members += (_Member(value, name, "") for name, value in aliases.items())
        shapes = [
            self._shape(node, each)
            for each in members
            if whole.types is None or allows(whole.types, type_name(each.value))
        ]
        is_lone = len([each for each in shapes if each is not Primitive.NULL]) == 1
        if is_lone and not any("const" in each.keywords for each, _ in lists):
            return [*map(_as_listed, shapes)]
        return shapes

    def _places_in(self, node: Node, values: list[Any]) -> dict[str, list[int]]:
        """It is kept, as a long list may be intersected with each of its values in turn."""
        is_long = len(values) > 1
        if is_long and node in self._places:
            return self._places[node]
        places: dict[str, list[int]] = {}
        if is_long:
            self._places[node] = places
        for index, value in enumerate(values):
            places.setdefault(identity(value), []).append(index)
        return places

    def _shape(self, node: Node, member: _Member) -> Shape:
        shape = _exactly(member.value, node)
        owner = self._catalog.enums.get(node)
        enum = self._catalog.entries.get(owner) if owner else None
        if not isinstance(shape, Exact) or not (enum or member.name is not None or member.text):
            return shape
        return replace(
            shape, enum=enum.key if enum else None, name=member.name, doc=Doc(member.text)
        )


def _as_listed(shape: Shape) -> Shape:
    if isinstance(shape, Exact) and not shape.enum and type(shape.value) in (str, int):
        return replace(shape, is_listed=True)
    return shape


def type_name(value: Any) -> str:
    return _TYPE_NAMES[type(_normal(value))]


def value_lists(node: Node) -> Iterator[list[Any]]:
    if "enum" in node.keywords:
        yield node.keywords["enum"]
    if "const" in node.keywords:
        yield [node.keywords["const"]]


def _member(node: Node, values: list[Any], index: int) -> _Member:
    keywords = {} if "const" in node.keywords else node.keywords
    names = next((keywords[each] for each in ENUM_NAMES if each in keywords), ())
    texts = keywords.get("x-enum-descriptions", ())
    name = names[index] if index < len(names) else None
    return _Member(values[index], name, texts[index] if index < len(texts) else "")


def _normal(value: Any) -> Any:
    """JSON has one kind of number, so `1.0` is `1`."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def identity(value: Any) -> str:
    return json.dumps(_normal(value), sort_keys=isinstance(value, dict | list))


def _exactly(value: Any, node: Node, depth: int = 0) -> Shape:
    if depth > MAX_DEPTH:
        message = f"a value of `const` or `enum` is nested more than {MAX_DEPTH} deep"
        raise TooLarge(Diagnostic(message, node.span(), "Describe it with a schema instead."))
    if value is None:
        return Primitive.NULL
    if isinstance(value, list):
        return Tuple(tuple(_exactly(item, node, depth + 1) for item in value), len(value))
    if isinstance(value, dict):
        shapes = {key: _exactly(item, node, depth + 1) for key, item in value.items()}
        properties = tuple(Property(k, shape, False, node.span()) for k, shape in shapes.items())
        closed = SchemaRule({"additionalProperties": False, **known_keys(value)}, node.span())
        return Object(properties, constraints=(closed,))
    return Exact(_normal(value))
