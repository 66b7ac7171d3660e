"""The tags that a source states for the members of a union, beyond what their fields show."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

from ahpgen import ir
from ahpgen.draft import AnyOf, Link, Object, Shape, TagRule
from ahpgen.passes.links import Shapes, inline_members

Rules = tuple[TagRule, ...]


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
            elif first == second:
                merged.append(first)
    return tuple(merged)
