"""What the readers of API documents share: their objects, and the types that they add."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ahpgen import ir
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import is_number
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import description_of, record, synthesize
from ahpgen.naming import pascal_case


class ApiParts:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def part(self, owner: Node, key: str) -> Node | None:
        """The object under a key, or the one that it refers to."""
        return self.follow(owner.child(key)) if owner.raw.get(key) is not None else None

    def table(self, owner: Node | None, key: str) -> Iterator[tuple[str, Node, Node]]:
        """The name, the place and the object of each entry of a table."""
        table = self.part(owner, key) if owner else None
        for name in table.raw if table else ():
            assert table
            place = table.child(name)
            if found := self.follow(place, quietly=name.startswith("x-")):
                yield name, place, found

    def items(self, owner: Node, key: str) -> Iterator[tuple[Node, Node]]:
        """The place and the object of each item of a list."""
        items = owner.raw.get(key) or []
        if not isinstance(items, list):
            self.skip(owner.child(key), "is not a list")
            return
        for place in map(owner.child(key).child, range(len(items))) if items else ():
            if found := self.follow(place):
                yield place, found

    def follow(self, node: Node, *, quietly: bool = False) -> Node | None:
        seen = set()
        while "$ref" in node.keywords:
            if node in seen:
                self.skip(node, "refers to itself")
                return None
            seen.add(node)
            if not (target := self.catalog.locate(node, node.keywords["$ref"])):
                return None
            node = target
        if isinstance(node.value, dict):
            return node
        if not quietly:
            self.skip(node, "is not an object")
        return None

    def skip(self, node: Node, why: str) -> None:
        step = node.path[-1] if node.path else None
        subject = json.dumps(step, ensure_ascii=False) if isinstance(step, str) else "this"
        self.catalog.report.warning(f"{subject} {why}, and is not read", node.span(), kind=why)

    def use(self, place: Node, schema: Node | None, **notes: Any) -> Node:
        """A schema at one more place, with the notes that it lacks. `None` is any value."""
        if schema is None:
            return synthesize(place, notes)
        if schema not in self.catalog.entries:
            notes = {key: note for key, note in notes.items() if key not in schema.raw}
            notes |= {"nullable": True} if schema.is_nullable else {}
        return synthesize(place, {**notes, "allOf": [schema]})

    def name(
        self, schema: Node, name: str, described: Node | None = None, waives: str = ""
    ) -> Node:
        """Make a type of a schema. One that has a name already gets a second."""
        if self.catalog.options.excludes(name):
            return synthesize(schema, {})
        if schema in self.catalog.entries:
            schema = self.use(schema, schema)
        text = description_of(described) if described else ""
        self.catalog.add(schema, name, text=text, waives=waives)
        return schema

    def add_table(
        self,
        place: Node,
        name: str,
        rows: dict[str, Node],
        notes: dict[str, Any],
        operation: ir.Operation | None = None,
    ) -> None:
        """A method map or an operation: the passes make a fact of it, and no model."""
        if not self.catalog.options.excludes(name):
            table = record(place, rows, rows, **notes)
            self.catalog.add(table, name, operation=operation, table=True)

    def add_method_map(
        self, place: Node, name: str, rows: dict[str, Node], sender: ir.Peer
    ) -> None:
        self.add_table(place, name, rows, {"x-methods": True, "x-sender": sender.value})


def schema_of(holder: Node) -> Node | None:
    return holder.child("schema") if "schema" in holder.raw else None


def texts(owner: Node, key: str) -> tuple[str, ...]:
    """The items of a list or the keys of a table, as text. One that stands alone counts too."""
    found = owner.raw.get(key) or ()
    return (str(found),) if isinstance(found, ir.Scalar) else tuple(map(str, found))


def doc_of(described: Node) -> ir.Doc:
    return ir.Doc(description_of(described))


def read_info(root: Node) -> ir.Api:
    info = root.child("info") if "info" in root.raw else synthesize(root, {})
    span = info.span("version")
    version = info.text("version")
    if is_number(info.raw.get("version")):
        # As it was written, since YAML reads `1.10` as the number 1.1.
        written = re.match(r"[\w.+-]+", span.source.lines[span.line - 1][span.column - 1 :])
        version = written[0] if written else str(info.raw["version"])
    return ir.Api(title=info.text("title"), version=version or None, span=span, doc=doc_of(info))


def with_role(name: str, role: str) -> str:
    """`NotFound` gives `NotFoundResponse`, and `ErrorResponse` stays."""
    name = pascal_case(name)
    return name if role in name else name + role
