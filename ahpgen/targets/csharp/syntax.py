"""C#'s built-in types, literals, identifiers and XML doc comments."""

import html
import json
import re
import unicodedata
from functools import cache
from typing import NamedTuple

from ahpgen.backend.blocks import Block, blocks
from ahpgen.backend.comments import prefixed
from ahpgen.backend.language import INT64, hanging, primitive_of
from ahpgen.backend.markdown import visible
from ahpgen.ir import Primitive, Scalar
from ahpgen.naming import pascal_case

INDENT = "    "
_IDENTIFIER_CATEGORIES = {"Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Nd", "Mn", "Mc"}
_LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029]")
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")


class CsType(NamedTuple):
    text: str
    converter: str
    is_struct: bool = False

    def narrowed(self, call: str) -> "CsType":
        return self._replace(converter=f"{self.converter}.{call}")


PRIMITIVES = {
    Primitive.STRING: CsType("string", "Wire.String"),
    Primitive.BOOLEAN: CsType("bool", "Wire.Boolean", is_struct=True),
    Primitive.NUMBER: CsType("double", "Wire.Double", is_struct=True),
    Primitive.INTEGER: CsType("long", "Wire.Int64", is_struct=True),
    Primitive.NOMINAL_INTEGER: CsType("long", "Wire.Int64", is_struct=True),
    Primitive.OBJECT: CsType("JsonElement", "Wire.Object", is_struct=True),
    Primitive.ANY: CsType("JsonElement", "Wire.Any", is_struct=True),
    Primitive.NULL: CsType("object?", "Wire.Null"),
    Primitive.NEVER: CsType("object", "Wire.Never"),
}


def scalar_type(value: Scalar) -> CsType:
    found = PRIMITIVES[primitive_of(value)]
    return found._replace(converter="Wire.PlainInt64") if found.text == "long" else found


def literal(value: Scalar) -> str:
    """A string, `bool`, `long` or `double`. JSON's escapes are all valid in C#."""
    if isinstance(value, str | bool):
        return json.dumps(value)
    return f"{value}L" if isinstance(value, int) and value in INT64 else f"{value!r}d"


@cache
def identifier(text: str) -> str:
    """A name in PascalCase, which no keyword is."""
    name = pascal_case(text)
    if not name.isascii():
        name = "".join(char if _fits_identifier(char) else f"U{ord(char):X}" for char in name)
    return name if name[0].isalpha() else f"_{name}"


@cache
def member_name(text: str) -> str:
    """As `identifier`, but `MAX_SIZE` gives `MaxSize`."""
    return identifier(text.lower() if text.isupper() else text)


def _fits_identifier(char: str) -> bool:
    # The compiler looks at one UTF-16 unit at a time.
    return ord(char) <= 0xFFFF and unicodedata.category(char) in _IDENTIFIER_CATEGORIES


@cache
def doc_comment(markdown: str, indent: str = "") -> str:
    """Whole lines: the first paragraph as the summary, and the others as remarks."""
    text = html.escape(visible(_LINE_END.sub("\n", markdown)), quote=False)
    if not (paragraphs := [*map(_paragraph, blocks(text))]):
        return ""
    summary, *remarks = paragraphs
    xml = _element("summary", summary)
    if len(remarks) > 1:
        remarks = [_element("para", each) for each in remarks]
    if remarks:
        xml += "\n" + _element("remarks", "\n".join(remarks))
    return prefixed(f"{indent}/// ", xml.split("\n"))


def _paragraph(block: Block) -> str:
    """An editor runs a paragraph's lines together, so each item of a list is one of its own."""
    text = "\n".join(block.lines)
    if block.kind == "code":
        return f"<code>\n{text}\n</code>"
    return _CODE_SPAN.sub(r"<c>\1</c>", block.lead + hanging(text, " " * len(block.lead)))


def _element(tag: str, body: str) -> str:
    return f"<{tag}>\n{body}\n</{tag}>" if "\n" in body else f"<{tag}>{body}</{tag}>"
