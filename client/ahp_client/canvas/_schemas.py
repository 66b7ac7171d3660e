"""How wide and how deep an inline schema may be."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias
from urllib.parse import unquote

import ahp_types as ahp
from ahp_types import CANVAS_SCHEMA_MAX_DEPTH, CANVAS_SCHEMA_MAX_PROPERTIES

InlineSchema: TypeAlias = (
    ahp.CanvasActionDeclarationInputSchema
    | ahp.CanvasTypeDeclarationOpenInputSchema
    | Mapping[str, Any]
)

# Every keyword from draft 4 to 2020-12 that holds a schema or a list of them, then a map of them.
_HOLDS_SCHEMAS = (
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"),
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
)
_HOLDS_A_MAP = ("patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")


def is_canvas_schema_within_limits(schema: InlineSchema, depth: int = 1) -> bool:
    """Whether each `properties` map has at most 64 keys, and at most four of them nest.

    This is the protocol's own check, which looks at no other keyword. `CanvasHost` also refuses
    what hides behind `items`, `$ref` and the like. `depth` is the level of the schema's own map.
    """
    properties = _members(_as_json(schema).get("properties"))
    return len(properties) <= CANVAS_SCHEMA_MAX_PROPERTIES and all(
        depth < CANVAS_SCHEMA_MAX_DEPTH and is_canvas_schema_within_limits(each, depth + 1)
        for _, each in properties
        if isinstance(each, Mapping) and _is_object(each.get("properties"))
    )


def check_schema(schema: InlineSchema) -> None:
    """Apply the same limits by every route. A `ValueError` names the place that breaks them."""
    root = _as_json(schema)
    pending: list[tuple[Any, int, str]] = [(root, 1, "#")]
    seen: set[tuple[int, int]] = set()
    while pending:
        node, depth, path = pending.pop()
        if not isinstance(node, Mapping) or (id(node), depth) in seen:
            continue
        seen.add((id(node), depth))
        properties = _members(node.get("properties"))
        if len(properties) > CANVAS_SCHEMA_MAX_PROPERTIES:
            raise ValueError(f"{path} has more than {CANVAS_SCHEMA_MAX_PROPERTIES} properties")
        if depth > CANVAS_SCHEMA_MAX_DEPTH and _is_object(node.get("properties")):
            raise ValueError(f"{path} nests more than {CANVAS_SCHEMA_MAX_DEPTH} `properties` maps")
        if "$dynamicRef" in node or "$recursiveRef" in node or ("$id" in node and node is not root):
            raise ValueError(f"{path} changes what references mean, so it cannot be measured")
        if "$ref" in node:
            pending.append((_follow(root, node["$ref"], path), depth, f"{path}/$ref"))
        pending += ((each, depth + 1, f"{path}/properties/{name}") for name, each in properties)
        pending += ((each, depth, f"{path}/{step}") for step, each in _subschemas(node))


def _subschemas(node: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for keyword, value in node.items():
        if keyword in _HOLDS_SCHEMAS and isinstance(value, Mapping):
            yield keyword, value
        elif keyword in _HOLDS_SCHEMAS or keyword in _HOLDS_A_MAP:
            yield from ((f"{keyword}/{name}", each) for name, each in _members(value))


def _follow(root: Mapping[str, Any], reference: object, path: str) -> Any:
    start, *steps = unquote(str(reference)).split("/")
    target: Any = root if start == "#" else None
    for step in steps:
        target = dict(_members(target)).get(step.replace("~1", "/").replace("~0", "~"))
    if target is None:
        raise ValueError(f"{path}/$ref is no pointer into this schema, so it cannot be measured")
    return target


def _as_json(schema: InlineSchema) -> Mapping[str, Any]:
    data: Mapping[str, Any] = schema if isinstance(schema, Mapping) else ahp.encode(schema)
    return data


def _is_object(value: object) -> bool:
    """As JavaScript sees it, where an array is one too."""
    return isinstance(value, Mapping | list | tuple)


def _members(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, Mapping):
        return list(value.items())
    return [(str(index), each) for index, each in enumerate(value)] if _is_object(value) else []
