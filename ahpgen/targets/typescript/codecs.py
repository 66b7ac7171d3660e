"""The view of `codecs.ts`: for each type, the runtime calls that describe it."""

from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.unions import fallbacks
from ahpgen.targets.typescript.expressions import codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import WIDTH, bracketed, key, literal


class Codec(NamedTuple):
    name: str
    type: str
    value: str
    """With the space or line break that follows the `=`."""


def codec_view(each: ir.Declaration, names: Names) -> Codec:
    name = names.types[each.name]
    label = literal(name)
    type_ = f"$.Codec<$t.{name}>"

    def room(call: str) -> int:
        return WIDTH - len(f"  /* @__PURE__ */ {call}({label}, () => ({{  }}));")

    match each:
        case ir.Struct():
            tags = " | ".join(literal(field.name) for field in each.fields if field.fixed)
            type_ = f"$.StructCodec<$t.{name}{tags and ', '}{tags}>"
            fields = bracketed("{", [_field(f, names) for f in each.fields], "}", room("$.struct"))
            extra = f", () => {codec_of(each.extra, names)}" * (each.extra is not ir.Primitive.ANY)
            value = f"$.struct({label}, () => ({fields}){extra})"
        case ir.Union():
            type_ = f"$.UnionCodec<$t.{name}>"
            routes = [f"{kind}: {_kind_route(each, kind, to, names)}" for kind, to in each.routes]
            value = f"$.union({label}, () => ({bracketed('{', routes, '}', room('$.union'))}))"
        case ir.Alias():
            value = f"$.alias({label}, () => {codec_of(each.type, names)})"
        case ir.Bitset():
            value = f"$.bitset({label})"
        case ir.StringEnum() | ir.IntegerEnum():
            values = [literal(each) for each in dict.fromkeys(m.value for m in each.members)]
            others = ", $.string" if isinstance(each, ir.StringEnum) else ", $.integer"
            listed = bracketed("[", values, "]", room("$.enumeration"))
            value = f"$.enumeration({label}, {listed}{others * each.open})"
        case _:
            assert_never(each)
    value = f"/* @__PURE__ */ {value}"
    if len(f"export const {name}: {type_} = {value};".partition("\n")[0]) <= WIDTH:
        return Codec(name, type_, f" {value}")
    return Codec(name, type_, f"\n{value}".replace("\n", "\n  "))


def _field(field: ir.Field, names: Names) -> str:
    if field.forbidden:
        return f"{key(field.name)}: $.forbidden"
    codec = codec_of(field.type, names)
    return f"{key(field.name)}: {codec if field.required else f'$.optional({codec})'}"


def _kind_route(union: ir.Union, kind: ir.Kind, dispatch: ir.Dispatch, names: Names) -> str:
    route = _route(dispatch, names)
    if kind is not ir.Kind.OBJECT or not union.outlines:
        return route
    outlines = [
        f"[{codec_of(each.member, names)}, {literal([*each.keys])}, {literal([*each.most])}]"
        for each in union.outlines
    ]
    return f"$.byKeys({bracketed('[', outlines, ']')}, {route})"


def _route(dispatch: ir.Dispatch, names: Names) -> str:
    match dispatch:
        case ir.Pick(member):
            return codec_of(member, names)
        case ir.BestFit(members):
            return f"$.bestFit({bracketed('[', [codec_of(m, names) for m in members], ']')})"
        case ir.Switch():
            cases = [f"[{literal(tag.value)}, {_route(to, names)}]" for tag, to in dispatch.cases]
            others = [f"{name}: {_route(to, names)}" for name, to in fallbacks(dispatch)]
            if dispatch.unknown_kinds:
                others.append(f"unknown: {literal([k.value for k in dispatch.unknown_kinds])}")
            tail = f", {bracketed('{', others, '}')}" if others else ""
            return f"$.byTag({literal(dispatch.key)}, {bracketed('[', cases, ']', 40)}{tail})"
        case _:
            assert_never(dispatch)
