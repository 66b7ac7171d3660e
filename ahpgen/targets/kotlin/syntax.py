"""Kotlin's literals, identifiers and comments."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import prefixed, visible
from ahpgen.backend.language import INT64, bracketed

_KEYWORDS = frozenset(
    """as break class continue do else false for fun if in interface is null object package return
    super this throw true try typealias typeof val var when while""".split()  # noqa: SIM905
)
_ESCAPES = str.maketrans(
    {"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t", "\r": r"\r", "$": r"\$"}
)
_CODE_OR_MARKUP = re.compile(
    r"(?ms)(?P<keep>^ *```.*?^ *```|(?<!`)`[^`\n]+`(?!`)|\[[^\[\]\n]+\]\(https?:|\\[^\n])|[<\[]"
)
_COMMENT_SYNTAX = re.compile(r"(?<=/)\*|\*(?=/)")
_BLOCK_TAG = re.compile(r"^([\s*]*)@", re.MULTILINE)
_ITEMS_PER_METHOD = 300
_LINE_WIDTH = 80


@cache
def identifier(name: str) -> str:
    """A name as code spells it: in backticks if it is a keyword or has a combining mark."""
    if name[0].isdigit() or not name[0].isidentifier():
        name = f"_{name}"
    is_plain = name.isascii() or all(c == "_" or c.isalpha() or c.isdecimal() for c in name)
    return name if is_plain and name not in _KEYWORDS else f"`{name}`"


@cache
def string(text: str) -> str:
    return f'"{visible(text.translate(_ESCAPES), _escape)}"'


def _escape(char: str) -> str:
    units = char.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def literal(value: ir.Scalar) -> str:
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bool | float):
        return repr(value).lower()
    if value not in INT64:
        return f'JsonNumber("{value}")'
    return "Long.MIN_VALUE" if value == INT64.start else f"{value}L"


def literal_type(value: ir.Scalar) -> str:
    if type(value) is int:
        return "Long" if value in INT64 else "JsonNumber"
    return {str: "String", bool: "Boolean", float: "Double"}[type(value)]


def call(function: str, arguments: Sequence[str]) -> str:
    return bracketed(f"{function}(", arguments, ")", _LINE_WIDTH - len(f"{function}()"), "    ")


def list_of(items: Sequence[str], item_type: str) -> str:
    """A list of any length. A JVM method holds 64 KB of code, and each lambda is its own method."""
    if not items:
        return f"emptyList<{item_type}>()"
    if len(items) <= _ITEMS_PER_METHOD:
        return call("listOf", items)
    starts = range(0, len(items), _ITEMS_PER_METHOD)
    pieces = [call("listOf", items[start : start + _ITEMS_PER_METHOD]) for start in starts]
    return call(f"joined<{item_type}>", [f"{{ {piece} }}" for piece in pieces])


def kdoc(text: str, margin: str = "") -> str:
    """A doc comment and the indentation of the line after it, or nothing if there is no text."""
    if not text:
        return ""
    lines = [_visible(line).rstrip() for line in _inert(text).split("\n")]
    if len(lines) == 1:
        return f"/** {lines[0]} */\n{margin}"
    return f"/**\n{prefixed(f'{margin} * ', lines)}{margin} */\n{margin}"


def _inert(text: str) -> str:
    """Comments nest in Kotlin, and KDoc reads HTML, `[links]` and `@tags`."""
    if "<" in text or "[" in text:
        text = _CODE_OR_MARKUP.sub(lambda match: match["keep"] or f"\\{match[0]}", text)
    if "*" in text:
        text = _COMMENT_SYNTAX.sub("&#42;", text)
    return _BLOCK_TAG.sub(r"\1&#64;", text) if "@" in text else text


def _visible(line: str) -> str:
    line = line.expandtabs(4).removesuffix("\r")
    return visible(line, lambda char: " " if unicodedata.category(char) == "Zs" else "\ufffd")
