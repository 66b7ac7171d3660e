"""Readable names for instances of generic types."""

import re

from ahpgen.draft import Exact
from ahpgen.frontends.typescript.lexical import to_text
from ahpgen.frontends.typescript.model import (
    ArrayType,
    Basic,
    Named,
    Pattern,
    TupleType,
    Type,
    UnionType,
)

_MAX_LEVELS = 4
_MAX_LISTED = 3
_MAX_LITERAL = 40


def describe(type_: Type, levels: int = _MAX_LEVELS) -> str:
    """`Page<number>` is `PageOfNumber`, and `Omit<Tree, "age">` is `TreeWithoutAge`."""
    if isinstance(type_, Named):
        return _instance(type_, levels - 1) if type_.arguments and levels else type_.name
    if isinstance(type_, Exact):
        return _words(type_.name if type_.enum and type_.name else to_text(type_.value))
    if isinstance(type_, Basic):
        return "Any" if type_ is Basic.EXCLUDED else type_.value.title()
    if isinstance(type_, ArrayType):
        return f"{describe(type_.item, levels - 1) if levels else ''}List"
    if isinstance(type_, UnionType):
        return _listed(type_.members, "Or", levels - 1) or "Union"
    if isinstance(type_, TupleType):
        return f"{_listed(type_.items, 'And', levels - 1)}Tuple"
    return "Object"


def spell_key(key: Type) -> str:
    """The keys of an index signature, as a template."""
    texts, holes = (key.texts, key.holes) if isinstance(key, Pattern) else (("", ""), (key,))
    kinds = (hole.value if isinstance(hole, Basic) else "string" for hole in holes)
    return texts[0] + "".join(
        f"${{{kind}}}{text}" for kind, text in zip(kinds, texts[1:], strict=True)
    )


def _instance(named: Named, levels: int) -> str:
    if named.symbol:
        listed = _listed(named.arguments[:_MAX_LISTED], "And", levels)
        return f"{named.name}Of{listed}"
    subject = _capital(describe(named.arguments[0], levels))
    if named.name in ("Partial", "Required"):
        return named.name + subject
    keys = named.arguments[1]
    listed = _listed(keys.members if isinstance(keys, UnionType) else (keys,), "And", levels)
    if not listed:
        return f"{subject}Subset"
    return f"{subject}{'With' if named.name == 'Pick' else 'Without'}{listed}"


def _listed(types: tuple[Type, ...], joint: str, levels: int) -> str:
    if len(types) > _MAX_LISTED or levels < 0:
        return ""
    return joint.join(_capital(describe(type_, levels)) for type_ in types)


def _words(text: str) -> str:
    sign = "Minus" if re.match(r"-\d", text) else ""
    return sign + "".join(map(_capital, re.findall(r"[^\W_]+", text[:_MAX_LITERAL]))) or "Text"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
