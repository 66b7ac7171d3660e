"""The Kotlin class of each type and of each member of a union, and the serializer that reads it."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.unions import UNKNOWN_VARIANT, member_label, variant_names
from ahpgen.ir import Primitive, Type
from ahpgen.naming import Scope
from ahpgen.targets.kotlin.names import Names
from ahpgen.targets.kotlin.syntax import list_of, literal, literal_type

BASE = "WireValue"
RAW = "raw"
_PRIMITIVES = {
    Primitive.STRING: ("String", "Read.string"),
    Primitive.BOOLEAN: ("Boolean", "Read.boolean"),
    Primitive.NULL: ("JsonNull", "Read.onlyNull"),
    Primitive.NUMBER: ("JsonNumber", "JsonNumber"),
    Primitive.INTEGER: ("Long", "Read.long"),
    Primitive.NOMINAL_INTEGER: ("Long", "Read.long"),
    Primitive.OBJECT: ("JsonObject", "Read.anyObject"),
    Primitive.ANY: ("JsonElement", "Read.any"),
    Primitive.NEVER: ("Never", "Read.never"),
}
_CONTAINERS = {
    ir.Nullable: ("{}?", "nullable"),
    ir.ArrayOf: ("List<{}>", "list"),
    ir.MapOf: ("Map<String, {}>", "map"),
}
_TUPLE_CLASSES = {2: "Pair", 3: "Triple"}


class Tag(NamedTuple):
    key: str
    name: str
    type: str


def is_constant(member: Type) -> bool:
    return member is Primitive.NULL or isinstance(member, ir.Literal)


class Classes(Names):
    """A union is a sealed interface, which its structs and unions implement themselves."""

    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        self.spell = cache(self._spell)
        self._parents: dict[str, list[str]] = defaultdict(list)
        self.tags: dict[str, Tag] = {}
        """The tag that a union's interface declares, if it is the same property in every member."""
        self.overrides: set[tuple[str, str]] = set()
        """Those properties, by struct and key."""
        self.classes: dict[str, list[str]] = defaultdict(list)
        """For each union, the class of each member, qualified if it is nested in the union."""
        for each in protocol.types.values():
            if isinstance(each, ir.Union):
                self._place_members(each)
                self._share_tag(each)

    def supertypes(self, name: str) -> str:
        return ", ".join(self._parents.get(name) or [BASE])

    def _place_members(self, union: ir.Union) -> None:
        owner, scope = self.types[union.name], Scope(["Companion", UNKNOWN_VARIANT], str.casefold)
        for member, variant in zip(union.members, variant_names(union), strict=True):
            found = self.protocol.declaration(member)
            if isinstance(found, ir.Struct | ir.Union) and owner not in self._parents[found.name]:
                self._parents[found.name].append(owner)
                self.classes[union.name].append(self.types[found.name])
            else:
                name = variant if is_constant(member) else f"{variant}Value"
                name = self.nested(union, member_label(member), scope, name)
                self.classes[union.name].append(f"{owner}.{name}")

    def _share_tag(self, union: ir.Union) -> None:
        if not (switch := union.switch) or any("." in c for c in self.classes[union.name]):
            return
        structs = [self.protocol.declaration(member) for member in union.members]
        tag, *others = {self._tag_of(each, switch) for each in structs}
        if tag and tag.name != RAW and not others:
            self.tags[union.name] = tag
            self.overrides |= {(each.name, tag.key) for each in structs if each}

    def _tag_of(self, struct: ir.Declaration | None, switch: ir.Switch) -> Tag | None:
        field = struct.find(switch.key) if isinstance(struct, ir.Struct) else None
        if not (struct and field and field.required):
            return None
        type_ = self.protocol.resolve(field.type)
        enum = self.protocol.declaration(type_)
        if isinstance(type_, ir.Literal | ir.EnumSubset) and type_.enum:
            enum = self.protocol.types[type_.enum]
        tag = Tag(switch.key, self.fields(struct.name)[switch.key], self.spell(type_)[0])
        holds_any_tag = isinstance(enum, ir.StringEnum) and (enum.open or not switch.unknown_kinds)
        return tag if holds_any_tag or tag.type == "String" else None

    def is_nullable(self, type_: Type) -> bool:
        if isinstance(type_, ir.Ref) and type_.name not in self.recursion.aliases:
            alias = self.protocol.types[type_.name]
            return isinstance(alias, ir.Alias) and self.is_nullable(alias.type)
        return isinstance(type_, ir.Nullable)

    def constant(self, exact: ir.Literal) -> tuple[str, str]:
        """The type and the value of a literal, which is an enum's member if it names one."""
        if exact.enum and (member := self.member(exact)):
            return self.types[exact.enum], f"{self.types[exact.enum]}.{member}"
        return literal_type(exact.value), literal(exact.value)

    def _spell(self, type_: Type) -> tuple[str, str]:
        """A type and its reader."""
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Literal():
                name, value = self.constant(type_)
                return name, f"Read.exactly({value})"
            case ir.Ref(source):
                name, found = self.types[source], self.protocol.types[source]
                if not isinstance(found, ir.Alias) or source in self.recursion.aliases:
                    return name, name
                is_plain = isinstance(found.type, Primitive | ir.Ref)
                return name, self.spell(found.type)[1] if is_plain else self.serializers[source]
            case ir.EnumSubset(enum, values):
                name, allowed = self.types[enum], list_of([*map(literal, values)], "Any")
                is_bitset = isinstance(self.protocol.types[enum], ir.Bitset)
                return name, name if is_bitset else f"Read.someOf({name}, {allowed})"
            case ir.MapOf(Primitive.ANY):
                return _PRIMITIVES[Primitive.OBJECT]
            case ir.Nullable(inner) | ir.ArrayOf(inner) | ir.MapOf(inner):
                (name, reader), (form, function) = self.spell(inner), _CONTAINERS[type(type_)]
                return form.format(name), f"Read.{function}({reader})"
            case ir.TupleOf():
                return self._tuple(type_)
            case _:
                assert_never(type_)

    def _tuple(self, shape: ir.TupleOf) -> tuple[str, str]:
        items = [*map(self.spell, shape.items)]
        rest = [self.spell(shape.rest)] if shape.rest else []
        types, readers = (", ".join(item[part] for item in items) for part in (0, 1))
        if not rest and shape.required == len(items) and (name := _TUPLE_CLASSES.get(len(items))):
            return f"{name}<{types}>", f"Read.{name.lower()}({readers})"
        if len(distinct := {*items, *rest}) == 1:
            [(name, reader)], most = distinct, "" if rest else f", max = {len(items)}"
            return f"List<{name}>", f"Read.list({reader}, min = {shape.required}{most})"
        tail = f", rest = {rest[0][1]}" if rest else ""
        return "List<Any?>", f"Read.tuple(listOf({readers}), min = {shape.required}{tail})"
