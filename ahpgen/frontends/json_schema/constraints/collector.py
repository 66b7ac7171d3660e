"""Collects, as constraints, all that a schema demands of a value and its shape leaves out.

The shaper reports each shape as it makes it, inner ones first. An inline struct takes its own
constraints, a named type keeps its own, and the rest go up to the nearest property or definition.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ahpgen.constraints import rules as schema_rules
from ahpgen.constraints.rules import (
    EXACT,
    KEYWORD_KINDS,
    NOTES,
    ONE_OF,
    UNCHECKED,
    UNLISTED,
    UNTYPED,
)
from ahpgen.draft import Link, Object, Shape
from ahpgen.frontends.json_schema.constraints.excerpts import Excerpts, in_force
from ahpgen.frontends.json_schema.merge.conjunctions import Conjunction, stated_types
from ahpgen.frontends.json_schema.merge.overlaps import Overlaps, is_untyped, repeated
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import ANY_KEY, ARRAY_KEYWORDS, CHOICES, NESTING
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Kind, SchemaRule, SchemaRules

_ALONE = frozenset(
    {*schema_rules.BOUND_KEYWORDS, "multipleOf", "pattern", "uniqueItems", "propertyNames", "not"}
    | {"minProperties", "maxProperties", "dependencies", "dependentRequired", "dependentSchemas"}
    | NOTES
)
_GROUPS = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}
_CLOSING = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems")
_DEPEND_ON_THE_VALUE = frozenset({*CHOICES, "if", "dependentSchemas", "contains"})
_OTHER_KEYS = frozenset({"additionalProperties", "patternProperties"})
_LEFT_OUT = _ALONE | {*_GROUPS, *_CLOSING, "patternProperties"}
MAY_CONSTRAIN = _LEFT_OUT | NESTING
"""Most schemas have none of these, and so have no constraints."""
SCALAR_KEYWORDS = frozenset({*schema_rules.BOUND_KEYWORDS, "multipleOf", "pattern", "format"})
"""Each of these is a constraint by itself, and null passes it."""
_NO_DEMAND: tuple[tuple[str, Any], ...] = (
    ("propertyNames", {"type": "string"}),
    ("propertyNames", {}),
    ("not", False),
)
_SCALARS = frozenset({Kind.STRING, Kind.NUMBER})


class ConstraintCollector:
    def __init__(self, catalog: Catalog, flatten: Callable[[Node], Conjunction]) -> None:
        self._catalog = catalog
        self._flatten = flatten
        self._excerpts = Excerpts(catalog)
        self._overlaps = Overlaps(flatten)
        self._own: dict[Node, SchemaRules] = {}
        self._held: dict[Node, SchemaRules] = {}
        """For each schema that was shaped, what its holder must carry."""
        self._beside_links: set[Node] = set()
        self.routed: set[Node] = set()
        """The schemas whose `not` only excludes tags that lead to other members of their union."""

    def place(
        self, nodes: Sequence[Node], whole: Conjunction, shape: Shape, nullable: bool
    ) -> tuple[Shape, SchemaRules]:
        """The shape of `nodes` with the constraints that it can hold, and those that it cannot."""
        if (
            len(whole.nodes) == 1
            and whole.types
            and MAY_CONSTRAIN.isdisjoint(whole.nodes[0].keywords)
        ):
            for node in nodes:
                self._hold(node, ())
            return shape, ()
        base = self._base(whole, shape)
        marks = tuple(self._untyped(whole, base))
        if base:
            self._beside_links.update(set(whole.plain) - set(base.nodes))
        found = {node: (*self._collect(node, base), *marks) for node in nodes}
        if not any(found.values()) and not (isinstance(shape, Object) and shape.constraints):
            for node in nodes:
                self._hold(node, ())
            return shape, ()
        if isinstance(shape, Object) and (shape.properties or shape.extra is None):
            own = [*shape.constraints, *(each for group in found.values() for each in group)]
            shape = replace(shape, constraints=tuple(dict.fromkeys(own)))
            found = dict.fromkeys(nodes, ())
        held: SchemaRules = ()
        for node, group in found.items():
            rest = schema_rules.or_null(group) if nullable else group
            self._hold(node, rest)
            held += rest
        return shape, _distinct(held)

    def of_simple(self, node: Node) -> SchemaRules:
        """Those of a schema with no constraints but `SCALAR_KEYWORDS`."""
        rules = () if SCALAR_KEYWORDS.isdisjoint(node.keywords) else self._own_keywords(node)
        self._hold(node, rules)
        return rules

    def _hold(self, node: Node, rules: SchemaRules) -> None:
        earlier = self._held.setdefault(node, ())
        if rules:
            self._held[node] = _distinct(earlier + rules)

    def _base(self, whole: Conjunction, shape: Shape) -> Conjunction | None:
        """The named schema that the shape links to."""
        if isinstance(shape, Link) and not shape.tags:
            for node in reversed(whole.nodes):
                if (entry := self._catalog.entries.get(node)) and entry.key == shape.key:
                    return self._flatten(node)
        return None

    def _untyped(self, whole: Conjunction, base: Conjunction | None) -> Iterator[SchemaRule]:
        if base is None and is_untyped(whole):
            yield SchemaRule({UNTYPED: True}, whole.plain[-1].span())
        elif base and whole.types and is_untyped(base):
            yield SchemaRule({"type": whole.types}, whole.plain[-1].span())

    def _collect(self, start: Node, base: Conjunction | None) -> Iterator[SchemaRule]:
        linked = set(base.nodes) if base else set()
        for node in self._flatten(start).nodes:
            if node in linked:
                continue
            if not MAY_CONSTRAIN.isdisjoint(node.keywords):
                yield from self._own_keywords(node)
            if not NESTING.isdisjoint(node.keywords):
                if not ARRAY_KEYWORDS.isdisjoint(node.keywords):
                    yield from self._items(node)
                if not _OTHER_KEYS.isdisjoint(node.keywords):
                    yield from self._values(node)
                for keyword in filter(node.keywords.__contains__, CHOICES):
                    yield from self._choice(node, keyword)
            if node in self._beside_links:
                yield from self._refinements(node)

    def _inner(self, node: Node) -> SchemaRules:
        """What a part leaves to its holder. That is all of it, if it was never given a shape."""
        if node in self._held:
            return self._held[node]
        schema = self._excerpts.whole(node)
        if schema in (True, {}):
            return ()
        return (self._excerpts.constraint({"allOf": [schema]}, node),)

    # Keywords that no shape has room for

    def _own_keywords(self, node: Node) -> SchemaRules:
        if node not in self._own:
            schemas = self._own_schemas(node)
            self._own[node] = tuple(self._excerpts.constraint(each, node) for each in schemas)
        return self._own[node]

    def _own_schemas(self, node: Node) -> Iterator[dict[str, Any]]:
        copy = self._excerpts.keyword
        for keyword in filter(_LEFT_OUT.__contains__, in_force(node)):
            if keyword in _ALONE and not (keyword == "not" and self._is_shaped_not(node)):
                yield from (dict([it]) for it in copy(node, keyword) if it not in _NO_DEMAND)
            elif keyword in _GROUPS:
                present = (each for each in (keyword, *_GROUPS[keyword]) if each in node.keywords)
                group = {key: value for each in present for key, value in copy(node, each)}
                if keyword in group and list(group) != ["if"]:
                    yield group
            elif keyword in _CLOSING and (rule := node.single(keyword)):
                yield from self._closing(node, keyword, rule)
        for written in node.written_constraints() if "allOf" in node.keywords else ():
            if isinstance(schema := self._excerpts.whole(written), dict) and schema:
                yield schema

    def _is_shaped_not(self, node: Node) -> bool:
        return node in self.routed or stated_types(node) == []

    def _closing(self, node: Node, keyword: str, rule: Node) -> Iterator[dict[str, Any]]:
        """A rule for what the schema does not declare, along with the list of what it does."""
        if keyword == "additionalProperties":
            if stated_types(rule) == []:
                yield {keyword: False, **_known_keys([node])}
        elif (schema := self._excerpts.whole(rule)) not in (True, {}):
            # Which parts evaluate a key depends on the value, so all that might are counted.
            parts = self._in_place(node)
            used = {each for part in parts[1:] for each in part.keywords}
            if not _DEPEND_ON_THE_VALUE.isdisjoint({*used, *node.keywords}):
                yield {EXACT: self._excerpts.whole(node)}
            if keyword == "unevaluatedProperties":
                takes_all = keyword in used or any(map(_takes_other_keys, parts))
                rest = {"additionalProperties": True} if takes_all else {}
                yield {keyword: schema, **_known_keys(parts), **rest}
            else:
                length = max(len(part.positions) for part in parts)
                takes_all = any(it.later_items or "contains" in it.keywords for it in parts)
                yield {
                    keyword: schema,
                    **({"prefixItems": [True] * length} if length else {}),
                    **({"items": True} if takes_all or keyword in used else {}),
                }

    def _in_place(self, start: Node) -> list[Node]:
        """The schemas that may apply to the very value that this one does."""
        parts = [start]
        seen = {start}
        for node in parts:
            reference = node.keywords.get("$ref") or node.keywords.get("$dynamicRef")
            inner = [
                self._catalog.locate(node, reference) if reference else None,
                *(each for keyword in ("allOf", *CHOICES) for each in node.branches(keyword)),
                *map(node.single, ("if", "then", "else")),
                *node.under("dependentSchemas"),
            ]
            parts += [each for each in dict.fromkeys(inner) if each and each not in seen]
            seen.update(filter(None, inner))
        return parts

    # Parts

    def _items(self, node: Node) -> Iterator[SchemaRule]:
        positions = node.positions
        for index, position in enumerate(positions):
            yield from schema_rules.of_position(self._inner(position), index)
        if later := node.later_items:
            yield from schema_rules.of_items(self._inner(later), len(positions))

    def _values(self, node: Node) -> Iterator[SchemaRule]:
        patterns = {str(each.path[-1]): each for each in node.under("patternProperties")}
        others = node.single("additionalProperties")
        is_closed = others is not None and stated_types(others) == []
        keys = node.keywords.get("properties", ())
        for pattern, child in patterns.items():
            # A shape has one type for all its other keys, so it is exact only for a lone pattern.
            if len(patterns) == 1 and not keys and (is_closed or pattern in ANY_KEY):
                for each in self._inner(child):
                    yield replace(each, schema={"patternProperties": {pattern: each.schema}})
            elif (schema := self._excerpts.whole(child)) not in (True, {}):
                yield self._excerpts.constraint({"patternProperties": {pattern: schema}}, node)
        if others is None or is_closed:
            return
        if not patterns:
            yield from schema_rules.of_values(self._inner(others), keys)
        elif (schema := self._excerpts.whole(others)) not in (True, {}):
            rule = {"additionalProperties": schema, **_known_keys([node])}
            yield self._excerpts.constraint(rule, node)

    def _refinements(self, node: Node) -> Iterator[SchemaRule]:
        """What a schema adds to the properties of a named one, whose shape it shares."""
        for child in node.under("properties"):
            if self._has_constraints(child):
                table = {str(child.path[-1]): self._excerpts.whole(child)}
                yield self._excerpts.constraint({"properties": table}, child)

    def _has_constraints(self, start: Node) -> bool:
        pending = [start]
        for node in pending:
            if not _LEFT_OUT.isdisjoint(node.keywords):
                return True
            pending += node.subschemas()
        return False

    # Choices

    def _choice(self, node: Node, keyword: str) -> Iterator[SchemaRule]:
        branches = node.branches(keyword)
        if not branches:
            return
        may_overlap = keyword == "oneOf" and self._overlaps.may_overlap(node, branches)
        if may_overlap:
            yield SchemaRule({ONE_OF: True}, node.span(keyword, key=True))
            if repeats := [self._excerpts.whole(each) for each in repeated(branches)]:
                yield self._excerpts.constraint({UNCHECKED: {keyword: repeats}}, node)
        if self._overlaps.takes_unlisted_values(branches):
            yield SchemaRule({UNLISTED: True}, node.span(keyword, key=True))
        kinds = {branch: self._overlaps.kinds(branch) for branch in branches}
        shared = self._overlaps.shared_kinds(branches)
        contested: set[Kind] = set()
        notes = []
        needs_copy = False
        for branch, taken in kinds.items():
            held = self._held.get(branch, ())
            needs_copy = needs_copy or any(each.keyword == EXACT for each in held)
            held = tuple(each for each in held if each.keyword != EXACT)
            if not taken & shared:
                yield from _only_for(held, taken)
                continue
            # Scalars of one type become one member, whatever their names.
            held += self._through_links(branch) if taken & shared & _SCALARS else ()
            if any(each.keyword not in NOTES for each in held):
                contested |= taken
            notes.append(tuple(dict.fromkeys(each for each in held if each.keyword in NOTES)))
        # Distinct objects stay members of a union, and a reader can count those that a value fits.
        if needs_copy or (may_overlap and (contested or shared - {Kind.OBJECT})):
            copies = [self._excerpts.whole(each) for each in branches]
            yield self._excerpts.constraint({EXACT: {keyword: copies}}, node)
        if contested:
            rivals = [self._excerpts.whole(it) for it in branches if kinds[it] & contested]
            others = [kind.value for kind in Kind if kind not in contested]
            rest = [{"type": others}] if others else []
            yield self._excerpts.constraint({"anyOf": rivals + rest}, node)
        elif distinct := list(dict.fromkeys(filter(None, notes))):
            for each in schema_rules.either([*distinct, ()]):
                yield replace(each, schema={UNCHECKED: each.schema})

    def _through_links(self, branch: Node) -> SchemaRules:
        return tuple(each for node in self._in_place(branch) for each in self._own_keywords(node))


def _distinct(rules: SchemaRules) -> SchemaRules:
    return tuple(dict.fromkeys(rules)) if len(rules) > 1 else rules


def _only_for(held: SchemaRules, kinds: frozenset[Kind]) -> Iterator[SchemaRule]:
    """A branch's constraints, for a choice in which no other branch takes these types."""
    for each in held:
        kind = KEYWORD_KINDS.get(each.keyword)
        if kind in kinds or each.keyword in NOTES or len(kinds) == len(Kind):
            yield each
        elif kind is None and kinds:
            test = {"type": [one.value for one in Kind if one in kinds]}
            yield replace(each, schema={"if": test, "then": each.schema})
        elif any(other.keyword == UNTYPED for other in held):
            yield replace(each, schema={UNCHECKED: each.schema})


def _known_keys(nodes: Sequence[Node]) -> dict[str, Any]:
    return schema_rules.known_keys(
        (key for node in nodes for key in node.keywords.get("properties", ())),
        (pattern for node in nodes for pattern in node.keywords.get("patternProperties", ())),
    )


def _takes_other_keys(node: Node) -> bool:
    return (rule := node.single("additionalProperties")) is not None and stated_types(rule) != []
