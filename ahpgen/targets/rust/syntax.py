"""Rust's literals, and comments that rustdoc never shows as a doctest, HTML or a broken link."""

import re
from collections.abc import Iterator

from ahpgen.backend.blocks import TABLE_RULE, blocks
from ahpgen.backend.comments import prefixed, visible
from ahpgen.backend.markdown import fenced
from ahpgen.ir import Scalar

_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t", "\r": r"\r"})
_LIST_MARK = re.compile(r"([-*+]|[0-9]{1,9}[.)])(?: |$)")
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
    if text[:1].isalpha() and text.isprintable() and not _NEEDS_CARE.search(text):
        return f"{indent}/// {text}\n"
    return prefixed(f"{indent}/// ", _safe_lines(text))


def with_note(comment: str, label: str, values: list[str], indent: str = "") -> str:
    """A comment with a last paragraph that shows what is on the wire, if there are values."""
    if not values:
        return comment
    ticks = "`" * (1 + "".join(values).count("`"))
    shown = ", ".join(ticks + value + ticks for value in values)
    note = f"{indent}/// {label}: {shown}\n"
    return f"{comment}{indent}///\n{note}" if comment else note


def _safe_lines(text: str) -> Iterator[str]:
    lines = [visible(line.expandtabs(4).replace("\r", r"\r")) for line in text.split("\n")]
    in_table = any(map(TABLE_RULE.match, lines))
    for block in blocks("\n".join(lines)):
        if block.is_spaced:
            yield ""
        if block.kind == "code":
            yield from fenced("\n".join(block.lines), "text").split("\n")
            continue
        # Any other indentation could start a block of code.
        for at, line in enumerate(block.lines):
            yield (" " * len(block.lead) if at else block.lead) + _prose(line, in_table)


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
    if marker := _LIST_MARK.match(line):
        return f"{marker[1][:-1]}\\{line[marker.end(1) - 1 :]}"
    return "\\" + line if line.startswith(">") else line
