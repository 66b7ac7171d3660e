"""Swift's built-in types, literals, identifiers and comments."""

import re
from functools import cache

from ahpgen.backend.comments import prefixed, visible
from ahpgen.backend.language import primitive_of
from ahpgen.ir import Json, Primitive, Scalar
from ahpgen.naming import camel_case

INDENT = "    "
PRIMITIVES = {
    Primitive.STRING: "String",
    Primitive.BOOLEAN: "Bool",
    Primitive.NULL: "JSONNull",
    Primitive.NUMBER: "JSONNumber",
    Primitive.INTEGER: "Int64",
    Primitive.NOMINAL_INTEGER: "Int64",
    Primitive.OBJECT: "JSONObject",
    Primitive.ANY: "JSONValue",
    Primitive.NEVER: "JSONNever",
}
_ONE_LINE = 80
_KEYWORDS = frozenset(
    """as associatedtype await borrowing break case catch class consuming continue default defer
    deinit do else enum extension fallthrough false fileprivate for func guard if import in inout
    internal is isolated let nil operator precedencegroup private protocol public repeat rethrows
    return static struct subscript super switch throw throws true try typealias var where
    while""".split()  # noqa: SIM905
)
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t"})
# A code span or block, which is left alone, or else the start of HTML or of a DocC directive.
_MARKUP = re.compile(r"(`+).*?\1|\\.|(<|^ *@)", re.DOTALL | re.MULTILINE)


def string(text: str) -> str:
    return f'"{visible(text.translate(_ESCAPES))}"'


def scalar(value: Scalar) -> str:
    """An expression of the type that `scalar_type` names."""
    if primitive_of(value) is Primitive.NUMBER:
        return f'JSONNumber(text: "{value!r}")'
    return string(value) if isinstance(value, str) else str(value).lower()


def scalar_type(value: Scalar) -> str:
    return PRIMITIVES[primitive_of(value)]


def listed(items: list[str], indent: str = INDENT) -> str:
    """What goes between brackets: one line if it is short, or else a line for each item."""
    if len(line := ", ".join(items)) <= _ONE_LINE:
        return line
    return "\n" + ",\n".join(indent + INDENT + item for item in items) + "\n" + indent


def json(value: Json) -> str:
    """An expression for a place that takes a `JSONValue`."""
    if value is None:
        return ".null"
    if isinstance(value, list):
        return f".array([{', '.join(map(json, value))}])"
    if isinstance(value, dict):
        entries = ", ".join(f"{string(key)}: {json(item)}" for key, item in value.items())
        return f".object([{entries or ':'}])"
    is_literal = primitive_of(value) is not Primitive.NUMBER
    return scalar(value) if is_literal else f"JSONValue.number({scalar(value)})"


@cache
def member_name(text: str) -> str:
    name = camel_case(text)
    return name if name[0].isalpha() else f"_{name}"


def escaped(name: str) -> str:
    return f"`{name}`" if name in _KEYWORDS else name


def doc_comment(text: str, indent: str = "") -> str:
    """Whole lines of `///`, which no text can break out of."""
    if "<" in text or "@" in text:
        text = _MARKUP.sub(lambda m: f"{m[2][:-1]}\\{m[2][-1]}" if m[2] else m[0], text)
    return prefixed(f"{indent}/// ", map(visible, text.expandtabs(4).splitlines()))
