"""Compare the checks on one place."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.comparison.constraints.checks import KEYS, Check, checks_of, inside
from ahpgen.comparison.constraints.strictness import Shift
from ahpgen.comparison.elements import ConstraintPair
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.side import Side
from ahpgen.constraints.rules import ONE_OF, UNLISTED, UNTYPED
from ahpgen.ir import Kind

_PART_OF_A_TYPE = ("format", ONE_OF, UNTYPED, UNLISTED)


class Checks(NamedTuple):
    """The checks on one place, on each side."""

    old: Sequence[Check] = ()
    new: Sequence[Check] = ()

    def __bool__(self) -> bool:
        return bool(self.old or self.new)

    @classmethod
    def of(cls, old: ir.Field | ir.Declaration, new: ir.Field | ir.Declaration) -> "Checks":
        return cls(checks_of(old), checks_of(new))

    def inside(self, step: str) -> "Checks":
        return Checks(inside(self.old, step), inside(self.new, step))

    def outside(self, steps: Collection[str]) -> "Checks":
        return Checks(
            *([it for it in side if not it.path or it.path[0] not in steps] for side in self)
        )

    def beyond_the_type(self) -> "Checks":
        """Without those, such as `format`, that only say more exactly what the type is."""
        return Checks(
            *([it for it in side if it.path or it.keyword not in _PART_OF_A_TYPE] for side in self)
        )

    def closed_keys(self, keys: Collection[str]) -> frozenset[str]:
        """Those of `keys` that one side refuses as unknown, where both refuse unknown keys."""
        old, new = (
            [it.value for it in side if it.keyword == KEYS and not it.path and it.value.closed]
            for side in self
        )
        if not old or not new:
            return frozenset()
        return frozenset(
            key
            for key in keys
            if all(rule.knows(key) for rule in old) != all(rule.knows(key) for rule in new)
        )


NO_CHECKS = Checks()


def checks_behind(side: Side, type_: ir.Type, shared: Collection[str]) -> tuple[list[Check], ...]:
    """The checks of the aliases and unions that a type passes through. A struct's are its own.

    First come those before any of the `shared` declarations, and then those from there on.
    """
    own: list[Check] = []
    others: list[Check] = []
    pending = [type_] if side.is_constrained else []
    for each in pending:
        into = own
        for declared in side.chain(each):
            into = others if declared.name in shared else into
            into += () if isinstance(declared, ir.Struct) else checks_of(declared)
        pending += side.parts(each) if into is own else ()
    return own, others


def checks_in_force(
    graph: Graph, old: ir.Type, new: ir.Type, checks: Checks, beside: Checks
) -> Checks:
    """Without those on a type of value that came or went, or that a tuple says itself."""
    kinds = set(Kind)
    has_lists = True
    for side, type_, own, more in zip(
        (graph.old, graph.new), (old, new), checks, beside, strict=True
    ):
        structs = filter(None, map(side.struct, side.atoms_of_kind(type_, Kind.OBJECT)))
        keywords = {each.keyword for each in (*own, *more) if not each.path}
        if UNTYPED not in keywords and not any(each.constraints.untyped for each in structs):
            kinds &= side.protocol.kinds(type_)
        has_lists = has_lists and any(map(side.values, side.atoms(type_)))

    def is_in_force(check: Check, arrays: list[ir.Type]) -> bool:
        match check, arrays:
            case Check((), "minItems", least), [ir.TupleOf(required=required)] if least <= required:
                return False
        if check.keyword == UNLISTED and not check.path:
            return has_lists
        return bool(kinds) and check.kind in (None, *kinds)

    arrays = graph.old.atoms_of_kind(old, Kind.ARRAY), graph.new.atoms_of_kind(new, Kind.ARRAY)
    return Checks(*([it for it in checks[at] if is_in_force(it, arrays[at])] for at in (0, 1)))


def compare_checks(
    graph: Graph,
    pair: Pair,
    checks: Checks,
    site: Site,
    *,
    beside: Checks = NO_CHECKS,
    whole_numbers: bool = False,
    field_keys: Collection[str] = (),
) -> None:
    """`beside` hold here too, but a change to them is found where they are declared.

    `field_keys` are those of fields that came or went, which is an element of its own.
    """

    def delegate(old: str, new: str) -> bool:
        before, after = graph.old.copied_types.get(old), graph.new.copied_types.get(new)
        if before is None or after is None or graph.successors.get(before) != after:
            return False
        graph.link(pair, before, after, site)
        return True

    def shifts(olds: Sequence[Check], news: Sequence[Check]) -> list[Shift]:
        return list(graph.strictness.shifts(olds, news, delegate, whole_numbers=whole_numbers))

    found = shifts(*checks) if checks else []
    if found and beside:
        in_all = shifts([*checks.old, *beside.old], [*checks.new, *beside.new])
        effective = {(each.path, each.keyword) for each in in_all}
        found = [each for each in found if (each.path, each.keyword) in effective]
    for shift in found:
        if shift.path or shift.key not in field_keys:
            _record(graph, pair, shift, site)


def _record(graph: Graph, pair: Pair, shift: Shift, home: Site) -> None:
    steps = shift.path if shift.key is None else (*shift.path, shift.key)
    old_span = shift.old.span if shift.old else None
    new_span = shift.new.span if shift.new else None
    site = replace(home, path=(*home.path, *steps), span=new_span or home.span)
    # Whatever inherits a constraint has its place in the source too.
    place = (old_span, new_span) if old_span or new_span else site
    values = (repr(each.value) if each else "" for each in (shift.old, shift.new))
    origin = (place, steps, shift.keyword, *(() if shift.keyword == KEYS else values))
    found = ConstraintPair(site=site, holder=pair, shift=shift)
    graph.elements.constraints.setdefault(origin, []).append(found)
