"""Python source text: identifiers, literals and docstrings."""

import keyword
import re
import textwrap
from functools import lru_cache

from ahpgen.backend.comments import visible
from ahpgen.ir import Primitive
from ahpgen.naming import constant_case, pascal_case

INDENT = "    "
LINE_LENGTH = 88
KEYWORDS = " ".join(keyword.kwlist)
BUILTINS = {
    Primitive.STRING: "str",
    Primitive.BOOLEAN: "bool",
    Primitive.NUMBER: "float",
    Primitive.INTEGER: "int",
    Primitive.NOMINAL_INTEGER: "int",
}
_ENTRY_WRAPPER = textwrap.TextWrapper(
    LINE_LENGTH - 2 * len(INDENT),
    INDENT,
    INDENT * 2,
    break_long_words=False,
    break_on_hyphens=False,
)


def identifier(name: str, prefix: str) -> str:
    return name if name.isidentifier() else prefix + name


def type_name(name: str) -> str:
    is_usable = name.isascii() and name.isidentifier() and name[0].isupper()
    return name if is_usable else identifier(pascal_case(name), "Type")


def constant_name(name: str) -> str:
    return identifier(constant_case(name), "VALUE_")


class Code:
    """An expression, which `literal` leaves as it is."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def literal(value: object) -> str:
    """JSON data as an expression, with tuples for arrays."""
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return tuple_of([literal(item) for item in value])
    return repr(value)


def tuple_of(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


@lru_cache(maxsize=4096)
def docstring(text: str, indent: str = "") -> str:
    """Any text as a docstring that it cannot end, for a line with this indentation."""
    if not (text := text.expandtabs(4).strip()):
        return ""
    # Python cannot create a class whose docstring holds half of a surrogate pair.
    text = text.encode(errors="backslashreplace").decode()
    lines = text.replace("\\", "\\\\").split("\n")
    body = "\n".join([visible(line.rstrip(), lambda char: ascii(char)[1:-1]) for line in lines])
    if '"' in body:
        body = re.sub(r'"(?="")|^"', r'\\"', body)
    if body.endswith('"') and len(lines) == 1:
        body += " "  # As both formatters keep a last quote apart from the closing ones.
    # Formatters differ on where the quotes go after an overlong line, so decide that here.
    if len(lines) > 1 or len(indent + body) + 6 > LINE_LENGTH:
        body += "\n" if len(lines) > 1 or len(indent + body) + 3 <= LINE_LENGTH else ""
    if "\n" in body:
        body = re.sub(r"\n(?!\n)", "\n" + indent, body)
    return f'"""{body}"""'


@lru_cache(maxsize=4096)
def docstring_entry(name: str, text: str) -> str:
    """An entry of a section such as `Args:`, in a method's docstring."""
    return _ENTRY_WRAPPER.fill(" ".join(f"{name}: {text}".split()))
