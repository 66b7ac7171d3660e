"""The view of a union: a sealed wrapper, and a converter that follows its routes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import hanging
from ahpgen.backend.unions import UNKNOWN_VARIANT, required_keys
from ahpgen.backend.views import Cases, Router
from ahpgen.ir import Kind
from ahpgen.naming import Scope
from ahpgen.targets.csharp.models import TypeView
from ahpgen.targets.csharp.names import FACTORIES, Names
from ahpgen.targets.csharp.syntax import CsType, literal

_UNKNOWN = CsType("UnknownVariant", "Wire.Unknown")
_VALUE_KINDS = {kind: f"JsonValueKind.{kind.title()}" for kind in Kind}
_VALUE_KINDS[Kind.BOOLEAN] = "JsonValueKind.True or JsonValueKind.False"
_TAG_PATTERNS = {Kind.STRING: "string", Kind.NUMBER: "long or double"}


class VariantView(NamedTuple):
    name: str
    factory: str
    type: CsType
    constant: str | None
    """The member's only value, if it has just one."""
    implicit: bool
    """No other member has its C# type, so a conversion can tell which is meant."""


class TagView:
    """It has the members' own type for the tag, if they agree on one that can hold every tag."""

    def __init__(self, union: ir.Union, key: str, name: str, names: Names) -> None:
        found = []
        for index, member in enumerate(union.members):
            struct = names.protocol.declaration(member)
            if isinstance(struct, ir.Struct) and (field := struct.find(key)) and field.required:
                get = f"(({names.spell(member).text})Value!).{names.fields(struct.name)[key]}"
                found.append((index, names.spell(field.type).text, get))
        converter = f"global::{names.root}.Converters.{names.converters[union.name]}.Instance"
        reader = f"TagReader<{names.types[union.name]}>"
        read = f"{reader}.Read({converter}, this, Value, {literal(key)})"
        self.name = name
        self.type = "string?"
        self.otherwise = read
        if len(found) == len(union.members) and len(texts := {each[1] for each in found}) == 1:
            if not union.open:
                [self.type] = texts
                self.otherwise = "throw new global::System.InvalidOperationException()"
            elif texts <= names.open_strings:
                [self.type] = texts
                self.otherwise = f"{read}!" if "string" in texts else f"new({read}!)"
        self.arms = [(index, get) for index, text, get in found if text in (self.type, "string")]


class UnionView(TypeView, Router):
    def __init__(self, union: ir.Union, names: Names) -> None:
        super().__init__(union, names)
        self.shape = "union"
        self.base = f" : UnionConverter<{self.name}, {self.name}.VariantKind>"
        self.variants = _variants(union, names)
        tag = Scope([self.name, *(x.factory for x in self.variants)]).claim("Tag", "TagValue")
        self.tag = None if union.tag is None else TagView(union, union.tag, tag, names)
        self._protocol = names.protocol
        self._indexes = {m: i for i, m in enumerate(union.members)}
        self.picks = {member: f"Pick(input, {index})" for member, index in self._indexes.items()}
        routes = self.routes(union)
        self.takes_null = Kind.NULL in routes
        arms = [(_VALUE_KINDS[kind], route) for kind, route in routes.items()]
        refuse = "_", f"throw input.Mismatch({literal(' or '.join(routes) or 'no value')})"
        self.decode = hanging(arms[0][1] if len(arms) == 1 else _switch("Kind", [*arms, refuse]))

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        rows = []
        for each in members:
            keys = map(literal, required_keys(self._protocol, each))
            rows.append(f"Candidate({', '.join([str(self._indexes[each]), *keys])})")
        return hanging(",\n".join(["BestFit(input", *rows]) + ")")

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        key = literal(switch.key)
        kinds = switch.unknown_kinds
        tags = (literal(tag) if isinstance(tag, str | bool) else str(tag) for tag, _ in cases)
        expected = " or ".join([f"a {kind}" for kind in kinds] or tags)
        refuse = f"throw input.BadTag({key}, {literal(expected)})"
        arms = [(literal(tag), route) for tag, route in cases]
        arms += [(_TAG_PATTERNS[kind], f"Pick(input, {len(self.picks)})") for kind in kinds]
        arms += [("null", others.get("absent", refuse))] if others else []
        return _switch(f"Tag({key})", [*arms, ("_", others.get("otherwise", refuse))])

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        rows = (f"{self._indexes[x.member]}, {_keys(x.keys)}, {_keys(x.most)}" for x in outlines)
        listed = hanging("".join(f",\n({row})" for row in rows))
        return f"ByKeys(input, {len(self.picks)}{listed}) ?? {several}"


def _variants(union: ir.Union, names: Names) -> list[VariantView]:
    labels = names.variants(union)
    held = [*map(names.spell, union.members)]
    constants = [_constant(member, names) for member in union.members]
    if union.open:
        labels.append(UNKNOWN_VARIANT)
        held.append(_UNKNOWN)
        constants.append(None)
    wanted = [n if constant else f"From{n}" for n, constant in zip(labels, constants, strict=True)]
    factories = FACTORIES.each(wanted, names.taken_in(union))
    # Overloads cannot differ in nullability alone, nor convert from `object` or the union itself.
    signatures = [each.text.replace("?", "") for each in held]
    uses = Counter([*signatures, "object", names.types[union.name]])
    implicit = [uses[each] == 1 for each in signatures]
    return list(map(VariantView, labels, factories, held, constants, implicit))


def _constant(member: ir.Type, names: Names) -> str | None:
    if isinstance(member, ir.Literal):
        return names.value(member)
    return "null" if member is ir.Primitive.NULL else None


def _keys(keys: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, keys))}]"


def _switch(subject: str, arms: Iterable[tuple[str, str]]) -> str:
    body = "".join(f"\n{pattern} => {result}," for pattern, result in arms)
    return f"input.{subject} switch\n{{{hanging(body)}\n}}"
