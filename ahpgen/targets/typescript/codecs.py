"""The view of `codecs.ts`: for each type, the runtime calls that describe it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import hanging
from ahpgen.backend.views import Cases, Router, view_of
from ahpgen.targets.typescript.expressions import codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import WIDTH, enclosed, key, literal


class Codec(NamedTuple):
    name: str
    type: str
    value: str
    """With the space or line break that follows the `=`."""


class Codecs(Router):
    def __init__(self, names: Names) -> None:
        self._names = names

    def of(self, each: ir.Declaration) -> Codec:
        name = self._names.types[each.name]
        type_, call = view_of(each, name, self._struct, self._union, self._alias, self._enum)
        value = f"/* @__PURE__ */ {call}"
        fits = len(f"export const {name}: {type_} = {value};".partition("\n")[0]) <= WIDTH
        return Codec(name, type_, f" {value}" if fits else hanging(f"\n{value}", "  "))

    def _struct(self, struct: ir.Struct, name: str) -> tuple[str, str]:
        tags = " | ".join(literal(it.name) for it in struct.fields if it.fixed or it.implied_tag)
        type_ = f"$.StructCodec<$t.{name}, {tags}>" if tags else f"$.StructCodec<$t.{name}>"
        fields = enclosed("{}", [*map(self._field, struct.fields)], _room("struct", name))
        arguments = [literal(name), f"() => ({fields})"]
        secrets: list[ir.Json] = [field.name for field in struct.fields if field.sensitive]
        if struct.extra is not ir.Primitive.ANY:
            arguments.append(f"() => {codec_of(struct.extra, self._names)}")
        elif secrets:
            arguments.append("undefined")
        if secrets:
            arguments.append(literal(secrets))
        return type_, f"$.struct({', '.join(arguments)})"

    def _field(self, field: ir.Field) -> str:
        codec = codec_of(field.type, self._names)
        if field.forbidden:
            codec = "$.forbidden"
        elif not field.required:
            codec = f"$.optional({codec})"
        if field.implied_tag:
            codec = f"$.tag({codec}, {literal(field.implied_tag.value)})"
        return f"{key(field.name)}: {codec}"

    def _alias(self, alias: ir.Alias, name: str) -> tuple[str, str]:
        codec = codec_of(alias.type, self._names)
        return f"$.Codec<$t.{name}>", f"$.alias({literal(name)}, () => {codec})"

    def _enum(self, enum: ir.Enum, name: str) -> tuple[str, str]:
        if isinstance(enum, ir.Bitset):
            return f"$.Codec<$t.{name}>", f"$.bitset({literal(name)})"
        values = [*dict.fromkeys(literal(member.value) for member in enum.members)]
        listed = enclosed("[]", values, _room("enumeration", name))
        if enum.open:
            listed += ", $.string" if isinstance(enum, ir.StringEnum) else ", $.integer"
        return f"$.Codec<$t.{name}>", f"$.enumeration({literal(name)}, {listed})"

    def _union(self, union: ir.Union, name: str) -> tuple[str, str]:
        self.picks = {member: codec_of(member, self._names) for member in union.members}
        routes = enclosed("{}", [*map(": ".join, self.routes(union).items())], _room("union", name))
        return f"$.UnionCodec<$t.{name}>", f"$.union({literal(name)}, () => ({routes}))"

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        return f"$.bestFit({enclosed('[]', [self.picks[each] for each in members])})"

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        listed = enclosed("[]", [f"[{literal(tag)}, {to}]" for tag, to in cases], 40)
        rest = [*map(": ".join, others.items())]
        rest += [f"unknown: {literal([*switch.unknown_kinds])}"] if switch.unknown_kinds else []
        arguments = [literal(switch.key), listed, *([enclosed("{}", rest)] if rest else [])]
        return f"$.byTag({', '.join(arguments)})"

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        rows = ([self.picks[x.member], literal([*x.keys]), literal([*x.most])] for x in outlines)
        listed = enclosed("[]", [f"[{', '.join(row)}]" for row in rows])
        return f"$.byKeys({listed}, {several})"


def _room(function: str, name: str) -> int:
    return WIDTH - len(f"  /* @__PURE__ */ $.{function}({literal(name)}, () => ({{  }}));")
