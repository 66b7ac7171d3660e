"""What the three parsers share: a file's text, and ways to walk tree-sitter's nodes."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from tree_sitter import Node

from ahpgen.diagnostics import Source, Span
from ahpgen.frontends.typescript.jsdoc import parse_doc
from ahpgen.frontends.typescript.lexical import parse_number, unescape
from ahpgen.frontends.typescript.nodes import Constant, Invalid, Keyword
from ahpgen.ir import NO_DOC, Doc

MAX_NESTING = 200
TOO_DEEP = f"this is nested more than {MAX_NESTING} levels deep"


class Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
        self.specifiers: dict[str, None] = {}
        """The modules that the file names, in order."""

    def text(self, node: Node) -> str:
        return self._text[node.start_byte : node.end_byte]

    def follows_word(self, node: Node, word: str) -> bool:
        before = self._text[max(0, node.start_byte - 80) : node.start_byte]
        return before.rstrip().endswith(word)

    def span(self, node: Node) -> Span:
        return self.span_at(node.start_byte)

    def span_at(self, offset: int) -> Span:
        line = bisect_right(self._line_starts, offset)
        return Span(self._source, line, offset - self._line_starts[line - 1] + 1)

    def name(self, node: Node) -> str:
        """The value of an identifier or a string."""
        text = self.text(node)
        return unescape(text[1:-1] if text.startswith(("'", '"', "`")) else text)

    def number(self, node: Node) -> Constant | Keyword | Invalid:
        text = self.text(node)
        if text.endswith("n"):
            return Keyword("bigint", self.span(node))
        value = parse_number(text)
        if value is None:
            return Invalid("this number is too large for JSON", self.span(node))
        return Constant(value)

    def template(self, node: Node) -> Iterator[Constant | Node]:
        """The texts of a template literal and the nodes in its holes, in turn."""
        start = node.start_byte + 1
        for child in node.named_children:
            if child.type in ("template_type", "template_substitution"):
                yield Constant(unescape(self._text[start : child.start_byte]))
                yield operands(child)[0]
                start = child.end_byte
        yield Constant(unescape(self._text[start : node.end_byte - 1]))

    def documented(self, parent: Node) -> Iterator[tuple[Node, Doc]]:
        """The named children, each with the doc comment in front of it."""
        comment = None
        previous = None
        at_top_level = parent.type == "program"
        for node in parent.named_children:
            if node.type != "comment":
                yield node, self.doc(comment, at_top_level) if comment else NO_DOC
                comment = None
                previous = node
            elif self.is_doc(node) and not (previous and self._trails(previous, node)):
                comment = node

    def is_doc(self, comment: Node) -> bool:
        start = comment.start_byte
        return self._text.startswith("/**", start) and self._text[start + 3] not in "*/"

    def doc(self, comment: Node, at_top_level: bool = False) -> Doc:
        return parse_doc(self.text(comment), at_top_level)

    def _trails(self, node: Node, comment: Node) -> bool:
        """Whether the comment ends the line of the node, and so does not describe the next."""
        if "\n" in self._text[node.end_byte : comment.start_byte]:
            return False
        return self._text[comment.end_byte : comment.end_byte + 80].lstrip(" \t").startswith("\n")


def operands(node: Node) -> list[Node]:
    """The named children other than comments."""
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """A child that the grammar requires, of a node with no syntax error."""
    child = node.child_by_field_name(name)
    assert child, (node.type, name)
    return child


def has_token(node: Node, token: str) -> bool:
    return token in [child.type for child in node.children]
