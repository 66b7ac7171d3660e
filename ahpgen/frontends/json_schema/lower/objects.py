"""The shape of an object: its fields, and the type of its other keys."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Protocol

from ahpgen.draft import Exact, Keyed, Object, Property, Shape
from ahpgen.frontends.json_schema.lower.annotations import read_annotations
from ahpgen.frontends.json_schema.lower.equal_branches import join_equal_branches
from ahpgen.frontends.json_schema.lower.members import any_of, without_null
from ahpgen.frontends.json_schema.merge.conjunctions import (
    Conjunction,
    conjoin,
    stated_types,
    unevaluated_values,
)
from ahpgen.frontends.json_schema.merge.tag_tests import TagTests
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.keywords import ANY_KEY
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Primitive, SchemaRules

_ONE_TEXT = re.compile(r"\^((?:[^][\\.^$*+?{}|()]|\\[^\w])+)\$")


class ShapeOf(Protocol):
    """Gives the shape that meets some schemas, and the constraints that its holder must carry."""

    def __call__(
        self, nodes: Sequence[Node], context: Conjunction | None = None
    ) -> tuple[Shape, SchemaRules]: ...


class Objects:
    def __init__(
        self,
        catalog: Catalog,
        flatten: Callable[[Node], Conjunction],
        tests: TagTests,
        shape_of: ShapeOf,
    ) -> None:
        self._catalog = catalog
        self._flatten = flatten
        self._tests = tests
        self._shape_of = shape_of

    def shape(self, nodes: list[Node]) -> Shape:
        declared: dict[str, list[Node]] = {}
        for node in nodes:
            for name, child in node.table("properties").items():
                declared.setdefault(name, []).append(child)
        required = {name: node for node in nodes for name in node.keywords.get("required", ())}
        rules = {node: rule for node in nodes if (rule := _other_keys(node))}
        properties = []
        for name in {**declared, **required}:
            own = declared.get(name, [])
            text = self._matched_text(own) if len(own) > 1 else None
            general = _general_rules(name, rules) if rules else ()
            shape, constraints = (text, ()) if text else self._shape_of([*general, *own])
            for node in own:
                if node.raw.get("x-null-is-absent") is True:
                    shape = without_null(shape)
            span = own[-1].span(key=True) if own else required[name].span("required")
            doc, usage = read_annotations(own, shape, self._flatten)
            properties.append(
                Property(name, shape, name not in required, span, doc, constraints, usage)
            )
        if keyed := self._keyed(nodes):
            others, _ = self._shape_of([*rules.values()])
            is_plain = others is Primitive.ANY and bool(properties)
            return Object(tuple(properties), None if is_plain else others, keyed=keyed)
        extra = self._extra(nodes, [*rules.values()] or self._unevaluated(nodes), not properties)
        if properties:
            is_open = extra is Primitive.ANY or any(map(_leaves_keys_open, nodes))
            return Object(
                tuple(properties), None if extra is Primitive.ANY else extra, allows_extra=is_open
            )
        if extra is not None or any(_is_record(node) for node in nodes):
            return Object((), extra)
        return Primitive.OBJECT

    def _keyed(self, nodes: list[Node]) -> tuple[Keyed, ...]:
        """The patterns that one of our own bundles has for the index signatures of its source."""
        found = []
        for node in nodes:
            if not (templates := node.keywords.get("x-key-templates")):
                continue
            patterns = node.table("patternProperties").items()
            for written, (pattern, child) in zip(templates, patterns, strict=False):
                found.append(Keyed(pattern, self._shape_of([child])[0], written))
                self._catalog.unenforced.pop((node, "patternProperties"), None)
        return tuple(found)

    def _matched_text(self, own: list[Node]) -> Exact | None:
        """The one value of a list that a pattern such as `^Npm@1$` leaves, which makes it a tag."""
        for match in filter(None, (_ONE_TEXT.fullmatch(node.text("pattern")) for node in own)):
            text = re.sub(r"\\(.)", r"\1", match[1])
            if json.dumps(text) in (self._tests.listed(conjoin(map(self._flatten, own))) or ()):
                return Exact(text)
        return None

    def _unevaluated(self, nodes: list[Node]) -> list[Node]:
        """With an `anyOf`, a key may belong to another branch that the value also fits."""
        rules = []
        for node in nodes:
            if (rule := unevaluated_values(node)) and not any(
                "anyOf" in part.keywords
                or (part is not node and "unevaluatedProperties" in part.keywords)
                for part in self._flatten(node).nodes
            ):
                rules.append(rule)
                self._catalog.unenforced.pop((node, "unevaluatedProperties"), None)
        return rules

    def _extra(self, nodes: list[Node], rules: list[Node], is_map: bool) -> Shape | None:
        """The type of undeclared keys. Patterns are not matched, so any of their types will do."""
        patterns = [
            child
            for node in nodes
            if "patternProperties" in node.keywords
            if _other_keys(node)
            or any(map(unevaluated_values, nodes))
            or (is_map and node.keywords.get("additionalProperties") is False)
            for child in node.under("patternProperties")
        ]
        options = [self._shape_of([pattern])[0] for pattern in patterns]
        if rules:
            options.append(self._shape_of(rules)[0])
        if Primitive.ANY in options:
            return Primitive.ANY
        return any_of(join_equal_branches(options)) if options else None


def _general_rules(name: str, rules: dict[Node, Node]) -> list[Node]:
    """The rules for undeclared keys that a property must meet too."""
    return [
        rule
        for node, rule in rules.items()
        if name not in node.keywords.get("properties", ())
        and "patternProperties" not in node.keywords
    ]


def _other_keys(node: Node) -> Node | None:
    """The schema of undeclared keys. `false` is not one: models keep what they do not know."""
    catch_all = (each for each in node.under("patternProperties") if each.path[-1] in ANY_KEY)
    found = next(catch_all, None) or node.single("additionalProperties")
    return found if found and stated_types(found) != [] else None


def _leaves_keys_open(node: Node) -> bool:
    # A pattern that takes any value leaves no constraint, so nothing else would show its keys.
    takes_any = any(each.value in (True, {}) for each in node.under("patternProperties"))
    is_closed = node.keywords.get("additionalProperties") is False
    return node.keywords.get("unevaluatedProperties") in (True, {}) or (takes_any and not is_closed)


def _is_record(node: Node) -> bool:
    return "properties" in node.keywords or node.keywords.get("additionalProperties") is False
