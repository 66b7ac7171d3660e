"""OpenAPI's `discriminator`: which tags lead to which schema, beside a choice or below a base."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from ahpgen.draft import TagRule
from ahpgen.frontends.json_schema.lower.values import identity
from ahpgen.frontends.json_schema.merge.conjunctions import Conjunction, conjoin
from ahpgen.frontends.json_schema.merge.tag_tests import TagTests, tag_rule
from ahpgen.frontends.json_schema.resolve.catalog import Catalog, Discriminator, is_declared
from ahpgen.frontends.json_schema.resolve.nodes import Node

_OWN_TAGS = ("x-discriminator-value", "x-ms-discriminator-value")


class Discriminators:
    def __init__(
        self, catalog: Catalog, flatten: Callable[[Node], Conjunction], tests: TagTests
    ) -> None:
        self._catalog = catalog
        self._flatten = flatten
        self._tests = tests

    def of_choice(
        self, owner: Node, branches: list[Node], rest: Conjunction
    ) -> dict[Node, TagRule]:
        """The rule for each branch: by the choice's own discriminator, or one that all inherit."""
        known = self._catalog.discriminators
        if not known:
            return {}
        around = [owner, owner.all_of_owner, *rest.plain]
        if stated := next((known[node] for node in around if node in known), None):
            rules = self._rules(stated, branches, rest)
            self._check_mapping(stated, branches)
            return rules
        objects = [each for each in branches if self._flatten(each).types != ["null"]]
        inherited, *others = [self._inherited(each) for each in objects] or [None]
        if inherited and others and all(each is inherited for each in others):
            return self._rules(inherited, objects, rest)
        return {}

    def families(self, defined: Collection[Node]) -> Iterator[tuple[Node, dict[Node, TagRule]]]:
        """Each base whose subtypes a discriminator tells apart, with the rule for each of them."""
        catalog = self._catalog
        extended_by: dict[Node, list[Node]] = {}
        for node in filter(is_declared, defined) if catalog.discriminators else ():
            for base in self._flatten(node).nodes[:-1] if "$ref" not in node.keywords else ():
                extended_by.setdefault(base, []).append(node)
        for base in defined if catalog.discriminators else ():
            whole = self._flatten(base)
            if whole.choices or not (found := self._inherited(base)):
                continue
            is_top = self._named(found.node) is base
            targets = filter(None, (*found.mapping.values(), found.default))
            mapped = [each for each in targets if each in defined]
            subtypes = dict.fromkeys([*extended_by.get(base, ()), *(mapped if is_top else ())])
            own = [
                each
                for each in subtypes
                if each is not base
                and (self._flatten(each).key != whole.key or self.is_mapped_subtype(each))
                and (each in mapped or not self._is_below_another_key(each, found))
            ]
            if rules := self._rules(found, own, Conjunction(), keep_own=True):
                yield base, rules

    def is_mapped_subtype(self, node: Node) -> bool:
        """It is a type of its own even if it adds nothing, and not another name for its base."""
        if (
            not self._catalog.discriminators
            or not is_declared(node)
            or "allOf" not in node.keywords
        ):
            return False
        return any(
            node is each.default
            or node in each.mapping.values()
            or self._is_chosen_by_name(each, node)
            for each in self._above(node)
        )

    def _is_chosen_by_name(self, found: Discriminator, node: Node) -> bool:
        """Whether a schema that no mapping lists has a name that its tag may hold."""
        whole = self._flatten(node)
        if whole.choices or node.is_nullable:
            return False
        allowed = self._tests.listed(self._tests.field(whole, found.key))
        names = self._implicit(found, node)
        return any(allowed is None or json.dumps(name) in allowed for name in names)

    def _above(self, node: Node) -> list[Discriminator]:
        """The discriminators of a schema's bases, outermost first."""
        known = self._catalog.discriminators
        bases = self._flatten(node).nodes
        return [known[each] for each in bases if each in known and self._named(each) is not node]

    def _is_below_another_key(self, subtype: Node, found: Discriminator) -> bool:
        """Such a subtype is reached through the base that has that key, and shares its tag."""
        above = self._above(subtype)
        later = above[above.index(found) :] if found in above else []
        return any(each.key != found.key for each in later)

    def _inherited(self, node: Node) -> Discriminator | None:
        known = self._catalog.discriminators
        bases = reversed(self._flatten(node).nodes)
        return next((known[base] for base in bases if base in known), None)

    def _named(self, node: Node) -> Node | None:
        """The named schema that this one is, or is a part of the `allOf` of."""
        owners = (node, node.all_of_owner)
        return next((each for each in owners if each in self._catalog.entries), None)

    def _rules(
        self,
        found: Discriminator,
        members: Sequence[Node],
        rest: Conjunction,
        keep_own: bool = False,
    ) -> dict[Node, TagRule]:
        fields = {
            member: self._tests.field(conjoin([rest, self._flatten(member)]), found.key)
            for member in members
        }
        listed = {member: self._tests.listed(field) for member, field in fields.items()}
        tags: dict[Node, list[str]] = {}
        for member, field in fields.items():
            own = listed[member]
            tags[member] = [_as_tag(text, field, own) for text in self._mapped(found, member)]
            if not tags[member]:
                names = map(json.dumps, self._implicit(found, member))
                tags[member] = [name for name in names if own is None or name in own]
        claims = Counter(tag for each in (*tags.values(), *listed.values()) for tag in each or ())
        rules = {}
        for member, own in listed.items():
            alone = [tag for tag in own or () if claims[tag] == 1]
            if tags[member] or (alone and keep_own):
                rules[member] = tag_rule(found.key, dict.fromkeys([*tags[member], *alone]))
            elif own and len(own) > 1 and not alone:
                self._catalog.report.warning(
                    "the discriminator gives this schema no tag of its own",
                    member.span(),
                    "Add it to the `mapping`.",
                )
        default = found.default and self._behind_aliases(found.default)
        for member in members if default else ():
            if any(self._behind_aliases(leaf) is default for leaf in self._leaves(member)):
                others = (tag for each in members if each is not member for tag in tags[each])
                rules[member] = tag_rule(found.key, others, excludes=True)._replace(is_default=True)
        return rules

    def _leaves(self, member: Node, trail: tuple[Node, ...] = ()) -> Iterator[Node]:
        """The named schema that a member is or extends, and those that it is a choice of."""
        whole = self._flatten(member)
        named = [node for node in whole.nodes if node in self._catalog.entries]
        yield from named[-1:]
        for clause in whole.choices:
            for branch in clause.node.branches(clause.choice) if clause.node not in trail else ():
                yield from self._leaves(branch, (*trail, clause.node))

    def _mapped(self, found: Discriminator, member: Node) -> list[str]:
        leaves = {self._behind_aliases(leaf) for leaf in self._leaves(member)}
        # A subtype may repeat the discriminator, with the mapping for those below it.
        lower = (it.mapping for it in self._above(member) if it.key == found.key and it != found)
        entries = (entry for each in (found.mapping, *lower) for entry in each.items())
        return [*dict.fromkeys(tag for tag, to in entries if self._behind_aliases(to) in leaves)]

    def _behind_aliases(self, node: Node) -> Node:
        while (target := self._catalog.targets.get(node)) and (
            self._flatten(target).key == self._flatten(node).key
        ):
            node = target
        return node

    def _implicit(self, found: Discriminator, member: Node) -> list[str]:
        """Without an entry in the mapping, a schema's tag is its name."""
        names = (
            next(filter(None, map(leaf.text, _OWN_TAGS)), self._catalog.entries[leaf].name)
            for leaf in self._leaves(member)
            if not self._flatten(leaf).choices
        )
        return [name for name in names if name not in found.mapping]

    def _check_mapping(self, found: Discriminator, branches: list[Node]) -> None:
        reached = {tag for branch in branches for tag in self._mapped(found, branch)}
        for tag in found.mapping.keys() - reached:
            self._catalog.report.warning(
                "this tag leads to no member of the choice, so it is read as an unknown one",
                found.node.span("discriminator", "mapping", tag, key=True),
                "Add its schema to the choice, or take it out of the `mapping`.",
            )


def written_rules(member: Node) -> tuple[TagRule, ...]:
    """A bundle has no discriminator, but a wire rule beside a member lists the ways to it."""
    rules = []
    for guard in (each for each in member.under("allOf") if each.raw.get("x-wire-rule") is True):
        ways = [each.table("properties") for each in guard.under("anyOf") or [guard]]
        for key in (each for each in ways[0] if all(each in way for way in ways)):
            tests = [way[key] for way in ways]
            taken = [identity(value) for test in tests for value in test.keywords.get("enum", ())]
            if others := next(filter(None, (test.single("not") for test in tests)), None):
                left = map(identity, others.keywords.get("enum", ()))
                rules.append(
                    tag_rule(key, (tag for tag in left if tag not in taken), excludes=True)
                )
            elif taken:
                rules.append(tag_rule(key, dict.fromkeys(taken)))
    return tuple(rules)


def _as_tag(text: str, field: Conjunction, listed: list[str] | None) -> str:
    """A mapping's keys are strings, even where the tag is a number or a boolean."""
    if text in (listed or ()) or (field.types and "string" not in field.types):
        with suppress(ValueError):
            if isinstance(json.loads(text), int):
                return text
    return json.dumps(text)
