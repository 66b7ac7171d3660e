"""Constraints that came, went or changed."""

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.constraints.checks import KEYS, Check
from ahpgen.comparison.constraints.strictness import Drift, Shift
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.rules import Rule
from ahpgen.comparison.side import shortened, spell_value
from ahpgen.constraints.rules import ONE_OF, UNCHECKED, UNLISTED, UNTYPED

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
_RULES: dict[Drift | None, Rule] = {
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
_GROUPS = (UNCHECKED, "if", "contains", "unevaluatedItems", "unevaluatedProperties")


def handle_constraints(graph: Graph) -> None:
    for holders in graph.elements.constraints.values():
        home = min(holders, key=lambda each: _distance(graph, each.site))
        keyword = home.shift.keyword
        if keyword in _BOUNDS:
            handler = _bound_changed
        elif keyword == KEYS:
            handler = _known_keys_changed
        elif keyword == UNLISTED:
            handler = _unlisted_values_changed
        else:
            handler = _constraint_changed
        rule, message = handler(home.shift, home.site)
        graph.report([each.holder for each in holders], rule, home.site, message)


def _distance(graph: Graph, site: Site) -> tuple[bool, int]:
    """Least for the type that states the constraint, which is the nearest above it."""
    home = graph.new.types.get(site.type)
    if home is None:
        return False, 0
    if home.span.source == site.span.source and home.span.order <= site.span.order:
        return False, site.span.line - home.span.line
    return True, len(ir.types_in(home))


def _bound_changed(shift: Shift, site: Site) -> tuple[Rule, str]:
    rule = rules.BOUND_TIGHTENED if shift.drift is Drift.TIGHTER else rules.BOUND_LOOSENED
    change = f"from {_limit(shift.old)} to {_limit(shift.new)}"
    return rule, f"The {_BOUNDS[shift.keyword]} of {site} changed {change}."


def _known_keys_changed(shift: Shift, site: Site) -> tuple[Rule, str]:
    is_tighter = shift.drift is Drift.TIGHTER
    if shift.key is None and shift.new:
        return rules.OBJECT_CLOSED, f"{site} now refuses unknown keys."
    if shift.key is None:
        return rules.OBJECT_OPENED, f"{site} now takes unknown keys."
    if not (shift.new and shift.new.value.closed):
        verb = "now" if is_tighter else "no longer"
        return _RULES[shift.drift], f"{site} must {verb} meet the constraints on unknown keys."
    if is_tighter:
        return rules.CLOSED_OBJECT_FIELD_REMOVED, f"{site} is now refused as an unknown key."
    return rules.CLOSED_OBJECT_FIELD_ADDED, f"{site} is a key that old readers refuse as unknown."


def _unlisted_values_changed(shift: Shift, site: Site) -> tuple[Rule, str]:
    if shift.drift is Drift.TIGHTER:
        return rules.ENUM_CLOSED, f"The source of {site} now refuses values that it does not list."
    return rules.ENUM_OPENED, f"The source of {site} now takes values that it does not list."


def _constraint_changed(shift: Shift, site: Site) -> tuple[Rule, str]:
    rule = _RULES[shift.drift]
    old, new = shift.old, shift.new
    if shift.keyword in _MARKS:
        verb = "refuses" if shift.drift is Drift.TIGHTER else "takes"
        return rule, f"{site} now {verb} {_MARKS[shift.keyword]}."
    if not old or not new:
        verb = "has the new" if new else "no longer has the"
        return rule, f"{site} {verb} constraint {_spell(new or old)}."
    label = "constraint" if shift.keyword == UNCHECKED else code(shift.keyword)
    before, after = spell_value(old.value), spell_value(new.value)
    if old.text == new.text:
        change = "changed behind a reference"
    elif (before, after) == (shortened(before), shortened(after)):
        change = f"changed from {code(before)} to {code(after)}"
    else:
        change = "changed"
    return rule, f"The {label} of {site} {change}, so it {_EFFECTS[shift.drift]}."


def _limit(check: Check | None) -> str:
    if check is None:
        return "none"
    is_exclusive = check.keyword.startswith("exclusive")
    return f"{check.value} (exclusive)" if is_exclusive else str(check.value)


def _spell(check: Check | None) -> str:
    assert check
    schema = check.value if check.keyword in _GROUPS else {check.keyword: check.value}
    return code(shortened(spell_value(schema)))
