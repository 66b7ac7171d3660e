"""Turns schemas into shapes.

The unit of work is a conjunction of schemas rather than one schema. A property that two bases both
declare is simply the conjunction of the two, so recursive types intersect like any others.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ahpgen.diagnostics import Diagnostic
from ahpgen.draft import (
    AnyOf,
    Array,
    Definition,
    Enumeration,
    Exact,
    Link,
    Object,
    Property,
    Shape,
    Tuple,
)
from ahpgen.frontends.json_schema.catalog import Catalog
from ahpgen.frontends.json_schema.conjunctions import (
    MAX_DEPTH,
    Clause,
    Conjunction,
    Flattener,
    TooLarge,
    allows,
    conjoin,
    stated_types,
)
from ahpgen.frontends.json_schema.keywords import ANY_KEY, ARRAY_KEYWORDS, OBJECT_KEYWORDS
from ahpgen.frontends.json_schema.leftovers import Leftovers
from ahpgen.frontends.json_schema.nodes import Node
from ahpgen.frontends.json_schema.notes import read_doc
from ahpgen.frontends.json_schema.twins import join_twins
from ahpgen.frontends.json_schema.values import listed_values
from ahpgen.ir import Constraints, Doc, Primitive

MAX_PARTS = 20_000


class Shaper:
    def __init__(self, catalog: Catalog) -> None:
        self.knots: dict[frozenset[Clause], Definition] = {}
        """Definitions made for shapes that contain themselves yet have no name."""
        self._catalog = catalog
        self._flatten = Flattener(catalog).flatten
        self._leftovers = Leftovers(catalog, self._flatten)
        self._built: dict[frozenset[Clause], tuple[Shape, int]] = {}
        self._active: set[frozenset[Clause]] = set()
        self._parts = 0

    def define(self, node: Node) -> Definition:
        """Raises `InputError` for a schema that is circular or too large."""
        self._subject, self._parts = node, 0
        self._active.clear()
        entry, whole = self._catalog.entries[node], self._flatten(node)
        shape = self._shape(whole, defining=node)
        shape, constraints = self._leftovers.place([node], whole, shape, _is_nullable(node))
        if _is_nullable(node):
            shape = _any_of([shape, Primitive.NULL])
        return Definition(
            key=entry.key,
            name=entry.name,
            shape=_as_enumeration(shape, entry.key),
            path=node.file.path,
            span=node.span(key=bool(node.path)),
            doc=self._doc([node], shape),
            namespace=entry.namespace,
            exported=node.file.named,
            synthetic=entry.synthetic,
            constraints=constraints,
        )

    def _all_of(self, nodes: Sequence[Node], context: Conjunction | None = None) -> Shape:
        return self._constrained(nodes, context)[0]

    def _constrained(
        self, nodes: Sequence[Node], context: Conjunction | None = None
    ) -> tuple[Shape, Constraints]:
        parts = [self._flatten(node) for node in nodes]
        whole = conjoin([context, *parts] if context else parts)
        constraining = [node for node, part in zip(nodes, parts, strict=True) if part.clauses]
        nullable = bool(constraining) and all(map(_is_nullable, constraining))
        shape, constraints = self._leftovers.place(nodes, whole, self._shape(whole), nullable)
        return _any_of([shape, Primitive.NULL]) if nullable else shape, constraints

    def _shape(self, whole: Conjunction, defining: Node | None = None) -> Shape:
        """A link if the conjunction says just what a named schema does, or else its own shape."""
        self._spend(1)
        entries = self._catalog.entries
        named = [node for node in reversed(whole.nodes) if node in entries and node is not defining]
        for node in named:
            if _adds_nothing(whole, self._flatten(node)):
                return Link(entries[node].key)
        shape = self._build_once(whole)
        if named and isinstance(shape, Object | AnyOf):
            base = self._flatten(named[0])
            if base.key not in self._active and self._build_once(base) == shape:
                return Link(entries[named[0]].key)
        return shape

    def _build_once(self, whole: Conjunction) -> Shape:
        if whole.key in self._built:
            shape, parts = self._built[whole.key]
            self._spend(parts)
            return shape
        if whole.key in self._active:
            return Link(self._knot(whole).key)
        if len(self._active) >= MAX_DEPTH:
            message = f"schemas are nested more than {MAX_DEPTH} deep"
            hint = "Move an inner schema to `$defs`."
            raise TooLarge(Diagnostic(message, whole.nodes[-1].span(), hint))
        self._active.add(whole.key)
        before = self._parts
        shape = self._build(whole)
        self._active.remove(whole.key)
        if knot := self.knots.get(whole.key):
            self.knots[whole.key] = replace(knot, shape=shape)
            shape, before = Link(knot.key), self._parts
        self._built[whole.key] = shape, self._parts - before
        return shape

    def _knot(self, whole: Conjunction) -> Definition:
        entries, last = self._catalog.entries, whole.nodes[-1]
        names = [entries[node].name for node in whole.nodes if node in entries]
        knot = Definition(
            key=f"{last.file.path}#{len(self.knots)}",
            name="And".join(names[-2:]) if names[1:] else f"{entries[self._subject].name}Node",
            shape=Primitive.ANY,
            path=last.file.path,
            span=last.span(),
            exported=False,
            synthetic=True,
        )
        return self.knots.setdefault(whole.key, knot)

    def _spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MAX_PARTS:
            name = json.dumps(self._catalog.entries[self._subject].name, ensure_ascii=False)
            raise TooLarge(
                Diagnostic(
                    f"{name} expands to more than {MAX_PARTS:,} parts",
                    self._subject.span(),
                    "Choices in an `allOf` multiply. Split it, or `exclude` it in the config.",
                )
            )

    def _build(self, whole: Conjunction) -> Shape:
        if whole.types == []:
            return Primitive.NEVER
        if choice := next((clause for clause in whole.clauses if clause.choice), None):
            return self._choose(choice, Conjunction(whole.without(choice).clauses))
        if (values := listed_values(whole, self._catalog)) is not None:
            return _any_of(values)
        types = whole.types or _implied_types(whole.plain)
        if not types:
            return Primitive.ANY
        return _any_of([self._of_type(name, whole) for name in types])

    def _choose(self, choice: Clause, rest: Conjunction) -> Shape:
        branches = [
            branch
            for branch in choice.node.branches(choice.choice)
            if branch not in self._catalog.dropped or self._flatten(branch).clauses
        ]
        members = []
        for branch in branches:
            shape = self._all_of([branch], rest)
            if isinstance(shape, Exact) and len(branches) > 1:
                title = branch.keywords.get("title", "")
                name = title if title.isidentifier() else shape.name
                shape = replace(shape, name=name, doc=read_doc([branch]))
            members.append(shape)
        return _any_of(join_twins(members))

    def _of_type(self, name: str, whole: Conjunction) -> Shape:
        if name == "object":
            return self._object(whole.plain)
        if name == "array":
            return self._array(whole.plain)
        if name == "number" and any(it.keywords.get("x-nominal-integer") for it in whole.plain):
            return Primitive.NOMINAL_INTEGER
        return Primitive(name)

    def _object(self, nodes: list[Node]) -> Shape:
        declared: dict[str, list[Node]] = {}
        for node in nodes:
            for child in node.under("properties"):
                declared.setdefault(str(child.path[-1]), []).append(child)
        required = {name: node for node in nodes for name in node.keywords.get("required", ())}
        rules = {node: rule for node in nodes if (rule := _other_keys(node))}
        properties = []
        for name in {**declared, **required}:
            own = declared.get(name, [])
            general = [
                rule
                for node, rule in rules.items()
                if name not in node.keywords.get("properties", ())
                and "patternProperties" not in node.keywords
            ]
            shape, constraints = self._constrained([*general, *own])
            if any(node.raw.get("x-null-is-absent") is True for node in own):
                shape = _without_null(shape)
            span = own[-1].span(key=True) if own else required[name].span("required")
            doc = self._doc(own, shape)
            properties.append(Property(name, shape, name not in required, span, doc, constraints))
        extra = self._extra(nodes, list(rules.values()), is_map=not properties)
        if properties:
            return Object(tuple(properties), None if extra is Primitive.ANY else extra)
        if extra is not None or any(_is_record(node) for node in nodes):
            return Object((), extra)
        return Primitive.OBJECT

    def _extra(self, nodes: list[Node], rules: list[Node], *, is_map: bool) -> Shape | None:
        """The type of undeclared keys. Patterns are not matched, so any of their types will do."""
        patterns = [
            child
            for node in nodes
            if _other_keys(node) or (is_map and node.keywords.get("additionalProperties") is False)
            for child in node.under("patternProperties")
        ]
        options = [self._all_of([pattern]) for pattern in patterns]
        if rules:
            options.append(self._all_of(rules))
        if Primitive.ANY in options:
            return Primitive.ANY
        return _any_of(join_twins(options)) if options else None

    def _array(self, nodes: list[Node]) -> Shape:
        rest = self._all_of([later for node in nodes if (later := node.later_items)])
        rows = [(node.positions, node.later_items) for node in nodes]
        length = max((len(positions) for positions, _ in rows), default=0)
        if not length:
            return Tuple((), 0) if rest is Primitive.NEVER else Array(rest)
        least = max(int(node.keywords.get("minItems", 0)) for node in nodes)
        most = min(int(node.keywords.get("maxItems", length + 1)) for node in nodes)
        items = []
        for index in range(min(length, most)):
            found = (row[index] if index < len(row) else later for row, later in rows)
            items.append(self._all_of([node for node in found if node]))
        ends = rest is Primitive.NEVER or most <= length
        return Tuple(tuple(items), min(least, len(items)), None if ends else rest)

    def _doc(self, nodes: Sequence[Node], shape: Shape) -> Doc:
        """What the schemas say in place, with the bounds of whatever was folded into them."""
        folded = [each for node in nodes for each in self._flatten(node).nodes]
        inline = [
            each
            for node in nodes
            for each in self._flatten(node).nodes
            if each.file is node.file and each.path[: len(node.path)] == node.path
        ]
        if isinstance(shape, Link):
            return read_doc(inline)
        for clause in conjoin(map(self._flatten, nodes)).clauses:
            branches = clause.node.branches(clause.choice)
            others = [branch for branch in branches if stated_types(branch) != ["null"]]
            if len(others) == 1:
                inline.insert(0, others[0])
        return read_doc(inline, folded)


def _adds_nothing(whole: Conjunction, base: Conjunction) -> bool:
    """Whether `whole` is `base`, perhaps with its type said again."""
    if not base.key <= whole.key:
        return False
    types = base.types or _implied_types(base.plain)
    return all(
        clause.only_type
        and bool(types)
        and all(allows(stated_types(clause.node) or [], name) for name in types)
        for clause in whole.key - base.key
    )


def _implied_types(nodes: Sequence[Node]) -> list[str]:
    """A schema without `type` is taken to describe the type that its keywords are about."""
    return [
        name
        for name, keywords in (("object", OBJECT_KEYWORDS), ("array", ARRAY_KEYWORDS))
        if any(not keywords.isdisjoint(node.keywords) for node in nodes)
    ]


def _other_keys(node: Node) -> Node | None:
    """The schema of undeclared keys. `false` is not one: models keep what they do not know."""
    catch_all = (each for each in node.under("patternProperties") if each.path[-1] in ANY_KEY)
    found = next(catch_all, None) or node.single("additionalProperties")
    return found if found and stated_types(found) != [] else None


def _is_record(node: Node) -> bool:
    return "properties" in node.keywords or node.keywords.get("additionalProperties") is False


def _is_nullable(node: Node) -> bool:
    return node.keywords.get("nullable") is True or node.keywords.get("x-nullable") is True


def _any_of(shapes: Iterable[Shape]) -> Shape:
    members = [
        member
        for shape in shapes
        for member in (shape.members if isinstance(shape, AnyOf) else (shape,))
        if member is not Primitive.NEVER
    ]
    if members and all(member == members[0] for member in members[1:]):
        return members[0]
    return AnyOf(tuple(members)) if members else Primitive.NEVER


def _without_null(shape: Shape) -> Shape:
    members = shape.members if isinstance(shape, AnyOf) else (shape,)
    return _any_of(member for member in members if member is not Primitive.NULL)


def _as_enumeration(shape: Shape, key: str) -> Shape:
    """A list of strings, or of integers, that names each of them is a declared enum."""
    members = shape.members if isinstance(shape, AnyOf) else (shape,)
    named = [each for each in members if isinstance(each, Exact) and each.name and not each.enum]
    if len(named) < len(members) or {type(each.value) for each in named} not in ({str}, {int}):
        return shape
    return Enumeration(tuple(replace(each, enum=key) for each in named))
