"""A union's routes, in the notation of the runtime's `route!` macro."""

from collections import defaultdict
from collections.abc import Mapping
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.unions import UNKNOWN_VARIANT, fallbacks, text_tag
from ahpgen.targets.rust.syntax import literal


def route_rules(union: ir.Union, picks: Mapping[ir.Type, str]) -> list[str]:
    """`picks` has the notation for each member."""
    routes = {kind: _route(to, picks, "    ") for kind, to in union.routes}
    if union.outlines:
        rules = [
            f"like {_keys(each.keys)} most {_keys(each.most)} => {picks[each.member]}"
            for each in union.outlines
        ]
        rules += [f"several => {routes[ir.Kind.OBJECT]}", f"other => {UNKNOWN_VARIANT}"]
        routes[ir.Kind.OBJECT] = _block(rules, "    ")
    rules = [f"on {kind.title()} => {route}" for kind, route in routes.items()]
    return rules if (key := text_tag(union)) is None else [f"tag {literal(key)}", *rules]


def tags_of(union: ir.Union) -> Mapping[ir.Type, list[str]]:
    """The first tags that lead to each member, as JSON."""
    found = defaultdict(list)
    if isinstance(switch := dict(union.routes).get(ir.Kind.OBJECT), ir.Switch):
        for tag, to in switch.cases:
            for member in ir.members_of(to):
                found[member].append(f"{literal(switch.key)}: {literal(tag.value)}")
    return found


def _keys(keys: tuple[str, ...]) -> str:
    return f"[{', '.join(map(literal, keys))}]"


def _block(rules: list[str], indent: str) -> str:
    return "{\n" + "".join(f"{indent}    {rule};\n" for rule in rules) + indent + "}"


def _route(dispatch: ir.Dispatch, picks: Mapping[ir.Type, str], indent: str) -> str:
    match dispatch:
        case ir.Pick(member):
            return picks[member]
        case ir.BestFit(members):
            return f"[{', '.join(picks[each] for each in members)}]"
        case ir.Switch():
            inner, rules = indent + "    ", [f"switch {literal(dispatch.key)}"]
            cases = [(f"case {literal(tag.value)}", to) for tag, to in dispatch.cases]
            rules += [f"{x} => {_route(to, picks, inner)}" for x, to in cases + fallbacks(dispatch)]
            if dispatch.unknown_kinds:
                kinds = " | ".join(kind.title() for kind in dispatch.unknown_kinds)
                rules.append(f"other {kinds} => {UNKNOWN_VARIANT}")
            return _block(rules, indent)
        case _:
            assert_never(dispatch)
