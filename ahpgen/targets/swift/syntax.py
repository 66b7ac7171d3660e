"""Swift's literals, identifiers and comments."""

import re
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import visible
from ahpgen.backend.language import INT64
from ahpgen.naming import camel_case

_KEYWORDS = frozenset(
    """as associatedtype await borrowing break case catch class consuming continue default defer
    deinit do else enum extension fallthrough false fileprivate for func guard if import in inout
    internal is isolated let nil operator precedencegroup private protocol public repeat rethrows
    return static struct subscript super switch throw throws true try typealias var where
    while""".split()  # noqa: SIM905
)
_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"})
# A code span or block, which is left alone, or else the start of HTML or of a DocC directive.
_MARKUP = re.compile(r"(`+).*?\1|\\.|(<|^ *@)", re.DOTALL | re.MULTILINE)


def string(text: str) -> str:
    return f'"{visible(text.translate(_ESCAPES))}"'


def scalar(value: ir.Scalar) -> str:
    """An expression of the type that `scalar_type` names."""
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) and value in INT64:
        return str(value)
    return f'JSONNumber(text: "{value!r}")'


def scalar_type(value: ir.Scalar) -> str:
    if isinstance(value, str):
        return "String"
    if isinstance(value, bool):
        return "Bool"
    return "Int64" if isinstance(value, int) and value in INT64 else "JSONNumber"


def json(value: ir.Json) -> str:
    """An expression for a place that takes a `JSONValue`."""
    if value is None:
        return ".null"
    if isinstance(value, list):
        return f".array([{', '.join(map(json, value))}])"
    if isinstance(value, dict):
        entries = ", ".join(f"{string(key)}: {json(item)}" for key, item in value.items())
        return f".object([{entries or ':'}])"
    is_literal = scalar_type(value) != "JSONNumber"
    return scalar(value) if is_literal else f"JSONValue.number({scalar(value)})"


@cache
def member_name(text: str) -> str:
    name = camel_case(text)
    return name if name[0].isalpha() else f"_{name}"


def escaped(name: str) -> str:
    return f"`{name}`" if name in _KEYWORDS else name


def doc_comment(text: str, indent: str = "") -> str:
    """Whole lines of `///`, which no text can break out of."""
    if not text:
        return ""
    if "<" in text or "@" in text:
        text = _MARKUP.sub(lambda m: f"{m[2][:-1]}\\{m[2][-1]}" if m[2] else m[0], text)
    shown = (visible(line.expandtabs(4)) for line in text.splitlines())
    return "".join(f"{indent}/// {line}".rstrip() + "\n" for line in shown)
