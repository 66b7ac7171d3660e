"""A union of each base and its subtypes, where a discriminator tells them apart."""

from dataclasses import replace

from ahpgen.draft import AnyOf, Definition, Link, Object, TagRule
from ahpgen.frontends.json_schema.lower.forwarders import relink
from ahpgen.frontends.json_schema.resolve.catalog import is_declared
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import ANY_USAGE, Doc
from ahpgen.naming import pascal_case


def add_families(
    defined: dict[Node, Definition], families: dict[Node, dict[Node, TagRule]]
) -> tuple[dict[str, str], list[Definition]]:
    """A union of each base and its subtypes, and by the key of each base that of its union."""
    unions = {}
    for base, rules in families.items():
        own = defined[base]
        if not isinstance(own.shape, Object):
            continue
        [key] = {rule.key for rule in rules.values()}
        taken = tuple(value for rule in rules.values() for value in rule.values)
        members = [Link(defined[subtype].key, (rule,)) for subtype, rule in rules.items()]
        unions[own.key] = replace(
            own,
            key=f"{own.key} or a subtype",
            name=f"Any{pascal_case(own.name)}",
            shape=AnyOf((*members, Link(own.key, (TagRule(key, taken, excludes=True),)))),
            doc=Doc(f"The subtype of `{own.name}` that `{key}` names, or else the base itself."),
            constraints=(),
            usage=ANY_USAGE,
            added=True,
        )
    return {key: union.key for key, union in unions.items()}, list(unions.values())


def widen_uses(node: Node | None, definition: Definition, unions: dict[str, str]) -> Definition:
    """Where a base is used, a subtype may stand. One that adds nothing still extends the base."""
    if (
        node
        and is_declared(node)
        and "allOf" in node.keywords
        and isinstance(definition.shape, Link)
    ):
        return definition
    shape = relink(definition.shape, lambda it: it if it.tags else Link(unions.get(it.key, it.key)))
    return replace(definition, shape=shape)
