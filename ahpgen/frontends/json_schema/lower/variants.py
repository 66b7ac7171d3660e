"""What its conditions add to an object: a variant for each case of a tag, and optional fields."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ahpgen.diagnostics import Span
from ahpgen.draft import Link, Object, Property, Shape
from ahpgen.frontends.json_schema.lower.annotations import read_doc
from ahpgen.frontends.json_schema.lower.members import any_of, members_of
from ahpgen.frontends.json_schema.lower.objects import ShapeOf
from ahpgen.frontends.json_schema.merge.conditions import Case, Conditions
from ahpgen.frontends.json_schema.merge.conjunctions import Clause, Conjunction
from ahpgen.frontends.json_schema.merge.tag_tests import TagTests
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Doc, Primitive


class Variants:
    def __init__(
        self,
        catalog: Catalog,
        flatten: Callable[[Node], Conjunction],
        tests: TagTests,
        shape_of: ShapeOf,
        expand: Callable[[Link], Shape],
    ) -> None:
        self._catalog = catalog
        self._flatten = flatten
        self._conditions = Conditions(flatten, tests)
        self._shape_of = shape_of
        self._expand = expand
        self._decided: dict[frozenset[Clause], set[Span]] = {}

    def add_to(self, shape: Shape, whole: Conjunction) -> Shape:
        """`shape` is what `whole` gives without its conditions. A map stays a map."""
        base = shape if isinstance(shape, Object) else Object()
        if base.extra is not None and not base.properties:
            return shape
        cases = self._conditions.cases(whole)
        variants, is_complete = self._variants(base, cases)
        decided = self._conditions.always_decided(whole, cases) if variants else set()
        others = tuple(each for each in whole.conditions if each not in decided)
        optional = tuple(self._optional_fields(base, replace(whole, conditions=others)))
        for clause in decided if is_complete else ():
            self._decided.setdefault(whole.key, set()).add(clause.node.span("if", key=True))
            self._catalog.unenforced.pop((clause.node, "if"), None)
        if not variants and not optional:
            return shape
        return replace(base, properties=base.properties + optional, variants=variants)

    def without_decided(self, shape: Object, whole: Conjunction) -> Object:
        """Take out the constraints of the conditions that say nothing beyond the variants."""
        decided = self._decided.get(whole.key, ())
        return replace(
            shape,
            constraints=tuple(each for each in shape.constraints if each.span not in decided),
            variants=tuple(self.without_decided(each, whole) for each in shape.variants),
        )

    def _variants(self, base: Object, cases: list[Case]) -> tuple[tuple[Object, ...], bool]:
        """What each case adds to `base`, and whether that is all that the cases demand."""
        shared = {each.name: each for each in base.properties}
        variants = []
        is_complete = True
        for case in cases:
            shape, residual = self._shape_of(case.branches, case.given)
            is_complete &= not residual and shape is not Primitive.NEVER
            for member in members_of(shape):
                found = self._expand(member) if isinstance(member, Link) else member
                if isinstance(found, Object):
                    is_complete &= found is member and found.extra == base.extra
                    own = (it for it in found.properties if not _is_same(it, shared.get(it.name)))
                    variants.append(replace(found, properties=tuple(own), tags=(case.rule,)))
                elif found not in (Primitive.NEVER, Primitive.NULL):
                    return (), False
        differs = any(
            each != shared.get(each.name) and not each.conditional
            for variant in variants
            for each in variant.properties
            if each.name != variant.tags[0].key
        )
        return (tuple(variants), is_complete) if differs and variants[1:] else ((), False)

    def _optional_fields(self, base: Object, whole: Conjunction) -> Iterator[Property]:
        """While its condition fails, a field may hold anything, unless no other key is allowed."""
        known = {each.name for each in base.properties}
        is_closed = any(it.keywords.get("unevaluatedProperties") is False for it in whole.plain)
        for name, own in self._conditions.fields(whole).items():
            if name in known:
                continue
            shape = base.extra or Primitive.ANY
            if is_closed or self._conditions.declare_either_way(whole, name):
                shape = any_of(self._shape_of([each])[0] for each in own)
            span = own[0].span(key=True)
            doc = Doc(read_doc(own).text)
            yield Property(name, shape, True, span, doc, conditional=True)


def _is_same(own: Property, shared: Property | None) -> bool:
    return own == shared and own.span == shared.span
