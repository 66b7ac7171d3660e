"""A union of each base and its subtypes, where a discriminator tells them apart."""

from dataclasses import replace
from typing import NamedTuple

from ahpgen.draft import AnyOf, Definition, Link, Object, TagRule
from ahpgen.frontends.json_schema.lower.forwarders import relink
from ahpgen.frontends.json_schema.resolve.catalog import is_declared
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import ANY_USAGE, Doc
from ahpgen.naming import pascal_case


class Family(NamedTuple):
    union: Definition
    key: str
    """The discriminator's."""


def find_families(
    defined: dict[Node, Definition], subtypes: dict[Node, dict[Node, TagRule]]
) -> dict[str, Family]:
    """By the key of each base's definition."""
    families = {}
    for base, rules in subtypes.items():
        own = defined[base]
        if not isinstance(own.shape, Object):
            continue
        [key] = {rule.key for rule in rules.values()}
        members = [Link(defined[subtype].key, (rule,)) for subtype, rule in rules.items()]
        if not any(rule.is_default for rule in rules.values()):
            taken = tuple(value for rule in rules.values() for value in rule.values)
            members.append(Link(own.key, (TagRule(key, taken, excludes=True),)))
        union = replace(
            own,
            key=f"{own.key} or a subtype",
            name=f"Any{pascal_case(own.name)}",
            shape=AnyOf(tuple(members)),
            doc=Doc(f"The subtype of `{own.name}` that `{key}` names, or else the base itself."),
            constraints=(),
            usage=ANY_USAGE,
            added=True,
        )
        families[own.key] = Family(union, key)
    return families


def widen_uses(
    node: Node | None, definition: Definition, families: dict[str, Family]
) -> Definition:
    """Where a base is used, a subtype may stand. One that adds nothing still extends the base."""

    def widened(link: Link) -> Link:
        family = families.get(link.key)
        if family is None or any(rule.key == family.key for rule in link.tags):
            return link
        return Link(family.union.key, link.tags)

    extends = node is not None and is_declared(node) and "allOf" in node.keywords
    if extends and isinstance(definition.shape, Link):
        return definition
    return replace(definition, shape=relink(definition.shape, widened))
