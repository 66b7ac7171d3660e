"""The view of one source folder's types."""

import json
import re
from dataclasses import dataclass, field
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.language import hanging, primitive_of, scalars_of_one_type
from ahpgen.backend.unions import text_tag, variant_names
from ahpgen.backend.views import view_of
from ahpgen.ir import Kind, Primitive
from ahpgen.targets.go import syntax
from ahpgen.targets.go.comments import comment
from ahpgen.targets.go.names import NO_TAG, Names, mixed_caps
from ahpgen.targets.go.routes import Routes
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
_FROM_JSON_PACKAGE = (Primitive.NUMBER, Primitive.OBJECT, Primitive.ANY)
_CAN_BE_NIL = (Primitive.ANY, Primitive.OBJECT)
_FITS_JSON_TAG = re.compile(r"[\w$@./:][\w$@./:-]*", re.ASCII)
_NO_TAG_DOC = "\t// NoTag has an empty tag written as it is. Decoding sets it if the tag came so.\n"

_Row = tuple[str, list[str]]


@dataclass(slots=True)
class GoType:
    name: str
    doc: str
    definition: str
    shape: str = ""
    """How the runtime reads and writes it. Empty for a type that cannot have methods."""
    role: str = ""
    """`enum` and `bitset` each get a method of their own."""
    constants: str = ""
    interface: str = ""
    markers: list[str] = field(default_factory=list)
    tag: str = ""
    is_composite: bool = False
    """It is a struct with fields, a slice or a map, and so can be printed, copied and compared."""


class Declarations:
    """The contents of a file, with the types that Go must name and the source did not."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._protocol = names.protocol
        self._owner: ir.Named | None = None
        self.values: list[str] = []
        self.types: list[GoType] = []
        self.members: dict[str, list[str]] = {}
        """For each union, the Go type that holds each member."""
        self.imports: set[str] = set()

    def add(self, source: ir.Constant | ir.Declaration) -> None:
        if isinstance(source, ir.Constant):
            self.values.append(self._names.doc(source) + self._constant(source))
            return
        self._owner = source
        name = self._names.types[source.name]
        position = len(self.types)
        made = view_of(source, name, self._struct, self._union, self._alias, self._enum)
        self.types.insert(position, made)

    def _constant(self, source: ir.Constant) -> str:
        name = self._names.constants[source.name]
        value = source.value
        if isinstance(value, ir.Scalar):
            return f"const {name} = {syntax.constant(value)}"
        if texts := scalars_of_one_type(value, str):
            return f"var {name} = []string{{{', '.join(map(syntax.constant, texts))}}}"
        text = json.dumps(value).replace("`", "\\u0060")
        return f"var {name} = {self._type(Primitive.ANY, name)}(`{text}`)"

    def _type(self, type_: ir.Type, hint: str, tagged: bool = True) -> str:
        """Where no struct tag can narrow it, a literal gets a type of its own, named by `hint`."""
        match type_:
            case ir.Ref(name):
                return self._names.types[name]
            case Primitive():
                if type_ in _FROM_JSON_PACKAGE:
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
                return self._type(primitive_of(value), hint)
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
            has_items = bool(type_.items or type_.rest)
            return GoType(name, doc, self._tuple(type_, name), "tuple{}", is_composite=has_items)
        is_narrow = isinstance(type_, ir.Literal | ir.EnumSubset)
        base = self._type(type_, name, tagged=is_narrow)
        shape = f"like[{base}]()"
        if is_narrow:
            shape += f".only({struct_tag(_narrowing(type_))})"
        is_composite = isinstance(type_, ir.ArrayOf | ir.MapOf) or type_ is Primitive.OBJECT
        return GoType(name, doc, base, shape, is_composite=is_composite)

    def _alias(self, alias: ir.Alias, name: str) -> GoType:
        if not isinstance(alias.type, Primitive | ir.Ref | ir.Nullable):
            return self._defined(name, self._names.doc(alias), alias.type)
        is_loop = type(alias.type) is ir.Nullable and alias.name in self._names.recursion.aliases
        target = self._type(alias.type, name, tagged=False)
        return GoType(name, self._names.doc(alias), target if is_loop else f"= {target}")

    def _enum(self, enum: ir.Enum, name: str) -> GoType:
        members = [*self._names.member_rows(enum, "\t")]
        doc = self._names.doc(enum)
        constants = syntax.columns([(m.doc, [m.name, name, f"= {m.value}"]) for m in members])
        if isinstance(enum, ir.Bitset):
            return GoType(name, doc, "uint64", "bitset{}", "bitset", constants)
        shape = syntax.call("openEnum" if enum.open else "closedEnum", [m.name for m in members])
        base = "string" if isinstance(enum, ir.StringEnum) else "int64"
        return GoType(name, doc, base, hanging(shape, "\t"), "enum", constants)

    def _struct(self, struct: ir.Struct, name: str) -> GoType:
        labels = self._names.fields(struct.name).values()
        rows: list[_Row] = []
        for each, label in zip(struct.stored, labels, strict=True):
            key = each.name
            options = "" if each.required else ",omitzero"
            fits = _FITS_JSON_TAG.fullmatch(key)
            tags = {"json": key + options} if fits else {"json": options, "key": key}
            go_type = self._held(each.type, each.required, name + label, tags)
            if choices := self._names.tag_choices(each):
                tags["tags"] = ",".join(map(json.dumps, choices))
            flags = {"forbidden": each.forbidden, "secret": each.sensitive}
            tags |= {flag: "true" for flag, is_set in flags.items() if is_set}
            rows.append((self._names.doc(each, "\t"), [label, go_type, struct_tag(tags)]))

        extra = self._rest("ExtraFields", "map[string]", struct.extra, name + "Extra")
        rows.append(("\n" if rows else "", extra))
        is_typed = self._protocol.resolve(struct.extra) is not Primitive.ANY
        if is_typed and not all(each.required for each in struct.fields):
            doc = "\t// NullFields lists the optional keys to write as null while they are nil.\n"
            rows.append((doc, ["NullFields", "[]string", '`json:"-"`']))

        if any(map(self._names.tag_choices, struct.fields)):
            rows.append((_NO_TAG_DOC, [NO_TAG, "bool", '`json:"-"`']))

        fixed = [(quote(each.name), each.fixed.value) for each in struct.fields if each.fixed]
        implied = [(quote(it.name), it.implied_tag.value) for it in struct.fields if it.implied_tag]
        filled = ", ".join(f"{key}: {syntax.constant(value)}" for key, value in fixed + implied)
        doc = self._names.doc(struct, note=filled and f"Encoding fills in {filled}.")
        shape = ", ".join(f"{{{key}, {boxed(value)}}}" for key, value in fixed)
        return GoType(name, doc, _body(rows), f"object{{{shape}}}", is_composite=True)

    def _tuple(self, source: ir.TupleOf, name: str) -> str:
        rows: list[_Row] = []
        for index, item in enumerate(source.items):
            label = f"Item{index}"
            required = index < source.required
            tags = {} if required else {"json": ",omitzero"}
            go_type = self._held(item, required, name + label, tags)
            rows.append(("", [label, go_type, *filter(None, [struct_tag(tags)])]))
        if source.rest:
            rows.append(("", self._rest("Rest", "[]", source.rest, name + "Rest")))
        return _body(rows)

    def _rest(self, label: str, container: str, type_: ir.Type, hint: str) -> list[str]:
        tag = struct_tag({"json": "-", **_narrowing(type_)})
        return [label, container + self._type(type_, hint), tag]

    def _held(self, type_: ir.Type, required: bool, hint: str, tags: dict[str, str]) -> str:
        """The type of a struct's field. What the type cannot say is added to `tags`."""
        go_type = self._type(type_, hint)
        tags.update(_narrowing(type_))
        is_endless = isinstance(type_, ir.Ref) and type_.name in self._names.recursion.endless
        if required and is_endless:
            tags["boxed"] = "true"
            return "*" + go_type
        resolved = self._protocol.resolve(type_)
        if required or resolved in _CAN_BE_NIL or isinstance(resolved, ir.ArrayOf | ir.MapOf):
            return go_type
        return f"Optional[{go_type}]" if Kind.NULL in self._protocol.kinds(type_) else "*" + go_type

    def _union(self, union: ir.Union, name: str) -> GoType:
        interface = self._claim(name + "Variant")
        labels = zip(union.members, variant_names(union), strict=True)
        holders = {member: self._member(name, member, label) for member, label in labels}
        self.members[union.name] = [holders[member] for member in union.members]
        variants = [*dict.fromkeys(holders.values())]
        if union.open:
            variants.append("*UnknownVariant")
        listed = "".join(f"\n- [{each}]" for each in variants)
        return GoType(
            name,
            self._names.doc(union, note=listed and f"Value holds one of:{listed}"),
            f"struct {{\n\tValue {interface}\n}}",
            hanging(Routes(union, holders).shape, "\t"),
            interface=interface,
            markers=[syntax.empty_function(f"func ({each}) is{name}()") for each in variants],
            tag="" if (key := text_tag(union)) is None else quote(key),
            is_composite=True,
        )

    def _member(self, union: str, member: ir.Type, label: str) -> str:
        if found := self._protocol.declaration(member):
            name = self._names.types[found.name]
            return f"*{name}" if isinstance(found, ir.Struct | ir.Union) else name
        resolved = self._protocol.resolve(member)
        name = self._claim(union + mixed_caps(label))
        doc = f"// {name} is a member of [{union}].\n"
        if isinstance(resolved, ir.Literal):
            self.types.append(GoType(name, doc, "struct{}", f"literal{{{boxed(resolved.value)}}}"))
        else:
            self.types.append(self._defined(name, doc, member))
        return name


def _summary(type_: ir.Type) -> str:
    if isinstance(type_, ir.Literal):
        return f"always {syntax.constant(type_.value)}"
    return "written as an array" if isinstance(type_, ir.TupleOf) else "a part of an enum"


def _narrowing(type_: ir.Type) -> dict[str, str]:
    """The struct tag that limits the scalar inside a type's containers."""
    while isinstance(type_, ir.ArrayOf | ir.MapOf | ir.Nullable):
        type_ = ir.inner_types(type_)[0]
    if isinstance(type_, ir.Literal):
        return {"const": json.dumps(type_.value)}
    if isinstance(type_, ir.EnumSubset):
        return {"among": ",".join(map(json.dumps, type_.values))}
    return {}


def _body(rows: list[_Row]) -> str:
    return f"struct {{\n{syntax.columns(rows)}}}" if rows else "struct{}"
