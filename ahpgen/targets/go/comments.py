"""Markdown as a Go doc comment, in the one form that gofmt does not rewrite."""

import re
from functools import cache

from ahpgen.backend.blocks import Block, blocks
from ahpgen.backend.comments import prefixed, visible

_MARKER = re.compile(r"(?:[-*+•]|[0-9]+[.)])(?: |$)")
# gofmt moves link definitions and build constraints, and turns doubled quotes into curly ones.
_LINK_DEFINITION = re.compile(r"\]:(?= +\w+://)")
_CONSTRAINT = re.compile(r"^( *)(?=\+build|go:build)", re.MULTILINE)
_BACKQUOTES = re.compile("``+")

_PROSE = "// "
_LIST = "//   "
_CODE = "//\t"
_Parts = list[tuple[str, list[str]]]


@cache
def comment(text: str, indent: str = "") -> str:
    """Whole lines, or nothing for an empty text."""
    parts: _Parts = []
    for block in blocks(_printable(text)):
        (_add_code if block.kind == "code" else _add_prose)(parts, block)
    for kind, lines in parts[1:-1]:
        # A lone capitalised line with no full stop would be taken for a heading.
        if kind == _PROSE and len(lines) == 1 and lines[0][0].isupper() and lines[0][-1].isalnum():
            lines[0] += "."
    return f"{indent}//\n".join(prefixed(indent + kind, lines) for kind, lines in parts)


def _printable(text: str) -> str:
    text = "\n".join(visible(x, lambda c: ascii(c)[1:-1]) for x in text.expandtabs(4).split("\n"))
    return _CONSTRAINT.sub(r"\1\\", text) if "build" in text else text


def _add_code(parts: _Parts, block: Block) -> None:
    code = re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, block.lines))).strip("\n")
    if _MARKER.match(code.lstrip()):  # gofmt would make a list of it.
        for each in blocks(code):
            _add_prose(parts, each)
    elif code:
        # Indented text would join a list before it, and loses its indent at a comment's start.
        if not parts or parts[-1][0] != _PROSE:
            parts.append((_PROSE, ["Example:"]))
        parts.append((_CODE, code.split("\n")))


def _add_prose(parts: _Parts, block: Block) -> None:
    text = _BACKQUOTES.sub("`", "\n".join(block.lines)).replace("''", '""')
    lines = [*filter(None, map(str.strip, _LINK_DEFINITION.sub("] :", text).split("\n")))]
    after = parts[-1][0] if parts else None
    if block.kind == "item" and len(block.mark) == 1 and after in (_PROSE, _LIST):
        if after == _PROSE:
            parts.append((_LIST, []))
        # A line that starts like an item would become one.
        item = "".join((" " if _MARKER.match(line) else "\n  ") + line for line in lines)
        parts[-1][1].extend(f"- {item.lstrip()}".split("\n"))
    elif lines:
        mark = {"heading": "# ", "item": f"{block.mark} "}.get(block.kind, "")
        parts.append((_PROSE, [mark + lines[0], *lines[1:]]))
