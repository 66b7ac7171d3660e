"""Descriptions, written out again in a subset of Markdown that cannot disturb the page.

Code, emphasis, lists, tables and web links carry over. Everything else is escaped, and a heading
becomes bold text, so a description adds no HTML and no anchor.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ahpgen.backend import markdown
from ahpgen.backend.blocks import Block, blocks
from ahpgen.backend.comments import LINK

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.\s+(?=[A-Z\ufffc]|$)")
_ALERT = re.compile(r"^> ?\[!(\w+)\](.*(?:\n *>.*)*)", re.MULTILINE)
_WEB = re.compile(r"https?://", re.IGNORECASE)
# GitHub draws these instead of showing them.
_DRAWN_LANGUAGES = ("mermaid", "math", "geojson", "topojson", "stl")
_INLINE = re.compile(
    r"""
      \\(?P<escaped>[!-/:-@\[-`{-~])
    | (?<!`)(?P<ticks>`++)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    | (?P<tag>\{@link[^{}]{1,500}\})
    | !?\[(?P<label>[^][]{1,500})\]\((?P<url>(?:[^\s()]|\([^\s()]*\)){1,2000})\)
    | <(?P<bracketed>https?://[^\s<>]+)>
    | (?P<bare>\bhttps?://[^\s<>`"'(){}\[\]|\\]*[\w/=#])
    # Markdown would take these for emphasis: `__proto__`, `2*3*4` and `src/*/*.ts`.
    | (?P<literal>\b__[^\W_]++__\b | (?<=\w)\*(?=\w) | (?<=/)\*++ | (?<!\*)\*++(?=/) | \ufffc)
    """,
    re.VERBOSE,
)
_STAND_IN = "\ufffc"
"""Takes the place of each match of `_INLINE` while emphasis is found."""
_EMPHASIS = MarkdownIt("zero").enable("emphasis")


def _blocks(raw: str) -> Sequence[Block]:
    """One of GitHub's alerts, a quote that begins `[!NOTE]`, is shown behind that word."""

    def unquoted(alert: re.Match[str]) -> str:
        text = re.sub(r"\n *> ?", "\n", alert[2])
        return f"\n**{alert[1].title()}:**{text}"

    return blocks(_ALERT.sub(unquoted, raw).lstrip("\n"))


def _rows(table: Block) -> list[list[str]]:
    inner = (re.sub(r"^\||(?<!\\)\|$", "", line) for line in (table.lines[0], *table.lines[2:]))
    return [[cell.replace("\\|", "|") for cell in _CELL_BORDER.split(line)] for line in inner]


def _runs(masked: str, one_sentence: bool) -> Iterator[tuple[str, bool]]:
    """The text and the marks of emphasis in turn, with whether each is a mark."""
    tokens = [Token("text", "", 0, content=masked)]
    if "*" in masked or "_" in masked:
        tokens = _EMPHASIS.parseInline(masked)[0].children or []
    depth = 0
    for token in tokens:
        depth += token.nesting
        if token.nesting:
            yield token.markup, True
        elif one_sentence and not depth and (end := _SENTENCE_END.search(token.content)):
            yield token.content[: end.start() + 1], False
            return
        else:
            yield token.content, False


def _mark(item: Block, bullet: str) -> str:
    return f"{item.mark[:-1]}." if item.mark[0].isdigit() else bullet


class Prose:
    def __init__(self, find: Callable[[str], str | None]) -> None:
        """`find` gives the address of what a name stands for, if the reference has it."""
        self._find = find

    def blocks(self, raw: str) -> str:
        parts = []
        was_item = False
        for block in _blocks(raw):
            if text := self._block(block):
                is_tight = was_item and block.kind == "item" and not block.is_spaced
                parts += ["\n" if is_tight else "\n\n", " " * sum(block.margins) + text]
                was_item = block.kind == "item"
        return "".join(parts[1:])

    def cell(self, raw: str) -> str:
        """The same on one line, for a table."""
        return "<br>".join(line for block in _blocks(raw) for line in self._flat(block) if line)

    def summary(self, raw: str) -> str:
        """The first sentence."""
        first = next(iter(_blocks(raw)), None)
        if first is None or first.kind not in ("paragraph", "heading"):
            return ""
        return self.inline(" ".join(first.lines), one_sentence=True)

    def _block(self, block: Block) -> str:
        match block.kind:
            case "code":
                drawn = block.mark.lower() in _DRAWN_LANGUAGES
                return markdown.fenced("\n".join(block.lines), "" if drawn else block.mark)
            case "table":
                head, *rows = ([*map(self.inline, row)] for row in _rows(block))
                width = max(map(len, (head, *rows)))
                head, *rows = (row + [""] * (width - len(row)) for row in (head, *rows))
                return markdown.table(head, rows) or markdown.paragraph(" ".join(head))
            case "item":
                text = self.inline(" ".join(block.lines))
                return f"{_mark(block, '-')} {markdown.paragraph(text)}"
        return markdown.paragraph(self._flat(block)[0])

    def _flat(self, block: Block) -> list[str]:
        match block.kind:
            case "code":
                return [markdown.code(line.rstrip()) for line in block.lines if line.strip()]
            case "table":
                return [" · ".join(map(self.inline, row)) for row in _rows(block)]
            case "item":
                text = self.inline(" ".join(block.lines))
                return [f"{'&emsp;' * len(block.margins)}{_mark(block, '•')} {text}"]
            case "heading":
                title = self.inline(block.lines[0].rstrip("# "))
                return [title and f"**{title}**"]
        return [self.inline(" ".join(block.lines))]

    def inline(self, raw: str, *, in_link: bool = False, one_sentence: bool = False) -> str:
        raw = " ".join(raw.split())
        matches = _INLINE.finditer(raw)
        pieces = []
        for run, is_mark in _runs(_INLINE.sub(_STAND_IN, raw), one_sentence):
            pieces.append(run if is_mark else self._run(run, matches, in_link))
        return "".join(pieces)

    def _run(self, masked: str, matches: Iterator[re.Match[str]], in_link: bool) -> str:
        """Text between marks, with the next of `matches` for each stand-in."""
        pieces: list[str] = []
        plain, *rest = masked.split(_STAND_IN)
        for after, found in zip(rest, matches, strict=False):
            piece = self._markup(found, in_link)
            if piece is None:
                plain += (found["escaped"] or found[0]) + after
                continue
            before = markdown.text(plain) or "".join(pieces[-1:])
            # Two pieces must not run together into an image or a longer run of backticks.
            gap = " " if before[-1:] + piece[:1] in ("``", "![") else ""
            pieces += filter(None, (markdown.text(plain), gap, piece))
            plain = after
        return "".join(pieces) + markdown.text(plain)

    def _markup(self, found: re.Match[str], in_link: bool) -> str | None:
        """The Markdown for a match, or `None` if it is to stay plain text."""
        if found["ticks"]:
            content = found["code"].strip() or found["code"]
            # A name with a slash is a method or an action, and is never taken for a field.
            address = self._find(content) if "/" in content and not in_link else None
            return _link(markdown.code(content), address)
        if in_link or found["escaped"] or found["literal"]:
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
