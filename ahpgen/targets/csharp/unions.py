"""The view of a union: a sealed wrapper, and a converter that follows its routes."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.unions import UNKNOWN_VARIANT, required_keys
from ahpgen.ir import Kind, Primitive
from ahpgen.naming import Scope
from ahpgen.targets.csharp.expressions import CsType, Expressions
from ahpgen.targets.csharp.models import INDENT, TypeView
from ahpgen.targets.csharp.names import FACTORIES
from ahpgen.targets.csharp.syntax import literal

_UNKNOWN = CsType("UnknownVariant", "Wire.Unknown")
_VALUE_KINDS = {
    Kind.NULL: "JsonValueKind.Null",
    Kind.BOOLEAN: "JsonValueKind.True or JsonValueKind.False",
    Kind.NUMBER: "JsonValueKind.Number",
    Kind.STRING: "JsonValueKind.String",
    Kind.ARRAY: "JsonValueKind.Array",
    Kind.OBJECT: "JsonValueKind.Object",
}
_TAG_PATTERNS = {Kind.STRING: "string", Kind.NUMBER: "long or double"}


class VariantView(NamedTuple):
    name: str
    factory: str
    type: CsType
    constant: str | None
    """The member's only value, if it has just one."""
    implicit: bool
    """No other member has its C# type, so a conversion can tell which is meant."""


class TagView(NamedTuple):
    name: str
    type: str
    arms: list[tuple[int, str]]
    """How to get it from a member, by the member's index."""
    otherwise: str


@dataclass(slots=True, kw_only=True)
class UnionView(TypeView):
    variants: list[VariantView]
    decode: str
    tag: TagView | None


def union_view(union: ir.Union, types: Expressions) -> UnionView:
    name = types.names.types[union.name]
    variants = _variants(union, types)
    scope = Scope([name, *(each.factory for each in variants)])
    return UnionView(
        shape="union",
        name=name,
        doc=types.names.doc(union),
        converter=types.names.converters[union.name],
        base=f" : UnionConverter<{name}, {name}.VariantKind>",
        takes_null=Kind.NULL in dict(union.routes),
        variants=variants,
        tag=_tag(union, scope.claim("Tag", "TagValue"), types),
        decode=_Router(union, types).expression(),
    )


def _tag(union: ir.Union, name: str, types: Expressions) -> TagView | None:
    """It has the members' own type for it, if they agree on one that can hold every tag."""
    if union.tag is None:
        return None
    found = {}
    for index, member in enumerate(union.members):
        struct = types.protocol.declaration(member)
        if isinstance(struct, ir.Struct):
            for field in (x for x in struct.fields if x.name == union.tag and x.required):
                held = types.names.fields(struct.name)[field.name]
                get = f"(({types.of(member).text})Value!).{held}"
                found[index] = types.of(field.type).text, get
    converter = f"global::{types.names.root}.Converters.{types.names.converters[union.name]}"
    owner, key = types.names.types[union.name], literal(union.tag)
    read = f"TagReader<{owner}>.Read({converter}.Instance, this, Value, {key})"
    texts, type_, otherwise = {text for text, _ in found.values()}, "string?", read
    if len(texts) == 1 and len(found) == len(union.members):
        if not union.open:
            [type_], otherwise = texts, "throw new global::System.InvalidOperationException()"
        elif texts <= types.open_strings:
            [type_], otherwise = texts, f"{read}!" if "string" in texts else f"new({read}!)"
    arms = [(index, get) for index, (text, get) in found.items() if text in (type_, "string")]
    return TagView(name, type_, arms, otherwise)


def _variants(union: ir.Union, types: Expressions) -> list[VariantView]:
    owner, names = types.names.types[union.name], types.names.variants(union)
    held = [types.of(member) for member in union.members]
    constants = [_constant(member, types) for member in union.members]
    if union.open:
        names, held, constants = [*names, UNKNOWN_VARIANT], [*held, _UNKNOWN], [*constants, None]
    wanted = [n if constant else f"From{n}" for n, constant in zip(names, constants, strict=True)]
    factories = FACTORIES.each(wanted, types.names.taken_in(union))
    # Overloads cannot differ in nullability alone, nor convert from `object` or the union itself.
    signatures = [each.text.replace("?", "") for each in held]
    uses = Counter([*signatures, "object", owner])
    implicit = [uses[each] == 1 for each in signatures]
    return list(map(VariantView, names, factories, held, constants, implicit))


def _constant(member: ir.Type, types: Expressions) -> str | None:
    if isinstance(member, ir.Literal):
        return types.value(member)
    return "null" if member is Primitive.NULL else None


class _Router:
    def __init__(self, union: ir.Union, types: Expressions) -> None:
        self._union = union
        self._protocol = types.protocol
        self._indexes = {member: index for index, member in enumerate(union.members)}

    def expression(self) -> str:
        routes = self._union.routes
        if len(routes) == 1:
            return self._route(*routes[0], 1)
        arms = [(_VALUE_KINDS[kind], self._route(kind, each, 2)) for kind, each in routes]
        expected = literal(" or ".join(kind.value for kind, _ in routes) or "no value")
        return _switch("input.Kind", [*arms, ("_", f"throw input.Mismatch({expected})")], 1)

    def _route(self, kind: Kind, dispatch: ir.Dispatch, depth: int) -> str:
        route = self._dispatch(dispatch, depth)
        if kind is not Kind.OBJECT or not self._union.outlines:
            return route
        margin = INDENT * (depth + 1)
        outlines = "".join(
            f",\n{margin}({self._indexes[x.member]}, {_keys(x.keys)}, {_keys(x.most)})"
            for x in self._union.outlines
        )
        return f"ByKeys(input, {len(self._union.members)}{outlines}) ?? {route}"

    def _dispatch(self, dispatch: ir.Dispatch, depth: int) -> str:
        match dispatch:
            case ir.Pick(member):
                return f"Pick(input, {self._indexes[member]})"
            case ir.BestFit(members):
                arguments = ["input", *map(self._candidate, members)]
                return "BestFit(" + f",\n{INDENT * (depth + 1)}".join(arguments) + ")"
            case ir.Switch():
                return self._by_tag(dispatch, depth)
            case _:
                assert_never(dispatch)

    def _candidate(self, member: ir.Type) -> str:
        keys = "".join(f", {literal(key)}" for key in required_keys(self._protocol, member))
        return f"Candidate({self._indexes[member]}{keys})"

    def _by_tag(self, switch: ir.Switch, depth: int) -> str:
        key = literal(switch.key)
        arms = [(literal(tag.value), self._dispatch(to, depth + 1)) for tag, to in switch.cases]
        unknown = f"Pick(input, {len(self._union.members)})"
        arms += [(_TAG_PATTERNS[kind], unknown) for kind in switch.unknown_kinds]
        refuse = f"throw input.BadTag({key}, {literal(_expected_tags(switch))})"
        if switch.absent or switch.otherwise:
            absent = self._dispatch(switch.absent, depth + 1) if switch.absent else refuse
            arms.append(("null", absent))
        other = self._dispatch(switch.otherwise, depth + 1) if switch.otherwise else refuse
        return _switch(f"input.Tag({key})", [*arms, ("_", other)], depth)


def _keys(keys: tuple[str, ...]) -> str:
    return f"[{', '.join(map(literal, keys))}]"


def _expected_tags(switch: ir.Switch) -> str:
    if switch.unknown_kinds:
        return " or ".join(f"a {kind.value}" for kind in switch.unknown_kinds)
    return " or ".join(
        literal(tag.value) if isinstance(tag.value, str | bool) else str(tag.value)
        for tag, _ in switch.cases
    )


def _switch(subject: str, arms: list[tuple[str, str]], depth: int) -> str:
    margin = INDENT * depth
    body = "".join(f"{margin}{INDENT}{pattern} => {result},\n" for pattern, result in arms)
    return f"{subject} switch\n{margin}{{\n{body}{margin}}}"
