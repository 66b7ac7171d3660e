"""The Kotlin type of each type expression, and the serializer that reads it."""

from functools import cache
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.recursion import Recursion
from ahpgen.ir import Primitive, Type
from ahpgen.targets.kotlin.names import Names
from ahpgen.targets.kotlin.syntax import list_of, literal, literal_type


class Spelling(NamedTuple):
    type: str
    reader: str


_PRIMITIVES = {
    Primitive.STRING: Spelling("String", "Read.string"),
    Primitive.BOOLEAN: Spelling("Boolean", "Read.boolean"),
    Primitive.NULL: Spelling("JsonNull", "Read.onlyNull"),
    Primitive.NUMBER: Spelling("JsonNumber", "JsonNumber"),
    Primitive.INTEGER: Spelling("Long", "Read.long"),
    Primitive.NOMINAL_INTEGER: Spelling("Long", "Read.long"),
    Primitive.OBJECT: Spelling("JsonObject", "Read.anyObject"),
    Primitive.ANY: Spelling("JsonElement", "Read.any"),
    Primitive.NEVER: Spelling("Never", "Read.never"),
}
_TUPLE_CLASSES = {2: "Pair", 3: "Triple"}


class Expressions:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.protocol = names.protocol
        self.spell = cache(self._spell)
        self.wrapped_aliases = Recursion(self.protocol).aliases
        """A `typealias` cannot mention itself, so these are classes."""

    def is_nullable(self, type_: Type) -> bool:
        while isinstance(type_, ir.Ref) and type_.name not in self.wrapped_aliases:
            alias = self.protocol.types[type_.name]
            if not isinstance(alias, ir.Alias):
                return False
            type_ = alias.type
        return isinstance(type_, ir.Nullable)

    def constant(self, exact: ir.Literal) -> tuple[str, str]:
        """The type and the value of a literal, which is an enum's member if it names one."""
        if exact.enum and (member := self.names.member(exact)):
            return self.names.types[exact.enum], f"{self.names.types[exact.enum]}.{member}"
        return literal_type(exact.value), literal(exact.value)

    def _spell(self, type_: Type) -> Spelling:
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Literal():
                name, value = self.constant(type_)
                return Spelling(name, f"Read.exactly({value})")
            case ir.Ref(name):
                return Spelling(self.names.types[name], self._named_reader(name))
            case ir.EnumSubset(enum, values):
                name = self.names.types[enum]
                if isinstance(self.protocol.types[enum], ir.Bitset):
                    return Spelling(name, name)
                allowed = list_of([literal(value) for value in values], "Any")
                return Spelling(name, f"Read.someOf({name}, {allowed})")
            case ir.Nullable(inner):
                name, reader = self.spell(inner)
                return Spelling(f"{name}?", f"Read.nullable({reader})")
            case ir.ArrayOf(item):
                name, reader = self.spell(item)
                return Spelling(f"List<{name}>", f"Read.list({reader})")
            case ir.MapOf(Primitive.ANY):
                return _PRIMITIVES[Primitive.OBJECT]
            case ir.MapOf(item):
                name, reader = self.spell(item)
                return Spelling(f"Map<String, {name}>", f"Read.map({reader})")
            case ir.TupleOf():
                return self._tuple(type_)
            case _:
                assert_never(type_)

    def _named_reader(self, name: str) -> str:
        found = self.protocol.types[name]
        if not isinstance(found, ir.Alias) or name in self.wrapped_aliases:
            return self.names.types[name]
        if isinstance(found.type, Primitive | ir.Ref):
            return self.spell(found.type).reader
        return self.names.serializers[name]

    def _tuple(self, shape: ir.TupleOf) -> Spelling:
        items = [self.spell(item) for item in shape.items]
        readers = ", ".join(item.reader for item in items)
        rest = [self.spell(shape.rest)] if shape.rest else []
        if not rest and shape.required == len(items) and (name := _TUPLE_CLASSES.get(len(items))):
            types = ", ".join(item.type for item in items)
            return Spelling(f"{name}<{types}>", f"Read.{name.lower()}({readers})")
        if len({*items, *rest}) == 1:
            name, reader = [*items, *rest][0]
            most = "" if rest else f", max = {len(items)}"
            return Spelling(f"List<{name}>", f"Read.list({reader}, min = {shape.required}{most})")
        tail = f", rest = {rest[0].reader}" if rest else ""
        reader = f"Read.tuple(listOf({readers}), min = {shape.required}{tail})"
        return Spelling("List<Any?>", reader)
