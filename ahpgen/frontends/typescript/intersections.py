"""Intersections, worked out into unions of plain types."""

from functools import reduce

from ahpgen.draft import Exact
from ahpgen.frontends.typescript.assignability import Assignability
from ahpgen.frontends.typescript.limits import Problem, check_combinations
from ahpgen.frontends.typescript.model import (
    NULLISH,
    ArrayType,
    Basic,
    Foreign,
    Function,
    Index,
    Infer,
    ObjectType,
    Pattern,
    Prop,
    TupleType,
    Type,
    union,
)
from ahpgen.frontends.typescript.operators import Operators


class Intersections:
    def __init__(self, operators: Operators) -> None:
        self._operators = operators
        self._merged: dict[tuple[ObjectType, ...], Type] = {}
        self._parts: dict[Type, tuple[ObjectType, ...]] = {}

    def of(self, types: list[Type]) -> Type:
        return reduce(self._both, types)

    def _both(self, left: Type, right: Type) -> Type:
        if left == right:
            return left
        operators = self._operators
        lefts = operators.members(left)
        rights = operators.members(right)
        if len(lefts) > 1 and len(rights) > 1:
            if all(isinstance(each, Exact) for each in lefts + rights):
                return self._common(left, right)
            check_combinations(len(lefts) * len(rights))

        def with_right(one: Type) -> Type:
            return operators.distribute(right, lambda other: self._meet(one, other))

        with operators.meter:
            return operators.distribute(left, with_right)

    def _common(self, left: Type, right: Type) -> Type:
        """The literals that two unions share, without trying every pair."""
        relation = Assignability(self._operators)
        return union(
            member
            for one, other in ((left, right), (right, left))
            for member in self._operators.members(one)
            if relation.holds(member, other)
        )

    def _meet(self, left: Type, right: Type) -> Type:
        one = self._operators.resolve(left)
        other = self._operators.resolve(right)
        if isinstance(one, ObjectType) and isinstance(other, ObjectType):
            if one is other or _is_empty(other):
                return left
            if _is_empty(one):
                return right
            merged = self._merge(one, other)
            if merged is one:
                return left
            for marked, marker in ((left, other), (right, one)):
                if marker.has_only_symbols and isinstance(merged, ObjectType):
                    merged.unmarked = merged.unmarked or marked
            return merged
        one = self._operators.inspect(left)
        other = self._operators.inspect(right)
        if Basic.ANY in (one, other):
            return Basic.ANY
        for kept, resolved, partner in ((left, one, other), (right, other, one)):
            if partner in (Basic.UNKNOWN, Basic.EXCLUDED) or isinstance(resolved, Infer):
                return kept
        for kept, resolved, partner in ((left, one, other), (right, other, one)):
            if isinstance(partner, ObjectType) and resolved not in (Basic.OBJECT, Basic.NON_NULL):
                # An object type beside a primitive or an array is a brand, which JSON never sees.
                return Basic.NEVER if resolved in NULLISH else kept
        if isinstance(one, ArrayType) and isinstance(other, ArrayType):
            return ArrayType(self._both(one.item, other.item), one.readonly and other.readonly)
        if isinstance(one, Function) and isinstance(other, Function):
            return right  # They are overloads, and types are taken from the last.
        relation = Assignability(self._operators)
        if relation.holds(one, other):
            return left
        if relation.holds(other, one):
            return right
        return self._overlap(one, other)

    def _overlap(self, one: Type, other: Type) -> Type:
        """The intersection of two types of which neither includes the other."""
        if isinstance(one, Pattern) and isinstance(other, Pattern):
            return one
        if isinstance(one, ArrayType | TupleType) and isinstance(other, ArrayType | TupleType):
            if isinstance(one, ArrayType) or isinstance(other, ArrayType):
                return other if isinstance(one, ArrayType) else one
            raise Problem("two different tuples cannot be intersected")
        if isinstance(one, Foreign) and isinstance(other, Foreign):
            return one
        return Basic.NEVER

    def _merge(self, left: ObjectType, right: ObjectType) -> Type:
        # One result for one list of parts, so that intersections of recursive types end.
        parts = tuple(
            dict.fromkeys(self._parts.get(left, (left,)) + self._parts.get(right, (right,)))
        )
        if len(parts) == len(self._parts.get(left, ())):
            return left
        if parts in self._merged:
            return self._merged[parts]
        props = dict(left.props)
        disjoint = False
        for name, prop in right.props.items():
            if (earlier := props.get(name)) and earlier is not prop:
                props[name] = self._merge_props(name, earlier, prop)
                disjoint = disjoint or self._tags_differ(earlier, prop, props[name])
            else:
                props[name] = prop
        indexes = {index.key: index for index in left.indexes}
        for index in right.indexes:
            indexes[index.key] = self._merge_indexes(indexes.get(index.key), index)
        is_interface = left.is_interface and right.is_interface
        symbols = {**left.symbols, **right.symbols}
        for key in left.symbols.keys() & right.symbols.keys():
            symbols[key] = self._merge_props("[symbol]", left.symbols[key], right.symbols[key])
        faults = left.faults + right.faults
        merged = ObjectType(props, indexes.values(), faults, is_interface, symbols)
        self._parts[merged] = parts
        self._merged[parts] = Basic.NEVER if disjoint else merged
        return self._merged[parts]

    def _merge_props(self, name: str, left: Prop, right: Prop) -> Prop:
        def compute() -> Type:
            return self._both(left.type(), right.type())

        return right._replace(
            type=self._operators.lazy(compute, name, right.span),
            optional=left.optional and right.optional,
            operands=(left.type, right.type),
            doc=right.doc if right.doc.text or right.doc.tags else left.doc,
        )

    def _merge_indexes(self, left: Index | None, right: Index) -> Index:
        if left is None:
            return right
        return Index(right.key, lambda: self._both(left.type(), right.type()))

    def _tags_differ(self, left: Prop, right: Prop, merged: Prop) -> bool:
        """Whether two literal types of one key rule each other out, and so the whole object."""
        if merged.optional:
            return False
        try:
            leaves = self._operators.leaves(union([left.type(), right.type()]))
            is_tag = any(isinstance(leaf, Exact) or leaf in NULLISH for leaf in leaves)
            return is_tag and not self._operators.members(merged.type())
        except Problem:
            # A property that leads back to this type is no tag. Other problems will come up again.
            return False


def _is_empty(type_: ObjectType) -> bool:
    return type_.has_only_symbols and not type_.symbols
