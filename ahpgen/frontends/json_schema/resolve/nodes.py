"""A place in a schema document, which knows its base URI and its usable keywords."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote, urljoin

from ahpgen.diagnostics import Span
from ahpgen.documents import Document
from ahpgen.frontends.json_schema.resolve.dialects import (
    from_draft_3,
    from_kubernetes,
    from_openapi,
    from_swagger,
    is_int_or_string,
)
from ahpgen.frontends.json_schema.resolve.keywords import (
    ARRAY_KEYWORDS,
    ASSERTIONS,
    CHOICES,
    DEFINITIONS,
    EXPECTED,
    MAY_BE_BLANK,
    NESTING,
    OTHER_NESTING,
)

Step = str | int
Bindings: TypeAlias = "dict[str, Node]"
"""The schema that each dynamic anchor stands for."""

_OLD_DRAFT = re.compile(r"json-schema\.org/draft-0([3-7])/")
_FORMATS = ("openapi", "swagger", "openrpc", "asyncapi")
_HIDDEN_BY_REF = ASSERTIONS | {"allOf"}
_TABLES = (*DEFINITIONS, "properties", "patternProperties")
_ONE_OTHER = sorted(OTHER_NESTING - {"dependentSchemas", "dependencies"})
_NONE: Any = {}


@dataclass(frozen=True, eq=False)
class SchemaFile:
    path: Path
    document: Document
    named: bool
    """It is a source, and not only the target of a reference."""
    built_in: bool = False
    """It is a meta-schema, which its reader cannot correct."""

    @cached_property
    def root(self) -> Node:
        return Node(self, None, (), self.document.value)

    @cached_property
    def uri(self) -> str:
        return self.path.as_uri()

    @cached_property
    def _top(self) -> dict[str, Any]:
        return self.document.value if isinstance(self.document.value, dict) else {}

    @cached_property
    def old_draft(self) -> int:
        """The draft's number up to 7, or else 0."""
        match = _OLD_DRAFT.search(str(self._top.get("$schema")))
        return int(match[1]) if match else 0

    @cached_property
    def ref_hides_siblings(self) -> bool:
        is_openapi_3_0 = re.match(r"3(\.0\b|$)", str(self._top.get("openapi")))
        return bool(self.old_draft or is_openapi_3_0 or self.format == "swagger")

    @cached_property
    def format(self) -> str:
        """The kind of API document that this is, or nothing for a schema."""
        versions = {key: self._top.get(key) for key in _FORMATS}
        return next((key for key, it in versions.items() if str(it)[:1].isdigit()), "")


class Node:
    """One value in a file. There is one node for each place, so nodes compare by identity.

    The exceptions are synthetic schemas, and copies of a template.
    """

    __slots__ = (
        *("file", "parent", "path", "value", "raw", "keywords", "malformed", "hidden"),
        *("base", "resource", "synthetic", "original", "bindings", "_children"),
    )

    def __init__(
        self,
        file: SchemaFile,
        parent: Node | None,
        path: tuple[Step, ...],
        value: Any,
        *,
        synthetic: bool = False,
    ) -> None:
        self.file = file
        self.parent = parent
        self.path = path
        self.value = value
        self.synthetic = synthetic
        self.original: Node = self
        """The node that this is a copy of, or else itself."""
        self.bindings: Bindings = _NONE
        self.raw: dict[str, Any] = value if isinstance(value, dict) else _NONE
        self.keywords = self.raw
        """The keywords that are in force, each with a value of the right type."""
        self.malformed: dict[str, Any] = _NONE
        self.hidden: dict[str, Any] = _NONE
        self._children: dict[Step, Node] = {}
        self.resource: Node = parent.resource if parent else self
        """The nearest schema with a URI of its own, which `#` stands for."""
        self.base: str = parent.base if parent else file.uri
        if self.raw:
            self._sort_keywords()
            if ("$id" in value or "id" in value) and self._uri and not self.ignored_uri:
                self.base = join_uri(self.base, self._uri)
                self.resource = self

    def _sort_keywords(self) -> None:
        written = self.raw
        if self.file.old_draft == 3:
            written = from_draft_3(written)
        elif self.file.format == "swagger":
            written = from_swagger(written)
        elif "contentMediaType" in written and self.file.format == "openapi":
            written = from_openapi(written)
        if is_int_or_string(written):
            written = from_kubernetes(written)
        for key, value in written.items():
            if key not in EXPECTED or EXPECTED[key].holds(value):
                continue
            if value is None and key in MAY_BE_BLANK:
                written = {name: each for name, each in written.items() if name != key}
            elif key in ("title", "description") and isinstance(value, int | float):
                written = {**written, key: json.dumps(value)}  # As in `title: 404`.
            else:
                self.malformed = {**self.malformed, key: value}
        self.keywords = written
        if "$ref" in written and self.file.ref_hides_siblings:
            self.hidden = {key: value for key, value in written.items() if key in _HIDDEN_BY_REF}
        if self.malformed or self.hidden:
            unusable = self.malformed | self.hidden
            self.keywords = {key: value for key, value in written.items() if key not in unusable}

    @property
    def identifier(self) -> str:
        found = self.raw.get("$id")
        if found is None and (self.parent is None or self.file.old_draft):
            found = self.raw.get("id")
        return found if isinstance(found, str) else ""

    @property
    def _uri(self) -> str:
        return self.identifier.partition("#")[0]

    @property
    def ignored_uri(self) -> str:
        """An `$id` that `$ref` hides. It finds the schema, but is no base for references."""
        is_hidden = self.parent and self.file.old_draft and isinstance(self.raw.get("$ref"), str)
        return join_uri(self.base, self._uri) if is_hidden and self._uri else ""

    @property
    def dynamic_anchor(self) -> str | None:
        """Draft 2019-09 has one, with no name."""
        name: str | None = self.keywords.get("$dynamicAnchor")
        return "" if name is None and self.raw.get("$recursiveAnchor") is True else name

    @property
    def is_definition(self) -> bool:
        if self.synthetic or len(self.path) < 2:
            return False
        if self.path[-2] not in DEFINITIONS:
            return self.path[:-1] == ("components", "schemas")
        # A step after one of these is a name, even if it reads like a keyword.
        table = None
        for step in self.path[:-1]:
            table = step if table is None and step in _TABLES else None
        return table in DEFINITIONS

    @property
    def is_nullable(self) -> bool:
        return self.keywords.get("nullable") is True or self.keywords.get("x-nullable") is True

    @property
    def all_of_owner(self) -> Node | None:
        """The schema whose `allOf` this is a part of."""
        return self.parent.parent if self.parent and self.path[-2:-1] == ("allOf",) else None

    def text(self, key: str) -> str:
        found = self.raw.get(key)
        return found if isinstance(found, str) else ""

    def child(self, step: Step) -> Node:
        if (found := self._children.get(step)) is None:
            is_respelled = isinstance(step, str) and step not in self.raw
            value = self.keywords[str(step)] if is_respelled else self.value[step]
            found = self._children[step] = Node(self.file, self, (*self.path, step), value)
            if self.bindings:
                found.original = self.original.child(step)
                found.bindings = self.bindings
        return found

    def adopt(self, step: Step, child: Node) -> None:
        self._children[step] = child

    def copy(self, bindings: Bindings) -> Node:
        """This schema once more, with other meanings for the dynamic anchors that it uses."""
        copy = Node(self.file, self.parent, self.path, self.value)
        copy.original = self
        copy.bindings = bindings
        return copy

    def span(self, *steps: Step, key: bool = False) -> Span:
        return self.file.document.span(self.path + steps, key=key)

    def as_schema(self) -> Any:
        """A JSON Schema that means this one, for a validator that finds files by their URIs."""
        if self.synthetic:
            return self.value
        return {"$ref": f"{self.file.uri}#{''.join(map(_pointer_step, self.path))}"}

    def under(self, keyword: str) -> list[Node]:
        """The entries of a keyword that holds a list or a table."""
        entries = self.keywords.get(keyword)
        if not entries or not isinstance(entries, (list, dict)):
            return []
        steps = range(len(entries)) if isinstance(entries, list) else entries
        return list(map(self.child(keyword).child, steps))

    def table(self, keyword: str) -> dict[str, Node]:
        """The entries of a keyword that holds a table, by name."""
        names = self.keywords.get(keyword)
        return dict(zip(names, self.under(keyword), strict=True)) if isinstance(names, dict) else {}

    def single(self, keyword: str) -> Node | None:
        """The schema of a keyword that holds one."""
        return self.child(keyword) if type(self.keywords.get(keyword)) in (dict, bool) else None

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
            if keyword in self.keywords:
                yield from (each for each in self.under(keyword) if "x-constraint" not in each.raw)
        if self.parent is None and isinstance(self.raw.get("components"), dict):
            components = self.child("components")
            if isinstance(components.raw.get("schemas"), dict):
                yield from components.under("schemas")

    def subschemas(self) -> list[Node]:
        """The schemas that this one's shape is made of, whatever its value."""
        keywords = self.keywords
        found: list[Node] = []
        if NESTING.isdisjoint(keywords):
            return found
        for keyword in ("properties", "patternProperties"):
            if keyword in keywords:
                found += self.under(keyword)
        for keyword in ("allOf", *CHOICES):
            if keyword in keywords:
                found += self.branches(keyword)
        is_array = not ARRAY_KEYWORDS.isdisjoint(keywords)
        found += self.positions if is_array else ()
        found += self.under("x-ending")
        later = self.later_items if is_array else None
        found += filter(None, (later, self.single("additionalProperties")))
        return found

    def other_subschemas(self) -> list[Node]:
        """Those that are tests, or that hold only for some values."""
        if OTHER_NESTING.isdisjoint(self.keywords):
            return []
        return [*filter(None, map(self.single, _ONE_OTHER)), *self._dependents()]

    def outcomes(self) -> Iterator[Node]:
        """The schemas that a condition may apply to this very value."""
        if "if" in self.keywords:
            yield from filter(None, map(self.single, ("then", "else")))
        yield from self._dependents()

    def _dependents(self) -> Iterator[Node]:
        for keyword in ("dependentSchemas", "dependencies"):
            yield from (each for each in self.under(keyword) if isinstance(each.value, dict))

    def branches(self, keyword: str) -> list[Node]:
        """The branches of `allOf` or a choice, less those that only spell out a wire rule."""
        if keyword not in self.keywords:
            return []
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


@lru_cache(maxsize=1024)
def _pointer_step(step: Step) -> str:
    return quote("/" + str(step).replace("~", "~0").replace("/", "~1"), errors="surrogatepass")


def join_uri(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference
