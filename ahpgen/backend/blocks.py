"""How a description's Markdown divides into blocks, which each language lays out in its own way."""

import re
from collections.abc import Sequence
from functools import cache
from textwrap import dedent
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_ROUND_BULLET = re.compile(r"^( *)•(?= )", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#-]*")
_DEEPEST_LIST = 4

# All else stays the text of a paragraph. Comments indent for looks, so that makes no code.
_PARSER = MarkdownIt("zero", {"maxNesting": 100}).enable(["fence", "heading", "list", "table"])
_PARSER.disable(["inline", "text_join"])


class Block(NamedTuple):
    kind: Literal["paragraph", "heading", "item", "table", "code"]
    lines: list[str]
    """Without the mark, and but for code, without space at either end."""
    mark: str = ""
    """An item's bullet or number, a heading's `#`, or the language of code."""
    margins: Sequence[int] = ()
    """The width of the mark and its space, for each item that the block is inside."""
    is_spaced: bool = False
    """A blank line comes before it."""

    @property
    def lead(self) -> str:
        return " " * sum(self.margins) + (self.mark and f"{self.mark} ")


@cache
def blocks(text: str) -> Sequence[Block]:
    if text[:1].isalpha() and "\n" not in text:
        return [Block("paragraph", [text.rstrip()])]
    text = _ROUND_BULLET.sub(r"\1-", text)
    reader = _Reader(re.split(r"\r\n?|\n", text))
    tokens = _PARSER.parse(text)
    for index, token in enumerate(tokens):
        reader.read(token, tokens[index + 1 : index + 2])
    return reader.found


class _Reader:
    """Flattens the parser's tree, since a comment has no nesting but that of its margins."""

    def __init__(self, lines: list[str]) -> None:
        self.found: list[Block] = []
        self._lines = lines
        self._margins: list[int] = []
        self._item_mark = ""

    def read(self, token: Token, following: list[Token]) -> None:
        start, end = token.map or (0, 0)
        match token.type:
            case "list_item_open":
                self._open_item(token.info + token.markup, start, following[0])
            case "list_item_close":
                self._margins.pop()
            case "paragraph_open":
                self._paragraph([*map(str.strip, following[0].content.split("\n"))], start)
            case "heading_open" if following[0].content:
                self._outside_lists(Block("heading", [following[0].content], token.markup), start)
            case "table_open":
                rows = [*map(str.strip, self._lines[start:end])]
                self._outside_lists(Block("table", rows), start)
            case "fence":
                code = dedent(token.content).removesuffix("\n").split("\n")
                language = _LANGUAGE.findall(token.info.strip())[0]
                self._outside_lists(Block("code", code, language), start)

    def _open_item(self, mark: str, line: int, first: Token) -> None:
        if first.type == "paragraph_open":
            self._item_mark = mark
        else:
            self._paragraph([mark], line)
            self._margins.append(0)

    def _paragraph(self, lines: list[str], start: int) -> None:
        margins = [*filter(None, self._margins)][:_DEEPEST_LIST]
        if self._item_mark:
            self._add(Block("item", lines, self._item_mark, margins), start)
            self._margins.append(len(self._item_mark) + 1)
            self._item_mark = ""
        else:
            self._add(Block("paragraph", lines, "", margins), start)

    def _outside_lists(self, block: Block, start: int) -> None:
        """It is written at the margin, which ends the items that it was in."""
        self._margins = [0] * len(self._margins)
        self._add(block, start)

    def _add(self, block: Block, start: int) -> None:
        is_spaced = bool(self.found) and not self._lines[start - 1].strip()
        self.found.append(block._replace(is_spaced=is_spaced))
