"""The views of objects, enums and aliases: each a C# type and its converter."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.symbols import MemberRow
from ahpgen.ir import Kind, Presence
from ahpgen.naming import Scope
from ahpgen.targets.csharp.expressions import CsType, Expressions
from ahpgen.targets.csharp.syntax import literal

INDENT = "    "


@dataclass(slots=True, kw_only=True)
class TypeView:
    shape: str
    name: str
    doc: str
    converter: str
    base: str
    """What follows the converter's name in its declaration."""
    takes_null: bool = False


class FieldView(NamedTuple):
    doc: str
    declaration: str
    read: str
    write: str
    name: str


@dataclass(slots=True, kw_only=True)
class ObjectView(TypeView):
    tags: list[FieldView]
    properties: list[FieldView]
    extra: CsType
    same_as: str = ""
    """For a former name, the class that it converts to and from."""


@dataclass(slots=True, kw_only=True)
class EnumView(TypeView):
    members: list[MemberRow]
    declaration: str
    is_known: str
    """For an open string enum, the test of `Value`."""
    known: str
    known_type: str
    """Its property and the real enum that this has. Both names yield to the members'."""


@dataclass(slots=True, kw_only=True)
class AliasView(TypeView):
    inner: CsType


def object_view(struct: ir.Struct, types: Expressions) -> ObjectView:
    name = types.names.types[struct.name]
    fields = list(zip(struct.fields, types.names.fields(struct.name).values(), strict=True))
    extra = types.of(struct.extra)
    return ObjectView(
        shape="object",
        name=name,
        doc=types.names.doc(struct),
        converter=types.names.converters[struct.name],
        base=f" : ObjectConverter<{name}, {extra.text}>",
        tags=[_field(each, member, types) for each, member in fields if each.fixed],
        properties=[_field(each, member, types) for each, member in fields if not each.fixed],
        extra=extra,
    )


def former_name_view(alias: ir.Alias, struct: ir.Struct, types: Expressions) -> ObjectView:
    view, name = object_view(struct, types), types.names.types[alias.name]
    return replace(
        view,
        name=name,
        doc=types.names.doc(alias),
        converter=types.names.converters[alias.name],
        base=f" : ObjectConverter<{name}, {view.extra.text}>",
        same_as=view.name,
    )


def _field(field: ir.Field, name: str, types: Expressions) -> FieldView:
    key, type_, doc = literal(field.name), types.of(field.type), types.names.doc(field, INDENT)
    if fixed := field.fixed:
        call = f"Tag({key}, {literal(fixed.value)})"
        declaration = f"{type_.text} {name} => {types.value(fixed)};"
        return FieldView(doc, declaration, f"r.{call}", f"w.{call}", name)

    null_option = ""
    if field.required:
        method, text = "Required", f"required {type_.text}"
    elif type_.text.endswith("?"):
        method, text = "ThreeState", f"Optional<{type_.text}>"
    else:
        method, text = "OptionalValue" if type_.is_struct else "Optional", f"{type_.text}?"
        if field.presence is Presence.THREE_STATE:
            # The type has a null of its own, as JsonElement does, so C#'s null can mean absent.
            null_option = ", nullIsValue: true"
    secret_option = ", secret: true" if field.sensitive else ""
    return FieldView(
        doc,
        f"{text} {name} {{ get; set; }}",
        f"{name} = r.{method}({key}, {type_.converter}{null_option})",
        f"w.{method}({key}, value.{name}, {type_.converter}{secret_option})",
        name,
    )


def enum_view(enum: ir.Enum, types: Expressions) -> EnumView:
    name = types.names.types[enum.name]
    members = [*types.names.member_rows(enum, INDENT)]
    values = list(dict.fromkeys(member.value for member in members))
    shape, declaration = "enum", f"public enum {name}"
    if isinstance(enum, ir.StringEnum) and enum.open:
        shape = "open enum"
        inner = (
            f"Enumeration<{name}, string>(Wire.String, v => new(v), m => m.Value, m => m.IsKnown)"
        )
    elif isinstance(enum, ir.StringEnum):
        places = {value: str(place) for place, value in enumerate(values)}
        members = [
            m._replace(
                doc=f"{m.doc}{INDENT}[EnumMember(Value = {m.value})]\n", value=places[m.value]
            )
            for m in members
        ]
        inner = f"ClosedEnum({', '.join([f'v => ({name})v', 'm => (int)m', *values])})"
    else:
        members = [each._replace(value=each.value.removesuffix("L")) for each in members]
        casts = f"v => ({name})v, m => (long)m"
        if isinstance(enum, ir.Bitset):
            base = "uint" if all(int(each.value) < 2**32 for each in enum.members) else "long"
            declaration = f"[Flags]\n{declaration} : {base}"
            inner = f"Flags({casts}, {base}.MaxValue)"
        else:
            declaration += " : long"
            raw = "Wire.PlainInt64" + ("" if enum.open else f".Only({', '.join(values)})")
            inner = f"Enumeration({raw}, {casts}, Wire.IsDefined)"
    scope = Scope([name, *(member.name for member in members)])
    return EnumView(
        shape=shape,
        name=name,
        doc=types.names.doc(enum),
        converter=types.names.converters[enum.name],
        base=_delegating(name, f"Wire.{inner}"),
        members=members,
        declaration=declaration,
        is_known="Value is " + f"\n{INDENT * 2}or ".join(values) if values else "false",
        known=scope.claim("Known", "KnownMember"),
        known_type=scope.claim("KnownValue", "KnownValues"),
    )


def alias_view(alias: ir.Alias, types: Expressions) -> AliasView:
    inner, wrapper = types.of(alias.type), types.names.types.get(alias.name)
    return AliasView(
        shape="wrapper" if wrapper else "alias",
        name=wrapper or inner.text,
        doc=types.names.doc(alias),
        converter=types.names.converters[alias.name],
        base=f" : WireConverter<{wrapper}>"
        if wrapper
        else _delegating(inner.text, inner.converter),
        takes_null=Kind.NULL in types.protocol.kinds(alias.type),
        inner=inner,
    )


def _delegating(type_: str, converter: str) -> str:
    return f"() : DelegatingConverter<{type_}>(\n{INDENT}{converter})"
