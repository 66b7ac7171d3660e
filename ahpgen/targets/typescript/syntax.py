"""TypeScript's spelling of values, keys, lists and comments."""

import json
import re
from collections.abc import Sequence

from ahpgen.backend.comments import prefixed, visible
from ahpgen.backend.language import bracketed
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
        return enclosed("[]", [*map(literal, value)])
    if isinstance(value, dict):
        return enclosed("{}", [f"{key(name)}: {literal(v)}" for name, v in value.items()])
    return f"{value}n" if is_bigint(value) else json.dumps(value)


def is_bigint(value: object) -> bool:
    return isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER


def type_key(name: str) -> str:
    return name if name.isascii() and name.replace("$", "_").isidentifier() else literal(name)


def key(name: str) -> str:
    """A key in an object literal, where a plain `__proto__` would set the prototype."""
    return '["__proto__"]' if name == "__proto__" else type_key(name)


def enclosed(pair: str, items: Sequence[str], room: int = 60) -> str:
    """Items between a pair of brackets. On one line, braces have spaces inside."""
    text = bracketed(pair[0], items, pair[1], room, "  ")
    return f"{{ {text[1:-1]} }}" if pair == "{}" and items and "\n" not in text else text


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
    return f"{indent}/**\n{prefixed(f'{indent} * ', lines)}{indent} */\n"
