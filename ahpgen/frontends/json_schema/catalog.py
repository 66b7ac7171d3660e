"""Walks the sources once: checks keywords, follows references and decides what gets a name."""

import json
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from ahpgen.diagnostics import Report
from ahpgen.frontends.json_schema.keywords import (
    BOUNDS,
    CHOICES,
    DEFINITIONS,
    EXPECTED,
    REFERENCES,
    STRUCTURE,
    UNCHECKED,
    is_schema,
)
from ahpgen.frontends.json_schema.nodes import Node, SchemaFile
from ahpgen.frontends.json_schema.references import Library, Unresolved
from ahpgen.options import ReadOptions

_SHAPING = STRUCTURE | {"type", "allOf", *CHOICES, *REFERENCES}
_WORTH_A_NAME = frozenset({"properties", "enum", "allOf", *CHOICES})
_TABLES = (*DEFINITIONS, "properties", "patternProperties")
_PLUMBING = frozenset({"properties", "allOf", *CHOICES})


@dataclass(frozen=True, slots=True)
class Entry:
    """A schema that becomes a definition."""

    key: str
    name: str
    namespace: tuple[str, ...] = ()
    synthetic: bool = False


class Catalog:
    """The named schemas, and where each reference leads."""

    def __init__(self, library: Library, options: ReadOptions, report: Report) -> None:
        self.entries: dict[Node, Entry] = {}
        self.targets: dict[Node, Node] = {}
        """By the schema that holds the reference. Dropped and dangling ones are missing."""
        self.enums: dict[Node, Node] = {}
        """The schema that an `x-member-of` names."""
        self.dropped: set[Node] = set()
        self._library = library
        self._options = options
        self._report = report
        self._seen: set[Node] = set()
        self._pending: deque[Node] = deque()
        self._unchecked: dict[tuple[SchemaFile, str], list[Node]] = {}

    def read(self, files: Iterable[SchemaFile]) -> None:
        for file in files:
            if not _SHAPING.isdisjoint(file.root.keywords) or not any(file.root.definitions()):
                self._enter(file.root)
            self._walk(file.root)
        while self._pending:
            self._walk(self._pending.popleft())
        for (_, keyword), nodes in self._unchecked.items():
            count = f" ({len(nodes)} uses in this file)" if len(nodes) > 1 else ""
            self._report.warning(
                f"`{keyword}` is not checked{count}",
                nodes[0].span(keyword, key=True),
                "The generated code accepts values that it would refuse.",
            )

    def _walk(self, start: Node) -> None:
        stack = [start]
        while stack:
            node = stack.pop()
            if node in self._seen:
                continue
            self._seen.add(node)
            children = list(node.definitions()) if node.file.named else []
            if not self._is_excluded(node):
                self._check(node)
                self._follow(node)
                children[:0] = node.subschemas()
            if _is_definition(node):
                self._enter(node)
            stack += reversed(children)

    def _is_excluded(self, node: Node) -> bool:
        if not self._options.exclude or not (node.parent is None or _is_definition(node)):
            return False
        return self._options.excludes(_name(node), _namespace(node))

    def _enter(self, node: Node) -> None:
        if node not in self.entries and not self._is_excluded(node):
            key = f"{node.file.path}#{json.dumps(node.path)}"
            declared = node.parent is None or _is_definition(node)
            self.entries[node] = Entry(key, _name(node), _namespace(node), not declared)

    def _follow(self, node: Node) -> None:
        keyword = next((each for each in REFERENCES if each in node.keywords), None)
        if keyword and (target := self._resolve(node, keyword)):
            self.targets[node] = target
            if keyword != "$ref":
                message = f"`{keyword}` is read as `$ref`: a schema that extends it is not followed"
                self._report.warning(message, node.span(keyword, key=True))
        if "x-member-of" in node.keywords and (enum := self._resolve(node, "x-member-of")):
            self.enums[node] = enum

    def _resolve(self, node: Node, keyword: str) -> Node | None:
        reference = node.keywords[keyword]
        if reference in self._options.drop_refs:
            self.dropped.add(node)
            return None
        quoted = json.dumps(reference, ensure_ascii=False)
        try:
            target = self._library.resolve(node, reference)
        except Unresolved as reason:
            self._report.error(
                f"cannot resolve the reference {quoted}: {reason}",
                node.span(keyword),
                f"Correct it, or pass over it with `drop_refs: [{quoted}]` in the config.",
            )
            return None
        if self._is_excluded(target):
            return None
        if target.parent is None or not _WORTH_A_NAME.isdisjoint(target.keywords):
            self._enter(target)
        self._pending.append(target)
        return target

    def locate(self, node: Node, reference: str) -> Node | None:
        """Where a reference in a constraint leads. That alone makes no type of its target."""
        if reference in self._options.drop_refs:
            return None
        try:
            return self._library.resolve(node, reference)
        except Unresolved as reason:
            quoted = json.dumps(reference, ensure_ascii=False)
            message = f"cannot resolve the reference {quoted}: {reason}"
            hint = "The constraint that holds it is not applied, and `diff` cannot see behind it."
            self._report.warning(message, node.span(), hint)
            return None

    def _check(self, node: Node) -> None:
        if not is_schema(node.value):
            self._report.error(
                f"expected a schema, found {_brief(node.value)}",
                node.span(),
                'A schema is an object such as {"type": "string"}, or true or false.',
            )
        for keyword in node.malformed:
            expected, found = EXPECTED[keyword].description, _brief(node.raw[keyword])
            message = f"`{keyword}` must be {expected}, not {found}"
            self._report.error(message, node.span(keyword), _hint(keyword, node.raw[keyword]))
        if hidden := [keyword for keyword in node.hidden if keyword != "type"]:
            self._report.warning(
                f"`{hidden[0]}` has no effect beside `$ref` before draft 2019-09",
                node.span(hidden[0], key=True),
                "To apply both, put the reference in an `allOf`.",
            )
        for keyword, value in node.keywords.items():
            if _is_unchecked(keyword, value) or (keyword in BOUNDS and _loses_bounds(node)):
                self._unchecked.setdefault((node.file, keyword), []).append(node)


def _is_unchecked(keyword: str, value: object) -> bool:
    if keyword == "patternProperties":
        return True
    if keyword not in UNCHECKED or (keyword, value) == ("propertyNames", {"type": "string"}):
        return False
    if keyword == "uniqueItems":
        return bool(value)
    if keyword == "unevaluatedProperties":
        return isinstance(value, dict) and bool(value)
    return keyword == "if" or not (isinstance(value, bool) or value == {})


def _loses_bounds(node: Node) -> bool:
    """The IR has room for bounds on fields and named types, but not on their parts."""
    if node.positions or node.parent is None or _is_definition(node):
        return False
    if node.path[-2:-1] in (("oneOf",), ("anyOf",)) and isinstance(node.parent.value, list):
        return sum(each != {"type": "null"} for each in node.parent.value) > 1
    if isinstance(node.parent.value, list):
        return node.path[-2:-1] != ("allOf",)
    return node.path[-2:-1] != ("properties",)


def _hint(keyword: str, value: object) -> str:
    if keyword == "required" and isinstance(value, bool):
        return "List the property's name in the `required` of the object that has it."
    if keyword == "type" and (value is None or (isinstance(value, list) and None in value)):
        return 'Write "null" in quotes.'
    return "Correct it, or leave the type out with `exclude` in the config."


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:37]}..."


def _is_definition(node: Node) -> bool:
    if node.path[:-1] == ("components", "schemas"):
        return True
    # A step after one of these is a name, even if it reads like a keyword.
    table = None
    for step in node.path[:-1]:
        table = step if table is None and step in _TABLES else None
    return table in DEFINITIONS


def _name(node: Node) -> str:
    if node.parent is None:
        title: str = node.keywords.get("title", "").strip()
        return title or re.sub(r"(?<=.)[._-]schema$", "", node.file.path.stem)
    if _is_definition(node):
        return str(node.path[-1]) or "Unnamed"
    owner = _owner(node)
    steps = [str(step) for step in node.path[len(owner.path) :] if step not in _PLUMBING]
    if node.path[len(owner.path)] not in EXPECTED:
        # Some other format's table of schemas, whose keys are names already.
        return str(node.path[-1]) or "Unnamed"
    return _name(owner) + "".join(step[:1].upper() + step[1:] for step in steps)


def _owner(node: Node) -> Node:
    """The nearest definition or root above a node."""
    while node.parent:
        node = node.parent
        if _is_definition(node):
            break
    return node


def _namespace(node: Node) -> tuple[str, ...]:
    owner = _owner(node)
    return (*_namespace(owner), _name(owner)) if owner.parent and _is_definition(node) else ()
