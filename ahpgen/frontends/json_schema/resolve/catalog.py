"""Walks the sources once: checks keywords, follows references and decides what gets a name.

The schemas that every value must meet come first, and a fault in them is an error. The rest, such
as conditions and operations, add to those types: a fault there is a warning, and a name yields.
"""

import json
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ahpgen.diagnostics import Report
from ahpgen.frontends.json_schema.resolve import checks
from ahpgen.frontends.json_schema.resolve.dynamic import DynamicScopes
from ahpgen.frontends.json_schema.resolve.keywords import (
    CHOICES,
    DEFINITIONS,
    EXPECTED,
    NESTING,
    OTHER_NESTING,
    REFERENCES,
    STRUCTURE,
    UNCHECKED,
)
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile
from ahpgen.frontends.json_schema.resolve.references import Library, Unresolved
from ahpgen.ir import Operation
from ahpgen.options import ReadOptions, spellings

WORTH_A_NAME = frozenset({"properties", "enum", "allOf", *CHOICES})

_SHAPING = STRUCTURE | {"type", "allOf", *CHOICES, *REFERENCES}
_FOUND_BY_READING = frozenset({"allOf", "x-method", *DEFINITIONS})
_LEADING_ON = (
    NESTING
    | OTHER_NESTING
    | {*DEFINITIONS, *REFERENCES, "x-ending", "x-member-of", "discriminator"}
)
_PLUMBING = frozenset({"properties", "allOf", *CHOICES})


@dataclass(frozen=True, slots=True)
class Entry:
    """A schema that becomes a definition."""

    key: str
    name: str
    namespace: tuple[str, ...] = ()
    synthetic: bool = False
    exported: bool = True
    added: bool = False
    """Only a condition, a discriminator, an operation or a method leads to it."""
    text: str = ""
    """What the object around it says, for a schema with no description."""
    table: bool = False
    """It is a method map or an operation."""
    operation: Operation | None = None
    waives: str = ""
    """For a body, the flag of the required properties that do not travel its way."""


class Discriminator(NamedTuple):
    node: Node
    key: str
    mapping: dict[str, Node]
    default: Node | None
    """The schema for a tag that is missing, or that leads to no other."""


class Catalog:
    """The named schemas, and where each reference leads."""

    def __init__(self, library: Library, options: ReadOptions, report: Report) -> None:
        self.entries: dict[Node, Entry] = {}
        self.targets: dict[Node, Node] = {}
        """By the schema that holds the reference. Dropped and dangling ones are missing."""
        self.enums: dict[Node, Node] = {}
        """The schema that an `x-member-of` names."""
        self.dropped: set[Node] = set()
        self.discriminators: dict[Node, Discriminator] = {}
        self.unenforced: dict[tuple[Node, str], None] = {}
        """The keywords to warn of. The shaper takes out those that it finds a form for."""
        self.sources: list[SchemaFile] = []
        self.options = options
        self.report = report
        self.library = library
        self._scopes = DynamicScopes(library)
        self._seen: dict[Node, None] = {}
        self._pending: deque[Node] = deque()
        self._later: deque[Node] = deque()
        self._is_adding = False
        self._postponed: set[Node] = set()
        """Under `include`, the definitions that are read only if something leads to them."""
        self._awakened: deque[Node] = deque()
        self.unread: dict[str, str] = {}
        """The operations that `include` has no use for, and how their types' names would start."""

    @property
    def size(self) -> int:
        """How many schemas were read."""
        return len(self._seen)

    @property
    def seen(self) -> Collection[Node]:
        return self._seen

    def read(self, files: Iterable[SchemaFile]) -> None:
        for file in files:
            self.sources.append(file)
            is_library = _SHAPING.isdisjoint(file.root.keywords) and any(file.root.definitions())
            if not is_library and not file.format:
                self._enter(file.root)
            if file.format and self.options.include:
                self._postpone(file.root.definitions())
            self._walk(file.root)
        while self._pending:
            self._walk(self._pending.popleft())

    def _postpone(self, definitions: Iterable[Node]) -> None:
        for node in definitions:
            self._enter(node)
            # A subtype is found from its base only once it is read, and so is what a schema holds.
            if _FOUND_BY_READING.isdisjoint(node.keywords) and not self.options.includes(
                _name(node)
            ):
                self._postponed.add(node)

    @contextmanager
    def adding(self) -> Iterator[None]:
        """Take more types through `add`, then read them and all that was put off."""
        report = self.report
        self._is_adding = True
        self.report = self.library.report = Report()
        yield
        while self._pending or self._later or self._awakened:
            if self._awakened:
                self._read_as_declared(self._awakened.popleft(), report)
            elif self._pending:
                self._walk(self._pending.popleft())
            else:
                self._read_rest(self._later.popleft())
        found = (each for first in self.report.diagnostics for each in first.unfolded())
        report.extend(replace(each, severity="warning") for each in found)
        self.report = self.library.report = report

    def _read_as_declared(self, definition: Node, report: Report) -> None:
        """A fault in a definition is an error, also if only an operation has led to it."""
        added = self.report, self._pending
        self.report = self.library.report = report
        self._pending = deque([definition])
        self._is_adding = False
        while self._pending:
            self._walk(self._pending.popleft())
        self._is_adding = True
        self.report, self._pending = added
        self.library.report = self.report

    def add(self, node: Node, name: str, **details: Any) -> None:
        key = f"{node.file.path}#added {len(self.entries)}"
        self.entries[node] = Entry(key, name, added=True, **details)
        if self.options.includes(name):
            self._pending.append(node)

    def locate(self, node: Node, reference: str) -> Node | None:
        """Where a reference leads, with a warning if nowhere. That alone makes no type."""
        if reference in self.options.drop_refs:
            return None
        try:
            return self._target(node, reference)
        except Unresolved as reason:
            hint = "Any value passes in its place, and `diff` cannot see behind it."
            message = _unresolved(reference, reason)
            self.report.warning(message, node.span("$ref"), hint, kind="unresolved")
            return None

    def _walk(self, start: Node) -> None:
        stack = [start]
        while stack:
            node = stack.pop()
            if node in self._seen or node in self._postponed:
                continue
            self._seen[node] = None
            if node.parent and _LEADING_ON.isdisjoint(node.keywords) and not node.is_definition:
                self._check(node)
                continue
            children = list(node.definitions()) if node.file.named and not node.bindings else []
            if not self._is_excluded(node):
                self._check(node)
                self._follow(node)
                children[:0] = node.subschemas()
                if "discriminator" in node.keywords or node.other_subschemas():
                    self._later.append(node)
            if node.is_definition:
                self._enter(node)
            stack += reversed(children)

    def _check(self, node: Node) -> None:
        if node.file.built_in:
            return
        if node.malformed or node.hidden or not node.raw:
            self.report.extend(checks.faults(node))
        if not UNCHECKED.isdisjoint(node.keywords):
            self.unenforced.update(((node.original, it), None) for it in checks.unenforced(node))

    def _read_rest(self, node: Node) -> None:
        if node.parent is None and not node.file.format and node.file.named:
            self._enter(node)  # It holds definitions, and a condition of its own.
        tests = (node.single("if"), node.single("not"), node.single("unevaluatedProperties"))
        self._pending += (*filter(None, tests), *node.outcomes())
        if "discriminator" in node.keywords and (found := self._discriminator(node)):
            self.discriminators[node] = found

    def _discriminator(self, node: Node) -> Discriminator | None:
        place = node.child("discriminator")
        # Swagger 2 writes the key alone.
        key = node.text("discriminator") or place.text("propertyName")
        written = place.raw.get("mapping") or {}
        if not key or not isinstance(written, dict):
            message = (
                "`discriminator` needs a `propertyName` and perhaps a `mapping`, and is not read"
            )
            self.report.warning(message, place.span(key=True))
            return None
        targets = {tag: self._mapped(node, place.child("mapping").child(tag)) for tag in written}
        mapping = {tag: target for tag, target in targets.items() if target}
        has_default = "defaultMapping" in place.raw
        default = self._mapped(node, place.child("defaultMapping")) if has_default else None
        return Discriminator(node, key, mapping, default)

    def _mapped(self, owner: Node, entry: Node) -> Node | None:
        """The schema that a discriminator gives by its name or by a reference."""
        text = str(entry.value)
        names = (each for each in owner.file.root.definitions() if each.path[-1] == text)
        target = (None if "#" in text else next(names, None)) or self.locate(entry, text)
        return self._reach(target) if target and not self._is_excluded(target) else None

    def _is_excluded(self, node: Node) -> bool:
        if not self.options.exclude or not is_declared(node):
            return False
        return self.options.excludes(_name(node), _namespace(node))

    def _enter(self, node: Node) -> None:
        if node not in self.entries and not node.bindings and not self._is_excluded(node):
            self.entries[node] = Entry(
                key=f"{node.file.path}#{json.dumps(node.path)}",
                name=_name(node),
                namespace=_namespace(node),
                synthetic=not is_declared(node),
                exported=node.file.named,
                added=self._is_adding,
            )

    def _follow(self, node: Node) -> None:
        for keyword in REFERENCES:
            if keyword in node.keywords:
                if target := self._resolve(node, keyword):
                    self.targets[node] = target
                if others := [it for it in REFERENCES if it in node.keywords and it != keyword]:
                    message = f"`{others[0]}` is not read beside `{keyword}`"
                    hint = "Put each reference in a part of an `allOf`."
                    self.report.warning(message, node.span(others[0], key=True), hint)
                break
        if "x-member-of" in node.keywords and (enum := self._resolve(node, "x-member-of")):
            self.enums[node] = enum

    def _resolve(self, node: Node, keyword: str) -> Node | None:
        reference = node.keywords[keyword]
        if reference in self.options.drop_refs:
            self.dropped.add(node)
            return None
        try:
            target = (self.locate if self._is_adding else self._target)(node, reference)
        except Unresolved as reason:
            quoted = json.dumps(reference, ensure_ascii=False)
            hint = f"Correct it, or skip it with `drop_refs: [{quoted}]` in the config."
            self.report.error(_unresolved(reference, reason), node.span(keyword), hint)
            return None
        return self._reach(target) if target and not self._is_excluded(target) else None

    def _target(self, node: Node, reference: str) -> Node:
        keyword = "$ref"
        if node.keywords.get(keyword) != reference:
            keyword = next((it for it in REFERENCES if node.keywords.get(it) == reference), keyword)
        return self._scopes.target(node, keyword, self.library.resolve(node, reference))

    def _reach(self, target: Node) -> Node:
        if self._postponed:
            self._awaken(target)
        # An inline schema that has its name from its owner keeps it.
        is_placed = self._is_adding and target in self._seen
        if target.parent is None or not (is_placed or WORTH_A_NAME.isdisjoint(target.keywords)):
            self._enter(target)
        self._pending.append(target)
        return target

    def _awaken(self, target: Node) -> None:
        definition = target if target.is_definition else _owner(target)
        if definition in self._postponed:
            self._postponed.remove(definition)
            (self._awakened if self._is_adding else self._pending).append(definition)


def is_declared(node: Node) -> bool:
    return node.parent is None or node.is_definition


def spellings_of(node: Node) -> list[str]:
    """What a config may call a declared schema."""
    return spellings(_name(node), _namespace(node))


def _unresolved(reference: str, reason: Unresolved) -> str:
    return f"cannot resolve the reference {json.dumps(reference, ensure_ascii=False)}: {reason}"


def _name(node: Node) -> str:
    if node.parent is None:
        title: str = node.keywords.get("title", "").strip()
        return title or re.sub(r"(?<=.)[._-]schema$", "", node.file.path.stem)
    if node.is_definition:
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
        if node.is_definition:
            break
    return node


def _namespace(node: Node) -> tuple[str, ...]:
    owner = _owner(node)
    return (*_namespace(owner), _name(owner)) if owner.parent and node.is_definition else ()
