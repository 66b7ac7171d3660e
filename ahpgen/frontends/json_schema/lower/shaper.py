"""Turns schemas into shapes.

The unit of work is a conjunction of schemas rather than one schema. A property that two bases both
declare is simply the conjunction of the two, so recursive types intersect like any others.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from ahpgen.diagnostics import Diagnostic
from ahpgen.draft import (
    AnyOf,
    Array,
    Definition,
    Exact,
    Link,
    Object,
    Shape,
    TagRule,
    Tuple,
)
from ahpgen.frontends.json_schema.constraints.collector import (
    MAY_CONSTRAIN,
    SCALAR_KEYWORDS,
    ConstraintCollector,
)
from ahpgen.frontends.json_schema.lower.annotations import read_annotations, read_doc
from ahpgen.frontends.json_schema.lower.discriminators import Discriminators, written_rules
from ahpgen.frontends.json_schema.lower.equal_branches import join_equal_branches
from ahpgen.frontends.json_schema.lower.members import (
    any_of,
    as_enumeration,
    titled,
    with_rules,
)
from ahpgen.frontends.json_schema.lower.objects import Objects
from ahpgen.frontends.json_schema.lower.values import ListedValues
from ahpgen.frontends.json_schema.lower.variants import Variants
from ahpgen.frontends.json_schema.merge.conjunctions import (
    MAX_DEPTH,
    Clause,
    Conjunction,
    TooLarge,
    allows,
    common_types,
    conjoin,
    stated_types,
    unevaluated_values,
)
from ahpgen.frontends.json_schema.merge.tag_tests import TagTests
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import (
    ARRAY_KEYWORDS,
    OBJECT_KEYWORDS,
    REFERENCES,
    STRUCTURE,
)
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import ANY_USAGE, NO_DOC, Doc, Primitive, SchemaRules, Usage

MAX_PARTS = 20_000
PARTS_PER_SCHEMA = 4
"""What a definition may have beyond `MAX_PARTS`, for each schema that the sources write."""

_SCALARS = {name: Primitive(name) for name in ("string", "number", "integer", "boolean", "null")}
_MORE_THAN_A_SCALAR = (MAY_CONSTRAIN - SCALAR_KEYWORDS) | STRUCTURE | {*REFERENCES}
_MORE_THAN_A_REFERENCE = (MAY_CONSTRAIN - {"allOf"}) | STRUCTURE | {"nullable", "x-nullable"}


class Shaper:
    def __init__(self, catalog: Catalog, flatten: Callable[[Node], Conjunction]) -> None:
        self.recursive: dict[frozenset[Clause], Definition] = {}
        """Definitions made for shapes that contain themselves yet have no name."""
        self._catalog = catalog
        self._flatten = flatten
        self._constraints = ConstraintCollector(catalog, self._flatten)
        self._tests = TagTests(self._flatten)
        self._values = ListedValues(catalog)
        self._objects = Objects(catalog, self._flatten, self._tests, self._constrained)
        self._variants = Variants(
            catalog, self._flatten, self._tests, self._constrained, self._expand
        )
        self.discriminators = Discriminators(catalog, self._flatten, self._tests)
        self._most_parts = MAX_PARTS + PARTS_PER_SCHEMA * catalog.size
        self._built: dict[frozenset[Clause], tuple[Shape, int]] = {}
        self._active: set[frozenset[Clause]] = set()
        self._parts = 0

    def define(self, node: Node) -> Definition:
        """Raises `InputError` for a schema that is circular or too large."""
        self._subject = node
        self._parts = 0
        self._active.clear()
        whole = self._flatten(node)
        if self.discriminators.is_mapped_subtype(node):
            shape = self._build_once(whole)
        else:
            shape = self._shape(whole, defining=node)
        shape, constraints = self._place([node], whole, shape, node.is_nullable)
        doc, usage = read_annotations([node], shape, self._flatten)
        return self.declare(node, shape, doc, constraints, usage)

    def declare(
        self,
        node: Node,
        shape: Shape,
        doc: Doc = NO_DOC,
        constraints: SchemaRules = (),
        usage: Usage = ANY_USAGE,
    ) -> Definition:
        entry = self._catalog.entries[node]
        return Definition(
            key=entry.key,
            name=entry.name,
            shape=as_enumeration(shape, entry.key),
            path=node.file.path,
            span=node.span(key=bool(node.path)),
            doc=doc if doc.text else Doc(entry.text, doc.tags),
            constraints=constraints,
            usage=usage,
            namespace=entry.namespace,
            exported=entry.exported,
            synthetic=entry.synthetic,
            from_schema=True,
            takes_unknown=_takes_unknown(node),
            added=entry.added,
            waives=entry.waives,
            whole_file=node.parent is None,
            operation=entry.operation,
        )

    def _all_of(self, nodes: Sequence[Node], context: Conjunction | None = None) -> Shape:
        return self._constrained(nodes, context)[0]

    def _constrained(
        self, nodes: Sequence[Node], context: Conjunction | None = None
    ) -> tuple[Shape, SchemaRules]:
        if context is None and len(nodes) == 1 and (simple := self._simple(nodes[0])):
            self._spend(1)
            return simple, self._constraints.of_simple(nodes[0])
        parts = [self._flatten(node) for node in nodes]
        whole = conjoin([context, *parts] if context else parts)
        constraining = [node for node, part in zip(nodes, parts, strict=True) if part.clauses]
        nullable = bool(constraining) and all(node.is_nullable for node in constraining)
        return self._place(nodes, whole, self._shape(whole), nullable)

    def _simple(self, node: Node) -> Shape | None:
        """A short cut for most schemas: those that are a scalar, or only name a definition."""
        entries = self._catalog.entries
        if node in entries:
            return None
        if _MORE_THAN_A_SCALAR.isdisjoint(node.keywords):
            types = stated_types(node) if len(self._active) < MAX_DEPTH else None
            return _scalars(tuple(types), node.is_nullable) if types else None
        target: Node | None = node
        for _ in range(2):  # An `allOf` of one part may stand around the reference.
            target = self._stands_for(target) if target else None
            if target in entries and self._flatten(node).key == self._flatten(target).key:
                return Link(entries[target].key)
        return None

    def _stands_for(self, node: Node) -> Node | None:
        """The one schema that this is a reference to, or a wrapper of."""
        if not _MORE_THAN_A_REFERENCE.isdisjoint(node.keywords):
            return None
        target = self._catalog.targets.get(node)
        if "allOf" not in node.keywords:
            return target
        parts = node.branches("allOf")
        return parts[0] if not target and len(parts) == len(node.keywords["allOf"]) == 1 else None

    def _place(
        self, nodes: Sequence[Node], whole: Conjunction, shape: Shape, nullable: bool
    ) -> tuple[Shape, SchemaRules]:
        shape, constraints = self._constraints.place(nodes, whole, shape, nullable)
        if isinstance(shape, Object):
            if shape.variants:
                shape = self._variants.without_decided(shape, whole)
            if titles := [node.keywords["title"] for node in nodes if "title" in node.keywords]:
                shape = replace(shape, title=titles[-1])
        return any_of([shape, Primitive.NULL]) if nullable else shape, constraints

    def _shape(self, whole: Conjunction, defining: Node | None = None) -> Shape:
        """A link if the conjunction says just what a named schema does, or else its own shape."""
        self._spend(1)
        entries = self._catalog.entries
        named = [node for node in reversed(whole.nodes) if node in entries and node is not defining]
        for node in named:
            if _adds_nothing(whole, self._flatten(node)):
                return Link(entries[node].key)
        shape = self._build_once(whole)
        if named and (isinstance(shape, Object | AnyOf) or whole.conditions):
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
            return Link(self._name_recursive(whole).key)
        if len(self._active) >= MAX_DEPTH:
            message = f"schemas are nested more than {MAX_DEPTH} deep"
            hint = "Move an inner schema to `$defs`."
            raise TooLarge(Diagnostic(message, whole.nodes[-1].span(), hint))
        self._active.add(whole.key)
        before = self._parts
        shape = self._build(whole)
        self._active.remove(whole.key)
        if named := self.recursive.get(whole.key):
            self.recursive[whole.key] = replace(named, shape=shape)
            shape = Link(named.key)
            before = self._parts
        self._built[whole.key] = shape, self._parts - before
        return shape

    def _name_recursive(self, whole: Conjunction) -> Definition:
        entries = self._catalog.entries
        last = whole.nodes[-1]
        names = [entries[node].name for node in whole.nodes if node in entries]
        named = Definition(
            key=f"{last.file.path}#{len(self.recursive)}",
            name="And".join(names[-2:]) if names[1:] else f"{entries[self._subject].name}Node",
            shape=Primitive.ANY,
            path=last.file.path,
            span=last.span(),
            exported=False,
            synthetic=True,
            from_schema=True,
        )
        return self.recursive.setdefault(whole.key, named)

    def _spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > self._most_parts:
            name = json.dumps(self._catalog.entries[self._subject].name, ensure_ascii=False)
            raise TooLarge(
                Diagnostic(
                    f"{name} expands to more than {self._most_parts:,} parts",
                    self._subject.span(),
                    "Choices in an `allOf` multiply. Split it, or `exclude` it in the config.",
                )
            )

    def _build(self, whole: Conjunction) -> Shape:
        if whole.types == []:
            return Primitive.NEVER
        if choices := whole.choices:
            return self._choose(choices[0], replace(whole.without(choices[0]), nodes=()))
        if (values := self._values.of(whole)) is not None:
            return any_of(values)
        types = whole.types or _implied_types(whole.plain)
        if not types:
            return Primitive.ANY
        return any_of([self._of_type(name, whole) for name in types])

    def _choose(self, choice: Clause, rest: Conjunction) -> Shape:
        branches = [
            branch
            for branch in choice.node.branches(choice.choice)
            if branch not in self._catalog.dropped or self._flatten(branch).clauses
        ]
        stated = self.discriminators.of_choice(choice.node, branches, rest)
        members = []
        for branch in branches:
            rules = (*written_rules(branch), *self._exclusions(branch, branches))
            shape = self._all_of([branch], rest)
            if isinstance(shape, Exact) and len(branches) > 1:
                shape = replace(shape, title=branch.text("title"), doc=read_doc([branch]))
            members.append(
                with_rules(shape, (stated[branch], *rules) if branch in stated else rules)
            )
        return any_of(join_equal_branches(titled(members)))

    def _exclusions(self, branch: Node, branches: list[Node]) -> tuple[TagRule, ...]:
        """The tags that a catch-all leaves to the others. Routes then stand for its `not`."""
        rules = self._tests.exclusions(branch)
        is_inline = self._catalog.targets.get(branch) is None
        for rule in rules if is_inline else ():
            fields = (self._tests.field(self._flatten(each), rule.key) for each in branches)
            taken = {tag for field in fields for tag in self._tests.listed(field) or ()}
            if taken >= {json.dumps(each.value) for each in rule.values}:
                for node in self._tests.only_excluding(branch, rule.key):
                    if node.path[: len(branch.path)] == branch.path:
                        self._constraints.routed.add(node)
                        self._catalog.unenforced.pop((node, "not"), None)
        return rules

    def _of_type(self, name: str, whole: Conjunction) -> Shape:
        if name == "object":
            shape = self._objects.shape(whole.plain)
            return self._conditional(shape, whole) if whole.conditions else shape
        if name == "array":
            return self._array(whole.plain)
        if name == "number" and any(it.keywords.get("x-nominal-integer") for it in whole.plain):
            return Primitive.NOMINAL_INTEGER
        return _SCALARS[name]

    def _conditional(self, shape: Shape, whole: Conjunction) -> Shape:
        active = set(self._active)
        parts = self._parts
        try:
            return self._variants.add_to(shape, whole)
        except TooLarge:
            # The conditions stay as constraints, with their warning.
            self._active = active
            self._parts = parts
            return shape

    def _expand(self, link: Link) -> Shape:
        named = (node for node, entry in self._catalog.entries.items() if entry.key == link.key)
        return self._build_once(self._flatten(node)) if (node := next(named, None)) else link

    def _array(self, nodes: list[Node]) -> Shape:
        rest = self._all_of([later for node in nodes if (later := node.later_items)])
        rows = [(node.positions, node.later_items) for node in nodes]
        length = max((len(positions) for positions, _ in rows), default=0)
        ending = [self._all_of([each]) for node in nodes for each in node.under("x-ending")]
        if not length and not ending[1:]:
            return Tuple((), 0) if rest is Primitive.NEVER else Array(rest)
        least = max(int(node.keywords.get("minItems", 0)) for node in nodes)
        most = min(int(node.keywords.get("maxItems", length + 1)) for node in nodes)
        items = []
        for index in range(min(length, most)):
            found = (row[index] if index < len(row) else later for row, later in rows)
            items.append(self._all_of([node for node in found if node]))
        if ending[1:]:
            return Tuple(tuple(items), len(items), rest, ending[0], tuple(ending[1:]))
        ends = rest is Primitive.NEVER or most <= length
        labels = tuple(label for node in nodes for label in node.keywords.get("x-labels", ()))
        return Tuple(tuple(items), min(least, len(items)), None if ends else rest, labels=labels)


@lru_cache(maxsize=256)
def _scalars(types: tuple[str, ...], is_nullable: bool) -> Shape | None:
    """`None` if a type is no scalar."""
    if not _SCALARS.keys() >= set(types):
        return None
    shape = any_of(_SCALARS[name] for name in common_types((types,)))
    return any_of([shape, Primitive.NULL]) if is_nullable else shape


def _takes_unknown(node: Node) -> bool:
    """One of our own bundles has a branch for the values and variants that it does not know."""
    ours = (each for each in node.under("anyOf") if each.raw.get("x-wire-rule") is True)
    return any(stated_types(each) != ["null"] for each in ours)


def _adds_nothing(whole: Conjunction, base: Conjunction) -> bool:
    """Whether `whole` is `base`, perhaps with its type said again."""
    if not base.key <= whole.key:
        return False
    if len(base.key) == len(whole.key):
        return True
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
        or (name == "object" and any(map(unevaluated_values, nodes)))
    ]
