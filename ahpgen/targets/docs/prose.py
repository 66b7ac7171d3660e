"""Descriptions, written out again in a subset of Markdown that cannot disturb the page.

Code, emphasis, lists, tables and web links carry over. Everything else is escaped, and a heading
becomes bold text, so a description adds no HTML and no anchor.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from textwrap import dedent
from typing import Literal
from urllib.parse import quote

from ahpgen.backend import markdown
from ahpgen.backend.comments import LINK

_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})\s*([\w+#-]*)")
_ITEM = re.compile(r"(\s*)([-*+]|\d{1,9}[.)])\s+(\S.*)")
_HEADING = re.compile(r"\s*#{1,6}\s+(\S.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.\s+(?=[A-Z])")
_WEB = re.compile(r"https?://", re.IGNORECASE)
# GitHub draws these instead of showing them.
_DRAWN_LANGUAGES = ("mermaid", "math", "geojson", "topojson", "stl")
_DEEPEST_LIST = 4
_INLINE = re.compile(
    r"""
      \\(?P<escaped>[!-/:-@\[-`{-~])
    | (?<!`)(?P<ticks>`++)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    | (?P<tag>\{@link[^{}]{1,500}\})
    | !?\[(?P<label>[^][]{1,500})\]\((?P<url>(?:[^\s()]|\([^\s()]*\)){1,2000})\)
    | <(?P<bracketed>https?://[^\s<>]+)>
    | (?P<bare>\bhttps?://[^\s<>`"'(){}\[\]|\\]*[\w/=#])
    | (?<![\w*])(?P<mark>\*\*|\*|_)(?=[^\s*_/])(?P<stressed>.{1,500}?)
      (?<=[^\s*_/])(?P=mark)(?![\w*])
    """,
    re.VERBOSE,
)


@dataclass
class _Block:
    kind: Literal["paragraph", "heading", "code", "list", "table"]
    lines: list[str] = field(default_factory=list)
    language: str = ""


def _blocks(raw: str) -> Iterator[_Block]:
    block: _Block | None = None
    lines = iter(raw.split("\n"))
    for line in lines:
        fence, heading, item = _FENCE.match(line), _HEADING.match(line), _ITEM.match(line)
        starts_list = item and block and block.kind != "list" and not _TABLE_RULE.match(line)
        if block and (fence or heading or starts_list or not line.strip()):
            yield block
            block = None
        if fence:
            yield _Block("code", _until_closed(fence[1], lines), fence[2])
        elif heading:
            yield _Block("heading", [heading[1]])
        elif not line.strip():
            continue
        elif block is None:
            block = _Block("list" if item else "paragraph", [line])
        elif block.kind == "paragraph" and "|" in block.lines[-1] and _TABLE_RULE.match(line):
            if block.lines[:-1]:
                yield _Block("paragraph", block.lines[:-1])
            block = _Block("table", block.lines[-1:])
        elif block.kind == "list" and not item:
            block.lines[-1] += f" {line.strip()}"
        else:
            block.lines.append(line)
    if block:
        yield block


def _until_closed(fence: str, lines: Iterator[str]) -> list[str]:
    closing = re.compile(rf"\s*{fence}{fence[0]}*\s*")
    return dedent("\n".join(takewhile(lambda line: not closing.fullmatch(line), lines))).split("\n")


def _items(block: _Block) -> Iterator[tuple[int, str, str]]:
    """The depth, marker and text of each item."""
    indents: list[int] = []
    for item in filter(None, map(_ITEM.match, block.lines)):
        indents = [*(each for each in indents if each < len(item[1])), len(item[1])]
        marker = f"{item[2][:-1]}." if item[2][0].isdigit() else "-"
        yield min(len(indents) - 1, _DEEPEST_LIST), marker, item[3]


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(inner)]


class Prose:
    def __init__(self, find: Callable[[str], str | None]) -> None:
        """`find` gives the address of what a name stands for, if the reference has it."""
        self._find = find

    def blocks(self, raw: str) -> str:
        return "\n\n".join(filter(None, map(self._block, _blocks(raw))))

    def cell(self, raw: str) -> str:
        """The same on one line, for a table."""
        return "<br>".join(line for block in _blocks(raw) for line in self._flat(block) if line)

    def summary(self, raw: str) -> str:
        """The first sentence."""
        first = next(_blocks(raw), None)
        if first is None or first.kind not in ("paragraph", "heading"):
            return ""
        whole = " ".join(first.lines)
        outside_markup = _INLINE.sub(lambda found: "X" * len(found[0]), whole)
        end = _SENTENCE_END.search(outside_markup)
        return self.inline(whole[: end.start() + 1] if end else whole)

    def _block(self, block: _Block) -> str:
        match block.kind:
            case "code":
                drawn = block.language.lower() in _DRAWN_LANGUAGES
                return markdown.fenced("\n".join(block.lines), "" if drawn else block.language)
            case "table":
                head, *rows = ([*map(self.inline, _cells(line))] for line in block.lines)
                width = max(map(len, (head, *rows)))
                head, *rows = (row + [""] * (width - len(row)) for row in (head, *rows))
                return markdown.table(head, rows) or markdown.paragraph(" ".join(head))
            case "list":
                lines: list[str] = []
                widths: list[int] = []
                for depth, marker, text in _items(block):
                    indent = " " * sum(widths[:depth])
                    lines.append(f"{indent}{marker} {markdown.paragraph(self.inline(text))}")
                    widths[depth:] = [len(marker) + 1]
                return "\n".join(lines)
        return markdown.paragraph(self._flat(block)[0])

    def _flat(self, block: _Block) -> list[str]:
        match block.kind:
            case "code":
                return [markdown.code(line.rstrip()) for line in block.lines if line.strip()]
            case "table":
                return [" · ".join(map(self.inline, _cells(line))) for line in block.lines]
            case "list":
                return [
                    f"{'&emsp;' * depth}{'•' if marker == '-' else marker} {self.inline(text)}"
                    for depth, marker, text in _items(block)
                ]
            case "heading":
                title = self.inline(block.lines[0].rstrip("# "))
                return [title and f"**{title}**"]
        return [self.inline(" ".join(block.lines))]

    def inline(self, raw: str, *, in_link: bool = False) -> str:
        raw = " ".join(raw.split())
        pieces: list[str] = []
        plain, end = "", 0
        for found in _INLINE.finditer(raw):
            plain += raw[end : found.start()]
            end = found.end()
            piece = self._markup(found, in_link)
            if piece is None:
                plain += found["escaped"] or found[0]
                continue
            before = markdown.text(plain) or "".join(pieces[-1:])
            # Two pieces must not run together into an image or a longer run of backticks.
            gap = " " if before[-1:] + piece[:1] in ("``", "![") else ""
            pieces += filter(None, (markdown.text(plain), gap, piece))
            plain = ""
        return "".join(pieces) + markdown.text(plain + raw[end:])

    def _markup(self, found: re.Match[str], in_link: bool) -> str | None:
        """The Markdown for a match, or `None` if it is to stay plain text."""
        if found["ticks"]:
            content = found["code"].strip() or found["code"]
            # A name with a slash is a method or an action, and is never taken for a field.
            address = self._find(content) if "/" in content and not in_link else None
            return _link(markdown.code(content), address)
        if found["mark"]:
            mark = found["mark"].replace("_", "*")
            return f"{mark}{self.inline(found['stressed'], in_link=in_link)}{mark}"
        if in_link or found["escaped"]:
            return None
        if found["tag"]:
            tag = LINK.fullmatch(found["tag"])
            return tag and self._reference(tag[1], tag[2])
        if found["label"]:
            return self._reference(found["url"], found["label"])
        return f"<{_web_address(found['bracketed'] or found['bare'])}>"

    def _reference(self, target: str, label: str) -> str:
        """A link that would lead nowhere from here is left as its label."""
        shown = self.inline(label, in_link=True)
        if _WEB.match(target):
            return _link(shown or markdown.text(target), _web_address(target))
        return _link(shown or markdown.code(target), self._find(target))


def _link(label: str, address: str | None) -> str:
    return f"[{label}]({address})" if address else label


def _web_address(url: str) -> str:
    return quote(url, safe="%/:?#@!$&+,;=*", errors="replace")
