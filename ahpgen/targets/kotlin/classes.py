"""The Kotlin class of each type and of each member of a union, and the serializer that reads it."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.shared_fields import SharedField, shared_fields
from ahpgen.backend.unions import UNKNOWN_VARIANT, is_constant, member_label, variant_names
from ahpgen.ir import Primitive, Type
from ahpgen.naming import Scope
from ahpgen.targets.kotlin.names import Names
from ahpgen.targets.kotlin.syntax import list_of, literal, literal_type, string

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


class Shared(NamedTuple):
    """A property that a union's interface declares, since it is the same in every member."""

    key: str
    name: str
    type: str
    in_unknown: str
    """The expression that reads it from the unknown variant's JSON."""


class Classes(Names):
    """A union is a sealed interface, which its structs and unions implement themselves."""

    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        self.spell = cache(self._spell)
        self._parents: dict[str, list[str]] = defaultdict(list)
        self.shared: dict[str, list[Shared]] = defaultdict(list)
        """By the union's name."""
        self.overrides: set[tuple[str, str]] = set()
        """Those properties, by struct and key."""
        self.classes: dict[str, list[str]] = defaultdict(list)
        """For each union, the class of each member, qualified if it is nested in the union."""
        self.holders: dict[tuple[str, Type], str] = {}
        """The nested class that a union has for a member which cannot implement it."""
        for each in protocol.types.values():
            if isinstance(each, ir.Union):
                self._place_members(each)
                self._share_fields(each)

    def supertypes(self, name: str) -> str:
        return ", ".join(self._parents.get(name) or [BASE])

    def _place_members(self, union: ir.Union) -> None:
        owner = self.types[union.name]
        scope = Scope(["Companion", UNKNOWN_VARIANT], str.casefold)
        for member, variant in zip(union.members, variant_names(union), strict=True):
            found = self.protocol.declaration(member)
            if isinstance(found, ir.Struct | ir.Union) and owner not in self._parents[found.name]:
                self._parents[found.name].append(owner)
                self.classes[union.name].append(self.types[found.name])
            else:
                name = variant if is_constant(member) else f"{variant}Value"
                name = self.nested(union, member_label(member), scope, name)
                self.holders[union.name, member] = name
                self.classes[union.name].append(f"{owner}.{name}")

    def _share_fields(self, union: ir.Union) -> None:
        if any((union.name, member) in self.holders for member in union.members):
            return
        for field in shared_fields(self.protocol, union):
            if shared := self._shared(field, union):
                self.shared[union.name].append(shared)
                self.overrides |= {(struct.name, field.key) for struct, _ in field.owners}

    def _shared(self, field: SharedField, union: ir.Union) -> Shared | None:
        """Members can override it only if they agree on its name, and on being `Omittable`."""
        forms = {(self.fields(s.name)[field.key], self.is_omittable(f)) for s, f in field.owners}
        (name, is_omittable), *others = forms
        if others or (union.open and name == RAW):
            return None
        type_, reader = self.spell(field.type)
        item = f"{RAW}[{string(field.key)}]"
        if self._is_any_tag(field, union):
            return Shared(field.key, name, type_, f"{reader}.readDocument({item} ?: JsonNull)")
        if is_omittable:
            return Shared(field.key, name, f"Omittable<{type_}?>", f"{reader}.readOrAbsent({item})")
        type_ = f"{type_}?" if field.may_lack else type_
        return Shared(field.key, name, type_, f"{reader}.readOrNull({item})")

    def _is_any_tag(self, field: SharedField, union: ir.Union) -> bool:
        """Whether it is the union's tag, in a type that holds an unknown variant's too."""
        if field.key != union.tag:
            return False
        if not all(own.required and not self.is_nullable(own.type) for _, own in field.owners):
            return False
        enum = self.protocol.declaration(field.type)
        is_open_enum = isinstance(enum, ir.StringEnum) and enum.open
        return is_open_enum or self.protocol.resolve(field.type) is Primitive.STRING

    def is_omittable(self, field: ir.Field) -> bool:
        return not field.required and self.is_nullable(field.type)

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
                name = self.types[source]
                found = self.protocol.types[source]
                if not isinstance(found, ir.Alias) or source in self.recursion.aliases:
                    return name, name
                is_plain = isinstance(found.type, Primitive | ir.Ref)
                return name, self.spell(found.type)[1] if is_plain else self.serializers[source]
            case ir.EnumSubset(enum, values):
                name = self.types[enum]
                allowed = list_of([*map(literal, values)], "Any")
                is_bitset = isinstance(self.protocol.types[enum], ir.Bitset)
                return name, name if is_bitset else f"Read.someOf({name}, {allowed})"
            case ir.MapOf(Primitive.ANY):
                return _PRIMITIVES[Primitive.OBJECT]
            case ir.Nullable(inner) | ir.ArrayOf(inner) | ir.MapOf(inner):
                name, reader = self.spell(inner)
                form, function = _CONTAINERS[type(type_)]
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
            [(name, reader)] = distinct
            most = "" if rest else f", max = {len(items)}"
            return f"List<{name}>", f"Read.list({reader}, min = {shape.required}{most})"
        tail = f", rest = {rest[0][1]}" if rest else ""
        return "List<Any?>", f"Read.tuple(listOf({readers}), min = {shape.required}{tail})"
