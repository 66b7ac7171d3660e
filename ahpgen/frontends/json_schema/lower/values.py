"""The shape of a schema that lists its values with `const` or `enum`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ahpgen.diagnostics import Diagnostic
from ahpgen.draft import Exact, Object, Property, Shape, Tuple
from ahpgen.frontends.json_schema.merge.conjunctions import MAX_DEPTH, Conjunction, TooLarge, allows
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import ENUM_NAMES
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Doc, Primitive

_TYPE_NAMES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    dict: "object",
    list: "array",
    type(None): "null",
}


def listed_values(whole: Conjunction, catalog: Catalog) -> list[Shape] | None:
    """The values that every clause allows, or `None` if no clause lists any."""
    listing = [node for node in whole.plain if "enum" in node.keywords or "const" in node.keywords]
    if not listing:
        return None
    *earlier, (node, values) = ((it, each) for it in listing for each in value_lists(it))
    allowed = [set(map(identity, each)) for _, each in earlier]
    if allowed or "x-enum-aliases" in node.keywords:
        allowed.append(set(map(identity, values)))
    enum = catalog.entries.get(catalog.enums[node]) if node in catalog.enums else None
    shapes = []
    for name, value, text in _members(node, values):
        if allowed and not all(identity(value) in each for each in allowed):
            continue
        if whole.types is not None and not allows(whole.types, type_name(value)):
            continue
        shape = _exactly(value, node)
        if isinstance(shape, Exact) and (enum or name is not None or text):
            shape = replace(shape, enum=enum.key if enum else None, name=name, doc=Doc(text))
        shapes.append(shape)
    return shapes


def type_name(value: Any) -> str:
    return _TYPE_NAMES[type(_normal(value))]


def value_lists(node: Node) -> Iterator[list[Any]]:
    if "enum" in node.keywords:
        yield node.keywords["enum"]
    if "const" in node.keywords:
        yield [node.keywords["const"]]


def _members(node: Node, values: list[Any]) -> Iterator[tuple[str | None, Any, str]]:
    keywords = {} if "const" in node.keywords else node.keywords
    names = dict(enumerate(next((keywords[each] for each in ENUM_NAMES if each in keywords), ())))
    texts = dict(enumerate(keywords.get("x-enum-descriptions", ())))
    for index, value in enumerate(values):
        yield names.get(index), value, texts.get(index, "")
    for name, value in node.keywords.get("x-enum-aliases", {}).items():
        yield name, value, ""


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
        return Object(tuple(Property(k, shape, False, node.span()) for k, shape in shapes.items()))
    return Exact(_normal(value))
