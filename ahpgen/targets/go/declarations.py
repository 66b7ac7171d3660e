"""The view of one source folder's types."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.language import INT64
from ahpgen.backend.recursion import Recursion
from ahpgen.backend.unions import text_tag, variant_names
from ahpgen.ir import Kind, Primitive
from ahpgen.targets.go import syntax
from ahpgen.targets.go.comments import comment
from ahpgen.targets.go.descriptors import enum_shape, union_shape
from ahpgen.targets.go.names import Names, mixed_caps
from ahpgen.targets.go.syntax import boxed, quote, struct_tag

_PRIMITIVES = {
    Primitive.STRING: "string",
    Primitive.BOOLEAN: "bool",
    Primitive.NULL: "Null",
    Primitive.NUMBER: "json.Number",
    Primitive.INTEGER: "int64",
    Primitive.NOMINAL_INTEGER: "int64",
    Primitive.OBJECT: "map[string]json.RawMessage",
    Primitive.ANY: "json.RawMessage",
    Primitive.NEVER: "Never",
}
_FITS_JSON_TAG = re.compile(r"[\w$@./:][\w$@./:-]*", re.ASCII)

_Row = tuple[str, list[str]]


@dataclass(slots=True)
class GoType:
    name: str
    doc: str
    definition: str
    shape: str = ""
    """How the runtime reads and writes it. Empty for a type that cannot have methods."""
    role: str = ""
    """`enum`, `bitset` and `secret` each get a method of their own."""
    constants: str = ""
    interface: str = ""
    markers: list[str] = field(default_factory=list)
    tag: str = ""
    fields: Collection[str] = ()
    holds_secrets: bool = False

    @property
    def is_composite(self) -> bool:
        return self.definition.startswith(("struct {", "[]", "map["))

    @property
    def is_logged_masked(self) -> bool:
        return self.holds_secrets and self.is_composite and "LogValue" not in self.fields

    def method(self, name: str) -> str:
        """A field has first call on a name."""
        return self.method(name + "Value") if name in self.fields else name


class Declarations:
    """Collects the types of a file, with those that Go must name and the source did not."""

    def __init__(self, names: Names, recursion: Recursion) -> None:
        self._names = names
        self._protocol = names.protocol
        self._recursion = recursion
        self._owner: ir.Named | None = None
        self.types: list[GoType] = []
        self.members: dict[str, list[str]] = {}
        """For each union, the Go type that holds each member."""
        self.imports: set[str] = set()

    def add(self, source: ir.Declaration) -> None:
        self._owner = source
        name, position = self._names.types[source.name], len(self.types)
        match source:
            case ir.Struct():
                made = self._struct(name, source)
            case ir.Union():
                made = self._union(name, source)
            case ir.Alias():
                made = self._alias(name, source)
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
                made = self._enum(name, source)
            case _:
                assert_never(source)
        made.holds_secrets = self._names.holds_secrets(ir.Ref(source.name))
        self.types.insert(position, made)

    def standalone(self, type_: ir.Type, hint: str) -> str:
        """A type for a place that has no struct tag to narrow it with."""
        return self._type(type_, hint, tagged=False)

    def _type(self, type_: ir.Type, hint: str, tagged: bool = True) -> str:
        match type_:
            case ir.Ref(name):
                return self._names.types[name]
            case Primitive():
                if "json." in _PRIMITIVES[type_]:
                    self.imports.add("encoding/json")
                return _PRIMITIVES[type_]
            case ir.ArrayOf(item):
                return "[]" + self._type(item, hint + "Item", tagged)
            case ir.MapOf(value):
                return "map[string]" + self._type(value, hint + "Value", tagged)
            case ir.Nullable(inner):
                return "*" + self._type(inner, hint, tagged)
            case ir.EnumSubset(name) | ir.Literal(enum=str(name)) if tagged:
                return self._names.types[name]
            case ir.Literal(value) if tagged:
                return self._type(_primitive_of(value), hint)
            case ir.Literal() | ir.EnumSubset() | ir.TupleOf():
                name = self._claim(hint)
                doc = comment(f"{name} is {_summary(type_)}.")
                self.types.append(self._defined(name, doc, type_))
                return name
            case _:
                assert_never(type_)

    def _claim(self, name: str) -> str:
        return self._names.claim(self._owner, name, name, name + "Value")

    def _defined(self, name: str, doc: str, type_: ir.Type) -> GoType:
        """A type of its own, which can have methods."""
        if isinstance(type_, ir.TupleOf):
            return self._tuple(name, doc, type_)
        is_narrow = isinstance(type_, ir.Literal | ir.EnumSubset)
        base = self._type(type_, name, tagged=is_narrow)
        only = f".only({struct_tag(_narrowing(type_))})" if is_narrow else ""
        shape = f"like[{base}](){only}"
        return GoType(name, doc, base, shape, holds_secrets=self._names.holds_secrets(type_))

    def _alias(self, name: str, alias: ir.Alias) -> GoType:
        doc = self._names.doc(alias)
        if not isinstance(alias.type, Primitive | ir.Ref | ir.Nullable):
            return self._defined(name, doc, alias.type)
        target = self.standalone(alias.type, name)
        is_pointer = isinstance(alias.type, ir.Nullable)
        if is_pointer and alias.name in self._recursion.aliases:
            return GoType(name, doc, target)
        return GoType(name, doc, f"= {target}")

    def _enum(self, name: str, enum: ir.Enum) -> GoType:
        members = self._names.member_rows(enum, "\t")
        rows = [(each.doc, [each.name, name, f"= {each.value}"]) for each in members]
        if isinstance(enum, ir.Bitset):
            made = GoType(name, self._names.doc(enum), "uint64", "bitset{}", "bitset")
        else:
            shape = enum_shape(enum.open, [cells[0] for _, cells in rows])
            base = "string" if isinstance(enum, ir.StringEnum) else "int64"
            made = GoType(name, self._names.doc(enum), base, shape, "enum")
        made.constants = syntax.columns(rows)
        return made

    def _struct(self, name: str, struct: ir.Struct) -> GoType:
        fields = [each for each in struct.fields if not each.fixed]
        tags = [(each.name, each.fixed.value) for each in struct.fields if each.fixed]
        has_secret = any(each.sensitive for each in fields)
        labels = self._names.fields(struct.name).values()
        rows: list[_Row] = []
        for each, label in zip(fields, labels, strict=True):
            entries = _key_tags(each.name, each.required)
            go_type = self._held(each.type, each.required, name + label, entries)
            if each.forbidden:
                entries["forbidden"] = "true"
            if each.sensitive:
                entries["secret"] = "true"
            doc = self._names.doc(each, "\t")
            rows.append((doc, [label, go_type, struct_tag(entries)]))

        extra = "map[string]" + self._type(struct.extra, name + "Extra")
        rest_tag = struct_tag({"json": "-", **_narrowing(struct.extra)})
        rows.append(("\n" if rows else "", ["ExtraFields", extra, rest_tag]))
        is_typed = self._protocol.resolve(struct.extra) is not Primitive.ANY
        if is_typed and not all(each.required for each in fields):
            doc = "\t// NullFields lists the optional keys to write as null while they are nil.\n"
            rows.append((doc, ["NullFields", "[]string", '`json:"-"`']))

        filled = ", ".join(f"{quote(key)}: {syntax.constant(value)}" for key, value in tags)
        doc = self._names.doc(struct, note=filled and f"Encoding fills in {filled}.")
        shape = ", ".join(f"{{{quote(key)}, {boxed(value)}}}" for key, value in tags)
        if has_secret:
            self.imports.add("fmt")
        role = "secret" * has_secret
        return GoType(name, doc, _body(rows), f"object{{{shape}}}", role, fields=labels)

    def _tuple(self, name: str, doc: str, source: ir.TupleOf) -> GoType:
        rows: list[_Row] = []
        for index, item in enumerate(source.items):
            label, required = f"Item{index}", index < source.required
            entries = {} if required else {"json": ",omitzero"}
            go_type = self._held(item, required, name + label, entries)
            rows.append(("", [label, go_type, *filter(None, [struct_tag(entries)])]))
        if source.rest:
            rest_tag = struct_tag({"json": "-", **_narrowing(source.rest)})
            rows.append(("", ["Rest", "[]" + self._type(source.rest, name + "Rest"), rest_tag]))
        holds_secrets = self._names.holds_secrets(source)
        return GoType(name, doc, _body(rows), "tuple{}", holds_secrets=holds_secrets)

    def _held(self, type_: ir.Type, required: bool, hint: str, tags: dict[str, str]) -> str:
        """The type of a struct's field. What the type cannot say is added to `tags`."""
        go_type = self._type(type_, hint)
        tags.update(_narrowing(type_))
        if required:
            if isinstance(type_, ir.Ref) and type_.name in self._recursion.endless:
                tags["boxed"] = "true"
                return "*" + go_type
            return go_type
        resolved = self._protocol.resolve(type_)
        if resolved in (Primitive.ANY, Primitive.OBJECT) or isinstance(
            resolved, ir.ArrayOf | ir.MapOf
        ):
            return go_type
        if Kind.NULL in self._protocol.kinds(resolved):
            return f"Optional[{go_type}]"
        return "*" + go_type

    def _union(self, name: str, union: ir.Union) -> GoType:
        interface = self._claim(name + "Variant")
        holders = {
            member: self._member(name, member, label)
            for member, label in zip(union.members, variant_names(union), strict=True)
        }
        self.members[union.name] = [holders[member] for member in union.members]
        variants = [*dict.fromkeys(holders.values()), *["*UnknownVariant"] * union.open]
        listed = "".join(f"\n- [{each}]" for each in variants)
        return GoType(
            name,
            self._names.doc(union, note=listed and f"Value holds one of:{listed}"),
            f"struct {{\n\tValue {interface}\n}}",
            union_shape(union, holders),
            interface=interface,
            markers=[syntax.empty_function(f"func ({each}) is{name}()") for each in variants],
            tag="" if (key := text_tag(union)) is None else quote(key),
        )

    def _member(self, union: str, member: ir.Type, label: str) -> str:
        if found := self._protocol.declaration(member):
            is_struct = isinstance(found, ir.Struct | ir.Union)
            return "*" * is_struct + self._names.types[found.name]
        resolved = self._protocol.resolve(member)
        name = self._claim(union + mixed_caps(label))
        doc = f"// {name} is a member of [{union}].\n"
        if isinstance(resolved, ir.Literal):
            shape = f"literal{{{boxed(resolved.value)}}}"
            self.types.append(GoType(name, doc, "struct{}", shape))
        else:
            self.types.append(self._defined(name, doc, member))
        return name


def _primitive_of(value: ir.Scalar) -> Primitive:
    if isinstance(value, str | bool):
        return Primitive.STRING if isinstance(value, str) else Primitive.BOOLEAN
    is_small = isinstance(value, int) and value in INT64
    return Primitive.INTEGER if is_small else Primitive.NUMBER


def _summary(type_: ir.Type) -> str:
    if isinstance(type_, ir.Literal):
        return f"always {syntax.constant(type_.value)}"
    return "written as an array" if isinstance(type_, ir.TupleOf) else "a part of an enum"


def _key_tags(key: str, required: bool) -> dict[str, str]:
    options = "" if required else ",omitzero"
    if _FITS_JSON_TAG.fullmatch(key):
        return {"json": key + options}
    return {"json": options, "key": key}


def _narrowing(type_: ir.Type) -> dict[str, str]:
    """The struct tag that limits the scalar inside a type's containers."""
    while isinstance(type_, ir.ArrayOf | ir.MapOf | ir.Nullable):
        [type_] = ir.inner_types(type_)
    if isinstance(type_, ir.Literal):
        return {"const": json.dumps(type_.value)}
    return (
        {"among": ",".join(map(json.dumps, type_.values))}
        if isinstance(type_, ir.EnumSubset)
        else {}
    )


def _body(rows: list[_Row]) -> str:
    return f"struct {{\n{syntax.columns(rows)}}}" if rows else "struct{}"
