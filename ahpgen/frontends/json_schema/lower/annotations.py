"""What a schema says about a value without limiting it: its description, tags and default."""

from collections.abc import Callable, Iterator, Sequence

from ahpgen.draft import Link, Shape
from ahpgen.frontends.json_schema.merge.conjunctions import Conjunction, conjoin, stated_types
from ahpgen.frontends.json_schema.resolve.keywords import CHOICES, REFERENCES, is_number
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import ANY_USAGE, NO_DOC, Default, Doc, Usage

_TAGS = (
    *("exhaustive", "nonexhaustive", "bitset", "sensitive", "deprecated", "since", "forbidden"),
    *("clientDispatchable", "actions", "methods", "sender", "paramStructure", "errorCodes"),
    "bestFit",
    "methodTags",
)
_TAGGING = frozenset({*_TAGS, *(f"x-{tag}" for tag in _TAGS)})
_USAGE = frozenset({"default", "readOnly", "writeOnly"})
_COMBINING = frozenset({"allOf", *CHOICES, *REFERENCES})


def read_annotations(
    nodes: Sequence[Node], shape: Shape, flatten: Callable[[Node], Conjunction]
) -> tuple[Doc, Usage]:
    """What the schemas say in place. Which way a value travels also comes through references."""
    if len(nodes) == 1 and _COMBINING.isdisjoint(nodes[0].keywords):
        has_usage = not _USAGE.isdisjoint(nodes[0].keywords)
        return read_doc(nodes), _usage(nodes, nodes) if has_usage else ANY_USAGE
    inline = [
        each
        for node in nodes
        for each in flatten(node).nodes
        if each.file is node.file and each.path[: len(node.path)] == node.path
    ]
    whole = conjoin(map(flatten, nodes))
    for clause in () if isinstance(shape, Link) else whole.choices:
        branches = clause.node.branches(clause.choice)
        others = [branch for branch in branches if stated_types(branch) != ["null"]]
        if len(others) == 1:
            inline.insert(0, others[0])
    return read_doc(inline), _usage(inline, [*inline, *whole.nodes])


def read_doc(described: Sequence[Node]) -> Doc:
    """Later schemas win."""
    text = ""
    tags: dict[str, str] = {}
    for node in described:
        text = node.keywords.get("description", "").strip() or text
        if not _TAGGING.isdisjoint(node.keywords):
            tags.update(_tags(node))
    return Doc(text.replace("\r\n", "\n"), tuple(tags.items())) if text or tags else NO_DOC


def _usage(inline: Sequence[Node], every: Sequence[Node]) -> Usage:
    if all(_USAGE.isdisjoint(each.keywords) for each in every):
        return ANY_USAGE
    defaults = [each.keywords["default"] for each in inline if "default" in each.keywords]
    return Usage(
        default=Default(defaults[-1]) if defaults else None,
        read_only=any(each.keywords.get("readOnly") is True for each in every),
        write_only=any(each.keywords.get("writeOnly") is True for each in every),
    )


def _tags(node: Node) -> Iterator[tuple[str, str]]:
    for keyword, value in node.keywords.items():
        if keyword not in _TAGGING or (tag := keyword.removeprefix("x-")) not in _TAGS:
            continue
        if value is True:
            yield tag, ""
        elif isinstance(value, str) or is_number(value):
            yield tag, str(value)
