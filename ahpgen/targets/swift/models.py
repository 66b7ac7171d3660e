"""The views of structs, enums, aliases and tuples."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.symbols import MemberRow
from ahpgen.ir import Presence, Primitive
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.unions import UnionView, union_view

INDENT = "    "
_ONE_LINE = 80


class Property(NamedTuple):
    name: str
    declaration: str
    parameter: str | None
    """`None` for a tag, which is not stored."""
    read: str
    write: str = ""
    doc: str = ""
    sensitive: bool = False


class StructView(NamedTuple):
    name: str
    doc: str
    fields: list[Property]
    stored: list[Property]
    parameters: str
    has_secrets: bool
    typed_extras: str | None
    extras_rule: str
    kind: str = "struct"


class EnumView(NamedTuple):
    kind: str
    name: str
    doc: str
    raw_type: str
    members: list[MemberRow]
    known: str


class AliasView(NamedTuple):
    kind: str
    name: str
    doc: str
    type: str
    read_arguments: str


class TupleView(NamedTuple):
    name: str
    fields: list[Property]
    parameters: str
    counts: str
    arguments: str
    json_arguments: str
    kind: str = "tuple"


def listed(items: list[str], indent: str = INDENT) -> str:
    """What goes between brackets: one line if it is short, or else a line for each item."""
    line = ", ".join(items)
    if len(line) <= _ONE_LINE:
        return line
    return "\n" + ",\n".join(indent + INDENT + item for item in items) + "\n" + indent


class Models:
    def __init__(self, names: Names) -> None:
        self._names = names

    def view(self, declaration: ir.Declaration) -> StructView | UnionView | AliasView | EnumView:
        match declaration:
            case ir.Struct():
                return self._struct(declaration)
            case ir.Union():
                return union_view(declaration, self._names)
            case ir.Alias():
                return self._alias(declaration)
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
                return self._enum(declaration)
            case _:
                assert_never(declaration)

    def _struct(self, struct: ir.Struct) -> StructView:
        names = self._names
        labels = names.fields(struct.name)
        fields = [self._field(struct, each, labels[each.name]) for each in struct.fields]
        stored = [each for each in fields if each.parameter]
        tags = [each for each in fields if not each.parameter]
        is_typed = struct.extra is not Primitive.ANY
        return StructView(
            name=names.types[struct.name],
            doc=names.doc(struct),
            fields=tags + stored,
            stored=stored,
            parameters=listed([each.parameter for each in stored if each.parameter]),
            has_secrets=any(each.sensitive for each in stored),
            typed_extras=names.spell(ir.MapOf(struct.extra)) if is_typed else None,
            extras_rule=names.rule(struct.extra) or "",
        )

    def _field(self, owner: ir.Struct, field: ir.Field, name: str) -> Property:
        names, type_ = self._names, field.type
        key, doc = syntax.string(field.name), names.doc(field, INDENT)
        if fixed := field.fixed:
            member = names.member(fixed)
            value = f".{member}" if member else syntax.scalar(fixed.value)
            call = f"fields.fixed({key}, {syntax.json(fixed.value)})"
            declaration = f"public var {name}: {names.spell(fixed)} {{ {value} }}"
            return Property(name, declaration, None, f"try {call}", call, doc)

        if field.presence is Presence.THREE_STATE and not field.forbidden:
            resolved = names.protocol.resolve(type_)
            type_ = resolved.inner if isinstance(resolved, ir.Nullable) else type_
            method, spelled, default = "threeState", f"ThreeState<{names.spell(type_)}>", ".absent"
        elif field.required:
            method, spelled, default = "required", names.spell(type_), ""
        else:
            method, spelled, default = "optional", names.spell(type_) + "?", "nil"
        read = "forbidden" if field.forbidden else method
        is_boxed = names.recursion.needs_indirection(owner.name, type_)
        return Property(
            name=name,
            declaration=f"{'@Indirect ' if is_boxed else ''}public var {name}: {spelled}",
            parameter=f"{name}: {spelled} = {default}" if default else f"{name}: {spelled}",
            read=f"self.{name} = try fields.{read}({names.with_rule(key, type_)})",
            write=f"fields.{method}({key}, self.{name})",
            doc=doc,
            sensitive=field.sensitive,
        )

    def _enum(self, enum: ir.Enum) -> EnumView:
        names = self._names
        members = [*names.member_rows(enum, INDENT)]
        raw_type = "String" if isinstance(enum, ir.StringEnum) else "Int64"
        if isinstance(enum, ir.Bitset):
            kind, raw_type = "flags", "UInt64"
        elif enum.open:
            kind = "open enum"
        else:
            # Swift gives no raw type to an enum without cases.
            kind = "closed enum" if members else "empty enum"
        known = listed([f".{each.name}" for each in members if not each.same_as])
        return EnumView(kind, names.types[enum.name], names.doc(enum), raw_type, members, known)

    def _alias(self, alias: ir.Alias) -> AliasView:
        """A `typealias` can neither contain itself nor check more than the type that it names."""
        names = self._names
        is_wrapped = names.rule(alias.type) or alias.name in names.recursion.aliases
        return AliasView(
            kind="wrapper" if is_wrapped else "alias",
            name=names.types[alias.name],
            doc=names.doc(alias),
            type=names.spell(alias.type),
            read_arguments=names.with_rule("json", alias.type),
        )

    def tuples(self) -> Iterator[TupleView]:
        """The tuples that the other views have spelled, and those inside them."""
        for shape, name in self._names.tuples:
            yield self._tuple(shape, name)

    def _tuple(self, shape: ir.TupleOf, name: str) -> TupleView:
        def item(label: str, type_: ir.Type, method: str, form: str, default: str) -> Property:
            typed = f"{label}: {form.format(self._names.spell(type_))}"
            read = f"{label}: try items.{method}({self._names.rule(type_) or ''})"
            return Property(label, f"public var {typed}", typed + default, read)

        fields = [item(f"item{i}", t, "required", "{}", "") for i, t in enumerate(shape.items)]
        values = [f"{each.name}._json" for each in fields]
        for i in range(shape.required, len(shape.items)):
            fields[i] = item(f"item{i}", shape.items[i], "optional", "{}?", " = nil")
            values[i] = f"item{i}.map {{ $0._json }}"
        if shape.rest:
            fields.append(item("rest", shape.rest, "rest", "[{}]", " = []"))
        return TupleView(
            name=name,
            fields=fields,
            parameters=listed([each.parameter for each in fields if each.parameter]),
            counts=f"{shape.required}...{'Int.max' if shape.rest else len(shape.items)}",
            arguments=listed([each.read for each in fields], INDENT * 2),
            json_arguments=f"[{', '.join(values)}]" + (", rest: rest" if shape.rest else ""),
        )
