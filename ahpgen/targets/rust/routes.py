"""A union's routes, in the notation of the runtime's `route!` macro."""

from collections.abc import Mapping

from ahpgen import ir
from ahpgen.targets.layout import UNKNOWN_VARIANT
from ahpgen.targets.rust.syntax import is_spellable, literal


def route_rules(union: ir.Union, picks: Mapping[ir.Type, str]) -> list[str]:
    """`picks` has the notation for each member."""
    rules = [f"on {kind.title()} => {_route(to, picks, '    ')}" for kind, to in union.routes]
    objects = dict(union.routes).get(ir.Kind.OBJECT)
    if isinstance(objects, ir.Switch) and all(type(tag.value) is str for tag, _ in objects.cases):
        rules.insert(0, f"tag {literal(objects.key)}")
    return rules


def _route(dispatch: ir.Dispatch, picks: Mapping[ir.Type, str], indent: str) -> str:
    match dispatch:
        case ir.Pick(member):
            return picks[member]
        case ir.BestFit(members):
            return f"[{', '.join(picks[each] for each in members)}]"
    inner = indent + "    "
    branches = [
        (f"case {literal(t.value)}", to) for t, to in dispatch.cases if is_spellable(t.value)
    ]
    fallbacks = (("absent", dispatch.absent), ("otherwise", dispatch.otherwise))
    branches += [(label, to) for label, to in fallbacks if to]
    rules = [f"switch {literal(dispatch.key)}"]
    rules += [f"{label} => {_route(to, picks, inner)}" for label, to in branches]
    if dispatch.unknown_kinds:
        kinds = " | ".join(kind.title() for kind in dispatch.unknown_kinds)
        rules.append(f"other {kinds} => {UNKNOWN_VARIANT}")
    return "{\n" + "".join(f"{inner}{rule};\n" for rule in rules) + indent + "}"
