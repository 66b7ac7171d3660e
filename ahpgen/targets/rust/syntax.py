"""Rust's literals, and comments that rustdoc never shows as a doctest, HTML or a broken link."""

import re
from collections.abc import Iterator

from ahpgen.backend.comments import prefixed, visible
from ahpgen.ir import Scalar

_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t", "\r": r"\r"})
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_LIST_ITEM = re.compile(r"([-*+]|[0-9]{1,9}[.)])(?: +|$)")
_TABLE_RULE = re.compile(r"^[ :|-]*(?:\|[ :]*-|-[ :]*\|)[ :|-]*$", re.MULTILINE)
_URL = r"https?://[^\s<>()\[\]`\\|]*[\w/]"
_NEEDS_CARE = re.compile(r"[`<\[\]\\~]|://")
_INLINE = re.compile(
    r"(?P<code>(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    rf"|(?P<kept>\\[!-/:-@\[-_{{-~]|\[[^\[\]<`\\|]+\]\({_URL}\)|<{_URL}>)"
    rf"|(?P<url>{_URL})"
    r"|`+|~{3,}|[<\[\]\\]"
)


def literal(value: Scalar) -> str:
    return f'"{visible(value.translate(_ESCAPES))}"' if type(value) is str else repr(value).lower()


def doc_comment(text: str, indent: str = "") -> str:
    """Lines of `///`, each with its line end."""
    if not text:
        return ""
    if text[0].isalpha() and text.isprintable() and not _NEEDS_CARE.search(text):
        return f"{indent}/// {text}\n"
    return prefixed(f"{indent}/// ", _safe_lines(text))


def with_note(comment: str, label: str, values: list[str], indent: str = "") -> str:
    """A comment with a last paragraph that shows what is on the wire, if there are values."""
    if not values:
        return comment
    ticks = "`" * (1 + "".join(values).count("`"))
    shown = ", ".join(ticks + value + ticks for value in values)
    return comment + f"{indent}///\n" * bool(comment) + f"{indent}/// {label}: {shown}\n"


def _safe_lines(text: str) -> Iterator[str]:
    lines = (visible(x.expandtabs(4).replace("\r", r"\r")).rstrip() for x in text.split("\n"))
    in_table = "|" in text and _TABLE_RULE.search(text) is not None
    # Where the text of each open list item starts: in the source, and in the comment.
    items: list[tuple[int, int]] = []
    previous = ""
    for line in lines:
        body = line.lstrip()
        depth = len(line) - len(body)
        marker = _LIST_ITEM.match(body)
        if marker and previous and not items and marker[1][:-1] not in ("", "1"):
            marker = None  # A number that wrapping put first starts no list.
        if body and (marker or not previous):
            items = [each for each in items if each[0] <= depth]
        margin = items[-1][1] if items else 0
        if fence := _FENCE.match(body):
            yield from _code_block(lines, fence[0], depth)
            items, body = [], ""
        elif marker and (rest := body[marker.end() :]):
            items.append((depth + marker.end(), margin + len(marker[1]) + 1))
            yield f"{' ' * margin}{marker[1]} {_prose(rest, in_table)}"
        else:
            # Any other indentation could start a block of code.
            yield " " * margin + _prose(body, in_table)
        previous = body


def _code_block(lines: Iterator[str], opening: str, depth: int) -> list[str]:
    code = []
    for line in lines:
        if line.lstrip().startswith(opening) and not line.strip(opening[0] + " "):
            break
        code.append(line[:depth].lstrip() + line[depth:])
    longest = max(map(len, re.findall("`+", "\n".join(code))), default=0)
    fence = "`" * max(3, longest + 1)
    return [fence + "text", *code, fence]


def _prose(line: str, in_table: bool) -> str:
    def escape(match: re.Match[str]) -> str:
        if match["code"]:
            # In a table, a bar would end the cell and with it the code.
            return re.sub(r"\\*\|", r"\\|", match[0]) if in_table else match[0]
        if match["url"]:
            return f"<{match[0]}>"
        return match["kept"] or "".join("\\" + char for char in match[0])

    if _NEEDS_CARE.search(line):
        line = _INLINE.sub(escape, line)
    if marker := _LIST_ITEM.match(line):
        return f"{marker[1][:-1]}\\{line[marker.end(1) - 1 :]}"
    return "\\" + line if line.startswith(">") else line
