"""The config's `overrides`, written into a document before anything else reads it."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from ahpgen.diagnostics import InputError, Report
from ahpgen.frontends.json_schema.resolve.catalog import spellings_of
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES, DEFINITIONS
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile, Step
from ahpgen.options import ReadOptions

# What a schema says about itself, or holds for others, outlives its type.
_KEPT = frozenset(
    {"$schema", "$id", "id", "$anchor", "title", "description", "deprecated", "components"}
    | {*DEFINITIONS, "x-sensitive", "x-since", "x-method", "x-side"}
)


class Overrides:
    def __init__(self, options: ReadOptions, report: Report) -> None:
        self._options = options
        self._report = report
        self.used: set[str] = set()

    def apply(self, file: SchemaFile) -> SchemaFile:
        if not self._options.overrides:
            return file
        # Imported here: only a schema with overrides needs a TypeScript parser.
        from ahpgen.frontends.typescript.as_schema import override_as_schema

        declared = list(_declared(file.root))
        by_name = {name: node for node in declared for name in spellings_of(node)}

        def find(name: str) -> Any:
            return {"allOf": [by_name[name].as_schema()]} if name in by_name else None

        document = copy(file.document)
        for key, node in self._places(declared):
            self.used.add(key)
            try:
                schema = override_as_schema(key, self._options, find)
            except InputError as error:
                self._report.extend(error.diagnostics)
            else:
                document.value = _replaced(document.value, node.path, schema)
        return SchemaFile(file.path, document, file.named)

    def _places(self, declared: list[Node]) -> Iterator[tuple[str, Node]]:
        """An override of a whole type leaves no fields to override."""
        entries = self._options.overrides
        for node in declared:
            names = spellings_of(node)
            if whole := next((name for name in names if name in entries), None):
                yield whole, node
                continue
            for field, place in _properties(node):
                if key := next(
                    (f"{it}.{field}" for it in names if f"{it}.{field}" in entries), None
                ):
                    yield key, place


def _declared(node: Node) -> Iterator[Node]:
    if node.parent or not node.file.format:
        yield node
    for each in node.definitions():
        yield from _declared(each)


def _properties(node: Node) -> Iterator[tuple[str, Node]]:
    yield from node.table("properties").items()
    for keyword in ("allOf", *CHOICES):
        for branch in node.branches(keyword):
            yield from _properties(branch)


def _replaced(value: Any, path: tuple[Step, ...], schema: dict[str, Any]) -> Any:
    """A copy, since YAML's aliases may share any part of the original."""
    if not path:
        written = value if isinstance(value, dict) else {}
        return {key: each for key, each in written.items() if key in _KEPT} | schema
    changed = copy(value)
    changed[path[0]] = _replaced(value[path[0]], path[1:], schema)
    return changed
