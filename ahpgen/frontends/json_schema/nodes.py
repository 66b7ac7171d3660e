"""A place in a schema document, which knows its base URI and its usable keywords."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from ahpgen.diagnostics import Span
from ahpgen.documents import Document
from ahpgen.frontends.json_schema.keywords import (
    ARRAY_KEYWORDS,
    CHOICES,
    DEFINITIONS,
    EXPECTED,
    OBJECT_KEYWORDS,
    STRUCTURE,
)

Step = str | int

_OLD_DRAFT = re.compile(r"json-schema\.org/draft-0[3-7]/")
_NESTING = OBJECT_KEYWORDS | ARRAY_KEYWORDS | {"allOf", *CHOICES}
_HIDDEN_BY_REF = STRUCTURE | {"type", "allOf", "not", *CHOICES}


@dataclass(frozen=True, eq=False)
class SchemaFile:
    path: Path
    document: Document
    named: bool
    """It is a source, and not only the target of a reference."""

    @cached_property
    def root(self) -> Node:
        return Node(self, None, (), self.document.value)

    @cached_property
    def old_draft(self) -> bool:
        """Draft 7 or earlier, where `$ref` hides the keywords beside it."""
        return bool(_OLD_DRAFT.search(str(self.root.raw.get("$schema"))))


class Node:
    """One value in a file. There is one node for each place, so nodes compare by identity."""

    def __init__(
        self, file: SchemaFile, parent: Node | None, path: tuple[Step, ...], value: Any
    ) -> None:
        self.file = file
        self.parent = parent
        self.path = path
        self.value = value
        self.raw: dict[str, Any] = value if isinstance(value, dict) else {}
        self._children: dict[Step, Node] = {}
        self.resource: Node = self
        """The nearest schema with a URI of its own, which `#` stands for."""
        self.base: str = parent.base if parent else file.path.as_uri()
        if uri := self.identifier.partition("#")[0]:
            self.base = join_uri(self.base, uri)
        elif parent:
            self.resource = parent.resource

    @property
    def identifier(self) -> str:
        found = self.raw.get("$id")
        if found is None and (self.parent is None or self.file.old_draft):
            found = self.raw.get("id")
        return found if isinstance(found, str) else ""

    def child(self, step: Step) -> Node:
        if step not in self._children:
            self._children[step] = Node(self.file, self, (*self.path, step), self.value[step])
        return self._children[step]

    def span(self, *steps: Step, key: bool = False) -> Span:
        return self.file.document.span((*self.path, *steps), key=key)

    @cached_property
    def malformed(self) -> list[str]:
        return [
            key
            for key, value in self.raw.items()
            if key in EXPECTED and not EXPECTED[key].holds(value)
        ]

    @cached_property
    def hidden(self) -> list[str]:
        if "$ref" in self.raw and self.file.old_draft:
            return [key for key in self.raw if key in _HIDDEN_BY_REF]
        return []

    @cached_property
    def keywords(self) -> dict[str, Any]:
        """The keywords that are in force, each with a value of the right type."""
        unusable = {*self.malformed, *self.hidden}
        return {key: value for key, value in self.raw.items() if key not in unusable}

    def under(self, keyword: str) -> list[Node]:
        """The entries of a keyword that holds a list or a table."""
        if keyword not in self.raw:
            return []
        match self.keywords.get(keyword):
            case list(entries):
                return [self.child(keyword).child(index) for index in range(len(entries))]
            case dict(entries):
                return [self.child(keyword).child(name) for name in entries]
        return []

    def single(self, keyword: str) -> Node | None:
        """The schema of a keyword that holds one."""
        return self.child(keyword) if isinstance(self.keywords.get(keyword), dict | bool) else None

    @property
    def positions(self) -> list[Node]:
        """The schemas of a tuple's items, in either draft's spelling."""
        old_style = isinstance(self.keywords.get("items"), list)
        return self.under("items" if old_style else "prefixItems")

    @property
    def later_items(self) -> Node | None:
        """The schema of the items after `positions`."""
        old_style = isinstance(self.keywords.get("items"), list)
        return self.single("additionalItems" if old_style else "items")

    def definitions(self) -> Iterator[Node]:
        for keyword in DEFINITIONS:
            yield from (each for each in self.under(keyword) if "x-constraint" not in each.raw)
        if self.parent is None and isinstance(self.raw.get("components"), dict):
            components = self.child("components")
            if isinstance(components.raw.get("schemas"), dict):
                yield from components.under("schemas")

    def subschemas(self) -> Iterator[Node]:
        """The schemas that this one's shape is made of."""
        if _NESTING.isdisjoint(self.raw):
            return
        for keyword in ("properties", "patternProperties"):
            yield from self.under(keyword)
        for keyword in ("allOf", *CHOICES):
            yield from self.branches(keyword)
        yield from self.positions
        yield from filter(None, (self.later_items, self.single("additionalProperties")))

    def branches(self, keyword: str) -> list[Node]:
        """The branches of `allOf` or a choice, less those that only spell out a wire rule."""
        return [
            each
            for each in self.under(keyword)
            if each.raw.get("x-wire-rule") is not True and "x-constraint" not in each.raw
        ]

    def written_constraints(self) -> list[Node]:
        """The parts that a bundle marks as constraints, which have no say in the shape."""
        marked = [each for each in self.under("allOf") if "x-constraint" in each.raw]
        return [
            (each.single("else") or each) if each.raw["x-constraint"] == "unless null" else each
            for each in marked
        ]


def join_uri(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference
