"""Walk a document by its grammar, and keep what that does not know."""

import json
import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from ahpgen.diagnostics import Report
from ahpgen.frontends.json_schema.resolve.catalog import Catalog, is_declared, spellings_of
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES, OTHER_NESTING
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.references import Unresolved
from ahpgen.frontends.unmodelled import grammar
from ahpgen.frontends.unmodelled.grammar import DOCUMENTATION, KINDS, OPAQUE, SCHEMA
from ahpgen.graphs import closure
from ahpgen.ir.unmodelled import PartKey, Remark, Role, Topic, Unmodelled

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_SUBSCHEMAS = sorted({"items", "additionalItems", "additionalProperties", *OTHER_NESTING})
_OPERATION_KEYS = (*grammar.METHODS, "additionalOperations")
_ASYNCAPI_ENDPOINTS = ("channels", "operations")


def read_unmodelled(catalog: Catalog) -> dict[PartKey, Unmodelled]:
    # A file that only an unmodelled part refers to may be broken without harm to the models.
    report = catalog.library.report
    catalog.library.report = Report()
    found = _Reader(catalog).read()
    catalog.library.report = report
    return found


class _Reader:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._options = catalog.options
        self._known: dict[tuple[Node, str, Role], Unmodelled] = {}
        self._pending: deque[Callable[[], None]] = deque()

    def read(self) -> dict[PartKey, Unmodelled]:
        found: dict[PartKey, Unmodelled] = {}
        documents = [file.root for file in self._catalog.sources if file.format]
        for number, root in enumerate(documents):
            found["document", str(number)] = self._document(root)
            found.update(self._methods(root))
        for node, entry in self._catalog.entries.items():
            if entry.operation and self._options.includes(entry.name):
                found["operation", entry.operation.title] = self._operation(
                    node, entry.operation.path
                )
            elif not entry.added and not entry.synthetic and self._is_included(node):
                name = ".".join((*entry.namespace, entry.name))
                found["schema", name] = self._part(node, SCHEMA)
        while self._pending:
            self._pending.popleft()()
        return found

    def _is_included(self, node: Node) -> bool:
        return not self._options.include or any(map(self._options.includes, spellings_of(node)))

    def _document(self, root: Node) -> Unmodelled:
        if root.file.format in KINDS:
            found = self._part(root, root.file.format)
            for key in ("paths", "webhooks", "x-webhooks"):
                if key in root.raw:
                    self._note_skipped_items(found, root.child(key))
            return found
        found = _empty(root)
        self._fill_opaque(found, root, skipped=("asyncapi", "info", "components"))
        components = root.child("components") if "components" in root.raw else None
        for key in components.raw if components else ():
            assert components
            if key != "schemas":
                for name in components.child(key).raw:
                    part = components.child(key).child(name)
                    found.parts[key, name] = self._part(part, OPAQUE, Role.COMPONENT)
        return found

    def _methods(self, root: Node) -> Iterator[tuple[PartKey, Unmodelled]]:
        for each in root.under("methods") if root.file.format == "openrpc" else ():
            method = self._target(each)
            found = self._part(method, "method")
            # Params that are only a tuple have no fields to hold their defaults.
            is_tuple = method.text("paramStructure") == "by-position"
            for param in map(self._target, method.under("params") if is_tuple else ()):
                schema = param.single("schema")
                if schema and "default" in schema.raw:
                    found.remarks[f"default of {param.text('name')}"] = _default(schema)
            yield ("method", method.text("name")), found

    def _operation(self, place: Node, path: str) -> Unmodelled:
        """An operation's parameters are its path item's too."""
        node = place.file.root
        owners = []
        for step in place.path:
            node = node.child(step)
            owners.append(node)
        item = owners[-3] if place.path[-2:-1] == ("additionalOperations",) else owners[-2]
        found = _empty(node)
        found.parts["operation"] = self._part(node, "operation")
        found.parts["path item"] = self._part(item, "path item")
        for callback in node.table("callbacks").values():
            self._note_skipped_items(found, callback)
        positions = _PLACEHOLDER.findall(path)
        for owner in (item, node):
            if not isinstance(owner.raw.get("parameters") or [], list):
                _remark(found, owner, "parameters")
                continue
            for index, each in enumerate(owner.under("parameters")):
                where, name = (self._target(each).text(key) for key in ("in", "name"))
                identity: Hashable = name.lower() if where == "header" else name
                if where == "path" and name in positions:
                    identity = positions.index(name)
                if name and KINDS["parameter"].read["in"](where):
                    found.parts[where, identity] = self._part(each, "parameter")
                else:
                    text = _text(self._target(each).value)
                    remark = _remark_at(owner.child("parameters"), index, text)
                    found.remarks[f"parameter {len(found.remarks)}"] = remark
        return found

    def _note_skipped_items(self, found: Unmodelled, table: Node) -> None:
        """What stands among some path items and gives no operation, as a remote reference does."""
        table = self._target(table)
        for path in (each for each in table.raw if not each.startswith("x-")):
            item = table.child(path)
            target = self._target(item)
            keys = {key for key in target.raw if not key.startswith("x-")} - DOCUMENTATION
            if keys - {"parameters", "servers"} and keys.isdisjoint(_OPERATION_KEYS):
                found.parts["skipped", _name(item)] = self._part(item, OPAQUE, Role.OPAQUE)
            elif target.value and not isinstance(target.value, dict):
                found.remarks[_name(item)] = _remark_at(table, path, _text(target.value))
            for key in item.raw if target is not item else ():
                if key in (*_OPERATION_KEYS, "parameters", "servers"):
                    beside = self._part(item.child(key), OPAQUE, Role.OPAQUE)
                    found.parts["skipped", _name(item, key)] = beside

    # References

    def _resolve(self, node: Node) -> Node | None:
        try:
            return self._catalog.library.resolve(node, node.raw["$ref"])
        except Unresolved:
            return None

    def _target(self, node: Node) -> Node:
        """What a reference leads to, or the last one that leads nowhere."""
        seen = set()
        while isinstance(node.raw.get("$ref"), str) and node not in seen:
            seen.add(node)
            node = self._resolve(node) or node
        return node

    def _part(self, node: Node, kind: str, role: Role = Role.MODELLED) -> Unmodelled:
        if kind != SCHEMA or node.raw.keys() == {"$ref"}:
            target = self._target(node)
            node = node if kind == OPAQUE and self._is_model(target) else target
        if node.file.format == "swagger" and f"swagger {kind}" in KINDS:
            kind = f"swagger {kind}"
        if (node, kind, role) not in self._known:
            found = self._known[node, kind, role] = _empty(node, role)
            if kind == SCHEMA:
                self._pending.append(partial(self._fill_schema, found, node))
            elif kind == OPAQUE:
                self._pending.append(partial(self._fill_opaque, found, node))
            else:
                self._pending.append(partial(self._fill, found, node, KINDS[kind]))
        return self._known[node, kind, role]

    def _is_model(self, node: Node) -> bool:
        return node in self._catalog.entries and is_declared(node)

    # Objects that the grammar knows

    def _fill(self, found: Unmodelled, node: Node, kind: grammar.Kind) -> None:
        for key, value in node.raw.items():
            if value is None or key in DOCUMENTATION:
                continue
            if key in kind.objects and (kind.objects[key] == OPAQUE or isinstance(value, dict)):
                role = Role.OPAQUE if kind.objects[key] == OPAQUE else Role.MODELLED
                found.parts[key] = self._part(node.child(key), kind.objects[key], role)
            elif key in kind.tables and isinstance(value, dict):
                self._fill_table(found, self._target(node.child(key)), key, kind.tables[key])
            elif key in kind.lists and _is_list_of_objects(value):
                for each in node.under(key):
                    identity = self._target(each).text("name") or each.text("url")
                    found.parts[key, identity] = self._part(each, kind.lists[key])
            elif not (key in kind.read and kind.read[key](value)):
                is_plain_schema = kind.objects.get(key) == SCHEMA and isinstance(value, bool)
                if not is_plain_schema:
                    _remark(found, node, key)

    def _fill_table(self, found: Unmodelled, table: Node, key: str, kind: str) -> None:
        for name, value in table.raw.items():
            if isinstance(value, dict) and not (kind == "response" and name.startswith("x-")):
                identity = name.lower()
                if kind == "media type":
                    identity = re.sub(r';\s*charset="?utf-?8"?|\s', "", identity)
                found.parts[key, identity] = self._part(table.child(name), kind)
            elif value is not None:
                _remark(found, table, name)

    # Schemas

    def _fill_schema(self, found: Unmodelled, node: Node) -> None:
        """A schema is one with all that it extends, so a field may move into a base."""
        is_alone = "allOf" not in node.keywords and "$ref" not in node.keywords
        for each in [node] if is_alone else closure([node], self._bases):
            if is_declared(each) and any(map(self._options.excludes, spellings_of(each))):
                continue
            self._note_keywords(found, each)
            for step, part in self._subschemas(each):
                if step not in found.parts:
                    found.parts[step] = self._part(part, SCHEMA)

    def _bases(self, node: Node) -> Iterator[Node]:
        if "$ref" in node.keywords and (target := self._resolve(node)):
            yield target
        yield from node.under("allOf")

    def _note_keywords(self, found: Unmodelled, node: Node) -> None:
        for key in node.raw:
            if key == "$ref":
                is_unread = key in node.malformed or self._resolve(node) is None
            elif key == "contentSchema" and node.child(key) in self._catalog.seen:
                # It types the data of an event, so only its coming or going is left to see.
                found.remarks[key] = _remark_at(node, key, "")
                found.parts[key] = self._part(node.child(key), SCHEMA)
                continue
            elif key == "contentMediaType":
                is_unread = node.raw[key] != "application/octet-stream"  # As `format: binary` was.
            else:
                is_unread = key in grammar.UNREAD_KEYWORDS or key.startswith("x-")
                is_unread = is_unread or (key in node.malformed and key not in DOCUMENTATION)
            if is_unread and key not in found.remarks:
                _remark(found, node, key)
        if "default" in node.raw and _is_for_each_part(node):
            found.remarks["default"] = _default(node)

    def _subschemas(self, node: Node) -> Iterator[tuple[Hashable, Node]]:
        for keyword in ("properties", "patternProperties"):
            if keyword in node.keywords:
                yield from (((keyword, name), it) for name, it in node.table(keyword).items())
        for keyword in _SUBSCHEMAS:
            if isinstance(node.keywords.get(keyword), dict):
                yield keyword, node.child(keyword)
        if "items" in node.keywords or "prefixItems" in node.keywords:
            yield from enumerate(node.positions)
        for keyword in CHOICES:
            for branch in node.under(keyword) if keyword in node.keywords else ():
                yield _branch_identity(branch), branch

    # The rest

    def _fill_opaque(self, found: Unmodelled, node: Node, skipped: Iterable[str] = ()) -> None:
        """All of it counts, but for documentation. A reference to a model counts by its name."""
        if isinstance(node.value, list):
            steps: Iterable[str | int] = range(len(node.value))
        else:
            steps = (key for key in node.raw if key not in skipped)
        has_names = _has_names_for_keys(node)
        for step in steps:
            value = node.value[step]
            is_keyword = isinstance(step, str) and not has_names
            if is_keyword and step in DOCUMENTATION:
                continue
            is_data = is_keyword and (step in grammar.DATA_KEYS or str(step).startswith("x-"))
            if not is_data and (isinstance(value, dict) or _is_list_of_objects(value)):
                is_endpoint = len(node.path) == 1 and node.path[0] in _ASYNCAPI_ENDPOINTS
                role = Role.ENDPOINT if is_endpoint else Role.OPAQUE
                found.parts[step] = self._part(node.child(step), OPAQUE, role)
            elif is_keyword and step in grammar.UNORDERED_KEYS and isinstance(value, list):
                found.remarks[str(step)] = _remark_at(node, step, _text(sorted(value, key=_text)))
            elif is_keyword:
                _remark(found, node, str(step))
            else:
                found.remarks[str(step)] = _remark_at(node, step, _text(value))


def _is_for_each_part(node: Node) -> bool:
    """Whether a schema is that of a list's items or a map's values, and no field of that name."""
    is_named = node.parent is not None and _has_names_for_keys(node.parent)
    return node.path[-1:] in (("items",), ("additionalProperties",)) and not is_named


def _has_names_for_keys(node: Node) -> bool:
    """A step after a table is a name, even if it reads like a table itself."""
    is_table = False
    for step in node.path:
        is_table = not is_table and step in grammar.NAME_TABLES
    # A message's `headers` is a schema, and an encoding's is a table.
    return is_table and (node.path[-1] != "headers" or "encoding" in node.path)


def _branch_identity(branch: Node) -> Hashable:
    """What a branch of a choice keeps when others come and go around it."""
    fields = branch.raw.get("properties")
    keys = frozenset(fields) if isinstance(fields, dict) else None
    return "branch", branch.text("$ref"), _text(branch.raw.get("type")), branch.text("title"), keys


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def _name(node: Node, *steps: str | int) -> str:
    parts = (f"[{it}]" if isinstance(it, int) else f".{it}" for it in (*node.path, *steps))
    return "".join(parts).removeprefix(".") or node.file.path.name


def _empty(node: Node, role: Role = Role.MODELLED) -> Unmodelled:
    name = "" if role is Role.MODELLED else _name(node)
    return Unmodelled(name, partial(node.span, key=True), role)


def _remark_at(node: Node, step: str | int, text: str, topic: Topic = Topic.UNKNOWN) -> Remark:
    return Remark(_name(node, step), text, partial(node.span, step, key=True), topic)


def _default(schema: Node) -> Remark:
    return _remark_at(schema, "default", _text(schema.raw["default"]), Topic.DEFAULT)


def _remark(found: Unmodelled, node: Node, key: str) -> None:
    if not grammar.is_known_extension(key):
        is_extension = key.startswith("x-") and key not in grammar.WIRE_EXTENSIONS
        topic = Topic.EXTENSION if is_extension else Topic.UNKNOWN
        found.remarks[key] = _remark_at(node, key, _text(node.raw[key]), topic)
