"""How a description's Markdown divides into blocks, which each language lays out in its own way."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import dedent
from typing import Literal, NamedTuple

TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,})\s*([\w+#-]*)")
_ITEM = re.compile(r"([-*+•]|[0-9]{1,9}[.)])\s+(?=\S)")
_HEADING = re.compile(r"(#{1,6})\s+(?=\S)")
_DEEPEST_LIST = 4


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


def blocks(text: str) -> list[Block]:
    if text[:1].isalpha() and "\n" not in text:
        return [Block("paragraph", [text.rstrip()])]
    found: list[Block] = []
    items: list[tuple[int, int]] = []  # The indentation and the margin of each open one.
    lines, is_spaced = iter(text.split("\n")), False
    for line in lines:
        body, indent = line.strip(), len(line) - len(line.lstrip())
        after = found[-1].kind if found and not is_spaced else None
        is_rule = "|" in body and TABLE_RULE.match(body)
        item = None if is_rule else _ITEM.match(body)
        if item and after == "paragraph" and not items and item[1][:-1] not in ("", "0", "1"):
            item = None  # A number that wrapping put first starts no list.
        if body and (item or is_spaced):
            items = [each for each in items[:_DEEPEST_LIST] if each[0] + 2 <= indent]
        margins = [margin for _, margin in items]
        if item:
            mark = item[1].replace("•", "-")
            found.append(Block("item", [body[item.end() :]], mark, margins, is_spaced))
            items.append((indent, len(mark) + 1))
        elif fence := _FENCE.match(body):
            found.append(Block("code", _until_closed(fence[1], lines), fence[2], (), is_spaced))
        elif heading := _HEADING.match(body):
            found.append(Block("heading", [body[heading.end() :]], heading[1], (), is_spaced))
        elif is_rule and after == "paragraph" and "|" in (last := found[-1]).lines[-1]:
            head = last.lines.pop()
            found.append(Block("table", [head, body], "", (), last.is_spaced and not last.lines))
        elif body and after in ("paragraph", "item", "table"):
            found[-1].lines.append(body)
        elif body:
            found.append(Block("paragraph", [body], "", margins, is_spaced))
        if items and found[-1].kind not in ("paragraph", "item"):
            items = []
        is_spaced = bool(found and not body)
    return [each for each in found if each.lines]


def _until_closed(fence: str, lines: Iterator[str]) -> list[str]:
    closing = re.compile(rf"\s*{fence}{fence[0]}*\s*")
    return dedent("\n".join(takewhile(lambda line: not closing.fullmatch(line), lines))).split("\n")
