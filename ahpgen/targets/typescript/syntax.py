"""TypeScript's spelling of values, keys, lists and comments."""

import json
import re
from collections.abc import Sequence

from ahpgen.backend.comments import visible
from ahpgen.ir import Json

WIDTH = 100
MAX_SAFE_INTEGER = 2**53 - 1

# A code span, which is left alone, or an `@` that would start a JSDoc tag or a `@ts-` directive.
_AT_SIGN = re.compile(r"(`[^`\n]*`)|(?<![\w\\])@")


def literal(value: Json) -> str:
    """A value as an expression. An integer that a double would round is a `bigint`."""
    if isinstance(value, str):
        return visible(json.dumps(value, ensure_ascii=False))
    if isinstance(value, list):
        return bracketed("[", [*map(literal, value)], "]")
    if isinstance(value, dict):
        return bracketed("{", [f"{key(name)}: {literal(v)}" for name, v in value.items()], "}")
    is_large = isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER
    return json.dumps(value) + "n" * is_large


def type_key(name: str) -> str:
    return name if name.isascii() and name.replace("$", "_").isidentifier() else literal(name)


def key(name: str) -> str:
    """A key in an object literal, where a plain `__proto__` would set the prototype."""
    return '["__proto__"]' if name == "__proto__" else type_key(name)


def bracketed(opening: str, items: Sequence[str], closing: str, room: int = 60) -> str:
    """Items on one line if they fit in `room`, or else one to a line."""
    line = ", ".join(items)
    if len(line) <= max(room, 0) and "\n" not in line:
        space = " " if opening == "{" and items else ""
        return f"{opening}{space}{line}{space}{closing}"
    body = ",\n".join(items).replace("\n", "\n  ")
    return f"{opening}\n  {body},\n{closing}"


def alternatives(name: str, members: Sequence[str]) -> str:
    """What follows `export type NAME =`."""
    line = " " + (" | ".join(members) or "never")
    if len(members) < 2 or len(f"export type {name} ={line};") <= WIDTH:
        return line
    return "".join(f"\n  | {member}" for member in members)


def comment_safe(text: str) -> str:
    """Text that can neither close a comment nor be read as a tag."""
    if "@" in text:
        text = _AT_SIGN.sub(lambda match: match[1] or r"\@", text)
    return text.replace("*/", r"*\/")


def jsdoc(text: str, indent: str = "") -> str:
    """A doc comment with its line end, or nothing. `text` has been through `comment_safe`."""
    if not text:
        return ""
    lines = [visible(line.expandtabs(4)) for line in text.splitlines()]
    if len(lines) == 1 and len(indent) + len(lines[0]) + len("/**  */") <= WIDTH:
        return f"{indent}/** {lines[0]} */\n"
    body = "".join(f"{indent} * {line}".rstrip() + "\n" for line in lines)
    return f"{indent}/**\n{body}{indent} */\n"
