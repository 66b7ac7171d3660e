"""What a type says beyond its shape: the strings that a template literal type takes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from ahpgen.constraints import rules as schema_rules
from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript.model import (
    ArrayType,
    Basic,
    Index,
    Named,
    ObjectType,
    Pattern,
    TupleType,
    Type,
    UnionType,
    union,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.ir import SchemaRule, SchemaRules

_ANY_TEXT = r"[\s\S]*"
_NUMBER = r"\s*(?:[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|0[xXoObB][\da-fA-F]+)\s*"


class StringPatterns:
    def __init__(self, operators: Operators, is_linked: Callable[[Type], bool]) -> None:
        self._operators = operators
        self._is_linked = is_linked
        """Whether a type has a definition, which carries its own constraints."""
        self._active: set[Type] = set()

    def of(self, type_: Type, span: Span, *, defining: bool = False) -> SchemaRules:
        """The constraints of a type that has been given a shape."""
        if isinstance(type_, Basic | Exact) or (not defining and self._is_linked(type_)):
            return ()
        if type_ in self._active:
            return ()
        self._active.add(type_)
        try:
            return self._inside(type_, span)
        finally:
            self._active.remove(type_)

    def _inside(self, type_: Type, span: Span) -> SchemaRules:
        match type_:
            case Named():
                return self.of(type_.target(), span)
            case Pattern():
                return self._strings([type_], span)
            case UnionType():
                return self._union(type_, span)
            case ArrayType(item=item):
                return schema_rules.of_items(self.of(item, span))
            case TupleType(items=items, rest=rest, tail=tail):
                found = [
                    each
                    for index, item in enumerate(items)
                    for each in schema_rules.of_position(self.of(item, span), index)
                ]
                later = self.of(union([rest, *tail]), span) if rest else ()
                return (*found, *schema_rules.of_items(later, len(items)))
            case ObjectType(props=props, indexes=indexes):
                return tuple(each for index in indexes for each in self._values(index, props, span))
        return ()

    def _values(self, index: Index, declared: Iterable[str], span: Span) -> SchemaRules:
        inner = self.of(index.type(), span)
        if index.key is Basic.STRING:
            return schema_rules.of_values(inner, declared)
        pattern = self.key_pattern(index.key, declared)
        return tuple(
            replace(it, schema={"patternProperties": {pattern: it.schema}}) for it in inner
        )

    def _union(self, type_: UnionType, span: Span) -> SchemaRules:
        members = [self._operators.resolve(each) for each in self._operators.members(type_)]
        strings = [each for each in members if _is_string(each)]
        inline = [each for each in type_.members if not self._is_linked(each)]
        found: list[SchemaRule] = []
        if len(strings) > 1 or any(self._operators.resolve(each) in strings for each in inline):
            found += self._strings(strings, span)
        for family in (ArrayType | TupleType, ObjectType):
            if rivals := [each for each in members if isinstance(each, family)]:
                own = {self._operators.resolve(each): each for each in inline}
                options = [self.of(own[each], span) if each in own else () for each in rivals]
                found += schema_rules.either(options)
        return tuple(found)

    def _strings(self, members: list[Type], span: Span) -> SchemaRules:
        options = list(dict.fromkeys(map(self._expression, members)))
        if _ANY_TEXT in options or not any(isinstance(each, Pattern) for each in members):
            return ()
        body = options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"
        return (SchemaRule({"pattern": f"^{body}$"}, span),)

    def key_pattern(self, key: Type, declared: Iterable[str]) -> str:
        """A regular expression for the keys of an index signature, less those that are declared."""
        body = self._expression(key)
        taken = [_escape(name) for name in declared if re.search(f"^{body}$", name)]
        return f"^(?!(?:{'|'.join(taken)})$){body}$" if taken else f"^{body}$"

    def _expression(self, type_: Type) -> str:
        match resolved := self._operators.resolve(type_):
            case Exact(str(text)):
                return _escape(text)
            case Pattern(texts=[first, *texts], holes=holes):
                rest = zip(map(self._expression, holes), map(_escape, texts), strict=True)
                return _escape(first) + "".join(hole + text for hole, text in rest)
        return _NUMBER if resolved is Basic.NUMBER else _ANY_TEXT


def _is_string(type_: Type) -> bool:
    is_text = isinstance(type_, Exact) and isinstance(type_.value, str)
    return is_text or isinstance(type_, Pattern) or type_ is Basic.STRING


def _escape(text: str) -> str:
    # `re.escape` also escapes characters that JavaScript's Unicode mode forbids escaping.
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)
