"""The tags that a source states for the members of a union, beyond what their fields show."""

import json
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

from ahpgen import ir
from ahpgen.diagnostics import Report
from ahpgen.draft import AnyOf, Definition, Exact, Link, Object, Shape, TagRule
from ahpgen.passes.links import Shapes, inline_members

Rules = tuple[TagRule, ...]


def read_chosen(definitions: list[Definition], report: Report) -> list[Definition]:
    """Turn each `@chooses Member {"key": [values]}` of a union into a rule on that member."""
    names = {each.key: each.name for each in definitions}

    def with_rules(union: Definition) -> Definition:
        members = list(inline_members(union.shape))
        for name, _, text in (tag.partition(" ") for tag in union.doc.get_all("chooses")):
            rule = _parse_rule(text)
            before = members
            members = [
                replace(each, tags=(*each.tags, rule))
                if rule and isinstance(each, Link) and names.get(each.key) == name
                else each
                for each in members
            ]
            if members == before:
                hint = 'Write it as `@chooses Cat {"kind": ["cat"]}`.'
                report.warning("this `@chooses` names no member and tag", union.span, hint)
        if not isinstance(union.shape, AnyOf):
            return union
        return replace(union, shape=replace(union.shape, members=tuple(members)))

    return [with_rules(each) if each.doc.has("chooses") else each for each in definitions]


def _parse_rule(text: str) -> TagRule | None:
    try:
        [(key, test)] = json.loads(text).items()
    except (ValueError, AttributeError, RecursionError):
        return None
    values = test.get("not") if isinstance(test, dict) else test
    if not isinstance(values, list) or not all(isinstance(it, ir.Scalar) for it in values):
        return None
    return TagRule(key, tuple(map(Exact, values)), excludes=values is not test)


def member_identity(member: Hashable, shapes: Shapes) -> Hashable:
    return shapes.target(member).key if isinstance(member, Link) else member


def stated_rules(union: AnyOf, shapes: Shapes) -> dict[Hashable, Rules]:
    """By `member_identity`. A rule on a nested union holds for each of its members."""
    found: dict[Hashable, Rules] = {}
    for member, rules in _ways(union, (), shapes, set()):
        identity = member_identity(member, shapes)
        found[identity] = _either(found[identity], rules) if identity in found else rules
    return {identity: rules for identity, rules in found.items() if rules}


def splice_variants(
    types: dict[str, ir.Declaration],
    with_variants: Collection[str],
    rules: dict[str, dict[ir.Type, Rules]],
) -> dict[str, ir.Declaration]:
    """In a union, put the variants of an object in its place, and bring `rules` up to date."""
    protocol = ir.Protocol(types=types)
    for union in (each for each in types.values() if with_variants and isinstance(each, ir.Union)):
        spliced: dict[ir.Type, Rules] = {}
        for member in union.members:
            outer = rules.get(union.name, {}).get(member, ())
            found = protocol.declaration(member)
            inner = rules[found.name] if found and found.name in with_variants else {member: ()}
            spliced |= {each: _narrowed(outer, own) for each, own in inner.items()}
        rules[union.name] = spliced
        types[union.name] = replace(union, members=tuple(spliced))
    return types


def _narrowed(outer: Rules, inner: Rules) -> Rules:
    """Where both list tags for one key, the inner list is the finer."""
    listed = {rule.key for rule in inner if not rule.excludes}
    return (*(rule for rule in outer if rule.excludes or rule.key not in listed), *inner)


def _ways(
    union: Shape, outer: Rules, shapes: Shapes, seen: set[tuple[str, Rules]]
) -> Iterator[tuple[Shape, Rules]]:
    for member in inline_members(union):
        if isinstance(member, Object):
            yield member, _narrowed(outer, member.tags)
        elif isinstance(member, Link):
            target = shapes.target(member)
            rules = _narrowed(outer, member.tags)
            if isinstance(target.shape, Object):
                yield member, _narrowed(rules, target.shape.tags)
            elif isinstance(target.shape, AnyOf) and (target.key, rules) not in seen:
                seen.add((target.key, rules))
                yield from _ways(target.shape, rules, shapes, seen)


def _either(one: Rules, two: Rules) -> Rules:
    """The rules of a member that a union lists twice."""
    merged = []
    for first in one:
        for second in (rule for rule in two if rule.key == first.key):
            if not first.excludes and not second.excludes:
                values = tuple(dict.fromkeys(first.values + second.values))
                merged.append(first._replace(values=values))
            else:
                wide, other = (first, second) if first.excludes else (second, first)
                # What one excludes, the other may take.
                left = (it for it in wide.values if (it in other.values) == other.excludes)
                merged.append(wide._replace(values=tuple(left)))
    return tuple(merged)
