"""Report how the checks on one place changed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.checks import KEYS, Check, checks_of, inside
from ahpgen.comparison.changes.strictness import Drift, Shift
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Change, Graph, Pair
from ahpgen.comparison.side import Side, shortened, spell_value
from ahpgen.constraints.rules import ONE_OF, UNCHECKED, UNLISTED, UNTYPED
from ahpgen.ir import Kind

_BOUNDS = {
    "minimum": "minimum",
    "maximum": "maximum",
    "minLength": "minimum length",
    "maxLength": "maximum length",
    "minItems": "minimum item count",
    "maxItems": "maximum item count",
    "minProperties": "minimum key count",
    "maxProperties": "maximum key count",
}
_RULES: dict[Drift | None, rules.Rule] = {
    Drift.TIGHTER: rules.CONSTRAINT_TIGHTENED,
    Drift.LOOSER: rules.CONSTRAINT_LOOSENED,
    Drift.UNKNOWN: rules.CONSTRAINT_CHANGED,
}
_EFFECTS: dict[Drift | None, str] = {
    Drift.TIGHTER: "takes fewer values",
    Drift.LOOSER: "takes more values",
    Drift.UNKNOWN: "may take other values",
}
_MARKS = {
    ONE_OF: "a value that fits several branches of its choice",
    UNTYPED: "values of other types, which its keywords say nothing about",
}
_FOLLOW_THE_TYPE = ("format", ONE_OF, UNTYPED, UNLISTED)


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
    reported_keys: Collection[str] = (),
) -> None:
    """`beside` hold here too, but a change to them is reported where they are declared."""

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
        if shift.path or shift.key not in reported_keys:
            graph.changes.append(_change(pair, shift, site))


def _change(pair: Pair, shift: Shift, home: Site) -> Change:
    steps = (*shift.path, *([] if shift.key is None else [shift.key]))
    spans = [each and each.span for each in (shift.old, shift.new)]
    site = replace(home, path=(*home.path, *steps), span=spans[1] or home.span)
    rule, sentence = _verdict(shift)
    # Whatever inherits a constraint has its place in the source too.
    origin = (*spans, steps, sentence) if any(spans) else None
    is_minor = shift.keyword in _FOLLOW_THE_TYPE
    message = sentence.replace("\0", str(site), 1)
    return Change(rule, site, message, pair, origin=origin, is_minor=is_minor)


def _verdict(shift: Shift) -> tuple[rules.Rule, str]:
    """The rule, and a sentence with a NUL in the place of the site."""
    _, keyword, old, new, drift, key = shift
    tighter = drift is Drift.TIGHTER
    if keyword in _BOUNDS:
        rule = rules.BOUND_TIGHTENED if tighter else rules.BOUND_LOOSENED
        return rule, f"The {_BOUNDS[keyword]} of \0 changed from {_limit(old)} to {_limit(new)}."
    if keyword == KEYS and key is None:
        rule, verb = (rules.OBJECT_CLOSED, "refuses") if new else (rules.OBJECT_OPENED, "takes")
        return rule, f"\0 now {verb} unknown keys."
    if keyword == KEYS and new and new.value.closed:
        if tighter:
            return rules.CLOSED_OBJECT_FIELD_REMOVED, "\0 is now refused as an unknown key."
        return rules.CLOSED_OBJECT_FIELD_ADDED, "\0 is a key that old readers refuse as unknown."
    if keyword == KEYS:
        verb = "now" if tighter else "no longer"
        return _RULES[drift], f"\0 must {verb} meet the constraints on unknown keys."
    if keyword == UNLISTED:
        rule, verb = (rules.ENUM_CLOSED, "refuses") if tighter else (rules.ENUM_OPENED, "takes")
        return rule, f"The source of \0 now {verb} values that it does not list."
    if keyword in _MARKS:
        return _RULES[drift], f"\0 now {'refuses' if tighter else 'takes'} {_MARKS[keyword]}."
    if not old or not new:
        verb = "has the new" if new else "no longer has the"
        return _RULES[drift], f"\0 {verb} constraint {_spell(new or old)}."
    label = "constraint" if keyword == UNCHECKED else code(keyword)
    before, after = (spell_value(each.value) for each in (old, new))
    if old.text == new.text:
        change = "changed behind a reference"
    elif (before, after) == (shortened(before), shortened(after)):
        change = f"changed from {code(before)} to {code(after)}"
    else:
        change = "changed"
    return _RULES[drift], f"The {label} of \0 {change}, so it {_EFFECTS[drift]}."


def _limit(check: Check | None) -> str:
    if check is None:
        return "none"
    return f"{check.value}{' (exclusive)' * check.keyword.startswith('exclusive')}"


def _spell(check: Check | None) -> str:
    assert check
    is_group = check.keyword == UNCHECKED or (
        check.keyword in ("if", "contains", "unevaluatedItems", "unevaluatedProperties")
    )
    return code(shortened(spell_value(check.value if is_group else {check.keyword: check.value})))
