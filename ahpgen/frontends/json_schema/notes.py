"""Turns a schema's annotations and bounds into the doc comment that TypeScript would have."""

import json
from collections.abc import Callable, Iterator, Sequence

from ahpgen.draft import Link, Shape
from ahpgen.frontends.json_schema.conjunctions import Conjunction, conjoin, stated_types
from ahpgen.frontends.json_schema.keywords import (
    BOUNDS,
    CHOICES,
    LOWER_BOUNDS,
    REFERENCES,
    is_number,
)
from ahpgen.frontends.json_schema.nodes import Node
from ahpgen.ir import NO_DOC, Doc

_TAGS = (
    *("exhaustive", "nonexhaustive", "bitset", "sensitive", "deprecated", "format", "since"),
    *("clientDispatchable", "actions", "methods", "sender", "paramStructure", "errorCodes"),
    *("forbidden", "writeOnly"),
)
_TAGGING = frozenset({*_TAGS, *(f"x-{tag}" for tag in _TAGS), "default"})
_COMBINING = frozenset({"allOf", *CHOICES, *REFERENCES})


def read_doc(described: Sequence[Node], bounded: Sequence[Node] = ()) -> Doc:
    """The text and tags of `described`, where later schemas win, and the tightest bounds."""
    text = ""
    tags: dict[str, str] = {}
    for node in described:
        text = node.keywords.get("description", "").strip() or text
        if not _TAGGING.isdisjoint(node.keywords):
            tags.update(_tags(node))
    limits: list[tuple[str, int | float]] = []
    for node in (*described, *bounded):
        if not BOUNDS.isdisjoint(node.keywords):
            limits += _limits(node)
    for keyword in dict(limits):
        tightest = max if keyword in LOWER_BOUNDS else min
        tags[keyword] = json.dumps(tightest(value for name, value in limits if name == keyword))
    return Doc(text.replace("\r\n", "\n"), tuple(tags.items())) if text or tags else NO_DOC


def read_doc_of(nodes: Sequence[Node], shape: Shape, flatten: Callable[[Node], Conjunction]) -> Doc:
    """What the schemas say in place, with the bounds of whatever was folded into them."""
    if len(nodes) == 1 and _COMBINING.isdisjoint(nodes[0].keywords):
        return read_doc(nodes)
    inline = [
        each
        for node in nodes
        for each in flatten(node).nodes
        if each.file is node.file and each.path[: len(node.path)] == node.path
    ]
    if isinstance(shape, Link):
        return read_doc(inline)
    for clause in conjoin(map(flatten, nodes)).choices:
        branches = clause.node.branches(clause.choice)
        others = [branch for branch in branches if stated_types(branch) != ["null"]]
        if len(others) == 1:
            inline.insert(0, others[0])
    return read_doc(inline, [each for node in nodes for each in flatten(node).nodes])


def _tags(node: Node) -> Iterator[tuple[str, str]]:
    for keyword, value in node.keywords.items():
        if keyword not in _TAGGING or (tag := keyword.removeprefix("x-")) not in _TAGS:
            continue
        if value is True:
            yield tag, ""
        elif isinstance(value, str) or is_number(value):
            yield tag, str(value)
    if "default" in node.keywords:
        yield "default", json.dumps(node.keywords["default"], ensure_ascii=False)


def _limits(node: Node) -> Iterator[tuple[str, int | float]]:
    for keyword, value in node.keywords.items():
        if keyword not in BOUNDS:
            continue
        if value is True:
            value = node.keywords.get(keyword.removeprefix("exclusive").lower())
        if isinstance(value, int | float) and value is not False:
            yield keyword, int(value) if keyword.endswith(("Length", "Items")) else value
