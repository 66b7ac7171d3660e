"""Markdown as a Go doc comment, in the one form that gofmt does not rewrite."""

import re
from functools import cache
from textwrap import dedent

from ahpgen.backend.comments import visible

_FENCE = re.compile(r"(?ms)^ *(?:```|~~~)[^`\n]*\n(.*?)(?:^ *(?:```|~~~)[`~ ]*$|\Z)")
_MARKER = re.compile(r"(?:(?P<bullet>[-*+•])|[0-9]+[.)]) +(?=\S)")
_HEADING = re.compile(r"#+ +(?=\S)")
# gofmt moves link definitions and build constraints, and turns doubled quotes into curly ones.
_LINK_DEFINITION = re.compile(r"\]:(?= +\w+://)")
_CONSTRAINT = re.compile(r"^( *)(?=\+build|go:build)", re.MULTILINE)
_BACKQUOTES = re.compile("``+")

_PROSE, _LIST, _CODE = "prose", "list", "code"
_Blocks = list[tuple[str, list[str]]]


@cache
def comment(text: str, indent: str = "") -> str:
    """Whole lines, or nothing for an empty text."""
    blocks: _Blocks = []
    for index, part in enumerate(_FENCE.split(_printable(text))):
        (_add_code if index % 2 else _add_prose)(blocks, part)
    for kind, lines in blocks[1:-1]:
        # A lone capitalised line with no full stop would be taken for a heading.
        if kind == _PROSE and len(lines) == 1 and lines[0][0].isupper() and lines[0][-1].isalnum():
            lines[0] += "."
    lead = {_PROSE: "// ", _LIST: "//   ", _CODE: "//\t"}
    return f"{indent}//\n".join(
        "".join(f"{indent}{lead[kind] + line if line else '//'}\n" for line in lines)
        for kind, lines in blocks
    )


def _printable(text: str) -> str:
    text = "\n".join(visible(x, lambda c: ascii(c)[1:-1]) for x in text.expandtabs(4).split("\n"))
    return _CONSTRAINT.sub(r"\1\\", text) if "build" in text else text


def _add_code(blocks: _Blocks, text: str) -> None:
    code = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m) +$", "", dedent(text))).strip("\n")
    if _MARKER.match(code.lstrip()):
        _add_prose(blocks, code)
    elif code:
        # Indented text would join a list before it, and loses its indent at a comment's start.
        if not blocks or blocks[-1][0] != _PROSE:
            blocks.append((_PROSE, ["Example:"]))
        blocks.append((_CODE, code.split("\n")))


def _add_prose(blocks: _Blocks, text: str) -> None:
    text = _BACKQUOTES.sub("`", text).replace("''", '""')
    is_open = False
    for raw_line in _LINK_DEFINITION.sub("] :", text).split("\n"):
        line = raw_line.strip()
        kind = blocks[-1][0] if blocks else None
        if not line:
            is_open = False
        elif heading := _HEADING.match(line):
            blocks.append((_PROSE, ["# " + line[heading.end() :]]))
            is_open = False
        elif marker := _MARKER.match(line):
            item = line[marker.end() :]
            if not marker["bullet"] or kind in (None, _CODE):
                blocks.append((_PROSE, [line]))
            elif kind == _LIST:
                blocks[-1][1].append(f"- {item}")
            else:
                blocks.append((_LIST, [f"- {item}"]))
            is_open = True
        elif is_open:
            blocks[-1][1].append(f"  {line}" if kind == _LIST else line)
        else:
            blocks.append((_PROSE, [line]))
            is_open = True
