"""Rust's literals."""

import re

from ahpgen.ir import Scalar

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_spellable(value: Scalar) -> bool:
    """Whether a `&str` or an `i64` can hold it."""
    if isinstance(value, str):
        return value.isascii() or not _SURROGATE.search(value)
    return isinstance(value, float) or -(2**63) <= value < 2**63


def visible(text: str) -> str:
    """Escape what cannot be seen. The compiler rejects some of it even in a comment."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _ESCAPES.get(c, f"\\u{{{ord(c):x}}}") for c in text)


def literal(value: Scalar) -> str:
    if isinstance(value, str):
        return '"' + visible(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
    return repr(value).lower()
