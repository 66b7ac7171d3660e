"""Copies parts of a schema as draft 2020-12 writes them, with only what decides validity.

A copy never refers to a type of the protocol. Those take unknown keys and values, which under
`not` or `if` would turn the meaning around, so the target of a reference is copied too.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ahpgen.constraints import rules as schema_rules
from ahpgen.constraints.rules import (
    COPY_SUFFIX,
    DEFS,
    HOLDS_LIST,
    HOLDS_ONE,
    HOLDS_TABLE,
    ONE_OF,
    UNCHECKED,
    UNLISTED,
    UNTYPED,
    copy_name,
)
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import REFERENCES, is_number, is_schema
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import SchemaRule

_UNRESOLVED = "x-unresolved"

_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains"),
    *("minProperties", "maxProperties"),
)
_PLAIN: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(_LIMITS, is_number),
    **dict.fromkeys(("pattern", "format", _UNRESOLVED), lambda value: isinstance(value, str)),
    **dict.fromkeys(("uniqueItems", ONE_OF, UNTYPED, UNLISTED), lambda value: value is True),
    **dict.fromkeys(("required", "enum"), lambda value: isinstance(value, list)),
    "type": lambda value: isinstance(value, str | list),
    "const": lambda _: True,
}
_DEPENDENCIES = ("dependencies", "dependentRequired", "dependentSchemas")


class Excerpts:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._namesakes = Counter(copy_name(each.name) for each in catalog.entries.values())
        self._referenced: dict[str, Any] = {}
        self._names: dict[Node, str] = {}
        self._pending: list[Node] = []
        self._has_unresolved = False

    def constraint(self, schema: dict[str, Any], node: Node) -> SchemaRule:
        """A constraint of parts that were copied from `node`."""
        while self._pending:
            target = self._pending.pop()
            self._referenced[self._names[target]] = self.whole(target)
        keyword = next(iter(schema))
        span = node.span(keyword, key=True) if keyword in node.raw else node.span()
        found = SchemaRule(schema, span, self._referenced)
        if self._has_unresolved and keyword != UNCHECKED and _is_broken(found):
            return SchemaRule({UNCHECKED: schema}, span, self._referenced)
        return found

    def whole(self, node: Node) -> Any:
        if not isinstance(node.value, dict):
            return node.value is not False
        schema = {
            keyword: value
            for source in in_force(node)
            for keyword, value in self.keyword(node, source)
        }
        if "type" in schema and node.keywords.get("nullable") is True:
            return {"anyOf": [schema, {"type": "null"}]}
        return schema

    def keyword(self, node: Node, keyword: str) -> Iterator[tuple[str, Any]]:
        """What one keyword becomes, which is nothing for an annotation or a malformed value."""
        value = node.keywords[keyword]
        is_tuple = isinstance(node.keywords.get("items"), list)
        if keyword in REFERENCES:
            yield self._reference(node, value)
        elif keyword in ("minimum", "maximum"):
            # Draft 4 wrote an exclusive bound as a flag beside the inclusive one.
            exclusive = f"exclusive{keyword.title()}"
            yield (exclusive if node.keywords.get(exclusive) is True else keyword), value
        elif keyword in _PLAIN:
            if _PLAIN[keyword](value):
                yield keyword, value
        elif keyword in _DEPENDENCIES:
            yield from self._dependencies(node, keyword)
        elif keyword == "items" and is_tuple:
            yield "prefixItems", [self.whole(each) for each in node.positions]
        elif keyword == "additionalItems" and is_tuple and is_schema(value):
            yield "items", self.whole(node.child(keyword))
        elif keyword in HOLDS_ONE and is_schema(value):
            yield keyword, self.whole(node.child(keyword))
        elif keyword in HOLDS_LIST and isinstance(value, list):
            yield keyword, [self.whole(each) for each in node.under(keyword)]
        elif keyword in HOLDS_TABLE and isinstance(value, dict):
            yield keyword, {name: self.whole(each) for name, each in node.table(keyword).items()}

    def _dependencies(self, node: Node, keyword: str) -> Iterator[tuple[str, Any]]:
        entries = node.under(keyword) if isinstance(node.keywords[keyword], dict) else []
        lists = {it.path[-1]: it.value for it in entries if isinstance(it.value, list) and it.value}
        schemas = {it.path[-1]: self.whole(it) for it in entries if is_schema(it.value)}
        if lists:
            yield "dependentRequired", lists
        if schemas:
            yield "dependentSchemas", schemas

    def _reference(self, node: Node, reference: str) -> tuple[str, str]:
        target = self._catalog.locate(node, reference)
        if target is None:
            self._has_unresolved = True
            return _UNRESOLVED, reference
        if target not in self._names:
            self._names[target] = name = self._name(target)
            self._referenced[name] = True
            self._pending.append(target)
        return "$ref", DEFS + self._names[target]

    def _name(self, target: Node) -> str:
        """Only the copy of a type's own schema may be named for that type."""
        entry = self._catalog.entries.get(target)
        label = entry.name if entry else str(target.path[-1]) if target.path else "root"
        name = copy_name(label)
        count = 1
        while name in self._referenced or self._namesakes[name] > bool(entry and count == 1):
            count += 1
            name = copy_name(f"{label.removesuffix(COPY_SUFFIX)}-{count}")
        return name


def in_force(node: Node) -> list[str]:
    return ["$ref"] if "$ref" in node.keywords and node.file.old_draft else list(node.keywords)


def _is_broken(constraint: SchemaRule) -> bool:
    pending = [constraint.schema, *schema_rules.reached([constraint]).values()]
    for schema in pending:
        if isinstance(schema, dict) and _UNRESOLVED in schema:
            return True
        pending += schema_rules.subschemas(schema)
    return False
